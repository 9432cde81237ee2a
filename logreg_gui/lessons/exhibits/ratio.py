"""One unit more of a feature: always the same odds ratio, and seldom the same change in p."""

import math

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.model import logit, sigmoid
from logreg_gui.lessons.controls import LabelledSlider, evenly, slider_grid
from logreg_gui.lessons.exhibit import Exhibit, Finding, abreast, framed
from logreg_gui.lessons.exhibits.odds import CHANCES
from logreg_gui.lessons.numbers import fixed, number
from logreg_gui.lessons.plots import LessonPlot, grip, guide
from logreg_gui.ui.plots.sketch import Sketch, Stroke


class RatioExhibit(Exhibit):
    def build(self) -> None:
        self._start = LabelledSlider("chance", "p before", CHANCES, 0.1, self.changed.emit)
        self._weight = LabelledSlider(
            "weight", "Weight w", evenly(-2, 2, 0.1), 1, self.changed.emit
        )
        drag, titles = self._start.drag_to, ("log-odds z", "probability p")
        curve = LessonPlot(
            "step_plot", titles, self._draw_step, lambda z, _: drag(float(sigmoid(np.array(z))))
        )
        curve.set_extent((-6.8, 6.8, -0.05, 1.05))
        titles = "p before", "change in p"
        change = LessonPlot("change_plot", titles, self._draw_change, lambda p, _: drag(p))
        change.set_extent((-0.03, 1.03, -0.5, 0.5))
        for plot in (curve, change):
            self.changed.connect(plot.redraw)
        pictures = framed("One more hour of study", curve), framed("How much p changes", change)
        self.arrange(abreast(*pictures), slider_grid(self._start, self._weight))

    def finding(self) -> Finding:
        p, w = self._start.value, self._weight.value
        change, changes = float(self._change(np.array(p))), abs(self._change(np.array(CHANCES)))
        return "none" if w == 0 else "up" if w > 0 else "down", {
            "most": bool(w and abs(change) > 0.995 * changes.max()),
            "doubled": w == 0.7,
            "w": fixed(w, 1),
            "ratio": number(math.exp(w), 3),
            "odds": number(p / (1 - p), 3),
            "new_odds": number(p / (1 - p) * math.exp(w), 3),
            "p": fixed(p),
            "new_p": fixed(p + change),
            "change": fixed(abs(change)),
        }

    def _change(self, p: Floats) -> Floats:
        return sigmoid(np.log(p / (1 - p)) + self._weight.value) - p

    def _draw_step(self, sketch: Sketch) -> None:
        theme, p, scores = sketch.theme, self._start.value, np.linspace(*sketch.extent[:2], 300)
        sketch.line(scores, sigmoid(scores), Stroke(theme.ink, 2.6))
        z = logit(p) + np.array([0, self._weight.value])
        across, up = Stroke(theme.accent, 3), Stroke(theme.best, 3)
        sketch.line(z, np.full(2, p), across)
        sketch.line(np.full(2, z[1]), sigmoid(z), up)
        sketch.markers(z[0], p, grip(theme))
        sketch.legend([(across, "the weight w"), (up, "the change in p")])

    def _draw_change(self, sketch: Sketch) -> None:
        theme, p, chances = sketch.theme, self._start.value, np.linspace(0.001, 0.999, 200)
        change = float(self._change(np.array(p)))
        sketch.horizontal(0, guide(theme))
        sketch.line(chances, self._change(chances), Stroke(theme.ink, 2.6))
        sketch.line(np.full(2, p), np.array([0, change]), Stroke(theme.best, 3))
        sketch.markers(p, change, grip(theme))
        sketch.legend([])
