"""How a table was read, beside the lines that it came from, with every guess open to change."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QWidget

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.tables.sources import PREVIEW_ROWS, Attempt, FileSource, Source, attempt
from logreg_gui.core.data.table import Table
from logreg_gui.core.messages import Action, Message, joined
from logreg_gui.files.reading import Reading, ReadOptions
from logreg_gui.ui.dialogs.boxes import present, tell
from logreg_gui.ui.dialogs.outcome import Outcome
from logreg_gui.ui.dialogs.read_options import ReadOptionsForm
from logreg_gui.ui.text import shortened
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label
from logreg_gui.ui.widgets.grid import Grid
from logreg_gui.ui.widgets.layouts import card, column, row

_LONGEST_LINE = 400
Value = TypeVar("Value")
TABLE_SUFFIXES = "*.txt *.csv *.tsv *.dat *.data *.xlsx"
TABLE_FILES = f"Tables ({TABLE_SUFFIXES});;All files (*)"


class ImportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        source: Source,
        use: Callable[[Reading], Any],
        first: Attempt[Any],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Import {source.title}")
        self._jobs, self._source, self._use = jobs, source, use
        self.attempt = first
        self._form = ReadOptionsForm(isinstance(source, FileSource), self._read_again)
        self._lines = Grid("import_lines", "The first lines as they are written")
        self._lines.cells.text_columns = (1,)
        self._table = Grid("import_preview", "The first rows as they are read")
        for grid in (self._lines, self._table):
            grid.cells.extras[Qt.ItemDataRole.ForegroundRole] = _mute_line_numbers
        self._as_read = Label(role="heading")
        self._outcome = Outcome(self, "Import", lines=3)
        previews = column(
            Label("As written", "heading"),
            (card(self._lines), 2),
            self._as_read,
            (card(self._table), 3),
        )
        options = column(Label(shortened(source.title, 32), "heading"), self._form, None)
        body = row(options, (previews, 1), spacing=16)
        self.setLayout(column((body, 1), self._outcome, spacing=10, margin=14))
        self.resize(920, 590)
        self.finished.connect(self._abandon)
        self._show_whole(first)

    def _read_again(self) -> None:
        """The first rows show at once; a fault may still lie further down."""
        options = self._form.options()

        def previewed(preview: Attempt[Any]) -> None:
            self._show(preview)
            self._start(options, self._use, self._show_whole)

        self._outcome.wait("Reading…")
        self._start(options, None, previewed)

    def _start(
        self,
        options: ReadOptions,
        use: Callable[[Reading], Any] | None,
        done: Callable[[Attempt[Any]], None],
    ) -> None:
        work = partial(attempt, self._source, options, use)
        self._jobs.start(self, work, done, failed=self._outcome.refuse)

    def _abandon(self) -> None:
        self._jobs.cancel(self)

    def _show_whole(self, result: Attempt[Any]) -> None:
        self.attempt = result
        self._show(result)
        if result.error or result.reading is None:
            self._outcome.refuse(result.error or "")
        else:
            table = result.reading.table
            text = "{rows:# row|# rows} of {columns:# column|# columns}."
            size = Message(text, rows=len(table), columns=len(table.columns))
            self._outcome.succeed(size, *result.reading.notes)

    def _show(self, result: Attempt[Any]) -> None:
        reading = result.reading
        self._form.show_guesses(reading.options if reading else ReadOptions(), result.sheets)
        lines = [line[:_LONGEST_LINE].replace("\t", " → ") for line in result.lines]
        self._lines.fill(("Line", ""), len(lines), lambda r, c: lines[r] if c else str(r + 1))
        self._lines.set_widths((5, 0), stretch=1)
        if (fault := result.faulty_line) and fault <= len(lines):
            self._lines.show_picked(np.array([fault - 1]))
        else:
            self._lines.clearSelection()
        self._as_read.setText("As read: only the start" if result.error else "As read")
        if reading:
            self._show_table(reading.table)
        else:
            self._as_read.setText("As read: nothing, with these options")
            self._table.fill((), 0, lambda row, column: "")

    def _show_table(self, table: Table) -> None:
        columns = table.columns
        headers = [
            f"{shortened(c.name, 40)}\n{'numbers' if c.levels is None else 'text'}" for c in columns
        ]
        self._table.cells.text_columns = [i for i, c in enumerate(columns, 1) if c.levels]
        self._table.fill(
            ("Line\n", *headers),
            min(len(table), PREVIEW_ROWS),
            lambda r, c: columns[c - 1].text(r) if c else str(table.lines[r]),
        )
        self._table.fit_widths()


def _mute_line_numbers(row: int, column: int) -> QColor | None:
    return None if column else QColor(appearance().theme.muted)


def read_source(
    parent: QWidget,
    jobs: Jobs,
    source: Source,
    use: Callable[[Reading], Value],
    done: Callable[[Value], object],
    with_options: bool = False,
) -> None:
    """Reads a plain table at once, and any other through the dialog.

    `use` runs in the background on each reading, and may refuse it with `InputError`.
    """

    def refuse(error: Message) -> None:
        if error.action is Action.CHOOSE_ENCODING:
            error = joined(error, Message("Data ▸ Import with Options… lets you do that."))
        tell(parent, f"{source.title} cannot be opened", error)

    def take(first: Attempt[Value]) -> None:
        error = first.error
        curable = with_options and error and error.action is Action.CHOOSE_ENCODING
        if error and first.hopeless and not curable:
            refuse(error)
        elif with_options or error or not (first.reading and first.reading.plain):
            dialog = ImportDialog(parent, jobs, source, use, first)
            dialog.accepted.connect(lambda: done(cast(Value, dialog.attempt.value)))
            present(dialog)
        else:
            done(cast(Value, first.value))

    work = partial(attempt, source, ReadOptions(), use, show_plain=with_options)
    jobs.start("open", work, take, failed=refuse, label=f"Reading {source.title}")
