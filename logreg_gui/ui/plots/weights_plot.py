"""Each weight of the current run against the step."""

import math
from collections.abc import Sequence

import numpy as np

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats
from logreg_gui.geometry import curves
from logreg_gui.geometry.extents import span
from logreg_gui.ui.markers import Marker
from logreg_gui.ui.plots.sketch import Stroke
from logreg_gui.ui.plots.step_plot import StepPlot, Track
from logreg_gui.ui.text import shortened_name
from logreg_gui.ui.theme import Theme

MOST_CURVES = 7


class WeightsPlot(StepPlot):
    empty_hint = "Each weight's path appears here."

    def __init__(self, session: Session, theme: Theme | None = None, legend: bool = True) -> None:
        super().__init__(session, "weights_plot", "Weights against the step", theme)
        self._chosen: Sequence[int] = ()
        self._legend = legend

    def choose(self, positions: Sequence[int]) -> None:
        """Draw only these parameters; with none, the first few."""
        self._chosen = positions
        self.refresh()

    def positions(self) -> list[int]:
        frame = self.session.timeline.frame
        terms = range(frame.problem.terms if frame else 0)
        return ([p for p in self._chosen if p in terms] or list(terms))[:MOST_CURVES]

    def tracks(self) -> list[Track]:
        frame = self.session.timeline.frame
        self.show_axes(frame is not None)
        if frame is None:
            return []
        names = frame.problem.parameter_names
        return [
            Track(
                frame.run,
                curves.parameter(position),
                shortened_name(names[position]),
                Stroke(self.theme.series_colour(index)),
                float(frame.theta[position]),
            )
            for index, position in enumerate(self.positions())
        ]

    def legend_entries(self) -> list[tuple[Stroke | Marker, str]]:
        return super().legend_entries() if self._legend else []

    def value_title(self) -> str:
        frame = self.session.timeline.frame
        return "scaled" if frame and frame.problem.settings.scale else "weight"

    def value_range(self, values: Floats) -> tuple[float, float]:
        low, high = span(np.clip(values, -1e290, 1e290), 0.05)
        unit = 2.0 ** math.floor(math.log2((high - low) / 8))
        return math.floor(low / unit) * unit, math.ceil(high / unit) * unit
