"""Drawing models on the canvas: shading, boundaries, curves, the trail and the best possible."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.model import Model, probabilities_of, sigmoid
from logreg_gui.core.training.run import Frame
from logreg_gui.core.view import Extent
from logreg_gui.geometry.borders import borders, curve_borders
from logreg_gui.geometry.boundary import boundary, curve_crossings
from logreg_gui.geometry.cloud import PointCloud, Points
from logreg_gui.geometry.plane import Plane, PlaneScores
from logreg_gui.geometry.projection import ProjectionKind, class_title, corners
from logreg_gui.ui.canvas.scene import Scene
from logreg_gui.ui.plots.mapping import PixelMapping
from logreg_gui.ui.plots.run_style import run_colour, run_title
from logreg_gui.ui.plots.sketch import Pixels, Sketch, Stroke, by_leader, mixed, ramp
from logreg_gui.ui.text import shortened
from logreg_gui.ui.theme import faded

_SHADING_CELLS = 128
_SATURATED_SCORE = 8
_SHADES = 1024
_TRAIL = 8


class ModelPainter:
    def __init__(self, session: Session, scene: Scene) -> None:
        self._session, self._scene = session, scene
        self._planes: dict[object, Plane] = {}
        self._planes_for: PointCloud | None = None
        self._lines: dict[tuple[object, Extent], list[Floats]] = {}
        self._used: set[tuple[object, Extent]] = set()

    def boundary(self, model: Model, extent: Extent) -> list[Floats]:
        """Where the predicted class changes, as polylines in data units."""
        several = bool(model.coding.classes)
        if self._scene.kind is ProjectionKind.PLANE:
            scores = self._scores(model)
            return borders(scores, extent) if several else boundary(scores, model.cut, extent)
        if self._scene.kind is ProjectionKind.CURVE:
            crossings = (curve_borders if several else curve_crossings)(model, *extent[:2])
        else:
            crossings = np.array([] if several else [model.cut])
        return [np.array([[x, extent[2]], [x, extent[3]]]) for x in crossings]

    def uphill(self, points: Points, errors: Floats, mapping: PixelMapping) -> Floats:
        """For each point of a plane, with its p − y, the way in pixels in which its loss rises."""
        scores = self._scores(self._scene.interpolator.model(self._scene.frames[0]))
        places = np.column_stack([points.x, points.y])
        corner = np.array(mapping.place(QPointF(0, 0)))
        steps = (
            np.array(mapping.place(pixel)) - corner for pixel in (QPointF(1, 0), QPointF(0, 1))
        )
        with np.errstate(all="ignore"):
            changes = ((scores.at(places + step) - scores.at(places)) * errors for step in steps)
            rises = np.column_stack([c.sum(axis=1) if c.ndim > 1 else c for c in changes])
            return np.asarray(rises / np.hypot(*rises.T)[:, None])

    def scores_under(self, points: Points) -> Floats:
        """z on the plane at each point's place, which in a slice is not that row's own."""
        model = self._scene.interpolator.model(self._scene.frames[0])
        return self._scores(model).at(np.column_stack([points.x, points.y]))

    def shade(self, sketch: Sketch) -> None:
        frames = self._scene.frames
        if self._scene.has_corners:
            self._draw_polygon(sketch)
        if self._scene.has_corners or not (frames and self._session.view_state.view.shading):
            return
        left, right, bottom, top = sketch.extent
        centres = (np.arange(_SHADING_CELLS) + 0.5) / _SHADING_CELLS
        xs, ys = left + centres * (right - left), bottom + centres * (top - bottom)
        model = self._scene.interpolator.model(frames[0])
        if self._scene.kind is ProjectionKind.PLANE:
            z = self._scores(model).grid(xs, ys)
        else:
            z = np.repeat(self._along(model, xs).T[..., None, :], 2, axis=-2)
        strength = 0.14 if self._scene.visible.density else 0.34
        card = sketch.theme.card
        tints = _tints(card, sketch.theme.class_colours(model.coding), strength)
        if z.ndim == 3:
            chances = probabilities_of(z.reshape(len(z), -1).T).T.reshape(z.shape)
            sketch.image(by_leader(np.nan_to_num(chances), card, tints), sketch.extent)
            return
        # The colour turns at the threshold, and there is none where z has no value.
        z = np.clip(z - model.cut, -_SATURATED_SCORE, _SATURATED_SCORE)
        z[np.isnan(z)] = 0
        shades = ((z + _SATURATED_SCORE) * ((_SHADES - 1) / (2 * _SATURATED_SCORE))).astype(np.intp)
        sketch.image(_shades(tints[0], card, tints[1]).take(shades), sketch.extent)

    def outline(self, sketch: Sketch) -> list[tuple[Stroke, str]]:
        """Draws the boundaries or curves, and returns their entries for a legend."""
        frames, session, theme = self._scene.frames, self._session, sketch.theme
        interpolator, self._used = self._scene.interpolator, set()
        entries: list[tuple[Stroke, str]] = []
        if self._scene.has_corners:
            self._name_corners(sketch)
            return entries
        if frames and self._scene.kind is not ProjectionKind.SCORE:
            if session.view_state.view.trail:
                self._draw_trail(sketch, frames[0])
            optimum, problem = session.analysis.optimum, frames[0].problem
            if session.view_state.view.best and optimum and optimum.exists:
                entries.append((Stroke(theme.best, 2, dashed=True), "best possible"))
                best = problem.model(problem.from_standard(optimum.theta), frames[0].threshold)
                self._draw(sketch, (optimum, best.threshold), best, entries[-1][0])
        else:
            frames = frames[:1]
        for frame in frames[::-1]:
            stroke = Stroke(run_colour(frame.run, session.timeline, theme), 2.4)
            model = interpolator.model(frame)
            self._draw(sketch, (frame, interpolator.share), model, stroke, len(frames) == 1)
            if len(frames) > 1:
                entries.insert(0, (stroke, run_title(frame.run, session.timeline)))
        if frames and self._scene.kind is not ProjectionKind.PLANE:
            threshold = Stroke(faded(theme.ink, 0.55), 1.3, dashed=True)
            sketch.lines(self.boundary(interpolator.model(frames[0]), sketch.extent), threshold)
        self._lines = {key: self._lines[key] for key in self._used}
        return entries

    def _draw_polygon(self, sketch: Sketch) -> None:
        colours = sketch.theme.class_colours(self._scene.cloud.data.coding)
        places = corners(len(colours))
        sketch.lines([np.vstack([places, places[:1]])], Stroke(sketch.theme.edge, 1.2))
        for place, colour in zip(places, colours, strict=True):
            sketch.lines([np.array([0 * place, place])], Stroke(faded(colour, 0.45), 1.2, True))

    def _name_corners(self, sketch: Sketch) -> None:
        coding = self._scene.cloud.data.coding
        for label, (x, y) in enumerate(corners(coding.outputs)):
            # Above or below the corner, where the points that gather there do not hide it.
            at = sketch.mapping.pixel(x, y + (0.1 if y > -0.01 else -0.1))
            title = shortened(class_title(coding, label), 20)
            sketch.text(at, title, sketch.theme.ink, (0.5, float(y > -0.01)))

    def _draw_trail(self, sketch: Sketch, frame: Frame) -> None:
        """Earlier steps that are √2 apart, so that each stays put while it fades."""
        newest = math.ceil(2 * math.log2(frame.step)) - 1 if frame.step else -2
        steps = sorted({int(2 ** (k / 2)) for k in range(newest, -2, -1)}, reverse=True)[:_TRAIL]
        for age, step in reversed(list(enumerate(steps))):
            earlier = frame.run.recorded_frame(step, frame.threshold)
            stroke = Stroke(faded(sketch.theme.ink, 0.42 * (1 - age / _TRAIL)), 1.2)
            self._draw(
                sketch, (earlier.segment, earlier.step, frame.threshold), earlier.model, stroke
            )

    def _draw(
        self, sketch: Sketch, identity: object, model: Model, stroke: Stroke, by_class: bool = False
    ) -> None:
        """Lines are kept from one picture to the next under `identity`."""
        key = (identity, self._scene.cloud), sketch.extent
        if key not in self._lines and self._scene.kind is ProjectionKind.PLANE:
            self._lines[key] = self.boundary(model, sketch.extent)
        elif key not in self._lines:
            xs = np.linspace(*sketch.extent[:2], 500)
            curves = np.atleast_2d(probabilities_of(self._along(model, xs)).T)
            self._lines[key] = [np.column_stack([xs, curve]) for curve in curves]
        self._used.add(key)
        if by_class and model.coding.classes and self._scene.kind is ProjectionKind.CURVE:
            colours = sketch.theme.class_colours(model.coding)
            for curve, colour in zip(self._lines[key], colours, strict=True):
                sketch.lines(_pieces(curve), Stroke(colour, stroke.width))
        else:
            sketch.lines([piece for line in self._lines[key] for piece in _pieces(line)], stroke)

    def _along(self, model: Model, xs: Floats) -> Floats:
        return xs if self._scene.kind is ProjectionKind.SCORE else model.scores(xs[:, None])

    def _scores(self, model: Model) -> PlaneScores:
        cloud = self._scene.cloud
        if cloud is not self._planes_for or len(self._planes) > 32:
            self._planes, self._planes_for = {}, cloud
        if model.basis not in self._planes:
            plane = Plane(model.basis, cloud.projection.axes, cloud.anchor, cloud.directions)
            self._planes[model.basis] = plane
        return self._planes[model.basis].scores(model)


def _pieces(line: Floats) -> list[Floats]:
    """Cut at each stretch with no value, which would otherwise be bridged."""
    return np.split(line, np.flatnonzero(np.diff(np.isnan(line[:, 1]))) + 1)


@lru_cache(maxsize=8)
def _tints(card: str, colours: tuple[str, ...], strength: float) -> list[str]:
    return [mixed(card, colour, strength).name() for colour in colours]


@lru_cache(maxsize=8)
def _shades(zero: str, card: str, one: str) -> Pixels:
    """A colour for each of evenly spaced scores, even in the probability."""
    chances = sigmoid(np.linspace(-_SATURATED_SCORE, _SATURATED_SCORE, _SHADES))
    return np.asarray(ramp(zero, card, one)[(chances * 255).round().astype(int)])
