"""The borders between several classes. At every vertex the two best scores are equal."""

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, Mask
from logreg_gui.core.model.model import Model
from logreg_gui.core.view import Extent
from logreg_gui.geometry.boundary import CELLS, contours, grid_edges, roots
from logreg_gui.geometry.plane import PlaneScores

_ROUNDING = 1e-9
_SIDES = np.array([[0.5, 0], [1, 0.5], [0.5, 1], [0, 0.5]])


def borders(scores: PlaneScores, extent: Extent) -> list[Floats]:
    """Polylines inside `extent`: where two classes tie, less the parts where a third beats them."""
    cells = 1 if scores.plane.basis.is_linear else CELLS
    xs, ys = np.linspace(*extent[:2], cells + 1), np.linspace(*extent[2:], cells + 1)
    grid = scores.grid(xs, ys)
    grid[:, ~(np.abs(grid) < 1e100).all(axis=0)] = np.nan
    if not (ties := _ties(grid)):
        return []
    line = np.repeat(np.arange(len(ties)), [len(vertices) for _, vertices in ties])
    pairs = np.array([pair for pair, _ in ties])[line]
    edges = grid_edges(np.concatenate([vertices for _, vertices in ties]), xs, ys)
    points = roots(*edges, lambda at: _gap(scores.at(at), pairs), 0)

    # Along a short piece of a line, the pair's lead over each class is as good as linear.
    z = scores.at(points)
    leads = np.take_along_axis(z, pairs, 1).max(axis=1, keepdims=True) - z
    beaten = leads < -_slack(z)[:, None]
    first = np.flatnonzero((line[:-1] == line[1:]) & ~(beaten[:-1] & beaten[1:]).any(axis=1))
    with np.errstate(all="ignore"):
        crossing = leads[first] / (leads[first] - leads[first + 1])
    enter = np.where(beaten[first], crossing, 0).max(axis=1)
    leave = np.where(beaten[first + 1], crossing, 1).min(axis=1)
    way, cell = points[first + 1] - points[first], np.array([xs[1] - xs[0], ys[1] - ys[0]])
    starts, stops = (points[first] + share[:, None] * way for share in (enter, leave))
    kept, pairs = enter < leave, pairs[first]
    for ends, cut in ((starts, kept & (enter > 0)), (stops, kept & (leave < 1))):
        ends[cut] = _junctions(scores, ends[cut], pairs[cut], cell)
        kept &= _are_best(scores.at(ends), pairs)
    if not kept.any():
        return []
    breaks = 1 + np.flatnonzero((np.diff(first[kept]) > 1) | (enter[kept][1:] > 0))
    pieces = zip(np.split(starts[kept], breaks), np.split(stops[kept], breaks), strict=True)
    return [np.vstack([start, stop[-1:]]) for start, stop in pieces]


def curve_borders(model: Model, left: float, right: float) -> Floats:
    """For a model of one input, where the likeliest class changes."""
    xs = np.linspace(left, right, 16 * CELLS)[:, None]
    best = model.scores(xs).argmax(axis=1)
    at = np.flatnonzero(np.diff(best))
    pairs = np.column_stack([best[at], best[at + 1]])
    points = roots(xs[at], xs[at + 1], lambda x: _gap(model.scores(x), pairs), 0)
    return points[_are_best(model.scores(points), pairs), 0]


def _ties(grid: Floats) -> list[tuple[tuple[int, int], Floats]]:
    """Pairs of classes, each with a line in the grid along which their scores are equal."""
    count = len(grid)
    if grid.shape[1] == 2:
        # A straight line only needs the two sides that it crosses.
        around = grid[:, [0, 0, 1, 1, 0], [0, 1, 1, 0, 0]]
        above = around[:, None] > around
        crossed = np.diff(above) & np.isfinite(grid).all()
        sides = crossed.sum(axis=2) == 2
        pairs = np.argwhere(np.triu(sides & above.any(axis=2).T)).tolist()
        return [((a, b), _SIDES[crossed[a, b]]) for a, b in pairs]
    best = grid.argmax(axis=0)
    second = np.where(np.arange(count)[:, None, None] == best, -np.inf, grid).argmax(axis=0)
    codes, found = np.minimum(best, second) * count + np.maximum(best, second), []
    for code in np.flatnonzero(np.bincount(codes.ravel())).tolist():
        # Only around the places where these two lead, which saves most of the work.
        (a, b), (rows, columns) = divmod(code, count), np.nonzero(codes == code)
        bottom, left = max(rows.min() - 3, 0), max(columns.min() - 3, 0)
        part = grid[:, bottom : rows.max() + 4, left : columns.max() + 4]
        corner = np.array([left, bottom])
        found += [((a, b), line + corner) for line in contours(part[a] - part[b], 0)]
    return found


def _junctions(scores: PlaneScores, guesses: Floats, pairs: Ints, cell: Floats) -> Floats:
    """The places near the guesses where each pair ties with its best rival, by Newton's method."""
    if scores.plane.basis.is_linear or not len(guesses):
        return guesses
    z, points, steps = scores.at(guesses), guesses, np.diag(cell * 1e-4)
    np.put_along_axis(z, pairs, -np.inf, 1)
    rivals = np.column_stack([pairs[:, 0], z.argmax(axis=1)])
    with np.errstate(all="ignore"):
        for _ in range(5):
            near = map(scores.at, (points, points + steps[0], points + steps[1]))
            gaps, across, up = (np.array([_gap(z, pairs), _gap(z, rivals)]) for z in near)
            (f, g), (fx, gx), (fy, gy) = gaps, across - gaps, up - gaps
            move = np.array([f * gy - g * fy, g * fx - f * gx]) / (fx * gy - fy * gx)
            points = points - move.T @ steps
    return np.where(np.all(np.abs(points - guesses) < 3 * cell, 1, keepdims=True), points, guesses)


def _gap(z: Floats, pairs: Ints) -> Floats:
    rows = np.arange(len(z))
    return np.asarray(z[rows, pairs[:, 0]] - z[rows, pairs[:, 1]])


def _slack(z: Floats) -> Floats:
    return np.asarray(_ROUNDING * (1 + np.abs(z).max(axis=1)))


def _are_best(z: Floats, pairs: Ints) -> Mask:
    with np.errstate(invalid="ignore"):
        behind = z.max(axis=1) - np.take_along_axis(z, pairs, 1).min(axis=1)
    return np.asarray(behind <= 2 * _slack(z))
