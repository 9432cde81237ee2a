"""The base of every plot: pyqtgraph's axes around layers that draw with a `Sketch`."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import PySide6  # noqa: F401  pyqtgraph takes the Qt binding that is already imported
from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent

# isort: split
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import (
    QGraphicsGridLayout,
    QGraphicsItem,
    QGraphicsWidget,
    QSizePolicy,
    QWidget,
)

from logreg_gui.core.view import Extent
from logreg_gui.ui.plots.axis import Axis
from logreg_gui.ui.plots.mapping import PixelMapping
from logreg_gui.ui.plots.sketch import Entry, LegendRow, Sketch, Stroke, flow_legend
from logreg_gui.ui.text import as_rich
from logreg_gui.ui.theme import Theme, appearance, faded
from logreg_gui.ui.widgets.controls import named

_TOP_MARGIN = 8


class Layer(QGraphicsWidget):
    """Covers the plot's area. Call `update` to have it drawn again."""

    def __init__(self, plot: "Plot", draw: Callable[[Sketch], None]) -> None:
        super().__init__()
        self._plot, self._draw = plot, draw
        self.entries: list[Entry] | None = None
        """What it last asked to have in the legend."""

    def paint(self, painter: QPainter, option: Any, widget: QWidget | None = None) -> None:
        plot = self._plot
        painter.save()
        painter.translate(-self.pos())
        painter.setClipRect(self.geometry(), Qt.ClipOperation.IntersectClip)
        try:
            sketch = Sketch(painter, plot.mapping, plot.theme, plot.exporting)
            self._draw(sketch)
            if sketch.entries != self.entries and not plot.exporting:
                plot.fit_legend_soon()
            self.entries = sketch.entries
        finally:
            painter.restore()


class LegendStrip(QGraphicsWidget):
    """The strip above the plot's area that holds its layers' entries."""

    def __init__(self, plot: "Plot") -> None:
        super().__init__()
        self._plot = plot
        self.rows: list[LegendRow] = []
        self._lines = 0
        self._lines_for: object = None
        self.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)

    def arrange(self, entries: list[Entry] | None) -> float:
        """Takes the entries, or None for no legend, and returns the height that it needs."""
        plot, left = self._plot, self._plot.mapping.area.left()
        line, width = QFontMetricsF(plot.theme.font(0.92)).height(), plot.width() - left - 4
        most = max(1, int(plot.height() / 3 / line))
        self.rows = flow_legend(entries or (), plot.theme, width, most)
        # Last entries come and go during a run. Their room is kept, so that the area holds still.
        subject = None if entries is None else (entries[:1], width, most)
        kept = self._lines if subject == self._lines_for else 0
        self._lines = max(kept, len(self.rows), int(entries is not None))
        self._lines_for = subject
        self.setGeometry(left, 1, width, self._lines * line)
        self.update()
        return self._lines * line + 4

    def paint(self, painter: QPainter, option: Any, widget: QWidget | None = None) -> None:
        if not (plot := self._plot).exporting:
            Sketch(painter, plot.mapping, plot.theme, False).legend_rows(QPointF(), self.rows)


class _Frame(QGraphicsWidget):
    """The area between its axes. pyqtgraph's `PlotItem` is slow to build, for parts we hide."""

    def __init__(self, bottom: Axis, left: Axis) -> None:
        super().__init__()
        self._axes, self.vb = {"bottom": bottom, "left": left}, QGraphicsWidget()
        self.vb.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.vb.setMinimumSize(1, 1)
        self.layout: Any = QGraphicsGridLayout(self)
        self.layout.setSpacing(0)
        self.layout.setContentsMargins(0, _TOP_MARGIN, 12, 0)
        self.layout.addItem(QGraphicsWidget(self), 0, 1)  # the legend's room
        self.layout.setRowFixedHeight(0, 0)
        for item, row, column in ((left, 1, 0), (self.vb, 1, 1), (bottom, 2, 1)):
            self.layout.addItem(item, row, column)

    def getAxis(self, side: str) -> Any:
        return self._axes[side]

    def hideAxis(self, side: str) -> None:
        self._axes[side].hide()


