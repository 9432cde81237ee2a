"""Saving the project or just its points, and asking before unsaved work is discarded."""

from collections.abc import Callable
from pathlib import Path

from logreg_gui.app.storage.autosave import Autosave
from logreg_gui.app.storage.saved_state import SavedState
from logreg_gui.core.messages import Message, joined
from logreg_gui.ui.commands.context import CommandContext, Writer
from logreg_gui.ui.dialogs.boxes import Answer, Button, ask, choose_target, question, tell
from logreg_gui.ui.preferences import autosave_folder, remember

PROJECT = ".logreg"
_POINT_FILES = {".txt": "Text with tabs", ".csv": "Comma-separated values"}

Then = Callable[[], object]
FileVersion = tuple[int, int] | None


class Saver:
    def __init__(self, context: CommandContext) -> None:
        self._context = context
        self.state = SavedState(context.session)
        self.writer = Writer(context)
        self.autosave = Autosave(context.session, self.state, autosave_folder())
        self._version: FileVersion = None
        self.state.changed.connect(self._show_title)
        self._show_title()

    @property
    def has_unsaved_work(self) -> bool:
        return self.state.modified or self.writer.busy

    def save(self, then: Then = bool) -> None:
        path = self.state.path
        if path is None:
            self.save_as(then)
        elif self.writer.busy or file_version(path) in (self._version, None):
            self._write_project(path, then)
        else:
            why = "Another window or program has changed it since it was opened or saved here."
            self._ask_to_replace(path, why, then)

    def save_as(self, then: Then = bool) -> None:
        def chosen(path: Path) -> None:
            # Under another extension it would not open again, and might replace the user's table.
            named = path if path.suffix.lower() == PROJECT else Path(f"{path}{PROJECT}")
            if named != path and file_version(named):
                self._ask_to_replace(named, "A project of that name exists.", then)
            else:
                self._write_project(named, then)

        title = self._context.session.editor.title.replace("/", " ")
        name = str(self.state.path or (Path(title).stem or "project") + PROJECT)
        choose_target(self._context.window, "Save Project", name, {PROJECT: "Project"}, chosen)

    def save_points(self) -> None:
        choose_target(
            self._context.window, "Save Points", "points", _POINT_FILES, self._write_points
        )

    def opened(self, path: Path, version: FileVersion) -> None:
        """The work is now the project that this version of the file holds."""
        self._version = version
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
        self._context.session.trainer.pause()
        if self.state.path:
            heading, text = f"Save {self.state.path.name}?", "It has changes that are not saved."
        else:
            unsaved = self.state.unsaved_parts()
            if self.state.is_project:
                unsaved = [Message("It was recovered, and is not saved yet.")]
            heading = "Save your work?"
            text = joined(*unsaved, Message("A project keeps the data, settings and runs."))
        answers = {Button.Save: lambda: self.save(again), Button.Discard: proceed}
        ask(self._context.window, heading, text, answers)

    def _show_title(self) -> None:
        name = self._context.session.editor.title.replace("[*]", "[*][*]") or "Untitled"
        self._context.window.setWindowTitle(f"{name}[*] – logreg-gui")
        self._context.window.setWindowModified(self.state.modified)

    def _ask_to_replace(self, path: Path, why: str, then: Then) -> None:
        question(
            self._context.window,
            f"Replace {path.name}?",
            why,
            Answer("other_name", "Save As…", "Keep both", lambda: self.save_as(then)),
            Answer("replace", "Replace", "Write over it", lambda: self._write_project(path, then)),
            Answer("keep", "Cancel", "Save nothing"),
        )

    def _write_project(self, path: Path, then: Then) -> None:
        from logreg_gui.app.storage.projects import snapshot
        from logreg_gui.files.project.archive import save_project

        project = snapshot(self._context.session)
        stamp, loads = self.state.stamp(), self.state.loads

        def work() -> FileVersion:
            save_project(path, project)
            return file_version(path)

        def done(version: FileVersion) -> None:
            remember(path)
            if loads == self.state.loads:
                self._version = version
                self.state.mark_saved(stamp, path)
            self._context.say(Message("Saved the project to {name}.", name=path.name))
            then()

        self.writer.write(path, "The project was not saved", work, done)

    def _write_points(self, path: Path) -> None:
        from logreg_gui.files.exports.tables import save_points

        editor, failure = self._context.session.editor, "The points were not saved"
        document, loads = editor.document, self.state.loads
        if path.suffix.lower() == PROJECT:
            advice = Message("Name the file .txt or .csv. Save As makes a project.")
            tell(self._context.window, failure, advice)
            return

        def done(_: None) -> None:
            said = Message("Saved the points to {name}.", name=path.name)
            if loads == self.state.loads and not self.state.is_project:
                editor.mark_saved(document, path)
            if self._context.session.timeline.runs or self.state.modified:
                said = joined(said, Message("To keep the settings and runs too, use File ▸ Save."))
            self._context.say(said)

        self.writer.write(path, failure, lambda: save_points(path, document.revision.table()), done)


def file_version(path: Path) -> FileVersion:
    """A value that changes when the file is written again; None if there is no such file."""
    try:
        facts = path.stat()
    except OSError:
        return None
    return facts.st_mtime_ns, facts.st_size
