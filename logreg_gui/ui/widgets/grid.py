"""Tables that ask for the text of only the cells in sight."""

from collections.abc import Callable, Sequence
from typing import Any, cast
from unicodedata import east_asian_width

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFontMetrics, QGuiApplication, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.table import spreadsheet_text
from logreg_gui.core.messages import Kind, Message
from logreg_gui.ui.text import as_rich
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import named

Index = QModelIndex | QPersistentModelIndex
Shade = Callable[[int, int], tuple[QColor, float] | None]
"""For a row and a column: a colour, and the share of the cell's width that it fills."""
_NO_PARENT = QModelIndex()
_DISPLAY, _EDIT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.EditRole.value
_ALIGNMENT, _TOOLTIP = Qt.ItemDataRole.TextAlignmentRole.value, Qt.ItemDataRole.ToolTipRole.value
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_CENTRE = Qt.AlignmentFlag.AlignCenter.value
_COMMAND = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
_MOST_RANGES = 1000
_MOST_CELLS_COPIED = 200_000
_ROWS_SAMPLED = 12
_WIDEST = 24
_SPECIAL = QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus


class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headers: tuple[str, ...] = ()
        self.rows = 0
        self.cell: Callable[[int, int], str] = lambda row, column: ""
        self.in_full: Callable[[int, int], str] = lambda row, column: self.cell(row, column)
        """For tooltips and for copying, where a cell shows its value rounded."""
        self.tip: Callable[[int, int], str] = lambda row, column: self.in_full(row, column)
        self.text_columns: Sequence[int] = (0,)
        self.centred_columns: Sequence[int] = ()
        self.extras: dict[int, Callable[[int, int], Any]] = {}
        """For other item roles, such as a colour or a tick."""
        self.row_headers: Sequence[str] = ()
        self.editable: Callable[[int], bool] = lambda column: False
        self.edit: Callable[[int, int, str], object] = lambda row, column, text: None

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role in self.extras:
            return self.extras[role](index.row(), index.column())
        if role in (_DISPLAY, _EDIT):
            return self.cell(index.row(), index.column())
        if role == _ALIGNMENT:
            return self.alignment(index.column())
        if role == _TOOLTIP and (text := self.tip(index.row(), index.column())):
            return as_rich(text)
        return None

    def alignment(self, column: int) -> int:
        if column in self.centred_columns:
            return _CENTRE
        return _LEFT if column in self.text_columns else _RIGHT

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            is_named = role == _DISPLAY and section < len(self.row_headers)
            return self.row_headers[section] if is_named else None
        if section >= len(self.headers):
            return None
        if role == _ALIGNMENT:
            return self.alignment(section)
        if role == _TOOLTIP:
            return as_rich(self.headers[section])
        return self.headers[section] if role == _DISPLAY else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.editable(index.column()) else _PLAIN

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if role == _EDIT and value != self.data(index, _EDIT):
            self.edit(index.row(), index.column(), str(value))
        return True


_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable


