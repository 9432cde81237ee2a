"""A plot that a lesson draws with a function, and a canvas on which circles are round."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from logreg_gui.app.session import Session
from logreg_gui.ui.canvas.canvas import Canvas
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Sketch, Stroke
from logreg_gui.ui.theme import Theme, faded


class LessonPlot(Plot):
    def __init__(
        self,
        name: str,
        titles: tuple[str, str],
        draw: Callable[[Sketch], None],
        dragged: Callable[[float, float], object] | None = None,
    ) -> None:
        """`dragged` hears where the pointer is, in data units, while the left button is down."""
        super().__init__(name, f"Plot of {titles[1] or name} against {titles[0]}")
        self._draw, self._dragged, self._dragging = draw, dragged, False
        self.set_titles(*titles)
        if dragged:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def draw(self, sketch: Sketch) -> None:
        self.grid_lines(sketch)
        self._draw(sketch)

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        self._dragging = event.button() == Qt.MouseButton.LeftButton
        self.moved(at, event)

    def moved(self, at: QPointF, event: QMouseEvent) -> None:
        if self._dragging and self._dragged:
            left, right, bottom, top = self.extent
            x, y = self.mapping.place(at)
            self._dragged(min(max(x, left), right), min(max(y, bottom), top))

    def released(self, at: QPointF, event: QMouseEvent) -> None:
        self._dragging = False


class SquareCanvas(Canvas):
    """Shows at least `reach` either side of the origin, with a unit as long across as up."""

    def __init__(self, session: Session, reach: float) -> None:
        super().__init__(session)
        self._reach = reach
        self.plotItem.vb.geometryChanged.connect(self._square)

    def _square(self) -> None:
        area = self.mapping.area
        shape = max(area.width(), 1) / max(area.height(), 1)
        across, up = self._reach * max(shape, 1), self._reach * max(1 / shape, 1)
        self.session.view_state.update(extent=(-across, across, -up, up))


def guide(theme: Theme) -> Stroke:
    return Stroke(faded(theme.ink, 0.45), 1.2, dashed=True)


def grip(theme: Theme) -> Marker:
    """Marks what can be dragged."""
    return Marker(Shape.CIRCLE, 14, theme.card, theme.accent, 3)
