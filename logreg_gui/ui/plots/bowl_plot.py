"""The cost over two parameters as a bowl, with each run's path down it."""

from functools import lru_cache

import numpy as np

from logreg_gui.app.session import Session
from logreg_gui.core.messages import Message
from logreg_gui.core.view import View
from logreg_gui.geometry.relief import Camera, Relief, chained, on_floor, subdivided
from logreg_gui.geometry.surface import heights
from logreg_gui.ui.markers import Marker, Shape
from logreg_gui.ui.plots.cost_map import CostMap, optimum_marker
from logreg_gui.ui.plots.relief_plot import Box, ReliefPlot, lit
from logreg_gui.ui.plots.sketch import Entry, Pixels, Sketch, Stroke, mixed, ramp
from logreg_gui.ui.theme import Theme, faded

_RIM = subdivided(np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]))
_SCRIBBLE = 2500
"""A path of more points than this is drawn thin: wide would be slow and mud."""


class BowlPlot(ReliefPlot):
    def __init__(self, session: Session, theme: Theme | None = None) -> None:
        super().__init__("bowl", "Cost bowl", session, theme)
        self.map = CostMap(session, self.redraw)
        self.follow(session.analysis.optimumChanged)

    def refresh(self) -> None:
        self.map.refresh(1.0)
        self.redraw()

    def remark(self) -> str:
        frame = self.session.timeline.frame
        laid = Message("Paths are laid on it.") if frame and frame.problem.terms > 2 else ""
        return f"{self.map.remark()} {laid}".strip()

    def draw(self, sketch: Sketch) -> None:
        surface, theme = self.map.surface, self.theme
        if surface is None:
            sketch.hint(self.map.hint())
            sketch.legend([])  # or its arrival would have the first bowl drawn twice
            return
        extent, low, high = surface.extent, surface.costs.min(), surface.costs.max()
        relief = Relief((surface.costs - low) / (high - low or 1))
        box = Box(self, sketch, self.camera(_best_side(relief)))
        across, up = self.map.titles()
        box.axes((across, *extent[:2]), (up, *extent[2:]), ("cost", low, high))
        box.surface(relief, _palette(theme))
        contours = np.vstack([on_floor(chained(surface.lines), extent), _RIM])
        box.hairlines(relief.drape(contours), faded(theme.ink, 0.25))
        entries: list[Entry] = []
        if surface.problem.optimum.exists:
            entries.append((optimum_marker(theme), "optimum"))
            best = on_floor(surface.held[None, list(surface.axes)], extent)
            box.markers(relief.drape(best), optimum_marker(theme))
        for _, colour, path in self.map.paths(theme):
            places = on_floor(path, extent)
            if len(way := relief.drape(subdivided(places))) > _SCRIBBLE:
                box.hairlines(way, colour)
            else:
                box.line(way, Stroke(colour, 1.8))
            if abs(places[-1]).max() > 1:
                entries.append((Stroke(colour), "off the map"))
            steps = on_floor(surface.footprints(path), extent)
            box.markers(relief.drape(steps), Marker(Shape.CIRCLE, 5, colour))
            box.markers(relief.drape(places[-1:]), Marker(Shape.CIRCLE, 10, colour, theme.card))
        sketch.legend(entries)


@lru_cache(maxsize=2)
def _palette(theme: Theme) -> Pixels:
    colours = ramp(mixed(theme.card, theme.best, 0.6), mixed(theme.card, theme.best, 0.1))
    return lit(colours[(heights(np.linspace(0, 1, 512)) * 255).astype(int)])


def _best_side(relief: Relief) -> float:
    """The quarter turns, in degrees, after which the usual view looks into the bowl."""
    (near_left, near_right), (far_left, far_right) = relief.values[[0, -1]][:, [0, -1]]
    x, y = (
        near_right + far_right - near_left - far_left,
        far_left + far_right - near_left - near_right,
    )
    return max((0, 90, 180, 270), key=lambda turn: Camera(View.turn[0] + turn, 0).turned(x, y)[1])
