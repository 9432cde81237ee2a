"""The data plot: it draws the scene, and hands each press to the chosen tool."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent

from logreg_gui.app.session import Session
from logreg_gui.app.table_edits import can_add, other_class
from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import probabilities_of
from logreg_gui.geometry.projection import ProjectionKind, class_title
from logreg_gui.ui.canvas import point_painter
from logreg_gui.ui.canvas.boundary_gesture import handles
from logreg_gui.ui.canvas.gesture import Gesture, Press, nearest
from logreg_gui.ui.canvas.model_painter import ModelPainter
from logreg_gui.ui.canvas.point_gestures import CHOOSE_A_TOOL, Pan
from logreg_gui.ui.canvas.scene import Scene
from logreg_gui.ui.canvas.tools import TOOLS
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Sketch, Stroke
from logreg_gui.ui.text import brief, shortened
from logreg_gui.ui.theme import Theme

_ARROW_KEYS = {
    Qt.Key.Key_Left: QPointF(40, 0),
    Qt.Key.Key_Right: QPointF(-40, 0),
    Qt.Key.Key_Up: QPointF(0, 40),
    Qt.Key.Key_Down: QPointF(0, -40),
}
_EDITING_KEYS = "Del", "Backspace", "Shift+X"
"""The Edit menu's keys for the selected points."""
CLASS_BUTTONS = 4
"""The tool bar has room for this many. More classes need a legend."""


