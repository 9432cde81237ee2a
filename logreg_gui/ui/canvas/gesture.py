"""One press, drag and release on the canvas."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.document import Document
from logreg_gui.geometry.cloud import Points
from logreg_gui.ui.canvas.model_painter import ModelPainter
from logreg_gui.ui.canvas.scene import Scene
from logreg_gui.ui.plots.mapping import PixelMapping
from logreg_gui.ui.plots.sketch import Sketch

REACH = 10
"""Pixels within which a point counts as under the pointer."""


@dataclass(frozen=True)
class Press:
    """How things stood when the button went down."""

    session: Session
    scene: Scene
    models: ModelPainter
    mapping: PixelMapping
    at: QPointF
    label: int
    """The chosen class, or the other one for the right button."""
    extend: bool
    """Shift was held."""
    explain: Callable[[str], object]
    """Tells the user why the gesture does nothing."""

    @property
    def axis_names(self) -> list[str]:
        names = self.scene.cloud.data.coding.input_names
        return [names[axis] for axis in self.scene.cloud.projection.axes]

    def tidy(self, values: Floats, axis: int) -> Floats:
        """Rounded to well within a pixel, so that saved points are short and readable."""
        low, high = self.mapping.extent[2 * axis : 2 * axis + 2]
        digits = 4 - math.floor(math.log10(high - low))
        return np.array([round(value, digits) for value in values.tolist()])

    def editable_points(self) -> Points:
        points = self.scene.points
        if self.scene.visible.density:
            self.explain("Zoom in to edit single points.")
        return points[points.source >= 0] if self.scene.up_to_date else points[:0]


class Gesture:
    """The base of gestures. It does nothing, and each tool overrides what it needs."""

    def __init__(self, press: Press) -> None:
        self.press = press
        self.editor = press.session.editor
        self.base = self.editor.document
        self._drag_id = object()

    def change(self, text: str, document: Document, appending: bool = False) -> None:
        """All the changes of one gesture are one step of Undo."""
        self.editor.change(text, document, self._drag_id, appending)

    def move(self, at: QPointF) -> None:
        """The pointer moved with the button down."""

    def finish(self) -> None:
        """The button came up."""

    def draw(self, sketch: Sketch) -> None:
        """Feedback on top of the canvas."""


def nearest(points: Points, mapping: PixelMapping, at: QPointF) -> Points:
    """The point under the pointer, or none."""
    distances = _distances(points, mapping, at, at)
    near = np.flatnonzero(distances <= REACH)
    return points[near[np.argsort(distances[near])[:1]]]


def swept(
    points: Points, mapping: PixelMapping, start: QPointF, end: QPointF, reach: float
) -> Ints:
    """The table rows that a disc touches on its way."""
    return points.source[_distances(points, mapping, start, end) <= reach]


def _distances(points: Points, mapping: PixelMapping, start: QPointF, end: QPointF) -> Floats:
    offsets = mapping.pixels(points.x, points.y) - [start.x(), start.y()]
    way = np.array([end.x() - start.x(), end.y() - start.y()])
    share = (offsets @ way / max(way @ way, 1e-9)).clip(0, 1)
    return np.asarray(np.hypot(*(offsets - share[:, None] * way).T))
