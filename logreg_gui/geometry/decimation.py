"""Reducing a long curve to what a screen can show, without losing its peaks."""

import numpy as np

from logreg_gui.core.arrays import Floats


def envelope(x: Floats, y: Floats, edges: Floats) -> tuple[Floats, Floats]:
    """The lowest and highest y between neighbouring `edges`, and both ends. `x` ascends."""
    if len(x) <= 2 * len(edges):
        return x, y
    firsts = np.concatenate([[0, 1], x.searchsorted(edges[(edges > x[1]) & (edges <= x[-1])])])
    firsts = firsts[np.diff(firsts, prepend=-1) > 0]
    lasts = np.append(firsts[1:], len(x)) - 1
    low, high = np.minimum.reduceat(y, firsts), np.maximum.reduceat(y, firsts)
    falling = y[lasts] < y[firsts]
    xs = np.column_stack([x[firsts], x[lasts]]).ravel()
    ys = np.column_stack([np.where(falling, high, low), np.where(falling, low, high)]).ravel()
    return np.concatenate([x[:1], xs, x[-1:]]), np.concatenate([y[:1], ys, y[-1:]])
