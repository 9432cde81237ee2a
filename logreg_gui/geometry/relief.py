"""A height field in a box, seen from above at an angle and without perspective.

The box's floor runs from −1 to 1 both ways, and heights run from 0 to 1. Each column of the
picture is then one upright cut through the field, and the floating horizon along that cut says
what is hidden.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.view import Extent
from logreg_gui.geometry.surface import interpolate

FLOOR: Extent = (-1.0, 1.0, -1.0, 1.0)
TALL = 1.15
"""The length of a height of 1, in the floor's units."""
_LIGHT = (-0.6, -0.8)
"""Across and away: it comes from behind the viewer's left shoulder."""
_PIECE, _MOST_PIECES = 0.03, 6000
_SKIN = 0.025
"""What is less than this behind the surface counts as lying on it."""


@dataclass(frozen=True)
class Camera:
    azimuth: float
    elevation: float
    """Both in degrees."""

    def turned(self, x: Floats | float, y: Floats | float, back: bool = False) -> Floats:
        """Places on the floor as (across, away) from the viewer, or the other way round."""
        angle = math.radians(-self.azimuth if back else self.azimuth)
        cos, sin = math.cos(angle), math.sin(angle)
        return np.array([x * cos - y * sin, x * sin + y * cos])

    def up(self, away: Floats | float, height: Floats | float) -> Floats:
        angle = math.radians(self.elevation)
        return np.asarray(away * math.sin(angle) + height * (TALL * math.cos(angle)))

    def project(self, points: Floats) -> Floats:
        """Rows of (x, y, height) as rows of (across, up) in the picture."""
        across, away = self.turned(points[:, 0], points[:, 1])
        return np.column_stack([across, self.up(away, points[:, 2])])


@dataclass(frozen=True, eq=False)
class Relief:
    values: Floats
    """A grid over the floor, with a row for each y. NaN leaves a hole."""
    to_height: Callable[[Floats], Floats] = np.asarray
    """Applied after interpolating, so that a steep sigmoid stays smooth on a coarse grid."""

    def drape(self, places: Floats) -> Floats:
        """Rows of (x, y) as points on the surface. Places beyond the floor become NaN."""
        heights = self.to_height(interpolate(self.values, FLOOR, *places.T))
        inside = np.abs(places) <= 1 + 1e-9
        return np.where(inside[:, :1] & inside[:, 1:], np.column_stack([places, heights]), np.nan)


