"""Rectangles in data units."""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.view import Extent


def span(values: Floats, margin: float = 0.08) -> tuple[float, float]:
    """A range that holds the finite values with room to spare, and is never empty."""
    values = values[np.isfinite(values)]
    if not len(values):
        return -5.0, 5.0
    low, high = float(values.min()), float(values.max())
    room = max((high - low) * margin, max(abs(low), abs(high)) * 1e-12)
    if high == low:
        room = abs(low) / 10 or 1.0
    return low - room, high + room


def around(x: Floats, y: Floats, margin: float = 0.08) -> Extent:
    return (*span(x, margin), *span(y, margin))


def grown(extent: Extent, share: float) -> Extent:
    left, right, bottom, top = extent
    wider, taller = (right - left) * share, (top - bottom) * share
    return left - wider, right + wider, bottom - taller, top + taller


def contains(outer: Extent, inner: Extent) -> bool:
    return all(outer[i] <= inner[i] and inner[i + 1] <= outer[i + 1] for i in (0, 2))
