"""Drawing the data on the canvas, and the marks on single points."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor

from logreg_gui.geometry.cloud import CROWDED, Density, Points
from logreg_gui.geometry.projection import ProjectionKind, class_title
from logreg_gui.ui.canvas.scene import Scene
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.sketch import Pixels, Sketch, ramp
from logreg_gui.ui.theme import Theme, faded


def point_size(scene: Scene) -> float:
    count = len(scene.visible.points)
    return 10 if count <= 300 else 7.5 if count <= 1200 else 5


def class_marker(theme: Theme, label: int, size: float = 10, test: bool = False) -> Marker:
    if test:
        return Marker(Shape.of_class(label), size - 1.5, theme.card, theme.classes[label], size / 6)
    return Marker(Shape.of_class(label), size, theme.classes[label], theme.card, size / 10)


def mistake_marker(theme: Theme, size: float = 10) -> Marker:
    return Marker(Shape.CIRCLE, size * 1.75, None, theme.alarm, size / 7)


def draw_points(sketch: Sketch, scene: Scene) -> None:
    if density := scene.visible.density:
        sketch.image(_density_pixels(density, sketch.theme), density.extent, opaque=False)
        return
    points, size = scene.points, point_size(scene)
    held = points.index >= len(scene.visible.cloud.data.train)
    # The smaller class goes on top, or it would be buried.
    labels = (0, 1) if 2 * points.classes.sum() <= len(points) else (1, 0)
    for label in labels:
        for test in (False, True):
            pick = (points.classes == label) & (held == test)
            sketch.markers(
                points.x[pick], points.y[pick], class_marker(sketch.theme, label, size, test)
            )


def rings_help(scene: Scene) -> bool:
    """Whether to ring mistakes. Rings contradict a slice's line, and bury a crowded band."""
    crowded_band = scene.kind is not ProjectionKind.PLANE and len(scene.visible.points) > CROWDED
    return not (scene.is_slice or crowded_band)


def mistakes(scene: Scene) -> Points:
    points, scored = scene.points, scene.scored
    z = scene.scores(points)
    if scored is None or z is None or not rings_help(scene):
        return points[:0]
    return points[(z >= scored.frame.model.cut) != (points.classes > 0)]


def mark(sketch: Sketch, points: Points, marker: Marker) -> None:
    if len(points):
        sketch.markers(points.x, points.y, marker)


def point_legend(scene: Scene, theme: Theme) -> list[tuple[Marker, str]]:
    data = scene.cloud.data
    entries = [(class_marker(theme, label), class_title(data.coding, label)) for label in (0, 1)]
    if data.test and not scene.visible.density:
        entries.append((Marker(Shape.CIRCLE, 8.5, theme.card, theme.muted, 1.6), "test row"))
    return entries


@lru_cache(maxsize=2)
def _density_pixels(density: Density, theme: Theme) -> Pixels:
    """The hue is the mix of the classes; the opacity grows with the log of the count."""
    total = density.counts.sum(axis=0)
    hues = ramp(theme.classes[0], QColor(theme.muted), theme.classes[1]) & np.uint32(0xFFFFFF)
    share = density.counts[1] / np.maximum(total, 1)
    fullness = np.log1p(total) / np.log1p(max(total.max(), 1))
    opacity = np.where(total > 0, 70 + 185 * fullness, 0).astype(np.uint32)
    return np.asarray(hues[(share * 255).astype(int)] | opacity << 24, dtype=np.uint32)


def halo(size: float, colour: str) -> Marker:
    glow = faded(colour, 0.25).name(QColor.NameFormat.HexArgb)
    return Marker(Shape.CIRCLE, size * 2.3, glow, colour, 1.5)
