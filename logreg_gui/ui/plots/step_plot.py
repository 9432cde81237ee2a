"""The base of plots against the step: a cursor that can be dragged, and a read-out."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QGraphicsItem

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats
from logreg_gui.core.training.run import Run
from logreg_gui.geometry.curves import Series, curve, epoch_knots
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.axis import ZERO_ON_A_LOG_AXIS
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Sketch, Stroke
from logreg_gui.ui.text import brief
from logreg_gui.ui.theme import Theme, faded

_ROUND_ENDS = (1, 1.5, 2, 3, 4, 6, 8, 10)


@dataclass(frozen=True, eq=False)
class Track:
    """One curve."""

    run: Run
    series: Series
    name: str
    stroke: Stroke
    now: float | None
    """Its value at the cursor."""


class StepPlot(Plot):
    """A plot of curves against the step. Subclasses give `tracks` and `value_range`."""

    empty_hint = ""

    def __init__(self, session: Session, name: str, title: str, theme: Theme | None) -> None:
        super().__init__(name, title, theme)
        self.session = session
        self._tracks: list[Track] = []
        self._curves: list[tuple[Floats, Floats]] = []
        self._curves_key: object = None
        self._cursor_layer = self.add_layer(self._draw_cursor)
        self.main_layer.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.follow(session.timeline.frameChanged, session.view_state.viewChanged)

    def tracks(self) -> list[Track]:
        raise NotImplementedError

    def value_range(self, values: Floats) -> tuple[float, float]:
        """The vertical axis for these finite heights."""
        raise NotImplementedError

    def value_title(self) -> str:
        return ""

    def heights(self, values: Floats) -> Floats:
        return values

    def legend_entries(self) -> list[tuple[Stroke | Marker, str]]:
        return [(track.stroke, track.name) for track in self._tracks if track.name]

    def draw_reference(self, sketch: Sketch) -> None:
        """Draws what lies under the curves."""

    def refresh(self, force: bool = False) -> None:
        view, self._tracks = self.session.view_state.view, self.tracks()
        key = (
            [
                (t.run.segment, t.run.first_step, self._length(t.run), t.name, t.stroke)
                for t in self._tracks
            ],
            (view.log_steps, view.by_epoch, view.log_cost, view.best),
        )
        if force or key != self._curves_key:
            self._curves_key = key
            self._rebuild()
        self._cursor_layer.update()

    def draw(self, sketch: Sketch) -> None:
        if self._tracks:
            self.grid_lines(sketch)
            self._draw_curves(sketch)
        else:
            sketch.hint(self.empty_hint)

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        self.moved(at, event)

    def moved(self, at: QPointF, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self._tracks:
            self.session.trainer.seek(self._step_at(self._tracks[0].run, at))

    def pointer_changed(self) -> None:
        self._cursor_layer.update()

    def _follow_theme(self) -> None:
        super()._follow_theme()
        self._refresh_if_visible()

    def _length(self, run: Run) -> float:
        """The run's length; while training only to about a pixel, to save redrawing the curve."""
        if self.session.trainer.computing and run.last_step > 200:
            return round(
                math.log(run.last_step) * (30 if self.session.view_state.view.log_steps else 150)
            )
        return -run.last_step

    def _rebuild(self) -> None:
        view = self.session.view_state.view
        self._curves = []
        for track in self._tracks:
            steps, values = curve(track.run, track.series, view.log_steps)
            self._curves.append((self._across(track.run, steps), self.heights(values)))
        across = np.concatenate([[0.0], *(x for x, _ in self._curves)])
        heights = np.concatenate([np.empty(0), *(y for _, y in self._curves)])
        left, right = float(across.min()), float(across.max())
        if view.log_steps:
            left, right = (
                min(left, math.log10(ZERO_ON_A_LOG_AXIS)),
                max(math.ceil(3 * right) / 3, 1),
            )
        else:
            # Grown in jumps, so that the axis can be read while the curve advances.
            power = 10 ** math.floor(math.log10(max(right, 1 if view.by_epoch else 10)))
            left, right = 0, next(m * power for m in _ROUND_ENDS if m * power >= right)
        self.x_axis.logarithmic, self.x_axis.whole = view.log_steps, not view.by_epoch
        self.set_titles("epoch" if view.by_epoch else "step", self.value_title())
        bottom, top = self.value_range(heights[np.isfinite(heights)])
        self.set_extent(
            (left - (right - left) * 0.015, right + (right - left) * 0.015, bottom, top)
        )
        self.main_layer.update()

    def _across(self, run: Run, steps: Floats) -> Floats:
        view = self.session.view_state.view
        if view.log_steps:
            steps = np.maximum(steps, ZERO_ON_A_LOG_AXIS)
        across = np.interp(steps, *epoch_knots(run)) if view.by_epoch else steps
        if view.log_steps:
            return np.log10(np.where(across > 0, across, ZERO_ON_A_LOG_AXIS))
        return across

    def _step_at(self, run: Run, at: QPointF) -> int:
        view, across = self.session.view_state.view, self.mapping.place(at)[0]
        across = 10 ** min(across, 13) if view.log_steps else across
        step = float(np.interp(across, *epoch_knots(run)[::-1])) if view.by_epoch else across
        return 0 if step < 0.7 else round(step)

    def _draw_curves(self, sketch: Sketch) -> None:
        self.draw_reference(sketch)
        run = self._tracks[0].run
        edits = self._across(run, np.array(run.starts[1:], dtype=float))
        marks = sketch.mapping.pixels(edits, np.full(len(edits), self.extent[2]))
        edit_marker = Marker(Shape.DIAMOND, 7, self.theme.muted)
        sketch.stamp(marks - [0, 5 * self.theme.scale], edit_marker)
        for track, (x, y) in zip(self._tracks[::-1], self._curves[::-1], strict=True):
            sketch.line(x, y, track.stroke)
        entries = self.legend_entries() + [(edit_marker, "data changed")] * bool(len(edits))
        sketch.legend(entries[: max(2, int(sketch.area.height() / (18 * self.theme.scale)) - 1)])

    def _draw_cursor(self, sketch: Sketch) -> None:
        timeline = self.session.timeline
        steps = {frame.run: frame.step for frame in timeline.frames}
        for track in self._tracks[::-1]:
            if track.now is not None and track.run in steps:
                x = float(self._across(track.run, np.array([float(steps[track.run])]))[0])
                if track is self._tracks[0] and timeline.step < timeline.last_step:
                    sketch.vertical(x, Stroke(faded(self.theme.ink, 0.35), 1))
                dot = Marker(Shape.CIRCLE, 8, str(track.stroke.colour), self.theme.card)
                sketch.markers(x, self.heights(np.array([track.now])), dot)
        if self.pointer and self._tracks and not sketch.exporting:
            self._draw_readout(sketch, self.pointer)

    def readout(self, at: QPointF) -> tuple[str, QPointF]:
        """The recorded value nearest to a pixel, and where it is drawn."""
        options = []
        for track in self._tracks:
            frame = track.run.recorded_frame(self._step_at(track.run, at))
            records = frame.segment.trace.columns[0]
            value = track.series(frame.segment)[
                np.searchsorted(records, frame.step - frame.segment_start)
            ]
            x = self._across(track.run, np.array([float(frame.step)]))[0]
            place = self.mapping.pixel(x, self.heights(np.array([value]))[0])
            text = f"step {frame.step:,}\n{track.name or 'cost'}: {brief(value, 6)}"
            options.append(((place - at).manhattanLength(), text, place))
        return min(options, key=lambda option: option[0])[1:]

    def _draw_readout(self, sketch: Sketch, at: QPointF) -> None:
        text, place = self.readout(at)
        sketch.stamp(
            np.array([[place.x(), place.y()]]), Marker(Shape.CIRCLE, 9, None, self.theme.ink)
        )
        sketch.text(place + QPointF(8, -8), text, self.theme.ink, (0, 1))
