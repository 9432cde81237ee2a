"""Drawing the data on the canvas, and the marks on single points."""

from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QColor

from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import predictions, probabilities_of
from logreg_gui.core.view import View
from logreg_gui.geometry.cloud import CROWDED, Density, PointCloud, Points
from logreg_gui.geometry.projection import ProjectionKind, class_title
from logreg_gui.ui.canvas.model_painter import ModelPainter
from logreg_gui.ui.canvas.scene import Scene
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.sketch import Entry, Pixels, Sketch, Stroke, by_leader
from logreg_gui.ui.theme import Theme, faded

_LONGEST_PULL = 36
_FAINTEST_PULL = 0.02
_MOST_PULLS = 400
"""More lines would hide the points and slow the frame, so then only some points have one."""


def point_size(scene: Scene) -> float:
    count = len(scene.visible.points)
    return 10 if count <= 300 else 7.5 if count <= 1200 else 5


def class_marker(theme: Theme, place: int, size: float = 10, test: bool = False) -> Marker:
    shape, colour = Shape.of_class(place), theme.class_colour(place)
    if test:
        return Marker(shape, size - 1.5, theme.card, colour, size / 6)
    return Marker(shape, size, colour, theme.card, size / 10)


def mistake_marker(theme: Theme, size: float = 10) -> Marker:
    ink = faded(theme.ink, 0.6).name(QColor.NameFormat.HexArgb)
    return Marker(Shape.CIRCLE, size * 1.6, None, ink, size / 11)


def prediction_marker(colour: str, size: float = 10) -> Marker:
    return Marker(Shape.CIRCLE, size * 1.6 + 2, None, colour, 1 + size / 14)


def share_marker(theme: Theme, size: float = 10) -> Marker:
    return Marker(Shape.DIAMOND, size * 1.1, theme.best, theme.card, 1)


def draw_points(sketch: Sketch, scene: Scene) -> None:
    theme, coding = sketch.theme, scene.visible.cloud.data.coding
    if density := scene.visible.density:
        pixels = _density_pixels(density, theme.muted, theme.class_colours(coding))
        sketch.image(pixels, density.extent, opaque=False)
        return
    draw_markers(sketch, scene, scene.points)
    if shares := scene.visible.cloud.shares:
        mark(sketch, scene.visible.cloud, shares, share_marker(theme, point_size(scene)))


def draw_markers(sketch: Sketch, scene: Scene, points: Points) -> None:
    cloud, size = scene.visible.cloud, point_size(scene)
    held, sizes = points.index >= len(cloud.data.train), cloud.sizes(points)
    # The smaller points and the smaller classes go on top, or they would be buried.
    labels = np.argsort(-np.bincount(points.classes.astype(int)), kind="stable").tolist()
    for one, label, test in product(sorted({*sizes.tolist()})[::-1], labels, (False, True)):
        if (pick := (sizes == one) & (points.classes == label) & (held == test)).any():
            marker = class_marker(sketch.theme, cloud.data.coding.place(label), size * one, test)
            sketch.markers(points.x[pick], points.y[pick], marker)


def draw_predictions(sketch: Sketch, scene: Scene, models: ModelPainter) -> None:
    """A ring in the colour of each row's own prediction, where the slice shows another."""
    points, frames = scene.points, scene.frames
    if not (scene.is_slice and frames) or (z := scene.scores(points)) is None:
        return
    own, shown = (predictions(one, frames[0].model.cut) for one in (z, models.scores_under(points)))
    for label, colour in enumerate(sketch.theme.class_colours(scene.cloud.data.coding)):
        marker = prediction_marker(colour, point_size(scene))
        mark(sketch, scene.cloud, points[(own == label) & (shown != label)], marker)


