"""What of a large set of points is in sight: the points themselves, or how dense they are."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.view import Extent

MOST_POINTS = 5000
"""More than this many in sight are drawn as density."""
_ROWS_AT_ONCE = 1 << 16


@dataclass(frozen=True, eq=False)
class Density:
    counts: Ints
    """Class × row × column."""
    extent: Extent


def inside(x: Floats, y: Floats, extent: Extent) -> Ints:
    left, right, bottom, top = extent
    return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))


def density(x: Floats, y: Floats, classes: Floats, extent: Extent, cells: int = 200) -> Density:
    left, right, bottom, top = extent
    counts = np.zeros(2 * cells * cells, dtype=np.int64)
    for first in range(0, len(x), _ROWS_AT_ONCE):
        progress.report()
        piece = slice(first, first + _ROWS_AT_ONCE)
        rows = first + inside(x[piece], y[piece], extent)
        column = np.minimum((x[rows] - left) / (right - left) * cells, cells - 1).astype(int)
        row = np.minimum((y[rows] - bottom) / (top - bottom) * cells, cells - 1).astype(int)
        places = (classes[rows].astype(int) * cells + row) * cells + column
        counts += np.bincount(places, minlength=len(counts))
    return Density(counts.reshape(2, cells, cells), extent)