class Grid(QTableView):
    """A table that selects whole rows. Copy puts them on the clipboard for a spreadsheet."""

    rowsPicked = Signal()
    """By the user."""
    copyCut = Signal(object)
    """Says that there were too many rows to copy them all."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        named(self, name, title)
        self.setToolTip("")
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setIconSize(QSize(10, 10))
        self.horizontalHeader().setMinimumSectionSize(12)
        self.cells = GridModel()
        self.setModel(self.cells)
        # A header that shares the selection asks about every selected row each time it is painted.
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(self.cells, header))
        self.first_copied_column = 0
        self.holds_data = False
        """Whether its rows are the data's. Only then does Delete reach the Edit menu."""
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self._by_program = False
        self.selectionModel().selectionChanged.connect(self._tell_of_selection)
        self._row_height = 22
        self._widths: tuple[Sequence[float], int | None] = (), None
        appearance().changed.connect(self._fit_to_font)
        self._fit_to_font()

    def fill(self, headers: Sequence[str], rows: int, cell: Callable[[int, int], str]) -> bool:
        """Shows new cells. True if the shape changed, which clears the selection and widths."""
        cells = self.cells
        if (tuple(headers), rows) == (cells.headers, cells.rows):
            cells.cell = cell
            self.viewport().update()
            return False
        self._by_program = True
        cells.beginResetModel()
        cells.headers, cells.rows, cells.cell = tuple(headers), rows, cell
        cells.endResetModel()
        # Qt would shorten a header as if its lines were one.
        lines = any("\n" in header for header in headers)
        elide = Qt.TextElideMode.ElideNone if lines else Qt.TextElideMode.ElideRight
        self.horizontalHeader().setTextElideMode(elide)
        self._by_program = False
        return True

    def set_widths(self, characters: Sequence[float], stretch: int | None = None) -> None:
        """Sets the widths in digits, so that columns hold still while their numbers change."""
        self._widths = characters, stretch
        digit = QFontMetrics(QApplication.font()).horizontalAdvance("0")
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        for column in range(header.count()):
            mode = modes.Stretch if column == stretch else modes.Interactive
            if header.sectionResizeMode(column) != mode:  # or the table is painted twice
                header.setSectionResizeMode(column, mode)
            if column != stretch and column < len(characters):
                self.setColumnWidth(column, round(characters[column] * digit) + 10)

    def set_row_height(self, pixels: int) -> None:
        self._row_height = pixels
        self._fit_to_font()

    def fit_heights(self, column: int) -> None:
        """Makes each row tall enough for its text in this column, wrapped beside an icon."""
        # Qt's own hint forgets the style sheet's padding, and the last line is then cut.
        room = QRect(0, 0, self.columnWidth(column) - round(26 * appearance().zoom), 0)
        least, metrics = self.verticalHeader().defaultSectionSize(), self.fontMetrics()
        for row in range(self.cells.rows):
            text = metrics.boundingRect(
                room, Qt.TextFlag.TextWordWrap, self.cells.cell(row, column)
            )
            self.setRowHeight(row, max(least, text.height() + 6))
        self.updateGeometries()  # now, so that the rows can be scrolled to

    def fit_widths(self) -> None:
        """Fits the widths to the headers and the first rows, without measuring each text."""
        cells, rows = self.cells, range(min(self.cells.rows, _ROWS_SAMPLED))
        widths = []
        for column, header in enumerate(cells.headers):
            texts = (*header.split("\n"), *(cells.data(cells.index(r, column)) for r in rows))
            widths.append(min(max(map(_digits_wide, texts)), _WIDEST) + 1.5)
        self.set_widths(widths)

    def widen(self, column: int, characters: int) -> None:
        width = self.fontMetrics().horizontalAdvance("0") * characters + 10
        self.setColumnWidth(column, max(width, self.columnWidth(column)))

    def height_for(self, rows: float) -> int:
        row_height = self.verticalHeader().defaultSectionSize()
        return self.horizontalHeader().sizeHint().height() + round(rows * row_height) + 2

    def picked_rows(self) -> Ints:
        picked = np.zeros(self.cells.rows, dtype=bool)
        for piece in self.selectionModel().selection().toList():
            picked[piece.top() : piece.bottom() + 1] = True
        return np.flatnonzero(picked)

    def show_picked(self, rows: Ints) -> None:
        """Selects these ascending rows. Of very many separate pieces, only the first are marked."""
        rows, selection = rows[: 100 * _MOST_RANGES], QItemSelection()
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1)[:_MOST_RANGES] + 1)[
            :_MOST_RANGES
        ]:
            if len(run):
                last = self.cells.index(int(run[-1]), len(self.cells.headers) - 1)
                selection.select(self.cells.index(int(run[0]), 0), last)
        self._by_program = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._by_program = False
        if len(rows):
            self.scrollTo(self.cells.index(int(rows[0]), max(self.columnAt(0), 0)))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._wants(cast(QKeyEvent, event)):
            event.accept()
            return True
        return super().event(event)

    def _wants(self, key: QKeyEvent) -> bool:
        """The window's one-key shortcuts must not take what is typed into a cell."""
        if key.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            return True
        if key.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            return not self.holds_data
        typed = key.text().strip() and key.text().isprintable() and not key.modifiers() & _COMMAND
        opens = bool(self.editTriggers() & QTableView.EditTrigger.AnyKeyPressed)
        return bool(typed) and opens and self.cells.editable(self.currentIndex().column())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif event.key() == Qt.Key.Key_Space:
            event.ignore()  # it means Train
        else:
            super().keyPressEvent(event)

    def _copy(self) -> None:
        cells, picked = self.cells, self.picked_rows()
        columns = range(self.first_copied_column, len(cells.headers))
        most, wanted = _MOST_CELLS_COPIED // max(len(columns), 1), len(picked) or cells.rows
        rows = picked[:most].tolist() if len(picked) else range(min(most, wanted))
        if wanted > most:
            text = "Copied only the first {most:,} of {wanted:,} rows."
            self.copyCut.emit(Message(text, Kind.WARNING, most=most, wanted=wanted))
        lines = [
            [cells.headers[c].replace("\n", " ").strip() for c in columns],
            *([cells.in_full(r, c) for c in columns] for r in rows),
        ]
        text = "\n".join("\t".join(spreadsheet_text(cell) for cell in line) for line in lines)
        QGuiApplication.clipboard().setText(text)

    def _tell_of_selection(self) -> None:
        if not self._by_program:
            self.rowsPicked.emit()

    def _fit_to_font(self) -> None:
        height = round(self._row_height * appearance().theme.scale)
        self.verticalHeader().setMinimumSectionSize(height)
        self.verticalHeader().setDefaultSectionSize(height)
        characters, stretch = self._widths
        if len(characters) == len(self.cells.headers) > 0:
            self.set_widths(characters, stretch)


