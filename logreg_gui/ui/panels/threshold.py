"""The probability from which a row is called positive."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker

from logreg_gui.app.session import Session
from logreg_gui.core.model.settings import check_threshold
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.widgets.controls import Label, Slider
from logreg_gui.ui.widgets.layouts import row
from logreg_gui.ui.widgets.number_field import NumberField

_TIP = "A row is called positive when its probability is at least this"


class Threshold(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.editor.documentChanged)
        self._slider = Slider("threshold", "Threshold", _TIP, lambda n: self._set(n / 100))
        with QSignalBlocker(self._slider):
            self._slider.setRange(1, 99)
        self._drag: object = None
        self._slider.sliderPressed.connect(self._begin_drag)
        self._field = NumberField("threshold_value", "Threshold", _TIP, self._set)
        self._field.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 9)
        self._field.refused.connect(session.notices.post)
        self.setLayout(row(Label("Threshold"), (self._slider, 1), self._field, spacing=8))

    def refresh(self) -> None:
        threshold = self.session.editor.document.threshold
        self._slider.show_value(round(100 * threshold))
        self._field.show_value(threshold)

    def _set(self, value: float | None) -> None:
        editor = self.session.editor
        threshold = 0.5 if value is None else check_threshold(value)
        drag = self._drag if self._slider.isSliderDown() else None
        editor.change("Threshold", replace(editor.document, threshold=threshold), drag)

    def _begin_drag(self) -> None:
        self._drag = object()
