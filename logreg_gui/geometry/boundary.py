"""The lines along which the score equals the threshold's. Every vertex is exactly on one."""

from collections.abc import Callable

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.model import Model
from logreg_gui.core.view import Extent
from logreg_gui.geometry.plane import PlaneScores

CELLS = 110
_CLOSE_ENOUGH = 1e-11


def boundary(scores: PlaneScores, cut: float, extent: Extent) -> list[Floats]:
    """Polylines inside `extent`; none where the model has no boundary there."""
    left, right, bottom, top = extent
    if scores.plane.basis.is_linear:
        corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
        ends = _crossings(corners, np.roll(corners, -1, axis=0), scores.at, cut)
        return [ends] if len(ends) == 2 else []
    xs, ys = np.linspace(left, right, CELLS + 1), np.linspace(bottom, top, CELLS + 1)
    lines = contours(scores.grid(xs, ys), cut)
    if not lines:
        return []
    points = roots(*grid_edges(np.concatenate(lines), xs, ys), scores.at, cut)
    return np.split(points, np.cumsum([len(line) for line in lines[:-1]]))


def curve_crossings(model: Model, left: float, right: float) -> Floats:
    """For a model of one input, where its probability crosses the threshold."""
    xs = np.linspace(left, right, 4 * CELLS)[:, None]
    return _crossings(xs[:-1], xs[1:], model.scores, model.cut)[:, 0]


def contours(grid: Floats, level: float) -> list[Floats]:
    """Polylines at `level`, as (column, row) positions in the grid."""
    from contourpy import LineType, contour_generator

    generator = contour_generator(z=grid, line_type=LineType.Separate, corner_mask=False)
    return [np.asarray(line) for line in generator.lines(level)]


def grid_edges(vertices: Floats, xs: Floats, ys: Floats) -> tuple[Floats, Floats]:
    """The ends of the grid's edge that each vertex of a contour is on, as is the true crossing."""
    cells = vertices.round(9)
    low, high = np.floor(cells).astype(int), np.ceil(cells).astype(int)
    starts, stops = (np.column_stack([xs[end[:, 0]], ys[end[:, 1]]]) for end in (low, high))
    return starts, stops


def _crossings(
    starts: Floats, stops: Floats, score: Callable[[Floats], Floats], cut: float
) -> Floats:
    first, last = score(starts), score(stops)
    crossed = ((first >= cut) != (last >= cut)) & np.isfinite(first) & np.isfinite(last)
    return roots(starts[crossed], stops[crossed], score, cut)


def roots(starts: Floats, stops: Floats, score: Callable[[Floats], Floats], cut: float) -> Floats:
    """The crossing on each segment, by the Illinois form of false position."""
    far, near = starts, stops
    far_score, near_score = score(far) - cut, score(near) - cut
    with np.errstate(all="ignore"):
        for _ in range(25):
            if not (np.abs(near_score) > _CLOSE_ENOUGH).any():
                break
            share = near_score / (near_score - far_score)
            share = np.where((share >= 0) & (share <= 1), share, 0.0)
            point = near + share[:, None] * (far - near)
            point_score = score(point) - cut
            passed = (point_score > 0) != (near_score > 0)
            far = np.where(passed[:, None], near, far)
            far_score = np.where(passed, near_score, far_score / 2)
            near, near_score = point, point_score
    return near
