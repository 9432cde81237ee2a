"""The whole table, editable, with the same selection as the canvas."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QColor

from logreg_gui.app import class_edits, table_edits
from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.dataset import Rows
from logreg_gui.core.data.edits import AddRows
from logreg_gui.core.document import Document
from logreg_gui.core.messages import InputError, Kind, Message
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label, LiveLabel, button
from logreg_gui.ui.widgets.grid import Grid
from logreg_gui.ui.widgets.layouts import column, row

_PLACE, _USE, _FIRST = range(3)
"""Two columns about each row come before the table's own."""
_SENTENCE_WIDTH = 60


class RowTable(Panel):
    def __init__(self, session: Session) -> None:
        editor = session.editor
        super().__init__(session, editor.preparedChanged, session.view_state.selectionChanged)
        self._prepared = editor.prepared
        self._in_use: set[str] = set()
        self._selection = session.view_state.selection
        self._new_row: int | None = None
        self._grid = Grid("data_table", "The data")
        cells = self._grid.cells
        cells.editable = lambda column: column >= _FIRST
        cells.edit = self._type
        cells.extras[Qt.ItemDataRole.DisplayRole] = self._rounded
        cells.extras[Qt.ItemDataRole.ForegroundRole] = self._colour
        self._grid.first_copied_column, self._grid.holds_data = _FIRST, True
        self._grid.copyCut.connect(session.notices.post)
        self._grid.rowsPicked.connect(self._pick)
        self._count = LiveLabel(role="muted")
        self._count.setObjectName("data_count")
        self._delete = button(
            "delete_rows", "Delete", "Delete the selected rows", self._delete_rows
        )
        tip = "Select the rows that are dropped"
        self._unused = button("select_unused", "Select unused", tip, self._select_unused)
        commands = row(
            Label("Rows", "heading"),
            (self._count, 1),
            self._unused,
            button("add_row", "Add row", "Add an empty row to type into", self._add_row),
            self._delete,
            spacing=10,
            margin=4,
        )
        self.setLayout(column(commands, (self._grid, 1), spacing=0))
        editor.loaded.connect(self._start_afresh)

    def refresh(self) -> None:
        self._prepared = prepared = self.session.editor.prepared
        table, columns, grid = prepared.table, prepared.columns, self._grid
        self._in_use = {columns.label, *columns.features, *columns.counting}
        texts = (i for i, c in enumerate(table.columns, _FIRST) if c.levels is not None)
        grid.cells.text_columns = (_USE, *texts)
        headers = ("Line" if table.lines[:1].any() else "Row", "Use", *table.names)
        renamed = headers != grid.cells.headers or not grid.cells.rows
        widths = [grid.columnWidth(column) for column in range(len(headers))]
        if reshaped := grid.fill(headers, len(table), self._cell):
            if renamed:
                grid.fit_widths()
                grid.widen(_PLACE, len(str(len(table))) + 1)
                grid.widen(_USE, len("unused"))
            else:
                for index, width in enumerate(widths):
                    grid.setColumnWidth(index, width)
        for name in columns.text if reshaped and renamed else ():
            grid.widen(_FIRST + table.names.index(name), _SENTENCE_WIDTH)
        selection = self.session.view_state.selection
        if reshaped or selection is not self._selection:
            self._selection = selection
            grid.show_picked(selection)
        self._delete.setEnabled(len(selection) > 0)
        unused = len(self._unused_rows())
        self._unused.setVisible(unused > 0)
        self._count.setText(
            Message("{rows:# row|# rows}", rows=len(table))
            + (f", {unused:,} unused" if unused else "")
        )
        if self._new_row is not None and self._new_row == len(table) - 1:
            self._edit_new_row(len(table) - 1)

    def _start_afresh(self) -> None:
        self._new_row = None
        self.session.jobs.cancel(self)
        self._grid.fill((), 0, self._cell)
        self._grid.scrollToTop()

    def _used_rows(self) -> list[Rows]:
        data, has_own_test_rows = self._prepared.data, self._prepared.holdout.table is None
        return [data.train, data.test] if data.test and has_own_test_rows else [data.train]

    def _use(self, row: int) -> str:
        uses = zip(("train", "test"), self._used_rows(), strict=False)
        found = [use for use, rows in uses if _has(rows, row)] or ["unused"]
        return "both" if len(found) > 1 else found[0]  # each counted case has its own side

    def _unused_rows(self) -> Ints:
        unused = np.ones(len(self._prepared.table), dtype=bool)
        for rows in self._used_rows():
            unused[rows.source] = False
        return np.flatnonzero(unused)

    def _select_unused(self) -> None:
        if self._rows_are_current():
            self.session.view_state.select(self._unused_rows())

    def _cell(self, row: int, column: int) -> str:
        table = self._prepared.table
        if column == _PLACE:
            return str(table.lines[row] or "new") if table.lines[0] else str(row + 1)
        return self._use(row) if column == _USE else table.columns[column - _FIRST].text(row)

    def _rounded(self, row: int, column: int) -> str:
        """The editor, the tooltip and Copy have every digit."""
        text = self._cell(row, column)
        is_number = column not in self._grid.cells.text_columns
        return f"{float(text):.7g}" if is_number and "." in text else text

    def _colour(self, row: int, column: int) -> QColor | None:
        used = column >= _FIRST and self._grid.cells.headers[column] in self._in_use
        if used and self._use(row) != "unused":
            return None
        colour = QColor(appearance().theme.muted)
        colour.setAlphaF(0.75)
        return colour

    def _rows_are_current(self) -> bool:
        """Whether the row numbers hold: on large data the table lags behind a deletion."""
        return self.session.editor.document.revision.rows == len(self._prepared.table)

    def _pick(self) -> None:
        self._selection = self._grid.picked_rows()
        self.session.show_current_data()
        self.session.view_state.select(self._selection)

    def _type(self, row: int, column: int, text: str) -> None:
        editor, jobs = self.session.editor, self.session.jobs
        cells, before = self._prepared.table.columns[column - _FIRST], editor.document
        try:
            if not self._rows_are_current() or jobs.is_running(self):
                raise InputError("The last change is still being made. Type that again.")
            text = table_edits.typed_cell(
                cells, text, self.session.editor.document.columns.not_missing
            )
            columns = before.columns
            if cells.name == columns.label and not columns.trials:
                columns = class_edits.with_typed_label(columns, cells, row, text)
        except InputError as error:
            self.session.notices.post(error.message)
            return
        after = table_edits.with_cell(replace(before, columns=columns), row, cells.name, text)

        def commit(document: Document) -> None:
            if editor.document is before:
                self.session.show_current_data()
                editor.change("Edit Cell", document)
                if len(columns.groups) > len(before.columns.groups):
                    note = Message("“{text}” is now a class of its own.", text=text)
                    self.session.notices.post(note)
            else:
                why = "Something else changed first. Type that again."
                self.session.notices.post(Message(why, Kind.ERROR))

        if table_edits.removes_a_word(cells, row, text):
            jobs.start(
                self,
                lambda: table_edits.with_numbers_restored(after, cells.name),
                commit,
                inline=after.revision.small,
            )
        else:
            commit(after)

    def _add_row(self) -> None:
        self.session.show_current_data()
        self._new_row = self.session.editor.document.revision.rows
        self.session.editor.edit("Add Row", AddRows(1, {}))

    def _edit_new_row(self, row: int) -> None:
        self._new_row, grid = None, self._grid
        first = next(i for i, n in enumerate(self._prepared.table.names) if n in self._in_use)
        index, flag = grid.cells.index(row, _FIRST + first), QItemSelectionModel.SelectionFlag
        grid.setFocus()
        grid.selectionModel().setCurrentIndex(index, flag.ClearAndSelect | flag.Rows)
        grid.scrollTo(index)
        grid.edit(index)

    def _delete_rows(self) -> None:
        editor, rows = self.session.editor, self.session.view_state.selection
        if self._rows_are_current():
            self.session.view_state.select()
            editor.change("Delete Rows", table_edits.without(editor.document, rows))


def _has(rows: Rows, row: int) -> bool:
    position = int(np.searchsorted(rows.source, row))
    return position < len(rows) and bool(rows.source[position] == row)
