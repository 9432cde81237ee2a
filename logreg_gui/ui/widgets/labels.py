"""Labels that show text as it is: QLabel by itself would take `x<y` for HTML."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from logreg_gui.ui.widgets.layouts import set_role


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", wrap: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        set_role(self, role)


class LiveLabel(Label):
    """One line that is cut short to fit, so that changing text never moves anything else."""

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height()).grownBy(self.contentsMargins())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, text)
