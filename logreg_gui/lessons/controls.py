"""The controls under a lesson's picture."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QWidget

from logreg_gui.app.session import Session
from logreg_gui.lessons.numbers import number
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.widgets.controls import Label, LiveLabel, Slider, button
from logreg_gui.ui.widgets.layouts import column, row


def evenly(low: float, high: float, step: float) -> list[float]:
    return [round(low + i * step, 9) for i in range(round((high - low) / step) + 1)]


class LabelledSlider:
    """A slider over given values, with its name and its reading. `slider_grid` lays them out."""

    def __init__(
        self,
        name: str,
        title: str,
        values: Sequence[float],
        value: float,
        turned: Callable[[], object],
    ) -> None:
        self._values, self._turned = np.array(values), turned
        self.title, self.reading = Label(title), LiveLabel(role="heading")
        self.slider = Slider(name, title, f"{title}: drag, or use the arrow keys", self._move)
        self.slider.setMaximum(len(values) - 1)
        self.show_value(value)

    def show_value(self, value: float) -> None:
        """It may lie between or beyond the slider's own."""
        self.value = value
        self.slider.show_value(int(np.abs(self._values - value).argmin()))
        self.reading.setText(number(value, 3))
        self.slider.setAccessibleDescription(self.reading.text())

    def drag_to(self, value: float) -> None:
        """Turns it to the nearest of its own values."""
        self._move(int(np.abs(self._values - value).argmin()))

    def _move(self, position: int) -> None:
        self.show_value(float(self._values[position]))
        self._turned()


def slider_grid(*sliders: LabelledSlider) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(8, 0, 0, 0)
    grid.setHorizontalSpacing(10)
    grid.setVerticalSpacing(2)
    for line, slider in enumerate(sliders):
        for place, widget in enumerate((slider.title, slider.slider, slider.reading)):
            grid.addWidget(widget, line, place)
    grid.setColumnStretch(1, 5)
    grid.setColumnStretch(2, 1)
    return grid


class Options(QWidget):
    """A row of buttons, of which at most one is down."""

    def __init__(self, titles: Mapping[str, str], chosen: Callable[[str], object]) -> None:
        """The keys of `titles` name the buttons."""
        super().__init__()
        self._group = QButtonGroup(self)
        self._buttons = {
            name: button(name, title, f"Show: {title}", partial(chosen, name))
            for name, title in titles.items()
        }
        for one in self._buttons.values():
            one.setCheckable(True)
            self._group.addButton(one)
        self.setLayout(row(*self._buttons.values()))
        self.show_choice(next(iter(titles)))

    def show_choice(self, choice: str | None) -> None:
        self._group.setExclusive(False)
        for name, one in self._buttons.items():
            one.setChecked(name == choice)
        self._group.setExclusive(True)


class WeightSliders(Panel):
    """The weights and b of the model in sight. Turning one sets it by hand."""

    def __init__(
        self,
        session: Session,
        ranges: Mapping[str, tuple[str, Sequence[float]]],
        *others: LabelledSlider,
    ) -> None:
        """`ranges` gives each slider's title and values by name, with b last."""
        super().__init__(session, session.timeline.frameChanged, session.trainer.stateChanged)
        self._sliders = [
            LabelledSlider(name, *rest, 0, self._set_weights) for name, rest in ranges.items()
        ]
        self.setLayout(column(slider_grid(*self._sliders, *others)))

    def refresh(self) -> None:
        if (frame := self.session.timeline.frame) and not self.session.trainer.preparing:
            values = (*frame.model.weights, frame.model.intercept)
            for slider, value in zip(self._sliders, values, strict=True):
                slider.show_value(float(value))

    def _set_weights(self) -> None:
        if frame := self.session.timeline.frame:
            *weights, intercept = (slider.value for slider in self._sliders)
            model = replace(frame.model, weights=np.array(weights), intercept=intercept)
            self.session.trainer.set_weights(model)