def draw_pulls(sketch: Sketch, scene: Scene, models: ModelPainter) -> None:
    """A line as long as p − y from each training point, the way that it drags the model.

    It is as wide as the point's cases. An observed share pulls for all the cases at its value.
    """
    points, frames = scene.cloud.shares or scene.points, scene.frames
    if (z := scene.scores(points)) is None or not (frames and pulls_help(scene)):
        return
    coding, several = scene.cloud.data.coding, z.ndim > 1
    targets = points.classes[:, None] == np.arange(z.shape[1]) if several else points.classes
    errors = probabilities_of(z) - targets
    pulls = (errors * targets).sum(axis=1) if several else errors
    trains = points.index < len(scene.cloud.data.train)
    pick = np.flatnonzero(trains & (np.abs(pulls) > _FAINTEST_PULL))
    pick = pick[pick % (len(points) // _MOST_PULLS + 1) == 0]
    points, pulls, errors = points[pick], pulls[pick], errors[pick]
    starts = sketch.mapping.pixels(points.x, points.y)
    if scene.kind is ProjectionKind.PLANE:
        length = _LONGEST_PULL * sketch.theme.scale * point_size(scene) / 10
        ends = starts + length * np.abs(pulls)[:, None] * models.uphill(
            points, errors, sketch.mapping
        )
    else:
        if several:  # from a probability of 1, and not from the lane above it
            starts = sketch.mapping.pixels(points.x, 1)
        ends = sketch.mapping.pixels(points.x, pulls + (1 if several else points.classes))
    lines = np.hstack([starts, ends])
    colours, sizes = sketch.theme.class_colours(coding), scene.cloud.sizes(points)
    labels, sound = points.classes if several else errors < 0, np.isfinite(lines).all(axis=1)
    for size, (label, colour) in product({*sizes.tolist()}, enumerate(colours)):
        if len(own := lines[(labels == label) & (sizes == size) & sound]):
            sketch.painter.setPen(sketch.pen(pull_stroke(colour, size)))
            sketch.painter.drawLines([QLineF(*line) for line in own.tolist()])


def pull_stroke(colour: str, size: float = 1) -> Stroke:
    return Stroke(faded(colour, 0.8), 1.6 * size**2)


def rings_help(scene: Scene) -> bool:
    """Whether to mark mistakes, which contradict a slice and bury a crowded band."""
    is_band = scene.kind is not ProjectionKind.PLANE and not scene.has_corners
    return not (scene.is_slice or (is_band and len(scene.visible.points) > CROWDED))


def pulls_help(scene: Scene) -> bool:
    return rings_help(scene) and not (scene.is_projected or scene.has_corners)


def mistakes(scene: Scene) -> Points:
    points, scored = scene.points, scene.scored
    z = scene.scores(points)
    if scored is None or z is None or not rings_help(scene):
        return points[:0]
    return points[predictions(z, scored.frame.model.cut) != points.classes]


def mark(sketch: Sketch, cloud: PointCloud, points: Points, marker: Marker) -> None:
    """The marker grows with each point's cases."""
    sizes = cloud.sizes(points)
    for size in sorted({*sizes.tolist()}, reverse=True):
        pick = sizes == size
        sketch.markers(points.x[pick], points.y[pick], replace(marker, size=marker.size * size))


def class_legend(coding: Coding, theme: Theme) -> list[Entry]:
    return [
        (class_marker(theme, coding.place(label)), class_title(coding, label))
        for label in range(len(coding.groups))
    ]


def point_legend(scene: Scene, theme: Theme, view: View) -> list[Entry]:
    data = scene.cloud.data
    entries = class_legend(data.coding, theme)
    if data.test and not scene.visible.density:
        entries.append((Marker(Shape.CIRCLE, 8.5, theme.card, theme.muted, 1.6), "test row"))
    if scene.frames and scene.is_slice and not scene.visible.density:
        entries.append((prediction_marker(theme.muted, 6), Message("the row's own prediction")))
    if scene.frames and rings_help(scene) and not scene.visible.density:
        entries += [(mistake_marker(theme, 7), "misclassified")] * view.mistakes
        entries += [(pull_stroke(theme.muted), "pull, p − y")] * (view.pulls and pulls_help(scene))
    return entries


@lru_cache(maxsize=2)
def _density_pixels(density: Density, neutral: str, colours: tuple[str, ...]) -> Pixels:
    """The hue is the commonest class's; the opacity grows with the log of the count."""
    total = density.counts.sum(axis=0)
    hues = by_leader(density.counts / np.maximum(total, 1), neutral, colours) & np.uint32(0xFFFFFF)
    fullness = np.log1p(total) / np.log1p(max(total.max(), 1))
    opacity = np.where(total > 0, 70 + 185 * fullness, 0).astype(np.uint32)
    return np.asarray(hues | opacity << 24, dtype=np.uint32)


def halo(size: float, colour: str) -> Marker:
    glow = faded(colour, 0.25).name(QColor.NameFormat.HexArgb)
    return Marker(Shape.CIRCLE, size * 2.3, glow, colour, 1.5)
