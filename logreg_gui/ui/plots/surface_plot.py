"""A contour map of the cost over two parameters, with each run's path across it."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent

from logreg_gui.app.session import Session
from logreg_gui.geometry import extents
from logreg_gui.geometry.surface import CELLS, Surface, heights
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.cost_map import CostMap, optimum_marker
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.plots.sketch import Entry, Sketch, Stroke, mixed, ramp
from logreg_gui.ui.theme import Theme, faded

_ARROW_PIXELS = 38


class SurfacePlot(Plot):
    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__("surface", "Cost surface", theme)
        self.session = session
        self.map = CostMap(session, self._show_surface)
        self.main_layer.setCacheMode(self.main_layer.CacheMode.DeviceCoordinateCache)
        self._path_layer = self.add_layer(self._draw_paths)
        # With room kept for titles and a legend, the first surface is not computed and drawn twice.
        self.set_titles(" ", " ")
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.follow(session.timeline.frameChanged, session.view_state.viewChanged)
        self.follow(session.analysis.optimumChanged, self.plotItem.vb.geometryChanged)

    @property
    def surface(self) -> Surface | None:
        return self.map.surface

    def refresh(self) -> None:
        area = self.mapping.area
        self.map.refresh(max(area.width(), 1) / max(area.height(), 1))
        self._path_layer.update()

    def draw(self, sketch: Sketch) -> None:
        surface, theme = self.surface, self.theme
        if surface is None:
            sketch.hint(self.map.hint())
            return
        colours = ramp(mixed(theme.card, theme.best, 0.55), mixed(theme.card, theme.best, 0.02))
        covered = extents.grown(surface.extent, 0.5 / (CELLS - 1))
        sketch.image(colours[(heights(surface.costs) * 255).astype(int)], covered)
        sketch.lines(surface.lines, Stroke(faded(theme.ink, 0.22), 1 / theme.scale))

    def pressed(self, at: QPointF, event: QMouseEvent) -> None:
        if (surface := self.surface) and event.button() == Qt.MouseButton.LeftButton:
            theta = surface.theta_at(*self.mapping.place(at))
            self.session.trainer.set_weights((surface.problem, theta))

    def _show_surface(self) -> None:
        self.show_axes(self.surface is not None)
        if self.surface:
            self.set_titles(*self.map.titles())
            self.set_extent(self.surface.extent)
        self.redraw()

    def _draw_paths(self, sketch: Sketch) -> None:
        surface, theme = self.surface, self.theme
        if surface is None:
            sketch.legend([])
            return
        entries: list[Entry] = []
        if surface.problem.optimum.exists:
            entries.append((optimum_marker(theme), "optimum"))
            x, y = surface.held[list(surface.axes)]
            sketch.markers(x, y, optimum_marker(theme))
        for frame, colour, points in self.map.paths(theme):
            sketch.lines([points], Stroke(colour, 1.6))
            x, y = surface.footprints(points).T
            sketch.markers(x, y, Marker(Shape.CIRCLE, 4.5, colour))
            x, y = points[-1]
            if not sketch.area.contains(here := sketch.mapping.pixel(x, y)):
                sketch.text(here, "off the map", colour, (0.5, 0.5))
            elif frame is self.session.timeline.frame and not frame.status:
                self._draw_arrow(sketch, surface, x, y)
            sketch.markers(x, y, Marker(Shape.CIRCLE, 9, colour, theme.card))
        sketch.legend([*entries, (Stroke(theme.alarm), "downhill")])

    def _draw_arrow(self, sketch: Sketch, surface: Surface, x: float, y: float) -> None:
        # The slope for each pixel is square to the contours, whatever the scales of the axes.
        way = surface.slope_at(x, y) / [-sketch.area.width(), sketch.area.height()]
        start, best = sketch.mapping.pixel(x, y), surface.held[list(surface.axes)]
        arrived = (start - sketch.mapping.pixel(*best)).manhattanLength() < 3
        if (length := np.hypot(*way)) > 0 and not arrived:
            tip = start + QPointF(*way / length * _ARROW_PIXELS * self.theme.scale)
            sketch.arrow(start, tip, Stroke(self.theme.alarm))