class Plot(pg.GraphicsView):
    """A plot with axes. Subclasses override `draw`, and the pointer methods that they need.

    Positions are in the widget's pixels, which `mapping` converts.
    """

    def __init__(self, name: str, title: str, theme: Theme | None = None) -> None:
        """With a `theme`, the plot keeps it and does not follow the application's."""
        super().__init__()
        named(self, name, title)
        self.setToolTip("")
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.theme = theme or appearance().theme
        self.extent: Extent = (0.0, 1.0, 0.0, 1.0)
        self.exporting = False
        self.pointer: QPointF | None = None
        """Where the pointer is, while it is over the plot's area."""
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self._titles = ("", "")
        self._layers: list[Layer] = []
        self._grid: list[QLineF] = []
        self._grid_for: object = None
        self._held = False
        self.legend_strip = LegendStrip(self)
        # Not `QTimer.singleShot`, which holds on to a plot that is deleted while it waits.
        self._legend_timer = QTimer(self, singleShot=True, interval=0)
        self._legend_timer.timeout.connect(self._fit_legend)
        self.plotItem = _Frame(self.x_axis, self.y_axis)
        self.setCentralItem(self.plotItem)
        self.scene().addItem(self.legend_strip)
        self.plotItem.vb.geometryChanged.connect(self.fit_legend_soon)
        self.plotItem.vb.geometryChanged.connect(self._place_layers)
        self.plotItem.vb.geometryChanged.connect(self._fit_titles)
        self.main_layer = self.add_layer(self.draw)
        self.set_extent((0.0, 10.0, 0.0, 1.0))
        self._apply_theme()
        if theme is None:
            appearance().changed.connect(self._follow_theme)

    @property
    def mapping(self) -> PixelMapping:
        return PixelMapping(self.extent, self.plotItem.vb.geometry())

    def draw(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def follow(self, *signals: SignalInstance) -> None:
        """Runs `refresh` on each of the signals while the plot is visible, and when it appears."""
        for signal in signals:
            signal.connect(self._refresh_if_visible)

    def refresh(self) -> None:
        """Works out what the plot shows, for one that follows signals."""

    def remark(self) -> str:
        """What a figure must say under its heading for the plot not to mislead."""
        return ""

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        """A button went down inside the plot's area."""

    def moved(self, at: QPointF, event: QMouseEvent) -> None:
        """The pointer moved, with or without a button down, and perhaps outside the area."""

    def released(self, at: QPointF, event: QMouseEvent) -> None:
        """A button came up, anywhere."""

    def pointer_changed(self) -> None:
        """`pointer` has a new value."""

    def add_layer(self, draw: Callable[[Sketch], None], cached: bool = False) -> Layer:
        """Adds a layer on top. A cached one is not redrawn when only the others change."""
        layer = Layer(self, draw)
        if cached:
            layer.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.scene().addItem(layer)
        self._layers.append(layer)
        layer.setZValue(len(self._layers))
        self._place_layers()
        return layer

    def redraw(self) -> None:
        for layer in self._layers:
            layer.update()

    def fit_legend_soon(self) -> None:
        """For use during painting or layout, when nothing may move."""
        self._legend_timer.start()

    def set_extent(self, extent: Extent) -> None:
        if extent != self.extent:
            self.extent = extent
            for axis, ends in ((self.x_axis, extent[:2]), (self.y_axis, extent[2:])):
                if axis.range != list(ends):
                    axis.setRange(*ends)
            self.redraw()

    def set_titles(self, across: str, up: str) -> None:
        if (across, up) != self._titles:
            self._titles = across, up
            self._apply_theme()

    def show_axes(self, shown: bool) -> None:
        """A plot with nothing in it looks calmer without them."""
        for axis in (self.x_axis, self.y_axis):
            axis.setOpacity(float(shown))

    def grid_lines(self, sketch: Sketch) -> None:
        area = sketch.area
        if self._grid_for != (key := (self.extent, area, self.theme, self.y_axis.marks)):
            self._grid_for = key
            xs = np.array(self.x_axis.ticks(*self.extent[:2], area.width()))
            ys = np.array(self.y_axis.ticks(*self.extent[2:], area.height()))
            across, down = (
                sketch.mapping.pixels(xs, 0)[:, 0],
                sketch.mapping.pixels(ys * 0, ys)[:, 1],
            )
            self._grid = [QLineF(x, area.top(), x, area.bottom()) for x in across]
            self._grid += [QLineF(area.left(), y, area.right(), y) for y in down]
        sketch.painter.save()
        sketch.painter.setRenderHint(QPainter.RenderHint.Antialiasing, sketch.exporting)
        sketch.painter.setPen(sketch.pen(Stroke(faded(self.theme.ink, 0.07), 1 / self.theme.scale)))
        sketch.painter.drawLines(self._grid)
        sketch.painter.restore()

    def show_off_screen(self) -> None:
        """Makes the plot follow its session as if visible, to be drawn only in figures."""
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setUpdatesEnabled(False)
        self.show()

    def paint_figure(self, painter: QPainter, target: QRectF) -> list[Entry]:
        """The plot at its present size, scaled into `target`. Returns its legend, not drawn."""
        items: list[Any] = [
            *self._layers,
            self.legend_strip,
            self.x_axis,
            self.y_axis,
            self.x_axis.label,
            self.y_axis.label,
        ]
        modes = [item.cacheMode() for item in items]
        self.exporting = True
        try:
            for item in items:
                item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
            painter.fillRect(target, QColor(self.theme.card))
            self.scene().render(painter, target, QRectF(self.rect()))
        finally:
            self.exporting = False
            for item, mode in zip(items, modes, strict=True):
                item.setCacheMode(mode)
        return [entry for layer in self._layers for entry in layer.entries or ()]

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def sizeHint(self) -> QSize:
        return QSize(400, 240)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 100)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.mapping.area.contains(event.position()):
            self._held = True
            self.pressed(event.position(), event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        self.pointer = at if self.mapping.area.contains(at) else None
        self.moved(at, event)
        self.pointer_changed()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released(event.position(), event)
        self._held = False
        self._fit_legend()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer, self._held = None, False
        self.pointer_changed()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh()

    def _fit_legend(self) -> None:
        """Gives the legend the room that it needs, but never in the middle of a drag."""
        if not self._held and self.updatesEnabled():  # a figure draws the legend itself
            asked = [layer.entries for layer in self._layers if layer.entries is not None]
            height = self.legend_strip.arrange([*chain(*asked)] if asked else None)
            self.plotItem.layout.setRowFixedHeight(0, max(round(height) - _TOP_MARGIN, 0))

    def _place_layers(self) -> None:
        for layer in self._layers:
            layer.setGeometry(self.plotItem.vb.geometry())

    def _follow_theme(self) -> None:
        self.theme = appearance().theme
        self._apply_theme()
        self._fit_legend()
        self.redraw()

    def _apply_theme(self) -> None:
        theme = self.theme
        font = theme.font(0.88)
        metrics = QFontMetricsF(font)
        self.setBackground(theme.card)
        for axis in (self.x_axis, self.y_axis):
            axis.setPen(theme.edge, cosmetic=False)  # or a large figure would have hairlines
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=font, tickLength=3, hideOverlappingLabels=False)
            axis.label.setFont(theme.font(0.92))
        # Fixed, so that the area holds still while the numbers on the axes change.
        line = metrics.height()
        self.x_axis.gap, self.y_axis.gap = 4 * line, 2.2 * line
        self.x_axis.setHeight(line * (2.5 if self._titles[0] else 1.5))
        self.y_axis.setWidth(
            metrics.horizontalAdvance("−0.000") + line * (1.4 if self._titles[1] else 0.5)
        )
        self._fit_titles()

    def _fit_titles(self) -> None:
        area, metrics = self.mapping.area, QFontMetricsF(self.x_axis.label.font())
        for axis, title, room in (
            (self.x_axis, self._titles[0], area.width()),
            (self.y_axis, self._titles[1], area.height()),
        ):
            text = metrics.elidedText(" ".join(title.split()), Qt.TextElideMode.ElideMiddle, room)
            axis.setLabel(as_rich(text) if title else None, color=self.theme.muted)
            axis.resizeEvent()  # centres the title