def _digits_wide(text: str) -> int:
    return sum(2 if east_asian_width(letter) == "W" else 1 for letter in text[:_WIDEST])


class PlainCells(QStyledItemDelegate):
    """A quick painter that asks only for a cell's text, where Qt's asks eight questions."""

    def __init__(self, grid: Grid, shade: Shade = lambda row, column: None) -> None:
        super().__init__(grid)
        self._cells, self._shade = grid.cells, shade
        grid.setItemDelegate(self)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        if option.state & _SPECIAL:
            super().paint(painter, option, index)
            return
        column = index.column()
        area = (
            option.rect
            if column in self._cells.centred_columns
            else option.rect.adjusted(3, 0, -3, 0)
        )
        if shade := self._shade(index.row(), column):
            bar = option.rect.adjusted(1, 1, -1, -1)
            bar.setWidth(round(bar.width() * shade[1]))
            painter.fillRect(bar, shade[0])
        text = self._cells.cell(index.row(), column)
        text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
        painter.setPen(QColor(appearance().theme.ink))
        painter.drawText(area, self._cells.alignment(column), text)


class TickGrid(Grid):
    def __init__(
        self,
        name: str,
        title: str,
        ticked: Callable[[int, int], bool | None],
        tick: Callable[[Sequence[int], int, bool], object],
    ) -> None:
        """`ticked` is None for a cell with no box. `tick` gets rows, a column and the new state."""
        super().__init__(name, title)
        self.setToolTip("Click a box, or select rows and press Space")
        self._ticked, self._tick = ticked, tick
        self.cells.extras[Qt.ItemDataRole.CheckStateRole] = self._state
        self.clicked.connect(self._click)
        self.doubleClicked.connect(self._click)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.key() != Qt.Key.Key_Space or not current.isValid():
            super().keyPressEvent(event)
            return
        row = current.row()
        columns = (current.column(), *range(len(self.cells.headers)))
        if boxes := [column for column in columns if self._ticked(row, column) is not None]:
            self._flip(row, boxes[0], self.picked_rows().tolist() or [row])

    def _state(self, row: int, column: int) -> Qt.CheckState | None:
        if (ticked := self._ticked(row, column)) is None:
            return None
        return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked

    def _click(self, index: QModelIndex) -> None:
        if len(self.picked_rows()) <= 1:  # otherwise the click extends a selection
            self._flip(index.row(), index.column(), [index.row()])

    def _flip(self, row: int, column: int, rows: Sequence[int]) -> None:
        if (ticked := self._ticked(row, column)) is not None:
            self._tick([r for r in rows if self._ticked(r, column) is not None], column, not ticked)
            self.viewport().update()
