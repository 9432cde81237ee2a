"""Gradient descent on the contour map, with the sums of the next step."""

from dataclasses import replace

import numpy as np

from logreg_gui.app.analysis import FrameScores
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.lessons.controls import Options
from logreg_gui.lessons.data import one_feature
from logreg_gui.lessons.exhibit import Finding, ModelExhibit, abreast, framed
from logreg_gui.lessons.numbers import fixed
from logreg_gui.ui.canvas.canvas import Canvas
from logreg_gui.ui.panels.status_bar import StatusLabel
from logreg_gui.ui.plots.surface_plot import SurfacePlot

_RATE = 0.8
_WAYS = {"descent": "Descend the cost J", "ascent": "Climb the log-likelihood"}


class WalkExhibit(ModelExhibit):
    trains = True

    def build(self) -> None:
        session, self._way = self.session, "descent"
        self.load(replace(one_feature(), solver=SolverSettings("gd", _RATE)))
        self.arrange(
            abreast(
                framed("The cost at every b and w", SurfacePlot(session)),
                framed("The model at the dot", Canvas(session)),
            ),
            self.playback(StatusLabel(session)),
            Options(_WAYS, self._choose),
        )

    def begin(self) -> None:
        self.set_weights(3, -2)

    def describe(self, scored: FrameScores) -> Finding:
        frame, gradient = scored.frame, np.empty(2)
        frame.problem.objective.evaluate(frame.theta, gradient)
        values: dict[str, object] = {"rate": _RATE}
        for name, old, slope in zip("bw", frame.theta, gradient, strict=True):
            values[name], values[f"new_{name}"] = fixed(old), fixed(old - _RATE * slope)
            values[f"slope_{name}"] = fixed(slope if self._way == "descent" else -slope)
        return self._way, values

    def _choose(self, way: str) -> None:
        self._way = way
        self.changed.emit()
