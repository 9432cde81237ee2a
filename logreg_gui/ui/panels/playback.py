"""The controls of training: Train, Step and Reset, the speed, and the timeline's bar."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from logreg_gui.app.session import Session
from logreg_gui.app.training.player import FLAT_OUT
from logreg_gui.app.training.trainer import State
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import Model
from logreg_gui.files.exports.formulas import equation_text
from logreg_gui.ui.icons import set_icon
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.widgets.controls import Label, LiveLabel, Slider, button, chip, icon_button
from logreg_gui.ui.widgets.layouts import column, row, set_role

_SPEEDS = (1, 2, 5, 10, 20, 50, 100, 300, 1000, 3000, 10_000, 100_000, FLAT_OUT)
_NOTCHES = 100_000
_EVEN_UP_TO = 200
"""Longer runs get a stretched start, because that is where most happens."""


def train_button(session: Session, name: str, role: str) -> QPushButton:
    """It reads Pause while a run plays."""
    trainer = session.trainer
    control = button(name, "Train", "Train or pause (Space)", trainer.toggle, role)

    def refresh() -> None:
        control.setText("Pause" if trainer.playing else "Train")
        control.setAccessibleName(control.text())
        set_icon(control, "pause" if trainer.playing else "play")

    trainer.stateChanged.connect(refresh)
    refresh()
    return control


class TrainButtons(QWidget):
    def __init__(self, session: Session, in_a_row: bool = False) -> None:
        super().__init__()
        trainer, train = session.trainer, train_button(session, "train", "primary")
        step = button("step", "Step", "Take one step (.)", trainer.step)
        reset = button(
            "reset", "Reset", "Put the model away and keep the points (R)", trainer.reset
        )
        set_icon(step, "last")
        set_icon(reset, "reset")
        self.setLayout((row if in_a_row else column)(train, row(step, reset)))


class SpeedControl(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session, session.view_state.viewChanged)
        update = session.view_state.update
        self._slider = Slider(
            "speed",
            "Speed",
            "How fast the steps are shown. The result is the same at any speed",
            lambda position: update(speed=_SPEEDS[position]),
        )
        self._slider.setPageStep(1)
        self._slider.show_value(3, len(_SPEEDS) - 1)
        self._slider.sliderPressed.connect(lambda: update(speed=_SPEEDS[self._slider.value()]))
        self._automatic = chip(
            "speed_auto",
            "Auto",
            "Start slowly, then speed up",
            lambda on: update(speed=None if on else _SPEEDS[self._slider.value()]),
        )
        self._text = LiveLabel(role="muted")
        heading = row(Label("Speed"), (self._text, 1), self._automatic)
        self.setLayout(column(heading, self._slider, spacing=2))

    def refresh(self) -> None:
        speed = self.session.view_state.view.speed
        self._automatic.setChecked(speed is None)
        set_role(self._slider, "idle" if speed is None else "")
        if speed in _SPEEDS:
            self._slider.show_value(_SPEEDS.index(speed))
        flat_out = speed == FLAT_OUT
        self._text.setText(
            "" if speed is None else "flat out" if flat_out else f"{speed:,g} a second"
        )


class TimelineBar(Panel):
    def __init__(self, session: Session, with_equation: bool = True) -> None:
        timeline, trainer = session.timeline, session.trainer
        super().__init__(session, timeline.frameChanged, trainer.stateChanged)
        self._replay = icon_button("replay", "play", "Replay the recorded steps", self._toggle)
        self._buttons = (
            icon_button("first_step", "first", "To the start (Home)", lambda: trainer.seek(0)),
            icon_button("step_back", "back", "One step back (,)", trainer.step_back),
            self._replay,
            icon_button("step_forward", "forward", "One step on (.)", trainer.step_forward),
            icon_button("last_step", "last", "To the end (End)", trainer.seek_end),
        )
        self._slider = Slider("timeline", "Timeline", "Drag to go to any step", self._scrub)
        self._slider.show_value(0, _NOTCHES)
        self._slider.setSingleStep(_NOTCHES // 200)
        self._slider.setPageStep(_NOTCHES // 10)
        self._step = LiveLabel(role="muted")
        self._step.setObjectName("cursor_step")
        self._equation = LiveLabel()
        self._equation.setObjectName("equation")
        self._equation.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._equation.setContentsMargins(0, 0, 8, 0)
        parts = (*self._buttons, (self._slider, 7), (self._step, 3 if not with_equation else 2))
        self.setLayout(row(*parts, *[(self._equation, 9)] * with_equation, spacing=2))
        self._step.setContentsMargins(8, 0, 0, 0)

    def refresh(self) -> None:
        timeline, trainer = self.session.timeline, self.session.trainer
        frame = timeline.frame
        for control in (*self._buttons, self._slider):
            control.setEnabled(frame is not None)
        set_icon(self._replay, "pause" if trainer.state is State.REPLAYING else "play")
        if not self._slider.isSliderDown():
            length = timeline.last_step - timeline.first_step
            share = (timeline.step - timeline.first_step) / length if length else 0
            self._slider.show_value(round(_NOTCHES * share ** (1 / self._stretch())))
        widest = f"step {10 ** len(str(timeline.last_step)) - 1:,}"
        self._step.setMinimumWidth(self._step.fontMetrics().horizontalAdvance(widest) + 12)
        self._step.setText(f"step {max(f.step for f in timeline.frames):,}" if frame else "")
        self._equation.setText(_formula(frame.model) if frame else "")

    def _stretch(self) -> float:
        timeline = self.session.timeline
        return 1 + math.log10(max((timeline.last_step - timeline.first_step) / _EVEN_UP_TO, 1))

    def _scrub(self, notch: int) -> None:
        timeline = self.session.timeline
        share = (notch / _NOTCHES) ** self._stretch()
        step = timeline.first_step + round(share * (timeline.last_step - timeline.first_step))
        if step == timeline.step and not self._slider.isSliderDown():
            # An arrow key always moves, however short the run.
            length = max(timeline.last_step - timeline.first_step, 1)
            step += 1 if share > (step - timeline.first_step) / length else -1
        self.session.trainer.seek(step)

    def _toggle(self) -> None:
        trainer = self.session.trainer
        if trainer.state is State.REPLAYING:
            trainer.pause()
        else:
            trainer.replay()


def _formula(model: Model) -> str:
    """The equation, or only its form where one line could not begin to hold it."""
    if classes := len(model.coding.classes):
        return Message("p = softmax(z), with a score z for each of {count} classes", count=classes)
    if not model.coding.has_words:
        return equation_text(model, 3, max_terms=5)
    intercept = f"{model.intercept:.3g}".replace("-", "−")
    others = " + …" * any(feature.words is None for feature in model.coding.features)
    text = "p = σ({intercept} + the weights of the words in the text{others})"
    return Message(text, intercept=intercept, others=others)
