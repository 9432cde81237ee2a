"""The base of plots that lay out their own scales and names, and of what they say of intervals."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor

from logreg_gui.app.session import Session
from logreg_gui.core.evaluation.statistics import Covariance, NotAtOptimum, coefficient_table
from logreg_gui.core.messages import Message, joined
from logreg_gui.core.training.run import Frame
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Colour, Sketch
from logreg_gui.ui.theme import Theme

LEFT, MIDDLE, RIGHT = (Qt.AlignmentFlag[f"Align{side}"] for side in ("Left", "HCenter", "Right"))


class Chart(Plot):
    changed = Signal()
    """It shows something new."""

    def __init__(self, session: Session, name: str, title: str, theme: Theme | None) -> None:
        super().__init__(name, title, theme)
        self.session = session
        for side in ("left", "bottom"):
            self.plotItem.hideAxis(side)
        self.follow(session.timeline.frameChanged, session.view_state.viewChanged)


def uncertainty(frame: Frame) -> tuple[Covariance | None, str]:
    """The covariance of the weights, or else why there are no intervals. For a job."""
    try:
        return (frame.summary.statistics or coefficient_table(frame.result)).covariance, ""
    except NotAtOptimum as error:
        return None, joined(Message("There are no 95% intervals."), error.message)


def write(
    sketch: Sketch, area: QRectF, text: str, colour: Colour, side: Qt.AlignmentFlag = MIDDLE
) -> None:
    """One line, cut short to fit."""
    painter = sketch.painter
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, round(area.width()))
    painter.setPen(QColor(colour))
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
