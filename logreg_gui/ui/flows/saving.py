"""Saving the points, and asking before unsaved ones are discarded."""

from collections.abc import Callable
from pathlib import Path

from logreg_gui.files.table_writing import save_points
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.messages import Button, ask, choose_target

_POINT_FILES = {".txt": "Text with tabs", ".csv": "Comma-separated values"}


class Saver:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        desk.session.workspace.savedChanged.connect(self._show_title)
        self._show_title()

    @property
    def has_unsaved_work(self) -> bool:
        return self._desk.session.workspace.has_unsaved_points

    def save_points(self, then: Callable[[], object] = bool) -> None:
        choose_target(
            self._desk.window,
            "Save Points",
            "points",
            _POINT_FILES,
            lambda path: self._write_points(path, then),
        )

    def before_discarding(self, proceed: Callable[[], object]) -> None:
        """Calls `proceed` once nothing would be lost unasked."""
        if not self.has_unsaved_work:
            proceed()
            return
        answers = {Button.Save: lambda: self.save_points(proceed), Button.Discard: proceed}
        ask(self._desk.window, "Save the points?", "They have changes that are not saved.", answers)

    def _show_title(self) -> None:
        name = self._desk.session.workspace.title.replace("[*]", "[*][*]") or "Untitled"
        self._desk.window.setWindowTitle(f"{name}[*] – logreg-gui")
        self._desk.window.setWindowModified(self.has_unsaved_work)

    def _write_points(self, path: Path, then: Callable[[], object]) -> None:
        workspace = self._desk.session.workspace
        document = workspace.committed

        def done(_: None) -> None:
            workspace.mark_saved(document, path)
            self._desk.report(f"Saved the points to {path.name}.")
            then()

        self._desk.in_background(
            ("write", path),
            f"Saving {path.name}",
            "The points were not saved",
            lambda: save_points(path, document.revision.table()),
            done,
        )
