"""The base of the plots that show a model with its intervals, and lay out their own scales."""

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor

from logreg_gui.app.inference import Inference
from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Colour, Sketch, Stroke
from logreg_gui.ui.theme import Theme, faded

Side = Qt.AlignmentFlag
LEFT, MIDDLE, RIGHT = Side.AlignLeft, Side.AlignHCenter, Side.AlignRight


class Chart(Plot):
    changed = Signal()
    """It shows something new."""
    is_table = False

    def __init__(self, session: Session, name: str, title: str, theme: Theme | None) -> None:
        super().__init__(name, title, theme)
        self.session, self.source = session, Inference(session, self, self.is_table)
        for side in ("left", "bottom"):
            self.plotItem.hideAxis(side)
        self.follow(session.timeline.frameChanged, session.view_state.viewChanged)
        self.follow(self.source.changed)

    def notes(self) -> str:
        """What a reader must know, apart from why there are no intervals."""
        return ""

    def remark(self) -> str:
        return " ".join(filter(None, [self.notes(), self.source.why]))

    def round_marks(self, sketch: Sketch, spread: float = 1) -> dict[float, str]:
        places = self.x_axis.round_ticks(*sketch.extent[:2], spread * sketch.area.width())
        return dict(zip(places, self.x_axis.tickStrings(places, 1, 1), strict=True))


def draw_scale(sketch: Sketch, marks: dict[float, str]) -> None:
    """Lines up the area, with their texts below it. Where they crowd, the first ones stay."""
    metrics, theme, taken = sketch.painter.fontMetrics(), sketch.theme, list[float]()
    room = max(map(metrics.horizontalAdvance, marks.values()), default=0) + metrics.height()
    for place, text in marks.items():
        x = sketch.mapping.pixel(place, 0).x()
        if all(abs(x - other) > room for other in taken):
            taken.append(x)
            sketch.vertical(place, Stroke(faded(theme.ink, 0.09), 1))
            at = QRectF(x - room, sketch.area.bottom() + 2, 2 * room, metrics.height())
            write(sketch, at, text, theme.muted)


def whiskers(sketch: Sketch, x: Floats, low: Floats, high: Floats, stroke: Stroke) -> None:
    sketch.lines([*np.column_stack([x, low, x, high]).reshape(-1, 2, 2)], stroke)


def write(
    sketch: Sketch, area: QRectF, text: str, colour: Colour, side: Side = MIDDLE, bold: bool = False
) -> None:
    """One line. If it does not fit it loses its middle, since names often differ at the end."""
    painter, font = sketch.painter, sketch.painter.font()
    if font.bold() != bold:
        font.setBold(bold)
        painter.setFont(font)
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, round(area.width()))
    painter.setPen(QColor(colour))
    painter.drawText(area, side | Side.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