class Canvas(Plot):
    said = Signal(str)
    """What is under the pointer, or why a gesture did nothing."""

    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__("canvas", "Canvas of points", theme)
        self.session = session
        self.content = Scene(session)
        self.models = ModelPainter(session, self.content)
        self.label = 0
        """The place of the class that a left click adds. It may have no rows yet."""
        self.with_legend = True
        """False where a plot beside it already names the runs."""
        self.names_points = False
        """Whether the legend also has the classes and the marks, as a figure's does."""
        self._gesture: tuple[Gesture, Qt.MouseButton] | None = None
        self._aiming = False
        """With the keyboard: the arrow keys pan under a cross, and Enter clicks there."""
        self._points_layer = self.add_layer(self._draw_points, cached=True)
        self._top_layer = self.add_layer(self._draw_top)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.choose_tool("point")
        self.content.pointsChanged.connect(self.redraw)
        self.content.modelChanged.connect(self._follow_model)
        session.view_state.selectionChanged.connect(self._redraw_top)
        session.view_state.highlightChanged.connect(self._redraw_top)
        session.editor.documentChanged.connect(self._drop_outdated_gesture)
        self._acting = False
        self._follow_model()

    def choose_tool(self, name: str) -> None:
        self.tool = name
        self.viewport().setCursor(TOOLS[name].cursor)
        self._redraw_top()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        mapping = self.mapping
        extent = mapping.zoomed(about or mapping.area.center(), factor)
        if self.content.kind is not ProjectionKind.PLANE and not self.content.has_corners:
            extent = (*extent[:2], *mapping.extent[2:])
        self.session.view_state.update(extent=extent)

    def draw(self, sketch: Sketch) -> None:
        self.models.shade(sketch)
        if not self.content.has_corners:
            self.grid_lines(sketch)
        if self.session.view_state.view.pulls:
            point_painter.draw_pulls(sketch, self.content, self.models)

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        # The same button again means that its release was lost, as when a dialog opens.
        self.released(at, event)
        if self._gesture:
            return
        button, panning = event.button(), event.button() == Qt.MouseButton.MiddleButton
        if not panning and self.tool not in ("line", "look"):
            self.session.show_current_data()
        press = Press(
            self.session,
            self.content,
            self.models,
            self.mapping,
            at,
            label=other_class(self.label) if button == Qt.MouseButton.RightButton else self.label,
            extend=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            explain=self.said.emit,
        )
        self._gesture = (Pan if panning else TOOLS[self.tool].begin)(press), button

    def moved(self, at: QPointF, event: QMouseEvent) -> None:
        if self._gesture:
            self._acting = True
            try:
                self._gesture[0].move(at)
            finally:
                self._acting = False
            self._redraw_top()

    def released(self, at: QPointF, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._gesture[1]:
            gesture, self._gesture = self._gesture[0], None
            gesture.finish()
            self._redraw_top()

    def pointer_changed(self) -> None:
        self.said.emit(self._describe(self.pointer) if self.pointer else "")
        if TOOLS[self.tool].radius:
            self._redraw_top()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._gesture:
            self.zoom(1.2 ** (event.angleDelta().y() / 120), event.position())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # Delete on the keypad is the same shortcut.
            keys = QKeySequence(event.keyCombination()).toString().replace("Num+", "")
            if self.tool == "look" and keys in _EDITING_KEYS:
                event.accept()
                self.said.emit(CHOOSE_A_TOOL)
                return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (way := _ARROW_KEYS.get(Qt.Key(event.key()))) and not self._gesture:
            self._aiming = True
            self.session.view_state.update(extent=self.mapping.panned(way))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._aiming:
            centre, left = self.mapping.area.center(), Qt.MouseButton.LeftButton
            click = QMouseEvent(
                QEvent.Type.MouseButtonPress, centre, centre, left, left, event.modifiers()
            )
            self.pressed(centre, click)
            self.released(centre, click)
        elif event.key() == Qt.Key.Key_Escape and len(self.session.view_state.selection):
            self.session.view_state.select()
        else:
            event.ignore()

    def focusInEvent(self, event: QFocusEvent) -> None:
        reasons = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self._aiming = event.reason() in reasons
        self._redraw_top()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._aiming = False
        self._redraw_top()

    def _drop_outdated_gesture(self) -> None:
        """An undo or a file in mid-drag ends the drag, whose rows may no longer exist."""
        if not self._acting:
            self._gesture = None

    def _follow_model(self) -> None:
        self.set_titles(*self.content.cloud.projection.titles)
        self.set_extent(self.content.extent)
        self.show_axes(not self.content.has_corners)
        # Above 1 are the classes' lanes, where height is no probability.
        lanes = self.content.kind is ProjectionKind.CURVE and self.content.cloud.data.coding.classes
        self.y_axis.set_marks({p / 5: p / 5 for p in range(6)} if lanes else None)
        self.main_layer.update()
        if self.pointer and not self._gesture:
            self.said.emit(self._describe(self.pointer))
        if self.content.kind is ProjectionKind.SCORE:
            self._points_layer.update()

    def _redraw_top(self) -> None:
        self._top_layer.update()

    def _describe(self, at: QPointF) -> str:
        cloud, frames, place = self.content.cloud, self.content.frames, self.mapping.place(at)
        if self.content.has_corners:
            z = self.content.scores(nearest(self.content.points, self.mapping, at))
            return _chance(z, cloud.data.coding) if z is not None and len(z) else ""
        shown = 1 if self.content.kind is ProjectionKind.SCORE else len(cloud.projection.axes)
        parts = ["A typical row here has"] if self.content.is_projected and frames else []
        for axis, (title, value) in enumerate(
            zip(cloud.projection.titles[:shown], place, strict=False)
        ):
            width = self.extent[2 * axis + 1] - self.extent[2 * axis]
            digits = 3 + int(np.ceil(np.log10(max(abs(value) / width, 0.11))))
            parts.append(f"{shortened(title, 16)} = {brief(value, digits)}")
        if frames:
            is_score = self.content.kind is ProjectionKind.SCORE
            z = np.array(place[:1]) if is_score else frames[0].model.scores(cloud.inputs_at(*place))
            parts.append(_chance(z, frames[0].data.coding))
        return (" " if self.content.is_projected else "   ").join(parts)

    def _draw_points(self, sketch: Sketch) -> None:
        if len(self.content.cloud.points):
            point_painter.draw_points(sketch, self.content)

    def _draw_top(self, sketch: Sketch) -> None:
        theme, scene, view_state = self.theme, self.content, self.session.view_state
        size, coding = point_painter.point_size(scene), scene.cloud.data.coding
        entries: list[tuple[Stroke | Marker, str]] = [*self.models.outline(sketch)]
        if view_state.view.mistakes and len(wrong := point_painter.mistakes(scene)):
            # Where the regions do not show the mistakes, the rings must stand out.
            ring = size if point_painter.pulls_help(scene) else 10
            point_painter.mark(
                sketch, scene.cloud, wrong, point_painter.mistake_marker(theme, ring)
            )
        point_painter.draw_predictions(sketch, scene, self.models)
        needs_names = coding.outputs > CLASS_BUTTONS or not can_add(coding)
        if sketch.exporting or self.names_points:
            entries = [*point_painter.point_legend(scene, theme, view_state.view), *entries]
        elif coding.classes and needs_names and not scene.has_corners:
            sketch.legend(point_painter.class_legend(coding, theme))
        if sketch.exporting or self.with_legend:
            sketch.legend(entries)
        if scene.cloud.shares:
            sketch.legend([(point_painter.share_marker(theme, 8), Message("observed share"))])
        if sketch.exporting:
            return
        for rows, colour in (
            (view_state.selection, theme.accent),
            (view_state.highlighted, theme.best),
        ):
            if len(rows):
                points = scene.points_of(rows)
                if len(scene.visible.points) < len(scene.cloud.unsampled or ()):
                    point_painter.draw_markers(sketch, scene, points)
                point_painter.mark(sketch, scene.cloud, points, point_painter.halo(size, colour))
        self._draw_tool(sketch)

    def _draw_tool(self, sketch: Sketch) -> None:
        theme = self.theme
        if self._gesture:
            self._gesture[0].draw(sketch)
        if self.pointer and (radius := TOOLS[self.tool].radius):
            sketch.painter.setPen(sketch.pen(Stroke(theme.muted, 1)))
            sketch.painter.setBrush(Qt.BrushStyle.NoBrush)
            sketch.painter.drawEllipse(self.pointer, radius, radius)
        if self._aiming:
            sketch.painter.setPen(sketch.pen(Stroke(theme.accent)))
            for arm in (QPointF(12, 0), QPointF(0, 12)):
                sketch.painter.drawLine(sketch.area.center() - arm, sketch.area.center() + arm)
        if self.tool == "line":
            places = [[h.x(), h.y()] for h in handles(self.content, self.models, sketch.mapping)]
            grip = Marker(Shape.CIRCLE, 13, theme.card, theme.ink, 2)
            sketch.stamp(np.array(places).reshape(-1, 2), grip)


def _chance(z: Floats, coding: Coding) -> str:
    """For one row: the probability of class 1, or of the likeliest of several."""
    p = probabilities_of(z)[0]
    if np.isnan(p).any():
        return Message("The model has no value here.")
    if z.ndim == 1:
        return f"p = {p:.3f}"
    return f"p({shortened(class_title(coding, int(p.argmax())), 16)}) = {p.max():.3f}"
