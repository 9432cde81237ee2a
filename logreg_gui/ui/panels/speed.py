"""The speed control, from one step a second to flat out."""

from logreg_gui.app.pace import FLAT_OUT
from logreg_gui.app.session import Session
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.widgets.controls import chip
from logreg_gui.ui.widgets.labels import Label, LiveLabel
from logreg_gui.ui.widgets.layouts import column, row, set_role
from logreg_gui.ui.widgets.slider import Slider

_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 300, 1000, 3000, 10_000, 100_000, FLAT_OUT)


class SpeedControl(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.attention.viewChanged)
        look = session.attention.look
        self._slider = Slider(
            "speed",
            "Speed",
            "How fast the steps are shown. The result is the same at any speed",
            lambda position: look(speed=_SPEEDS[position]),
        )
        self._slider.setPageStep(1)
        self._slider.show_value(3, len(_SPEEDS) - 1)
        self._slider.sliderPressed.connect(lambda: look(speed=_SPEEDS[self._slider.value()]))
        self._automatic = chip(
            "speed_auto",
            "Auto",
            "Start slowly, then speed up",
            lambda on: look(speed=None if on else _SPEEDS[self._slider.value()]),
        )
        self._text = LiveLabel(role="muted")
        heading = row(Label("Speed"), (self._text, 1), self._automatic)
        self.setLayout(column(heading, self._slider, spacing=2))

    def refresh(self) -> None:
        speed = self.session.attention.view.speed
        self._automatic.setChecked(speed is None)
        set_role(self._slider, "idle" if speed is None else "")
        if speed in _SPEEDS:
            self._slider.show_value(_SPEEDS.index(speed))
        flat_out = speed == FLAT_OUT
        self._text.setText(
            "" if speed is None else "flat out" if flat_out else f"{speed:,g} a second"
        )
