"""A contour map of the cost over two parameters, with each run's path across it."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from logreg_gui.app.analysis import is_quick
from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.terms import INTERCEPT
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.training.run import Frame
from logreg_gui.core.view import Extent
from logreg_gui.geometry import extents
from logreg_gui.geometry.curves import path
from logreg_gui.geometry.surface import CELLS, Surface, cost_surface, heights, level_lines
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.run_style import run_colour
from logreg_gui.ui.plots.sketch import Sketch, Stroke, mixed, ramp
from logreg_gui.ui.text import shortened
from logreg_gui.ui.theme import Theme, faded

_ARROW_PIXELS = 38
_FARTHEST = 1e6
"""The map does not follow a diverging path beyond this many times the optimum's size."""


class SurfacePlot(Plot):
    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__("surface", "Cost surface", theme)
        self.session = session
        self.surface: Surface | None = None
        self._map: tuple[Floats, list[Floats]] = np.empty((0, 0)), []
        self._wanted: tuple[Problem, tuple[int, int], Extent] | None = None
        self._gradient: tuple[Frame, Floats] | None = None
        self.main_layer.setCacheMode(self.main_layer.CacheMode.DeviceCoordinateCache)
        self._path_layer = self.add_layer(self._draw_paths)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.follow(session.timeline.frameChanged, session.view_state.viewChanged)
        self.follow(session.analysis.optimumChanged)

    def axes(self, problem: Problem) -> tuple[int, int]:
        chosen = self.session.view_state.view.surface_axes
        if chosen and max(chosen) < problem.terms:
            return chosen
        return (1, 2) if problem.terms > 2 else (0, 1)

    def refresh(self) -> None:
        frame, jobs = self.session.timeline.frame, self.session.jobs
        optimum = frame and frame.problem.known_optimum
        self._path_layer.update()
        if frame is None or optimum is None or frame.problem.terms < 2:
            jobs.cancel(self)
            self._wanted = None
            if frame is None or self.surface is None or frame.problem.terms < 2:
                self._take_surface(None)
            return
        problem, axes = frame.problem, self.axes(frame.problem)
        best = problem.from_standard(optimum.theta)[list(axes)]
        points = np.vstack([best, *(path(f.segment, axes) for f in self._frames_on(problem))])
        points = points[(np.abs(points) <= _FARTHEST * (1 + np.abs(best))).all(axis=1)]
        needed = extents.around(points[:, 0], points[:, 1], 0.04)
        wanted = self._wanted
        if not (wanted and wanted[:2] == (problem, axes) and _suits(wanted[2], needed)):
            extent = _framing(points, problem, axes)
            self._wanted = problem, axes, extent
            jobs.start(
                self, lambda: _mapped(problem, axes, extent), self._take_surface, queued=True
            )
        jobs.start(
            (self, "gradient"),
            lambda: (frame, _gradient(frame)),
            self._take_gradient,
            inline=is_quick(frame),
            queued=True,
        )

    def draw(self, sketch: Sketch) -> None:
        if self.surface is None:
            ready = self.session.timeline.frame is not None
            sketch.hint(
                "" if ready else "Train or Step to see the path across the cost's landscape."
            )
            return
        theme, (levels, lines) = self.theme, self._map
        colours = ramp(mixed(theme.card, theme.best, 0.55), mixed(theme.card, theme.best, 0.02))
        covered = extents.grown(self.surface.extent, 0.5 / (CELLS - 1))
        sketch.image(colours[(levels * 255).astype(int)], covered)
        sketch.lines(lines, Stroke(faded(theme.ink, 0.22), 1 / theme.scale))

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        if (surface := self.surface) and event.button() == Qt.MouseButton.LeftButton:
            theta = surface.theta_at(*self.mapping.place(at))
            self.session.trainer.set_weights((surface.problem, theta))

    def _frames_on(self, problem: Problem) -> list[Frame]:
        def alike(other: Problem) -> bool:
            return other.data is problem.data and other.settings == problem.settings

        return [frame for frame in self.session.timeline.frames if alike(frame.problem)]

    def _take_surface(self, mapped: tuple[Surface, Floats, list[Floats]] | None) -> None:
        self.surface = mapped[0] if mapped else None
        self.show_axes(mapped is not None)
        if mapped:
            surface, self._map = mapped[0], mapped[1:]
            scaled = ", scaled" if surface.problem.settings.scale else ""
            names = (shortened(surface.problem.parameter_names[i], 20) for i in surface.axes)
            across, up = (("" if n == INTERCEPT else "weight of ") + n + scaled for n in names)
            self.set_titles(across, up)
            self.set_extent(surface.extent)
        self.redraw()

    def _take_gradient(self, gradient: tuple[Frame, Floats]) -> None:
        self._gradient = gradient
        self._path_layer.update()

    def _draw_paths(self, sketch: Sketch) -> None:
        surface, theme, timeline = self.surface, self.theme, self.session.timeline
        if surface is None:
            return
        axes = list(surface.axes)
        entries: list[tuple[Stroke | Marker, str]] = []
        if surface.problem.optimum.exists:
            star = Marker(Shape.STAR, 11, theme.classes[0], theme.card)
            entries.append((star, "optimum"))
            sketch.markers(surface.held[axes[0]], surface.held[axes[1]], star)
        for frame in self._frames_on(surface.problem)[::-1]:
            colour, here = run_colour(frame.run, timeline, theme), frame.theta[axes]
            points = np.vstack(
                [path(frame.segment, surface.axes, frame.step - frame.segment_start), here]
            )
            sketch.lines([points], Stroke(colour, 1.6))
            sketch.markers(points[:40, 0], points[:40, 1], Marker(Shape.CIRCLE, 4, colour))
            if self._gradient and self._gradient[0].record is frame.record and not frame.status:
                entries.append((Stroke(theme.alarm), "downhill"))
                self._draw_arrow(sketch, here, self._gradient[1][axes])
            sketch.markers(here[0], here[1], Marker(Shape.CIRCLE, 9, colour, theme.card))
        sketch.legend(entries, left=True)

    def _draw_arrow(self, sketch: Sketch, here: Floats, gradient: Floats) -> None:
        (left, right, bottom, top), area = sketch.extent, sketch.area
        with np.errstate(all="ignore"):
            way = gradient * [-area.width() / (right - left), area.height() / (top - bottom)]
            way *= _ARROW_PIXELS * self.theme.scale / np.hypot(*way)
        if np.isfinite(way).all():
            start = sketch.mapping.pixel(*here)
            sketch.arrow(start, start + QPointF(*way), Stroke(self.theme.alarm))


def _gradient(frame: Frame) -> Floats:
    gradient = np.empty(frame.problem.terms)
    frame.problem.objective.evaluate(frame.theta, gradient)
    return gradient


def _framing(points: Floats, problem: Problem, axes: tuple[int, int]) -> Extent:
    """Room around the path, and at least enough to show the valley."""
    unit = 1.0 if problem.settings.scale else 1 / np.r_[1.0, problem.spread][list(axes)]
    room = np.maximum(0.35 * np.ptp(points, axis=0), np.maximum(unit, 0.25 * np.abs(points[0])))
    low, high = points.min(axis=0) - room, points.max(axis=0) + room
    return float(low[0]), float(high[0]), float(low[1]), float(high[1])


def _suits(extent: Extent, needed: Extent) -> bool:
    """Whether the extent holds the path, and is not left over from a much larger one."""
    reach = max(abs(edge) for edge in needed)
    return extents.contains(extent, needed) and max(map(abs, extent)) < 20 * (reach + 1)


def _mapped(
    problem: Problem, axes: tuple[int, int], extent: Extent
) -> tuple[Surface, Floats, list[Floats]]:
    surface = cost_surface(problem, axes, extent)
    levels = heights(surface.costs)
    return surface, levels, level_lines(levels, extent)
