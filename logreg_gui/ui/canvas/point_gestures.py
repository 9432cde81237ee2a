"""Gestures that add, move, erase, flip and select points. Each makes one undo entry."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from logreg_gui.app import table_edits
from logreg_gui.app.view_state import NO_ROWS
from logreg_gui.core.arrays import Floats, Ints, Mask
from logreg_gui.core.document import Document
from logreg_gui.core.messages import Message
from logreg_gui.core.model.terms import Basis
from logreg_gui.geometry.cloud import inside
from logreg_gui.geometry.projection import ProjectionKind
from logreg_gui.ui.canvas.gesture import Gesture, Press, nearest, swept
from logreg_gui.ui.plots.sketch import Sketch, Stroke
from logreg_gui.ui.theme import faded

SWEEP_RADIUS = 14
BRUSH_RADIUS = 30
CHOOSE_A_TOOL = Message("To change the data, first choose a tool above.")
_DRAG_STARTS = 8
_BRUSH_SPACING = 9


class Pan(Gesture):
    def move(self, at: QPointF) -> None:
        self.press.session.view_state.update(extent=self.press.mapping.panned(at - self.press.at))


class Look(Pan):
    """Moves the view, or with a click selects the point under the pointer. It changes no row."""

    _dragging = False

    def move(self, at: QPointF) -> None:
        self._dragging |= (at - self.press.at).manhattanLength() > _DRAG_STARTS
        if self._dragging:
            super().move(at)

    def finish(self) -> None:
        if not self._dragging:
            press = self.press
            under = nearest(press.editable_points(), press.mapping, press.at)
            press.session.view_state.select(under.source)
            press.explain(CHOOSE_A_TOOL)


class Click(Gesture):
    """Adds a point. A drag instead moves the point under the pointer, or else the view."""

    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._drag: Gesture | None = None

    def move(self, at: QPointF) -> None:
        press = self.press
        if self._drag is None and (at - press.at).manhattanLength() > _DRAG_STARTS:
            on_point = len(nearest(press.scene.points, press.mapping, press.at))
            self._drag = Move(press) if on_point and _can_move(press) else Pan(press)
        if self._drag:
            self._drag.move(at)

    def finish(self) -> None:
        press = self.press
        if self._drag:
            return
        if table_edits.can_add(press.scene.cloud.data.coding):
            if added := _with_points(press, self.base, np.array([[press.at.x(), press.at.y()]])):
                self.editor.change("Add Point", added, appending=True)
        elif not len(under := nearest(press.editable_points(), press.mapping, press.at)):
            _explain_no_adding(press)
        else:
            press.session.view_state.select(under.source)


class Brush(Gesture):
    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._last = press.at
        self._rng = np.random.default_rng(self.base.revision.rows)
        self._spray([press.at] * 3)

    def move(self, at: QPointF) -> None:
        way = at - self._last
        if count := int(np.hypot(way.x(), way.y()) / _BRUSH_SPACING):
            self._spray([self._last + way * ((i + 1) / count) for i in range(count)])
            self._last = at

    def _spray(self, centres: list[QPointF]) -> None:
        if not table_edits.can_add(self.press.scene.cloud.data.coding):
            _explain_no_adding(self.press)
            return
        pixels = np.array([[centre.x(), centre.y()] for centre in centres])
        pixels += self._rng.normal(scale=BRUSH_RADIUS / 2, size=pixels.shape)
        if added := _with_points(self.press, self.editor.document, pixels):
            self.change("Brush Points", added, True)


class Move(Gesture):
    """Drags the point under the pointer, or the selection if the point is in it."""

    def __init__(self, press: Press) -> None:
        super().__init__(press)
        under = nearest(press.editable_points(), press.mapping, press.at)
        selection = press.session.view_state.selection
        self._rows = selection if len(under.among(selection)) else under.source
        self._table, data = self.editor.prepared.table, press.scene.cloud.data
        self._inputs = None
        if data.coding.terms:
            parts = [data.train, *([data.test] if data.test and self.base.holdout.splits else [])]
            self._inputs = np.vstack([part.x[np.isin(part.source, self._rows)] for part in parts])

    def move(self, at: QPointF) -> None:
        press = self.press
        if not (len(self._rows) and _can_move(press)):
            return
        shift = np.subtract(press.mapping.place(at), press.mapping.place(press.at))
        if self._inputs is not None:
            inputs, axes = self._inputs.copy(), press.scene.cloud.projection.axes
            inputs[:, axes] += [press.tidy(shift, axis)[axis] for axis in range(len(axes))]
            if not _have_values(press, inputs).all():
                return
        moved = {
            name: self._table.column(name).values[self._rows] + press.tidy(shift, axis)[axis]
            for axis, name in enumerate(press.axis_names)
        }
        self.change("Move Points", table_edits.with_moved(self.base, self._rows, moved))


class Select(Gesture):
    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._corner = press.at

    def move(self, at: QPointF) -> None:
        self._corner = at

    def finish(self) -> None:
        press, scene = self.press, self.press.scene
        if not scene.up_to_date:
            return
        points = scene.points if scene.kind is ProjectionKind.SCORE else scene.cloud.points
        extent = press.mapping.extent_of(QRectF(press.at, self._corner))
        kept = press.session.view_state.selection if press.extend else NO_ROWS

        def chosen() -> Ints:
            rows = np.union1d(kept, points.source[inside(points.x, points.y, extent)])
            return rows[rows >= 0]

        def take(rows: Ints) -> None:
            if self.editor.document.data_key == self.base.data_key:
                press.session.view_state.select(rows)

        press.session.jobs.start("selection", chosen, take, inline=len(points) < 50_000)

    def draw(self, sketch: Sketch) -> None:
        sketch.painter.setPen(sketch.pen(Stroke(sketch.theme.accent, 1)))
        sketch.painter.setBrush(faded(sketch.theme.accent, 0.1))
        sketch.painter.drawRect(QRectF(self.press.at, self._corner))


def select_or_move(press: Press) -> Gesture:
    under = nearest(press.scene.points, press.mapping, press.at)
    view_state = press.session.view_state
    if not (len(under) and under.source[0] >= 0 and press.scene.up_to_date):
        return Select(press)
    if not len(under.among(view_state.selection)):
        view_state.select(
            np.union1d(view_state.selection if press.extend else NO_ROWS, under.source)
        )
    return Move(press)


class Erase(Gesture):
    undo_text = "Erase Points"

    def __init__(self, press: Press) -> None:
        super().__init__(press)
        self._points, self._table = press.editable_points(), self.editor.prepared.table
        self._rows, self._last = NO_ROWS, press.at
        self.move(press.at)

    def move(self, at: QPointF) -> None:
        touched = swept(self._points, self.press.mapping, self._last, at, SWEEP_RADIUS)
        rows, self._last = np.union1d(self._rows, touched), at
        if len(rows) > len(self._rows):
            self._rows = rows
            self.change(self.undo_text, self._edited())

    def _edited(self) -> Document:
        return table_edits.without(self.base, self._rows)


class Flip(Erase):
    undo_text = "Flip Class"

    def _edited(self) -> Document:
        return table_edits.with_flipped(self.base, self._table, self._rows, self.press.label)


def _can_move(press: Press) -> bool:
    cloud = press.scene.cloud
    return bool(cloud.projection.axes) and set(cloud.projection.axes) <= set(
        cloud.data.coding.numeric
    )


def _with_points(press: Press, document: Document, pixels: Floats) -> Document | None:
    places = np.array([press.mapping.place(QPointF(x, y)) for x, y in pixels.tolist()])
    coordinates = {name: press.tidy(places[:, i], i) for i, name in enumerate(press.axis_names)}
    if not (kept := _have_values(press, np.column_stack([*coordinates.values()]))).any():
        return None
    coordinates = {name: values[kept] for name, values in coordinates.items()}
    label, two_classes = press.label, press.label < 2 and not document.columns.classes
    if press.scene.kind is ProjectionKind.CURVE and two_classes:  # the height is the class
        label = int(press.mapping.place(press.at)[1] >= 0.5)
    return table_edits.with_points(document, coordinates, label)


def _have_values(press: Press, inputs: Floats) -> Mask:
    """Which rows the formula can use. Any other would stop all training."""
    known = np.isfinite(Basis(press.scene.cloud.data.coding).factors(inputs)).all(axis=1)
    if not known.all():
        press.explain(Message("The formula has no value there, so no point can go there."))
    return np.asarray(known)


def _explain_no_adding(press: Press) -> None:
    press.explain("A click cannot give every feature. Add rows on the Data page.")
