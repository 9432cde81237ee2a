"""One chance as a crowd of a hundred, and on the scales of probability, odds and log-odds."""

from collections.abc import Callable
from functools import partial

import numpy as np

from logreg_gui.core.model.model import logit, sigmoid
from logreg_gui.lessons.controls import LabelledSlider, evenly, slider_grid
from logreg_gui.lessons.exhibit import Exhibit, Finding, abreast, framed
from logreg_gui.lessons.numbers import fixed, number
from logreg_gui.lessons.plots import LessonPlot, grip
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.sketch import Sketch, Stroke

CHANCES = evenly(0.01, 0.99, 0.01)
_Way = Callable[[float], float]
_SCALES: dict[str, tuple[tuple[float, float], _Way, _Way]] = {
    "probability": ((-0.04, 1.04), lambda p: p, lambda p: p),
    "odds": ((-0.4, 10.4), lambda p: p / (1 - p), lambda odds: max(odds, 0) / (1 + max(odds, 0))),
    "log-odds": ((-5.4, 5.4), logit, lambda z: float(sigmoid(np.array(z)))),
}
"""Each with its ends, and the ways from a probability and back to one."""


class OddsExhibit(Exhibit):
    def build(self) -> None:
        self._chance = LabelledSlider("chance", "Probability p", CHANCES, 0.75, self.changed.emit)
        crowd = LessonPlot("crowd_plot", ("", ""), self._draw_crowd)
        crowd.set_extent((-0.7, 9.7, -0.7, 9.7))
        for side in ("left", "bottom"):
            crowd.plotItem.getAxis(side).set_marks({})
            crowd.plotItem.hideAxis(side)
        rulers = []
        for name, (ends, _, _) in _SCALES.items():
            draw, drag = partial(self._draw_ruler, name), partial(self._drag, name)
            rulers.append(ruler := LessonPlot(f"{name}_plot", (name, ""), draw, drag))
            ruler.set_extent((*ends, -1, 2))
            ruler.y_axis.set_marks({})
            ruler.plotItem.hideAxis("left")
            ruler.setMinimumHeight(70)
        for plot in (crowd, *rulers):
            self.changed.connect(plot.redraw)
        pictures = framed("100 students", crowd), framed("One chance on three scales", *rulers)
        self.arrange(abreast(*pictures), slider_grid(self._chance))

    def finding(self) -> Finding:
        p = self._chance.value
        return "even" if p == 0.5 else "likely" if p > 0.5 else "unlikely", {
            "four": p == 0.8,
            "quarter": p == 0.2,
            "passing": round(100 * p),
            "failing": round(100 * (1 - p)),
            "odds": number(p / (1 - p), 3),
            "z": fixed(logit(p), 2),
        }

    def _drag(self, scale: str, place: float, _: float) -> None:
        self._chance.drag_to(_SCALES[scale][2](place))

    def _draw_crowd(self, sketch: Sketch) -> None:
        up, across = np.divmod(np.arange(100.0), 10)
        passes = np.arange(100) < round(100 * self._chance.value)
        size, theme = min(sketch.area.width(), sketch.area.height()) / 16, sketch.theme
        for label, name in ((1, "passes"), (0, "fails")):
            marker = Marker(Shape.of_class(label), 9, theme.classes[label])
            sketch.legend([(marker, name)])
            marker = Marker(marker.shape, round(size / theme.scale), marker.fill)
            sketch.markers(across[passes == label], up[passes == label], marker)

    def _draw_ruler(self, scale: str, sketch: Sketch) -> None:
        (low, high), place, _ = _SCALES[scale]
        theme, value, even = sketch.theme, place(self._chance.value), place(0.5)
        first, last = low if scale == "log-odds" else 0, 1 if scale == "probability" else high
        for colour, end in zip(theme.classes, (first, last), strict=False):
            sketch.line(np.array([even, end]), np.zeros(2), Stroke(colour, 4))
        sketch.markers(min(value, high), 0, grip(theme))
        at = sketch.mapping.pixel(min(value, high), 0)
        at.setY(at.y() - 9 * theme.scale)
        sketch.text(at, number(value, 3) + " →" * (value > high), theme.ink, (0.5, 1))
