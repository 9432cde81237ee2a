"""A table with boxes to tick, by mouse or with Space."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent

from logreg_gui.ui.widgets.grid import Grid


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
