"""Train, Step and Reset."""

from PySide6.QtWidgets import QWidget

from logreg_gui.app.session import Session
from logreg_gui.ui.icons import set_icon
from logreg_gui.ui.widgets.controls import button
from logreg_gui.ui.widgets.layouts import column, row


class Transport(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._trainer = trainer = session.trainer
        self._train = button("train", "Train", "Train or pause (Space)", trainer.toggle, "primary")
        step = button("step", "Step", "Take one step (.)", trainer.step)
        reset = button(
            "reset", "Reset", "Put the model away and keep the points (R)", trainer.reset
        )
        set_icon(step, "last")
        set_icon(reset, "reset")
        self.setLayout(column(self._train, row(step, reset)))
        trainer.stateChanged.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        playing = self._trainer.playing
        self._train.setText("Pause" if playing else "Train")
        self._train.setAccessibleName(self._train.text())
        set_icon(self._train, "pause" if playing else "play")
