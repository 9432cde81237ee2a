"""Bringing in data: from a file, the clipboard, a sample or a generator."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.tables.column_choice import ColumnQuestion, OpenedTable, choose_or_ask
from logreg_gui.app.tables.sources import FileSource, PastedSource, Source
from logreg_gui.core.document import Document
from logreg_gui.core.messages import Message
from logreg_gui.ui.commands.context import CommandContext
from logreg_gui.ui.commands.saving import Saver
from logreg_gui.ui.dialogs.boxes import choose_file, present, tell
from logreg_gui.ui.dialogs.columns import ColumnsDialog
from logreg_gui.ui.dialogs.importing import TABLE_FILES, TABLE_SUFFIXES, read_source
from logreg_gui.ui.preferences import remember

_KINDS = f"Tables and projects ({TABLE_SUFFIXES} *.logreg);;All files (*)"


class Opener:
    """Opens tables. The current work is replaced only once the new data has been read."""

    def __init__(self, context: CommandContext, saver: Saver) -> None:
        self._context, self._saver = context, saver
        self.by_suffix: dict[str, Callable[[Path], object]] = {}
        """What opens the files that are not tables."""

    def choose(self) -> None:
        choose_file(self._context.window, "Open", _KINDS, self.open)

    def open(self, path: Path) -> None:
        self.by_suffix.get(path.suffix.lower(), self._open_table)(path)

    def choose_with_options(self) -> None:
        choose_file(
            self._context.window,
            "Import with Options",
            TABLE_FILES,
            lambda path: self._read(FileSource(path), with_options=True),
        )

    def paste(self) -> None:
        if (text := QGuiApplication.clipboard().text()).strip():
            self._read(PastedSource(text))
        else:
            advice = "Copy the cells in your spreadsheet first, with their names if they have any."
            tell(self._context.window, "There is no table to paste", advice)

    def make(
        self, title: str, build: Callable[[], Document], notes: tuple[Message, ...] = ()
    ) -> None:
        """Opens data that comes from no file of the user's."""
        self._context.in_background(
            "open",
            f"Making {title}",
            f"{title} cannot be opened",
            lambda: OpenedTable(document := build(), PreparedData(document), notes),
            lambda table: self._load(table, title),
        )

    def _load(self, table: OpenedTable, title: str, path: Path | None = None) -> None:
        """The solver's settings stay, so that a preset can be chosen before its file."""
        editor = self._context.session.editor

        def load() -> None:
            model = replace(table.document.model, scale=editor.document.model.scale)
            document = replace(table.document, model=model, solver=editor.document.solver)
            editor.load(document, title, path, table.notes, table.prepared)

        self._saver.before_discarding(load)

    def _open_table(self, path: Path) -> None:
        self._read(FileSource(path))

    def _read(self, source: Source, with_options: bool = False) -> None:
        window, jobs = self._context.window, self._context.session.jobs
        read_source(
            window, jobs, source, choose_or_ask, partial(self._take_table, source), with_options
        )

    def _take_table(self, source: Source, table: OpenedTable | ColumnQuestion) -> None:
        if isinstance(table, ColumnQuestion):
            self._ask(source, table)
            return
        path = source.path if isinstance(source, FileSource) else None
        if path:
            remember(path)
        self._load(table, source.title, path)

    def _ask(self, source: Source, question: ColumnQuestion) -> None:
        window, jobs = self._context.window, self._context.session.jobs
        dialog = ColumnsDialog(window, jobs, question.draft, question.facts, question.text)
        dialog.setWindowTitle(f"Columns of {source.title}")

        def accepted() -> None:
            prepared = dialog.outcome.prepared
            assert prepared is not None
            document = replace(question.draft, columns=prepared.columns)
            self._take_table(source, OpenedTable(document, prepared, question.notes))

        dialog.accepted.connect(accepted)
        present(dialog)
