"""Saving the project or just its points, and asking before unsaved work is discarded."""

from collections.abc import Callable
from pathlib import Path

from logreg_gui.app.autosave import Autosave
from logreg_gui.app.saved_state import SavedState
from logreg_gui.files.table_writing import save_points
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.messages import Button, ask, choose_target, tell
from logreg_gui.ui.flows.recent import remember
from logreg_gui.ui.flows.writing import Writer
from logreg_gui.ui.preferences import autosave_folder

PROJECT = ".logreg"
_POINT_FILES = {".txt": "Text with tabs", ".csv": "Comma-separated values"}

Then = Callable[[], object]
Edition = tuple[int, int] | None


class Saver:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.state = SavedState(desk.session)
        self.writer = Writer(desk)
        self.autosave = Autosave(desk.session, self.state, autosave_folder())
        self._edition: Edition = None
        self.state.changed.connect(self._show_title)
        self._show_title()

    @property
    def has_unsaved_work(self) -> bool:
        return self.state.modified or self.writer.busy

    def save(self, then: Then = bool) -> None:
        path = self.state.path
        if path is None:
            self.save_as(then)
        elif self.writer.busy or edition_of(path) in (self._edition, None):
            self._write_project(path, then)
        else:
            why = "Another window or program has changed it since it was opened or saved here."
            self._ask_to_replace(path, why, then)

    def save_as(self, then: Then = bool) -> None:
        def chosen(path: Path) -> None:
            # Under another extension it would not open again, and might replace the user's table.
            named = path if path.suffix.lower() == PROJECT else Path(f"{path}{PROJECT}")
            if named != path and edition_of(named):
                self._ask_to_replace(named, "A project of that name exists.", then)
            else:
                self._write_project(named, then)

        title = self._desk.session.workspace.title.replace("/", " ")
        name = str(self.state.path or (Path(title).stem or "project") + PROJECT)
        choose_target(self._desk.window, "Save Project", name, {PROJECT: "Project"}, chosen)

    def save_points(self) -> None:
        choose_target(self._desk.window, "Save Points", "points", _POINT_FILES, self._write_points)

    def opened(self, path: Path, edition: Edition) -> None:
        """The work is now the project that this edition of the file holds."""
        self._edition = edition
        self.state.mark_saved(self.state.stamp(), path)
        remember(path)

    def before_discarding(self, proceed: Then) -> None:
        """Calls `proceed` once nothing would be lost unasked."""

        def again() -> None:
            self.before_discarding(proceed)

        if self.writer.busy:
            self.writer.afterwards(again)
            return
        if not self.state.modified:
            proceed()
            return
        self._desk.session.trainer.pause()
        if self.state.path:
            heading, text = f"Save {self.state.path.name}?", "It has changes that are not saved."
        else:
            lacking = "It was recovered, and is" if self.state.is_project else "Changed points are"
            heading = "Save your work?"
            text = f"{lacking} not saved yet. A project keeps the points, settings and runs."
        answers = {Button.Save: lambda: self.save(again), Button.Discard: proceed}
        ask(self._desk.window, heading, text, answers)

    def _show_title(self) -> None:
        name = self._desk.session.workspace.title.replace("[*]", "[*][*]") or "Untitled"
        self._desk.window.setWindowTitle(f"{name}[*] – logreg-gui")
        self._desk.window.setWindowModified(self.state.modified)

    def _ask_to_replace(self, path: Path, why: str, then: Then) -> None:
        from logreg_gui.ui.dialogs.question import Answer, question

        question(
            self._desk.window,
            f"Replace {path.name}?",
            why,
            Answer("other_name", "Save As…", "Keep both", lambda: self.save_as(then)),
            Answer("replace", "Replace", "Write over it", lambda: self._write_project(path, then)),
            Answer("keep", "Cancel", "Save nothing"),
        )

    def _write_project(self, path: Path, then: Then) -> None:
        from logreg_gui.app.projects import snapshot
        from logreg_gui.files.project import save_project

        project, stamp, loads = snapshot(self._desk.session), self.state.stamp(), self.state.loads

        def work() -> Edition:
            save_project(path, project)
            return edition_of(path)

        def done(edition: Edition) -> None:
            remember(path)
            if loads == self.state.loads:
                self._edition = edition
                self.state.mark_saved(stamp, path)
            self._desk.report(f"Saved the project to {path.name}.")
            then()

        self.writer.write(path, "The project was not saved", work, done)

    def _write_points(self, path: Path) -> None:
        workspace, failure = self._desk.session.workspace, "The points were not saved"
        document, loads = workspace.committed, self.state.loads
        if path.suffix.lower() == PROJECT:
            tell(self._desk.window, failure, "Name the file .txt or .csv. Save As makes a project.")
            return

        def done(_: None) -> None:
            said = f"Saved the points to {path.name}."
            if loads == self.state.loads and not self.state.is_project:
                workspace.mark_saved(document, path)
            if self._desk.session.timeline.runs or self.state.modified:
                said += " To keep the settings and runs too, use File ▸ Save."
            self._desk.report(said)

        self.writer.write(path, failure, lambda: save_points(path, document.revision.table()), done)


def edition_of(path: Path) -> Edition:
    """Differs once the file has been written again. None if there is no such file."""
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_mtime_ns, facts.st_size
