"""Drawing in data units, the same on the screen and in an exported figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPen, QPolygonF

from logreg_gui.core.arrays import Floats
from logreg_gui.core.messages import Message
from logreg_gui.core.view import Extent
from logreg_gui.ui.markers import Marker, sprite
from logreg_gui.ui.plots.mapping import PixelMapping
from logreg_gui.ui.theme import Theme, faded

Colour = str | QColor
Pixels = NDArray[np.uint32]
_KEY_WIDTH = 26
"""Of the sample before each text of a legend."""
_FEW_MARKERS = 50
"""A figure in pixels places this many exactly. More are stamped, which is far quicker."""
_SCRIBBLE = 5
"""A line this many times longer than the plot is wide is drawn thin: wide would be slow and mud."""


@dataclass(frozen=True)
class Stroke:
    colour: Colour
    width: float = 2.0
    dashed: bool = False


Entry = tuple[Stroke | Marker, str]
LegendRow = list[tuple[float, Entry]]
"""Entries, each with its distance from the left."""


class Sketch:
    """Draws in data units. Widths and sizes are in pixels, which presentation mode enlarges."""

    def __init__(
        self, painter: QPainter, mapping: PixelMapping, theme: Theme, exporting: bool
    ) -> None:
        self.painter, self.mapping, self.theme = painter, mapping, theme
        self.extent, self.area = mapping.extent, mapping.area
        self.exporting = exporting
        """True for a figure, which leaves out what only helps the pointer."""
        self.entries: list[Entry] | None = None
        """The legend, if one was asked for. It goes above the plot, so that it hides nothing."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(0.92))

    def line(self, x: Floats, y: Floats, stroke: Stroke) -> None:
        points = self.mapping.pixels(x, y)
        points = points[~np.isnan(points).any(axis=1)]
        if len(points) < 2:
            return
        pen = self.pen(stroke)
        if len(points) > 50:
            travelled = np.cumsum(np.abs(np.diff(points, axis=0)).sum(axis=1))
            if travelled[-1] > _SCRIBBLE * (self.area.width() + self.area.height()) / 2:
                pen.setWidthF(1.0)
            # Vertices closer than this add time but nothing to see.
            apart = np.diff(travelled // 3, prepend=0) > 0
            points = points[np.concatenate([[True], apart[:-1] | apart[1:], [True]])]
            points = points if self.exporting else _straightened(points)
        self.painter.setPen(pen)
        self.painter.drawPolyline(_polygon(points))

    def band(self, x: Floats, low: Floats, high: Floats, colour: Colour) -> None:
        points = self.mapping.pixels(np.append(x, x[::-1]), np.append(low, high[::-1]))
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawPolygon(_polygon(points[~np.isnan(points).any(axis=1)]))

    def lines(self, polylines: Sequence[Floats], stroke: Stroke) -> None:
        for points in polylines:
            self.line(points[:, 0], points[:, 1], stroke)

    def vertical(self, x: float, stroke: Stroke) -> None:
        self.line(np.array([x, x]), np.array(self.extent[2:]), stroke)

    def horizontal(self, y: float, stroke: Stroke) -> None:
        self.line(np.array(self.extent[:2]), np.array([y, y]), stroke)

    def markers(self, x: Floats | float, y: Floats | float, marker: Marker) -> None:
        centres, area = self.mapping.pixels(x, y), self.area.adjusted(-20, -20, 20, 20)
        across, down = centres.T
        near = (across > area.left()) & (across < area.right())
        self.stamp(centres[near & (down > area.top()) & (down < area.bottom())], marker)

    def stamp(self, centres: Floats, marker: Marker) -> None:
        """Markers at pixel positions."""
        scale, centres = self.theme.scale, centres[~np.isnan(centres.sum(axis=1))]  # NaN crashes Qt
        size, width = marker.size * scale, marker.outline_width * scale
        marker = Marker(marker.shape, size, marker.fill, marker.outline, width)
        is_raster = self.painter.paintEngine().type() == QPaintEngine.Type.Raster
        if self.exporting and not (is_raster and len(centres) > _FEW_MARKERS):
            marker.paint(self.painter, centres.tolist())
        elif len(centres):
            ratio = self.painter.deviceTransform().m11()
            pixmap = sprite(marker, ratio)
            fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
            fragments.resize(len(centres))
            values = fragments.ndarray()
            values[:, :2] = np.round(centres * ratio) / ratio
            values[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), 1 / ratio, 1 / ratio, 0, 1
            self.painter.drawPixmapFragments(*fragments.drawargs(), pixmap)  # type: ignore[call-arg]

    def image(self, pixels: Pixels, extent: Extent, opaque: bool = True) -> None:
        """0xAARRGGBB values, the first row at the bottom."""
        rows = np.ascontiguousarray(pixels[::-1])
        layout = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32
        image = QImage(rows.data, rows.shape[1], rows.shape[0], layout)
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.painter.drawImage(self.mapping.rectangle(extent), image.copy())
        self.painter.restore()

    def arrow(self, start: QPointF, tip: QPointF, stroke: Stroke) -> None:
        """Draws an arrow between pixel positions."""
        back = QLineF(tip, start)
        back.setLength(min(9 * self.theme.scale, back.length()))
        side = (back.normalVector().p2() - tip) * 0.45
        self.painter.setPen(self.pen(stroke))
        self.painter.drawLine(start, back.p2())
        self.painter.setBrush(QColor(stroke.colour))
        self.painter.drawPolygon(QPolygonF([tip, back.p2() + side, back.p2() - side]))

    def text(self, at: QPointF, text: str, colour: Colour, anchor: tuple[float, float]) -> None:
        """Writes on a background. `anchor` is the share of the text's size that is before `at`."""
        size = self.painter.fontMetrics().size(0, text)
        plate, area = QRectF(0, 0, size.width() + 10, size.height() + 4), self.area
        left = min(at.x() - anchor[0] * plate.width(), area.right() - plate.width() - 2)
        top = min(at.y() - anchor[1] * plate.height(), area.bottom() - plate.height() - 2)
        plate.moveTo(max(left, area.left() + 2), max(top, area.top() + 2))
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(self.theme.card, 0.85))
        self.painter.drawRoundedRect(plate, 4, 4)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)

    def hint(self, text: str) -> None:
        """Writes in the middle of a plot that has nothing to show."""
        self.painter.setPen(QColor(self.theme.muted))
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        self.painter.drawText(self.area.adjusted(16, 0, -16, 0), flags, text)

    def legend(self, entries: Sequence[Entry]) -> None:
        """Asks for a legend above the plot. Without entries, it keeps a line free for some."""
        self.entries = [*(self.entries or ()), *entries]

    def legend_rows(self, corner: QPointF, rows: Sequence[LegendRow]) -> None:
        """Draws rows from `flow_legend`, with their top left corner at this pixel."""
        height = QFontMetricsF(self.painter.font()).height()
        for index, row in enumerate(rows):
            for x, entry in row:
                self.legend_entry(corner.x() + x, corner.y() + (index + 0.5) * height, entry)

    def legend_entry(self, x: float, y: float, entry: Entry) -> None:
        """Draws one entry, from the pixel at the middle of its left edge."""
        (style, text), key = entry, _KEY_WIDTH * self.theme.scale
        if isinstance(style, Marker):
            self.stamp(np.array([[x + key / 2 - 2, y]]), style)
        else:
            self.painter.setPen(self.pen(style))
            self.painter.drawLine(QPointF(x + 2, y), QPointF(x + key - 7, y))
        metrics = self.painter.fontMetrics()
        self.painter.setPen(QColor(self.theme.ink))
        self.painter.drawText(
            QPointF(x + key, y + (metrics.ascent() - metrics.descent()) / 2), text
        )

    def pen(self, stroke: Stroke) -> QPen:
        pen = QPen(QColor(stroke.colour), stroke.width * self.theme.scale)
        if stroke.dashed:
            pen.setDashPattern([3, 3])
        return pen


