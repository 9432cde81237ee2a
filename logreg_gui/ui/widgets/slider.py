"""A horizontal slider that goes straight to where it is clicked."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSlider, QStyle

from logreg_gui.ui.widgets.controls import named

_HANDLE = 16


class Slider(QSlider):
    """`moved` hears only what the user does."""

    def __init__(self, name: str, title: str, tip: str, moved: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        named(self, name, title, tip)
        self._showing = False
        self.valueChanged.connect(lambda value: self._showing or moved(value))

    def show_value(self, value: int, maximum: int | None = None) -> None:
        self._showing = True
        if maximum is not None:
            self.setMaximum(maximum)
        self.setValue(value)
        self._showing = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            along, length = round(event.position().x()) - _HANDLE // 2, self.width() - _HANDLE
            value = QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, length)
            self.setValue(value)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
