"""The current run's weights: against the step, or for pixels and words, class by class."""

import math
from collections.abc import Sequence

import numpy as np

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats
from logreg_gui.core.messages import Message
from logreg_gui.core.model.terms import INTERCEPT
from logreg_gui.core.training.run import Frame, Run
from logreg_gui.geometry import curves
from logreg_gui.geometry.extents import span
from logreg_gui.ui.plots.class_weights import draw_pictures, draw_words
from logreg_gui.ui.plots.pixels import PixelGrid, pixel_grid
from logreg_gui.ui.plots.sketch import Entry, Sketch, Stroke
from logreg_gui.ui.plots.step_plot import StepPlot, Track
from logreg_gui.ui.text import shortened_name
from logreg_gui.ui.theme import Theme

MOST_CURVES, _MOST_LANES = 7, 4
_MOST_CLASSES_FOR_TWO_TERMS = 5
"""With several classes a colour is a class, and the second term is dashed."""


class WeightsPlot(StepPlot):
    empty_hint = "Each weight's path appears here."

    def __init__(self, session: Session, theme: Theme | None = None, legend: bool = True) -> None:
        super().__init__(session, "weights_plot", "Weights against the step", theme)
        self._chosen: Sequence[int] = ()
        self.with_legend = legend
        self.prefers_paths = False
        self._ranking: tuple[object, list[int]] = None, []

    @property
    def stacked(self) -> bool:
        return self.session.view_state.view.stacked and not self.session.shown_data.coding.classes

    @property
    def has_legend(self) -> bool:
        several = bool(self.session.shown_data.coding.classes)  # the terms then always need one
        return (self.with_legend or several) and super().has_legend

    @property
    def has_charts(self) -> bool:
        """Whether the weights can be shown as pictures or as ranked words."""
        frame = self.session.timeline.frame
        return frame is not None and (frame.data.coding.has_words or bool(self._pixels(frame)))

    @property
    def shows_charts(self) -> bool:
        return self.has_charts and not (self.prefers_paths or self._chosen)

    def choose(self, positions: Sequence[int]) -> None:
        """Draw only these parameters, in every class; with none, those with the most effect."""
        self._chosen = positions
        self.refresh()

    def terms(self) -> list[int]:
        """The terms whose paths are drawn. The intercept is 0."""
        if (frame := self.session.timeline.frame) is None or self.shows_charts:
            return []
        terms, most = range(frame.problem.width), _MOST_LANES if self.stacked else MOST_CURVES
        chosen = [p for p in self._chosen if p in terms]
        if (classes := frame.problem.outputs) > 1:
            most = 1 + (classes <= _MOST_CLASSES_FOR_TWO_TERMS)
            return sorted((chosen or self._ranked(frame.run)[1:] or [0])[:most])
        if chosen:
            return chosen[:MOST_CURVES]
        if len(terms) <= most:
            return list(terms)
        return sorted([p for p in self._ranked(frame.run) if p in terms][:most])

    def positions(self) -> list[int]:
        """Those terms' places in θ."""
        if (frame := self.session.timeline.frame) is None:
            return []
        problem = frame.problem
        return [p for term in self.terms() for p in range(term, problem.terms, problem.width)]

    def remark(self) -> str:
        """What is drawn, where that is not every weight's path."""
        if (frame := self.session.timeline.frame) is None:
            return ""
        if self.shows_charts and frame.data.coding.has_words:
            return Message("The words with the largest weights for each class.")
        if self.shows_charts:
            return Message("Weight × the pixel's variance. Colour is for the class, grey against.")
        drawn, terms = len(self.positions()), frame.problem.terms
        return f"{drawn} of the {terms:,} parameters." if drawn < terms else ""

    def refresh(self, force: bool = False) -> None:
        charts = self.shows_charts
        if self.x_axis.isVisible() == charts:
            for axis in (self.x_axis, self.y_axis):
                (axis.hide if charts else axis.show)()
            self._apply_theme()
            force = True
        super().refresh(force)
        if charts:
            self.main_layer.update()

    def draw(self, sketch: Sketch) -> None:
        if not (self.shows_charts and (frame := self.session.timeline.frame)):
            super().draw(sketch)
        elif grid := self._pixels(frame):
            draw_pictures(sketch, frame, grid)
        else:
            draw_words(sketch, frame)

    def tracks(self) -> list[Track]:
        frame = self.session.timeline.frame
        self.show_axes(frame is not None)
        if frame is None:
            return []
        coding, tracks = frame.data.coding, []
        for index, position in enumerate(self.positions()):
            label, term = divmod(position, frame.problem.width)
            name, stroke = _name(frame, term), Stroke(self.theme.series_colour(index))
            if coding.classes:
                name = f"{shortened_name(coding.class_name(label), 16)}: {name}"
                colour = self.theme.class_colour(coding.place(label))
                stroke = Stroke(colour, dashed=index >= coding.outputs)
            now = float(frame.theta[position])
            series = curves.parameter(position, frame.problem)
            tracks.append(Track(frame.run, series, name, stroke, now))
        return tracks

    def legend_entries(self) -> list[Entry]:
        frame, theme = self.session.timeline.frame, self.theme
        if frame is None or not (coding := frame.data.coding).classes:
            return super().legend_entries()
        entries: list[Entry] = [
            (Stroke(theme.ink, dashed=i > 0), _name(frame, t)) for i, t in enumerate(self.terms())
        ]
        return entries + [
            (Stroke(theme.class_colour(coding.place(k))), shortened_name(coding.class_name(k), 16))
            for k in range(coding.outputs * self.with_legend)
        ]

    def value_title(self) -> str:
        frame = self.session.timeline.frame
        return "scaled" if frame and frame.problem.is_scaled else "weight"

    def value_range(self, values: Floats) -> tuple[float, float]:
        low, high = span(np.clip(values, -1e290, 1e290), 0.05)
        unit = 2.0 ** math.floor(math.log2((high - low) / 8))
        if self.stacked:  # a low lane has numbers only at its ends, so they must be round
            unit = 10.0 ** math.floor(math.log10((high - low) / 4))
        return math.floor(low / unit) * unit, math.ceil(high / unit) * unit

    def _pixels(self, frame: Frame) -> PixelGrid | None:
        table = self.session.editor.prepared.table
        return pixel_grid(frame.data, table) if frame.problem.basis.is_linear else None

    def _ranked(self, run: Run) -> list[int]:
        """The intercept, then the largest weights of standardised terms at the end of the run."""
        step = run.last_step
        if self.session.trainer.computing and run.status is None:
            step = 1 << step.bit_length() >> 1  # seldom, so that curves do not keep changing places
        if self._ranking[0] != (run.segment, step):
            end = run.recorded_frame(step)
            with np.errstate(over="ignore", invalid="ignore"):
                table = end.problem.to_standard(end.theta).reshape(end.problem.outputs, -1)[:, 1:]
                sizes = np.ptp(table, axis=0) if len(table) > 1 else np.abs(table[0])
            order = np.argsort(-sizes, kind="stable")[:MOST_CURVES] + 1
            self._ranking = (run.segment, step), [0, *order.tolist()]
        return self._ranking[1]


def _name(frame: Frame, term: int) -> str:
    return shortened_name(frame.problem.basis.names[term - 1] if term else INTERCEPT)
