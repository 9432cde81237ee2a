"""Bringing back saved work: a project file, or what autosave kept from a window that crashed."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from logreg_gui.app.autosave_slots import Slot, newest_abandoned
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.question import Answer, question
from logreg_gui.ui.flows.saving import Saver, edition_of

if TYPE_CHECKING:
    from logreg_gui.app.projects import Reopened
    from logreg_gui.files.project import Project

    Loaded = tuple[Project, Reopened]


class Reopener:
    """The current work is replaced only once the project has been read and checked in full."""

    def __init__(self, desk: Desk, saver: Saver) -> None:
        self._desk, self._saver = desk, saver

    def open(self, path: Path) -> None:
        from logreg_gui.app.projects import restore

        path = path.absolute()
        edition = edition_of(path)

        def take(loaded: "Loaded") -> None:
            if edition_of(path) != edition:
                self.open(path)  # the answer to the question was to save to this very file
                return
            restore(self._desk.session, loaded[0], path, loaded[1])
            self._saver.opened(path, edition)

        self._desk.in_background(
            "open",
            f"Reading {path.name}",
            f"{path.name} cannot be opened",
            lambda: _load(path),
            lambda loaded: self._saver.before_discarding(lambda: take(loaded)),
        )

    def recover(self) -> None:
        if not self.offer_recovery():
            self._desk.report("There is no unsaved work from a crash to recover.")

    def offer_recovery(self) -> bool:
        found = newest_abandoned(self._saver.autosave.home)
        if found is None:
            return False
        from logreg_gui.files.project import describe_project

        slot, written = found

        def discard() -> None:
            slot.delete()
            self.offer_recovery()

        when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(written))
        question(
            self._desk.window,
            "Recover your work?",
            f"logreg-gui ended unexpectedly. This was kept on {when}:\n\n"
            + describe_project(slot.file),
            Answer("recover_work", "Recover", "Open it here", lambda: self._recover(slot)),
            Answer("discard_work", "Discard", "Delete it for good", discard),
            Answer("recover_later", "Later", "Keep it for File ▸ Recover Work", slot.release),
        )
        return True

    def _recover(self, slot: Slot) -> None:
        from logreg_gui.app.projects import restore

        # Reading may fail or be cancelled, and the work must then be found again.
        slot.release()

        def take(loaded: "Loaded") -> None:
            restore(self._desk.session, loaded[0], prepared=loaded[1])
            self._saver.state.mark_recovered()
            if slot.take():
                self._saver.autosave.adopt(slot)
            said = "Recovered. Save it to keep it."
            if more := newest_abandoned(self._saver.autosave.home):
                more[0].release()
                said += " File ▸ Recover Work has the work of another window."
            self._desk.report(said)

        self._desk.in_background(
            "open",
            "Recovering",
            "The work cannot be recovered",
            lambda: _load(slot.file),
            lambda loaded: self._saver.before_discarding(lambda: take(loaded)),
        )


def _load(path: Path) -> "Loaded":
    from logreg_gui.app.projects import Reopened
    from logreg_gui.files.project import load_project

    project = load_project(path)
    return project, Reopened(project)
