"""A column to read, in the largest type that needs no scrolling."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from logreg_gui.ui.lessons.passage import Passage
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import named
from logreg_gui.ui.widgets.layouts import column, holder, set_role

_SIZES = (1.25, 1.15, 1.08, 1.0, 0.93, 0.86, 0.8)


class Reader(QScrollArea):
    def __init__(self, name: str, title: str, *parts: QWidget, spacing: int = 10) -> None:
        """It sizes every `Passage` in or among the parts."""
        super().__init__(widgetResizable=True)
        named(self, name, title).setToolTip("")
        set_role(self, "card")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._content = holder(column(*parts, None, spacing=spacing, margin=spacing + 4))
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)
        appearance().changed.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _fit(self) -> None:
        # Without the scroll bar's width, or one that is showing could keep itself needed.
        room = self.maximumViewportSize() - QSize(self.verticalScrollBar().sizeHint().width(), 0)
        for share in _SIZES:
            for passage in self.findChildren(Passage):
                passage.set_size(share)
            for widget in (*self._content.findChildren(QWidget), self._content):
                if layout := widget.layout():
                    layout.invalidate()  # Qt would do so only once the event loop has run
                    widget.updateGeometry()
            if self._content.heightForWidth(room.width()) <= room.height():
                break
