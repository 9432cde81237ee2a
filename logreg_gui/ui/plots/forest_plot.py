"""The odds ratios of the frame in sight on a log axis, row for row beside their table."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from logreg_gui.app.session import Session
from logreg_gui.core.evaluation.odds_table import Line, OddsTable
from logreg_gui.core.messages import Message, joined
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.chart import LEFT, Chart, draw_scale, write
from logreg_gui.ui.plots.mapping import PixelMapping
from logreg_gui.ui.plots.sketch import Sketch, Stroke
from logreg_gui.ui.text import as_rich, shortened
from logreg_gui.ui.theme import Theme, faded
from logreg_gui.ui.widgets.controls import named

# These sizes are in heights of the type.
_ROW, _LOOSE_ROW, _HEAD, _FOOT = 1.35, 1.9, 1.8, 2.8
_LEAST_FOREST, _LONGEST_NAME = 11, 17
_SMALLEST_TYPE = 0.6
_MOST_DECADES = 4
_DECADE = math.log(10)


class ForestPlot(Chart):
    """The headings and the axis stay while the rows scroll. A figure shrinks to hold them all."""

    is_table = True

    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__(session, "coefficients", "Odds ratios", theme)
        self.scroll_bar = named(QScrollBar(self), "coefficient_scroll", "Scroll the terms")
        self.scroll_bar.valueChanged.connect(self.redraw)
        self.scroll_bar.hide()
        self.drawn: dict[float, Line] = {}
        """The lines in sight, by the pixel at their middle."""
        self._widths: tuple[object, list[float]] = None, []
        self.plotItem.layout.setContentsMargins(0, 0, 0, 0)
        self.x_axis.logarithmic = True

    def refresh(self) -> None:
        self.source.refresh()
        self._fit_scroll_bar()
        self.redraw()
        self.changed.emit()

    def notes(self) -> str:
        return joined(*self.source.notes)

    def remark(self) -> str:
        notes = self.source.statistics.notes if self.source.statistics else ()
        return joined(*self.source.meaning, *notes, self.source.why)

    def draw(self, sketch: Sketch) -> None:
        if (table := self.source.table) is None:
            sketch.hint(Message("Each term's odds ratio will appear here."))
            return
        painter, theme, area = sketch.painter, self.theme, sketch.area
        painter.setFont(theme.font())
        unit, lines, zoom = QFontMetricsF(painter.font()).height(), table.lines, 1.0
        if sketch.exporting:
            zoom = area.height() / unit / (len(lines) * _ROW + _HEAD + _FOOT)
            zoom = min(max(zoom, _SMALLEST_TYPE), 1)
        room = self._room(area.height() / zoom + 0.01)
        first = 0 if sketch.exporting else self.scroll_bar.value()
        shown = lines[first : first + room]
        if sketch.exporting and len(lines) > room:
            more = Message("and {count:,} more lines", count=len(lines) - room + 1)
            shown[-1] = Line(more, more, 0)
        cells = [table.cells(line) for line in shown]
        widths = self._column_widths(table, shown, cells, QFontMetricsF(painter.font()))
        zoom = min(zoom, area.width() / (sum(widths) + _LEAST_FOREST * unit))
        painter.translate(area.topLeft())
        painter.scale(zoom, zoom)
        width, top = area.width() / zoom, _HEAD * unit
        step = min((area.height() / zoom - top - _FOOT * unit) / len(shown), _LOOSE_ROW * unit)
        forest = QRectF(widths[0], top, width - sum(widths) - unit, step * len(shown))
        lefts = np.cumsum([forest.right() + unit, *widths[1:]]).tolist()
        extent = (*_reach(table), float(len(shown)), 0.0)
        inner = Sketch(painter, PixelMapping(extent, forest), theme, sketch.exporting or zoom < 1)
        draw_scale(inner, self.round_marks(inner))
        below = QRectF(forest.center().x() - 200, forest.bottom() + 1.3 * unit, 400, 1.2 * unit)
        write(inner, below, Message("odds ratio (log scale)"), theme.muted)
        inner.horizontal(len(shown), Stroke(theme.edge, 1))
        inner.vertical(0, Stroke(theme.muted, 1, dashed=True))
        painter.setFont(theme.font())
        painter.fillRect(QRectF(0, top - 1, width, 1), QColor(theme.edge))
        titles, self.drawn = (Message("Term"), *table.headings.values()), {}
        for title, left in zip(titles, (unit / 2, *lefts), strict=False):
            write(inner, QRectF(left, 0, width, top), title, theme.muted, LEFT)
        for row, (line, texts) in enumerate(zip(shown, cells, strict=True)):
            y, indent = top + row * step, (line.depth + 0.5) * unit
            self.drawn[area.top() + (y + step / 2) * zoom] = line
            if (first + row) % 2:
                painter.fillRect(QRectF(0, y, width, step), faded(theme.ink, 0.035))
            colour = theme.muted if line.is_reference else theme.ink
            # A heading has no marker, so it may run on over the forest.
            is_heading = line.cell is None and not line.is_reference
            end = (forest.right() if is_heading else widths[0]) - unit / 4
            at = QRectF(indent, y, end - indent, step)
            write(inner, at, shortened(line.label, 200), colour, LEFT, is_heading)
            for text, left in zip(texts, lefts, strict=False):
                write(inner, QRectF(left, y, width, step), text, colour, LEFT)
            _draw_mark(inner, table, line, row + 0.5)

    def pointer_changed(self) -> None:
        """The tooltip has the whole of a name that was cut short."""
        y = self.pointer.y() if self.pointer else None
        nearest = min(self.drawn, key=lambda middle: abs(middle - (y or 0)), default=None)
        is_over = y is not None and nearest is not None and abs(nearest - y) < 20
        self.setToolTip(as_rich(self.drawn[nearest].name) if nearest and is_over else "")

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.scroll_bar.maximum():
            self.scroll_bar.event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph passes None while the plot is being built
            self._fit_scroll_bar()
            self.changed.emit()

    def _fit_scroll_bar(self) -> None:
        table, room = self.source.table, self._room(self.height())
        self.scroll_bar.setRange(0, max(len(table.lines) - room, 0) if table else 0)
        self.scroll_bar.setPageStep(room)

    def _room(self, height: float) -> int:
        """The lines that fit."""
        unit = QFontMetricsF(self.theme.font()).height()
        return max(int((height / unit - _HEAD - _FOOT) / _ROW), 1)

    def _column_widths(
        self, table: OddsTable, lines: list[Line], cells: list[list[str]], metrics: QFontMetricsF
    ) -> list[float]:
        """They only grow, so that the columns hold still during a run and while scrolling."""
        unit, measure = metrics.height(), metrics.horizontalAdvance
        names = (measure(one.label) + (one.depth + 1.5) * unit for one in lines)
        widths = [min(max(names), _LONGEST_NAME * unit)]
        columns = zip(table.headings.values(), *cells, strict=True)
        widths += [max(map(measure, texts)) + unit for texts in columns]
        subject = table.model.basis, table.headings, unit
        if subject == self._widths[0]:
            widths = [*map(max, widths, self._widths[1])]
        self._widths = subject, widths
        return widths


def _reach(table: OddsTable) -> tuple[float, float]:
    """The ends of the axis, in powers of ten. The intercept is no ratio, and is not drawn."""
    ends = table.weights
    if table.coefficients:
        ends = np.array([(c.low or 0, c.high or 0) for c in table.coefficients])
    ends = ends.reshape(-1, table.model.table.shape[1], ends.size // len(table.weights))[:, 1:]
    ends = np.clip(np.nan_to_num(ends) / _DECADE, -_MOST_DECADES, _MOST_DECADES)
    low, high = float(ends.min(initial=0)), float(ends.max(initial=0))
    if not table.coefficients:  # it changes only now and then during a run
        high = 1.5 ** math.ceil(math.log(max(-low, high) or 1, 1.5))
        low = -high
    margin = max(0.05 * (high - low), 1e-5)
    return low - margin, high + margin


def _draw_mark(sketch: Sketch, table: OddsTable, line: Line, y: float) -> None:
    theme, (left, right) = sketch.theme, sketch.extent[:2]
    if line.is_reference:
        sketch.markers(0.0, y, Marker(Shape.CIRCLE, 7, theme.card, theme.muted, 1.3))
    if line.cell is None or table.is_intercept(line.cell) or table.is_undetermined(line.cell):
        return
    one, coding = table.coefficient(line.cell), table.model.coding
    # A term has the colour of the class that it favours.
    favoured = 1 + line.cell // table.model.table.shape[1] if one.estimate > 0 else 0
    colour = theme.class_colour(coding.place(favoured)) if one.estimate else theme.muted
    ends = np.array([one.estimate if end is None else end for end in (one.low, one.high)])
    span, stroke = ends, Stroke(colour)
    if one.low is None:
        span, stroke = ends * (0, 1), Stroke(faded(colour, 0.25), 4)
    sketch.line(np.clip(span / _DECADE, left, right), np.array([y, y]), stroke)
    for edge, way, end in ((left, -1, ends[0]), (right, 1, ends[1])):
        if way * (end / _DECADE - edge) > 0:
            tip = sketch.mapping.pixel(edge, y)
            sketch.arrow(tip - QPointF(9 * way, 0), tip, Stroke(colour, 1))
    if left <= one.estimate / _DECADE <= right:
        sketch.markers(one.estimate / _DECADE, y, Marker(Shape.SQUARE, 9, colour))