def flow_legend(
    entries: Sequence[Entry], theme: Theme, width: float, most_rows: int | None = None
) -> list[LegendRow]:
    """Sets entries side by side in rows. Those that do not fit are counted in a last entry."""
    metrics, key = QFontMetricsF(theme.font(0.92)), _KEY_WIDTH * theme.scale
    rows: list[LegendRow] = []
    for kept in range(len(entries), -1, -1):
        more = Message("and {count} more", count=len(entries) - kept)
        rows, left = [], width
        for style, whole in [*entries[:kept], (Stroke("transparent"), more)][: len(entries)]:
            text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, width - key)
            needed = key + metrics.horizontalAdvance(text)
            if left + needed > width:
                rows, left = [*rows, []], 0.0
            rows[-1].append((left, (style, text)))
            left += needed + 12 * theme.scale
        if most_rows is None or len(rows) <= most_rows:
            break
    return rows


def _straightened(points: Floats) -> Floats:
    """With few vertices where the line hardly turns. It moves by half a pixel at most."""
    across, down = (points[1:] - points[:-1]).T
    ways, lengths = np.arctan2(down, across), np.hypot(across, down)
    turns = np.abs(ways[1:] - ways[:-1])
    marks = np.cumsum(np.maximum(lengths[:-1], lengths[1:]) / 40 + turns / 0.1) // 1
    kept = np.concatenate([[True, True], marks[1:] > marks[:-1], [True]])
    return points.compress(kept[: len(points)], axis=0)


def _polygon(points: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(points))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = points
    return polygon


def ramp(*colours: Colour, steps: int = 256) -> Pixels:
    """A table of pixels that runs evenly through the colours."""
    return _ramp(tuple(QColor(colour).rgba() for colour in colours), steps)


@lru_cache(maxsize=128)
def _ramp(colours: tuple[int, ...], steps: int) -> Pixels:
    channels = np.array([QColor.fromRgba(colour).getRgb() for colour in colours], dtype=float).T
    places = np.linspace(0, len(colours) - 1, steps)
    red, green, blue, alpha = (
        np.interp(places, range(len(colours)), channel).round().astype(np.uint32)
        for channel in channels
    )
    return np.asarray(alpha << 24 | red << 16 | green << 8 | blue, dtype=np.uint32)


def by_leader(shares: Floats, neutral: Colour, colours: Sequence[Colour]) -> Pixels:
    """For class × row × column: the leading class's colour, as strong as its lead over the next."""
    first, second = np.zeros((2, *shares.shape[1:]))
    leader = np.zeros(first.shape, dtype=np.intp)
    for index, share in enumerate(shares):
        leader[share > first] = index
        first, second = np.fmax(first, share), np.fmax(second, np.minimum(first, share))
    table = np.array([ramp(neutral, colour) for colour in colours])
    return np.asarray(table[leader, ((first - second) * 255).astype(np.intp)])


def mixed(base: str, other: str, share: float) -> QColor:
    return QColor.fromRgb(int(ramp(base, other, steps=101)[round(100 * share)]))
