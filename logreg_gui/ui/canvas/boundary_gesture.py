"""Dragging the boundary by hand: a straight one slides and turns, any other slides."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import Basis
from logreg_gui.ui.canvas.gesture import Gesture, Press
from logreg_gui.ui.canvas.model_painter import ModelPainter
from logreg_gui.ui.canvas.scene import Scene
from logreg_gui.ui.plots.mapping import PixelMapping

_HANDLE_REACH = 18
_FIRST_STEEPNESS = 1 / 30
"""Of a line drawn from nothing, in units of z for each pixel."""


def handles(scene: Scene, models: ModelPainter, mapping: PixelMapping) -> list[QPointF]:
    """The two places where a straight boundary can be turned."""
    if (
        not scene.frames
        or len(scene.cloud.projection.axes) != 2
        or scene.frames[0].data.coding.classes
        or not scene.frames[0].model.basis.is_linear
    ):
        return []
    lines = models.boundary(scene.frames[0].model, mapping.extent)
    chords = (QLineF(mapping.pixel(*start), mapping.pixel(*end)) for start, end in lines)
    return [chord.pointAt(share) for chord in chords for share in (0.2, 0.8)]


def drag_boundary(press: Press) -> Gesture:
    if press.scene.cloud.data.coding.classes:
        press.explain("The boundary can be dragged only with two classes.")
    elif not press.scene.cloud.projection.axes:
        press.explain("The boundary can be dragged on the features' own axes.")
    elif press.scene.cloud.data.coding.terms and not _has_boundary(press.scene):
        press.explain(Message("With a formula, train first. Then you can slide the boundary."))
    else:
        return DragBoundary(press)
    return Gesture(press)


def _has_boundary(scene: Scene) -> bool:
    return bool(scene.frames and scene.frames[0].model.weights.any())


class DragBoundary(Gesture):
    def __init__(self, press: Press) -> None:
        super().__init__(press)
        scene, coding = press.scene, press.scene.cloud.data.coding
        self._is_new = not _has_boundary(scene)
        blank = Model(Basis(coding), 0.0, np.zeros(len(coding.input_names)), self.base.threshold)
        self._model = blank if self._is_new else scene.frames[0].model
        self._pivot = press.at if self._is_new else None
        ends = handles(scene, press.models, press.mapping)
        for grabbed, other in zip(ends, ends[::-1], strict=True):
            if QLineF(grabbed, press.at).length() <= _HANDLE_REACH:
                self._pivot = other

    def move(self, at: QPointF) -> None:
        if at == self._pivot:
            return
        model = self._model
        if self._pivot is not None:
            model = self._turned(self._pivot, at)
        model = self._through(model, at)
        if self._is_new:
            model = self._facing_the_points(model, at)
        if np.isfinite(model.intercept):
            self.press.session.trainer.set_weights(model)

    def _turned(self, pivot: QPointF, at: QPointF) -> Model:
        """As steep on the screen as before, and with the classes on the same sides."""
        press, axes = self.press, list(self.press.scene.cloud.projection.axes)
        (left, right, bottom, top), area = press.mapping.extent, press.mapping.area
        per_pixel = np.array([(right - left) / area.width(), (bottom - top) / area.height()])
        weights = self._model.weights.copy()
        if len(axes) == 1:
            weights[axes] = _FIRST_STEEPNESS / per_pixel[0]
            return replace(self._model, weights=weights)
        before, after = (QLineF(pivot, end).normalVector().unitVector() for end in (press.at, at))
        steepness = _FIRST_STEEPNESS
        if not self._is_new:
            slope = weights[axes] * per_pixel
            steepness = float(np.copysign(np.hypot(*slope), slope @ [before.dx(), before.dy()]))
        weights[axes] = steepness * np.array([after.dx(), after.dy()]) / per_pixel
        return replace(self._model, weights=weights)

    def _through(self, model: Model, at: QPointF) -> Model:
        inputs = self.press.scene.cloud.inputs_at(*self.press.mapping.place(at))
        return replace(
            model, intercept=model.intercept + model.cut - float(model.scores(inputs)[0])
        )

    def _facing_the_points(self, model: Model, at: QPointF) -> Model:
        train = self.press.scene.cloud.data.train
        some = train.take(slice(None, None, len(train) // 1000 + 1))
        if not some or some.mean((model.scores(some.x) >= model.cut) == (some.y > 0)) >= 0.5:
            return model
        return self._through(replace(model, weights=-model.weights), at)
