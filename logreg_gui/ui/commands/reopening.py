"""Bringing back saved work: a project file, or what autosave kept from a window that crashed."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from logreg_gui.app.storage.autosave import Slot, newest_abandoned
from logreg_gui.core.messages import Message
from logreg_gui.ui.commands.context import CommandContext
from logreg_gui.ui.commands.saving import Saver, file_version
from logreg_gui.ui.dialogs.boxes import Answer, question

if TYPE_CHECKING:
    from logreg_gui.app.prepared import PreparedData
    from logreg_gui.files.project.archive import Project

    Loaded = tuple[Project, PreparedData]


class Reopener:
    """Opens projects. The current work is replaced only once the project has been checked."""

    def __init__(self, context: CommandContext, saver: Saver) -> None:
        self._context, self._saver = context, saver

    def open(self, path: Path) -> None:
        from logreg_gui.app.storage.projects import restore

        path = path.absolute()
        version = file_version(path)

        def take(loaded: "Loaded") -> None:
            if file_version(path) != version:
                self.open(path)  # the answer to the question was to save to this very file
                return
            restore(self._context.session, loaded[0], path, loaded[1])
            self._saver.opened(path, version)

        self._context.in_background(
            "open",
            f"Reading {path.name}",
            f"{path.name} cannot be opened",
            lambda: _load(path),
            lambda loaded: self._saver.before_discarding(lambda: take(loaded)),
        )

    def recover(self) -> None:
        if not self.offer_recovery():
            self._context.say(Message("There is no unsaved work from a crash to recover."))

    def offer_recovery(self) -> bool:
        found = newest_abandoned(self._saver.autosave.home)
        if found is None:
            return False
        from logreg_gui.files.project.archive import describe_project

        slot, written = found

        def discard() -> None:
            slot.delete()
            self.offer_recovery()

        when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(written))
        question(
            self._context.window,
            "Recover your work?",
            f"logreg-gui ended unexpectedly. This was kept on {when}:\n\n"
            + describe_project(slot.file),
            Answer("recover_work", "Recover", "Open it here", lambda: self._recover(slot)),
            Answer("discard_work", "Discard", "Delete it for good", discard),
            Answer("recover_later", "Later", "Keep it for File ▸ Recover Work", slot.release),
        )
        return True

    def _recover(self, slot: Slot) -> None:
        from logreg_gui.app.storage.projects import restore

        # Reading may fail or be cancelled, and the work must then be found again.
        slot.release()

        def take(loaded: "Loaded") -> None:
            restore(self._context.session, loaded[0], prepared=loaded[1])
            self._saver.state.mark_recovered()
            if slot.take():
                self._saver.autosave.adopt(slot)
            if more := newest_abandoned(self._saver.autosave.home):
                more[0].release()
            other = Message("File ▸ Recover Work has the work of another window.")
            self._context.say(Message("Recovered. Save it to keep it."), other if more else None)

        self._context.in_background(
            "open",
            "Recovering",
            "The work cannot be recovered",
            lambda: _load(slot.file),
            lambda loaded: self._saver.before_discarding(lambda: take(loaded)),
        )


def _load(path: Path) -> "Loaded":
    from logreg_gui.app.storage.projects import prepare_project
    from logreg_gui.files.project.archive import load_project

    project = load_project(path)
    return project, prepare_project(project)
