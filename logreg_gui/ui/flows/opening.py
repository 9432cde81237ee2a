"""Bringing in data: from a file, the clipboard, a sample or a generator."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from logreg_gui.app.arrival import Question, Ready, receive
from logreg_gui.app.prepared import Prepared
from logreg_gui.app.sources import FileSource, PastedSource, Source
from logreg_gui.core.document import Document
from logreg_gui.ui.desk import Desk
from logreg_gui.ui.dialogs.messages import choose_file, present, tell
from logreg_gui.ui.flows.reading import TABLE_FILES, TABLE_SUFFIXES, read_source
from logreg_gui.ui.flows.recent import remember
from logreg_gui.ui.flows.saving import Saver

_KINDS = f"Tables and projects ({TABLE_SUFFIXES} *.logreg);;All files (*)"


class Opener:
    """The current work is replaced only once the new data has been read in full."""

    def __init__(self, desk: Desk, saver: Saver) -> None:
        self._desk, self._saver = desk, saver
        self.by_suffix: dict[str, Callable[[Path], object]] = {}
        """What opens the files that are not tables."""

    def choose(self) -> None:
        choose_file(self._desk.window, "Open", _KINDS, self.open)

    def open(self, path: Path) -> None:
        self.by_suffix.get(path.suffix.lower(), self._open_table)(path)

    def choose_with_options(self) -> None:
        choose_file(
            self._desk.window,
            "Import with Options",
            TABLE_FILES,
            lambda path: self._read(FileSource(path), with_options=True),
        )

    def paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self._read(PastedSource(text))
        else:
            advice = "Copy the cells in your spreadsheet first, with their names if they have any."
            tell(self._desk.window, "There is no table to paste", advice)

    def make(self, title: str, build: Callable[[], Document], notes: tuple[str, ...] = ()) -> None:
        """Data that comes from no file of the user's."""
        self._desk.in_background(
            "open",
            f"Making {title}",
            f"{title} cannot be opened",
            lambda: Prepared(build()),
            lambda prepared: self.take(prepared, title, None, notes),
        )

    def take(
        self, prepared: Prepared, title: str, path: Path | None, notes: tuple[str, ...]
    ) -> None:
        """The solver's settings stay, so that a preset can be chosen before its file."""
        workspace = self._desk.session.workspace

        def load() -> None:
            old = workspace.document
            model = replace(prepared.document.model, scale=old.model.scale)
            prepared.document = replace(prepared.document, model=model, solver=old.solver)
            workspace.load(prepared, title, path, notes)

        self._saver.before_discarding(load)

    def _open_table(self, path: Path) -> None:
        self._read(FileSource(path))

    def _read(self, source: Source, with_options: bool = False) -> None:
        window, jobs = self._desk.window, self._desk.session.jobs
        read_source(window, jobs, source, receive, partial(self._arrive, source), with_options)

    def _arrive(self, source: Source, arrival: Ready | Question) -> None:
        if isinstance(arrival, Question):
            self._ask(source, arrival)
            return
        path = source.path if isinstance(source, FileSource) else None
        if path:
            remember(path)
        self.take(arrival.prepared, source.title, path, arrival.notes)

    def _ask(self, source: Source, question: Question) -> None:
        from logreg_gui.ui.dialogs.columns import ColumnsDialog

        window, jobs = self._desk.window, self._desk.session.jobs
        dialog = ColumnsDialog(window, jobs, question.draft, question.facts, question.text)
        dialog.setWindowTitle(f"Columns of {source.title}")

        def accepted() -> None:
            assert dialog.report.prepared is not None
            self._arrive(source, Ready(dialog.report.prepared, question.notes))

        dialog.accepted.connect(accepted)
        present(dialog)
