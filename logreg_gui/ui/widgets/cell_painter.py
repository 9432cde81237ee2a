"""Quick painting for tables whose numbers change with every frame."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.grid import Grid

_SPECIAL = QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class PlainCells(QStyledItemDelegate):
    """Asks the model only for a cell's text, where Qt's own painter asks it eight questions."""

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._cells = grid.cells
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
        column, area = index.column(), option.rect.adjusted(3, 0, -3, 0)
        text = self._cells.cell(index.row(), column)
        text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideMiddle, area.width())
        painter.setPen(QColor(appearance().theme.ink))
        painter.drawText(area, _LEFT if column in self._cells.text_columns else _RIGHT, text)