class Sight:
    """A relief as one camera sees it. Its arrays are columns × samples, the nearest first."""

    def __init__(self, relief: Relief, camera: Camera, columns: int, samples: int) -> None:
        self._camera = camera
        way_across, way_away = camera.turned(1.0, 0.0, True), camera.turned(0.0, 1.0, True)
        reach = float(np.abs(way_across).sum()) * (1 - 1e-6)
        self._across = across = np.linspace(-reach, reach, columns)
        with np.errstate(divide="ignore"):  # where each cut crosses the sides of x and of y
            one, other = (
                (side - np.outer(way_across, across)) / way_away[:, None] for side in (-1, 1)
            )
        self._near, self._far = np.minimum(one, other).max(0), np.maximum(one, other).min(0)
        away = self._near[:, None] + np.outer(self._far - self._near, np.linspace(0, 1, samples))

        along_y, along_x = np.gradient(relief.values, 2 / (len(relief.values) - 1))
        light_x, light_y = camera.turned(*_LIGHT, True)
        # Two real fields travel as one complex field, which halves the look-ups.
        field = relief.values + 1j * (light_x * along_x + light_y * along_y)
        found = interpolate(field, FLOOR, *camera.turned(across[:, None], away, True))
        heights = relief.to_height(found.real)
        slopes = (relief.to_height(found.real + 1e-3 * found.imag) - heights) * 1e3
        self._looks = heights + 1j * (0.65 - 0.35 * slopes / (0.8 + np.abs(slopes)))
        up = camera.up(away, heights)
        # A cut begins where the surface does, and some cuts miss it altogether.
        first = up[np.arange(columns), np.isfinite(up).argmax(axis=1)]
        self._met, up[:, 0] = np.isfinite(first), np.nan_to_num(first)
        self._low, self._high = np.fmin.accumulate(up, 1), np.fmax.accumulate(up, 1)
        self.extent: Extent = -reach, reach, float(self._low.min()), float(self._high.max()) + 1e-9

    def outline(self) -> Floats:
        """The silhouette, as a closed line in the picture."""
        across, low, high = (
            v[self._met] for v in (self._across, self._low[:, -1], self._high[:, -1])
        )
        across, up = np.r_[across, across[::-1], across[:1]], np.r_[high, low[::-1], high[:1]]
        return np.column_stack([across, up])

    def picture(self, rows: int) -> tuple[Floats, Floats]:
        """The height and the light, both from 0 to 1, at each pixel of `extent`, bottom row first.

        Pixels beyond the outline repeat the nearest one inside. Those in a hole are NaN.
        """
        low, high = self._low, self._high
        # Up a column come the underside, from far to near, and then the top, from near to far.
        levels = np.hstack([low[:, ::-1], high])
        looks = np.hstack([self._looks[:, ::-1] - 0.3j, self._looks])
        wanted = np.clip(np.linspace(*self.extent[2:], rows), low[:, -1:], high[:, -1:])
        apart = 10.0 * np.arange(len(low))[:, None]  # one ascending axis serves all the columns
        seen = np.interp(wanted + apart, (levels + apart).ravel(), looks.ravel()).T
        return seen.real, seen.imag

    def hides(self, points: Floats) -> Mask:
        """Which rows of (x, y, height) are behind the surface."""
        across, away = self._camera.turned(points[:, 0], points[:, 1])
        up, samples = self._camera.up(away, points[:, 2]), self._high.shape[1]
        columns = np.searchsorted(self._across[1:-1], across) + np.array([[0], [1]])
        near, far = self._near[columns], self._far[columns]
        along = np.fmin(np.fmax((away - near) / (far - near), 0), 1)
        at = columns * samples + (along * (samples - 1)).astype(np.intp)
        behind = (self._low.take(at) + _SKIN < up) & (up < self._high.take(at) - _SKIN)
        return np.asarray(behind[0] & behind[1])


def on_floor(places: Floats, extent: Extent) -> Floats:
    """Rows of (x, y) in the units of `extent`, which covers the floor, in the floor's units."""
    low, high = np.array(extent[::2]), np.array(extent[1::2])
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray((places - low) / (high - low) * 2 - 1)


def subdivided(path: Floats) -> Floats:
    """With many points along the parts that are over the floor, so that it can be draped."""
    path = np.nan_to_num(path).clip(-1e9, 1e9)
    starts, steps = path[:-1], np.diff(path, axis=0)
    with np.errstate(all="ignore"):  # the shares of each step at which it enters and leaves
        one, other = (-1 - starts) / steps, (1 - starts) / steps
    enters = np.nan_to_num(np.minimum(one, other)).max(axis=1).clip(0, 1)
    leaves = np.nan_to_num(np.maximum(one, other), nan=1).min(axis=1).clip(enters, 1)
    lengths = (leaves - enters) * np.hypot(*steps.T)
    counts = (lengths // max(_PIECE, lengths.sum() / _MOST_PIECES)).astype(int)
    step = np.repeat(np.arange(len(steps)), counts)
    share = (np.arange(len(step)) - (counts.cumsum() - counts)[step] + 0.5) / counts[step]
    knots = np.arange(len(path))
    at = np.sort(np.r_[knots, step + enters[step] + share * (leaves - enters)[step]])
    return np.column_stack([np.interp(at, knots, way) for way in path.T])


def chained(lines: list[Floats]) -> Floats:
    """Polylines as one, with a row of NaN after each."""
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(part for line in lines for part in (line, gap))])
