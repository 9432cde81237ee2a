"""The base of the 3-D views: a relief in a box with named axes, which turns when it is dragged."""

import math
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPen

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.view import View
from logreg_gui.geometry.relief import Camera, Relief, Sight
from logreg_gui.ui.markers import Marker
from logreg_gui.ui.plots.mapping import PixelMapping
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Pixels, Sketch, Stroke
from logreg_gui.ui.theme import Theme, faded

Scale = tuple[str, float, float]
"""An axis's name, and its values at the two ends. One with no name has no ticks."""

_DEGREES_A_PIXEL = 0.45
_ELEVATIONS = 5.0, 85.0
_WIDEST = 1.45
"""How much the box may be stretched sideways to fill a wide plot."""
_GHOST = 0.28
"""The opacity of what lies behind the surface."""
_LIGHTS = 64
_QUICK, _FINE = (160, 64, 170), (700, 300, 600)
"""The columns, the samples along each and the rows of a picture, on the screen and in a figure."""


class ReliefPlot(Plot):
    def __init__(self, name: str, title: str, session: Session, theme: Theme | None) -> None:
        super().__init__(name, title, theme)
        self.session = session
        self._grip: tuple[QPointF, Camera] | None = None
        for side in ("bottom", "left"):
            self.plotItem.hideAxis(side)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.follow(session.timeline.frameChanged, session.view_state.viewChanged)

    def remark(self) -> str:
        """What the view leaves out, without which it would mislead."""
        raise NotImplementedError

    def camera(self, extra_turn: float = 0) -> Camera:
        azimuth, elevation = np.nan_to_num(self.session.view_state.view.turn).tolist()
        return Camera(azimuth % 360 + extra_turn, float(np.clip(elevation, *_ELEVATIONS)))

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip = at, self.camera()

    def moved(self, at: QPointF, event: QMouseEvent) -> None:
        if self._grip:
            by, before = (at - self._grip[0]) * _DEGREES_A_PIXEL, self._grip[1]
            elevation = float(np.clip(before.elevation + by.y(), *_ELEVATIONS))
            self.session.view_state.update(turn=((before.azimuth + by.x()) % 360, elevation))

    def released(self, at: QPointF, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.session.view_state.update(turn=View.turn)


class Box:
    """Draws rows of (x, y, height) in the box's units; see `geometry.relief`."""

    def __init__(self, plot: Plot, sketch: Sketch, camera: Camera) -> None:
        self._plot, self._camera, self._theme = plot, camera, sketch.theme
        self._sight: Sight | None = None
        self._line = line = sketch.painter.fontMetrics().height()
        # The room is that of the floor's diagonal, so that the box holds still while it turns.
        area, half = sketch.area, math.sqrt(2)
        room = area.adjusted(4 * line, 0.5 * line, -2 * line, -2 * line)
        bottom, top = float(camera.up(-half, 0)), float(camera.up(half, 1))
        tall, wide = max(room.height(), 1) / (top - bottom), max(room.width(), 1) / (2 * half)
        box = QRectF(0, 0, min(wide, _WIDEST * tall) * 2 * half, min(tall, wide) * (top - bottom))
        box.moveCenter(room.center())
        extent = PixelMapping((-half, half, bottom, top), box).extent_of(area)
        mapping = PixelMapping(extent, area)
        self._sketch = Sketch(sketch.painter, mapping, sketch.theme, sketch.exporting)

    def axes(self, *scales: Scale) -> None:
        """Draws the floor and the far walls, with the scales of x, y and the height."""
        corners = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
        across, away = self._camera.turned(*corners.T[:2])
        near, gap = away.argmin(), np.full(3, np.nan)
        edges, grid = [], []
        for axis, scale in enumerate(scales):
            ends = corners[[near if axis < 2 else across.argmin()] * 2]
            ends[:, axis] = -1 if axis < 2 else 0, 1
            shares = np.array([0, 1, *self._label(ends, scale, upright=axis == 2)])
            # One line of the grid, which is repeated at each tick.
            opposite = ends[0] * ([1, -1, 1] if axis == 0 else [-1, 1, 1])
            line = [ends[0], opposite] if axis < 2 else corners[(near + np.arange(1, 4)) % 4]
            grid.append(np.array([*line, gap]) + shares[:, None, None] * (ends[1] - ends[0]))
            edges += [*ends, gap]
        self.hairlines(np.vstack([g.reshape(-1, 3) for g in grid]), faded(self._theme.ink, 0.11))
        self.hairlines(np.array(edges), self._theme.muted)

    def surface(self, relief: Relief, palette: Pixels) -> None:
        """Draws the relief, with a palette from `lit`. It then hides what is drawn behind it."""
        sketch = self._sketch
        columns, samples, rows = _FINE if sketch.exporting else _QUICK
        self._sight = sight = Sight(relief, self._camera, columns, samples)
        heights, lights = sight.picture(rows)
        holes = np.isnan(heights + lights)
        heights[holes] = lights[holes] = 0
        shades = (lights * (_LIGHTS - 1)).astype(np.intp) * palette.shape[1]
        shades += (heights * (palette.shape[1] - 1)).astype(np.intp)
        outline = pg.arrayToQPath(*sketch.mapping.pixels(*sight.outline().T).T)
        sketch.painter.save()
        sketch.painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        pixels = palette.take(shades, mode="clip")
        pixels[holes] = 0
        sketch.image(pixels, sight.extent, opaque=not holes.any())
        sketch.painter.restore()
        # Without a new clip, an SVG would keep the outline's for all that follows.
        sketch.painter.setClipRect(sketch.area, Qt.ClipOperation.IntersectClip)
        sketch.painter.strokePath(outline, self._hair(self._theme.muted))

    def hairlines(self, points: Floats, colour: str | QColor) -> None:
        """Draws the parts in sight of thin lines, which rows of NaN separate."""
        pixels = self._pixels(points)
        seen = ~(self._hidden(points) | np.isnan(pixels[:, 1]))
        joined = np.flatnonzero(seen[:-1] & seen[1:])
        if len(joined):
            lines = PrimitiveArray(QLineF, 4)
            lines.resize(len(joined))
            lines.ndarray()[:] = np.hstack([pixels[joined], pixels[joined + 1]])
            self._sketch.painter.setPen(self._hair(colour))
            self._sketch.painter.drawLines(*lines.drawargs())

    def line(self, points: Floats, stroke: Stroke) -> None:
        """Draws lines, which rows of NaN separate, faintly where they are hidden."""
        places, there = self._camera.project(points), np.isfinite(points).all(axis=1)
        hidden = self._hidden(points)
        ghost = replace(stroke, colour=_faint(stroke.colour))
        for look, shown in ((ghost, np.convolve(hidden, [1, 1, 1])[1:-1] > 0), (stroke, ~hidden)):
            ends = np.flatnonzero(np.diff(shown & there, prepend=False, append=False))
            self._sketch.lines([places[a:b] for a, b in ends.reshape(-1, 2) if b - a > 1], look)

    def markers(self, points: Floats, marker: Marker) -> None:
        """Draws markers from far to near, faintly where they are hidden."""
        points = points[~np.isnan(points[:, 0])]
        points = points[np.argsort(-self._camera.turned(*points.T[:2])[1])]
        places, hidden = self._pixels(points), self._hidden(points)
        ghost = replace(marker, fill=_faint(marker.fill), outline=_faint(marker.outline))
        self._sketch.stamp(places[hidden], ghost)
        self._sketch.stamp(places[~hidden], marker)

    def _hidden(self, points: Floats) -> Mask:
        return self._sight.hides(points) if self._sight else np.zeros(len(points), dtype=bool)

    def _hair(self, colour: str | QColor) -> QPen:
        return QPen(QColor(colour), 1, c=Qt.PenCapStyle.FlatCap)

    def _pixels(self, points: Floats) -> Floats:
        return self._sketch.mapping.pixels(*self._camera.project(points).T)

    def _label(self, ends: Floats, scale: Scale, upright: bool) -> list[float]:
        """Writes a scale beside an edge, and returns its ticks as shares of the edge."""
        (name, low, high), painter, line = scale, self._sketch.painter, self._line
        edge = QLineF(*self._pixels(ends).ravel().tolist())
        if not name or edge.length() < 2 * line:
            return []
        metrics, axis = painter.fontMetrics(), self._plot.y_axis if upright else self._plot.x_axis
        values = axis.ticks(low, high, edge.length() * (1.4 if upright else 1.9))
        shares = [(value - low) / (high - low) for value in values]
        out = QPointF(edge.dy(), -edge.dx()) / edge.length()
        out *= -1 if (out.x() > 0 if upright else out.y() < 0) else 1
        painter.setPen(QColor(self._theme.muted))
        depth = 0.0
        for share, text in zip(shares, axis.tickStrings(values, 1, 1), strict=True):
            place = QRectF(0, 0, metrics.horizontalAdvance(text) + 2, line)
            thick = abs(out.x()) * place.width() + abs(out.y()) * line
            place.moveCenter(edge.pointAt(share) + out * (thick / 2 + 3))
            if upright or 0.04 < share < 0.96:  # a corner belongs to two scales
                painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
            depth = max(depth, thick)
        room = max(edge.length(), 11 * line)
        text = metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideMiddle, int(room))
        middle = edge.center() + out * (depth + 4 + line * 0.55)
        middle.setY(max(middle.y(), self._sketch.area.top() + metrics.horizontalAdvance(text) / 2))
        painter.save()
        painter.translate(middle)
        painter.rotate(-90 if upright else (90 - edge.angle()) % 180 - 90)
        painter.setPen(QColor(self._theme.ink))
        painter.drawText(
            QRectF(-room, -line, 2 * room, 2 * line), Qt.AlignmentFlag.AlignCenter, text
        )
        painter.restore()
        return shares


def _faint(colour: str | QColor | None) -> str:
    """Not the painter's opacity, which Qt fails to raise again in a PDF."""
    return faded(QColor(colour or "").name(), _GHOST * bool(colour)).name(QColor.NameFormat.HexArgb)


def lit(palette: Pixels) -> Pixels:
    """A colour for each height, repeated in a row for each strength of light."""
    channels = palette.view(np.uint8).reshape(-1, 4).astype(np.float32)
    strengths = np.linspace(0.74, 1.06, _LIGHTS, dtype=np.float32)[:, None, None]
    shaded = np.minimum(channels * strengths, 255).astype(np.uint8)
    return np.asarray(shaded.view(np.uint32)[:, :, 0] | np.uint32(0xFF000000))
