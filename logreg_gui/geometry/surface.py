"""The cost over two parameters, with the others held at their best values."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.view import Extent
from logreg_gui.geometry import extents
from logreg_gui.geometry.boundary import contours

CELLS = 61
_SAMPLE_ROWS = 4096
_FARTHEST = 6
"""A path is followed this many times as far from the optimum as it began, and no further."""
_SURE = 4.0
"""Standard weights of this size already give most rows a probability near 0 or 1."""
_MOST_STRETCH = 5
"""Unscaled, an axis is made up to this many times longer to give both axes the same scale."""


@dataclass(frozen=True, eq=False)
class Surface:
    problem: Problem
    axes: tuple[int, int]
    extent: Extent
    held: Floats
    """θ, in the solver's coordinates, that the slice passes through; see `framing`."""
    costs: Floats
    """A row for each value of the second parameter."""
    lines: list[Floats]
    """The contours."""

    def theta_at(self, x: float, y: float) -> Floats:
        theta = self.held.copy()
        theta[list(self.axes)] = x, y
        return theta

    def footprints(self, path: Floats) -> Floats:
        """The start, and the early steps that are long enough to be told apart."""
        steps = np.abs(np.diff(path[:40], axis=0)) / np.diff(self.extent)[::2]
        return np.asarray(path[:40][np.r_[True, steps.max(axis=1) > 0.025]])

    def slope_at(self, x: float, y: float) -> Floats:
        """The cost's rise for each cell across and up, in this slice."""
        up, across = np.asarray(np.gradient(self.costs, edge_order=2))
        return np.array([interpolate(rise, self.extent, x, y) for rise in (across, up)])


def is_sampled(problem: Problem) -> bool:
    return problem.standard.rows > 4 * _SAMPLE_ROWS


def framing(
    problem: Problem, axes: tuple[int, int], paths: list[Floats], aspect: float
) -> tuple[Floats, Extent, Extent]:
    """The θ to slice through, the extent that must be in sight, and one with room around that."""
    optimum, pair = problem.optimum, list(axes)
    unit = np.ones(2) if problem.settings.scale else 1 / np.r_[1.0, problem.spread][pair]
    held = problem.from_standard(optimum.theta)
    starts, points = np.array([path[0] for path in paths]), np.vstack(paths)
    reach = _FARTHEST * max(np.abs((starts - held[pair]) / unit).max(), 1)
    points = points[(np.abs(points - held[pair]) <= reach * unit).all(axis=1)]
    if optimum.separable is not None and optimum.separable.all():
        # The valley has no end, so it is shown only as far as the runs have come.
        come = max(np.abs(points / unit)[:, np.array(axes) > 0].max(initial=0), _SURE)
        held = held * min(1, come / (np.abs(optimum.theta[1:]).max() or 1))
    points, best = np.vstack([points, held[pair]]), held[pair]
    span = np.maximum(np.ptp(points, axis=0), 2 * unit)
    low = np.minimum(points.min(axis=0) - 0.15 * span, best - 0.45 * span)
    high = np.maximum(points.max(axis=0) + 0.15 * span, best + 0.45 * span)
    # With equal scales a step of gradient descent is square to the contours, as it should look.
    half, shape = (high - low) / 2, np.array([aspect, 1])
    even = (half / shape).max() * shape
    if problem.settings.scale or (even < _MOST_STRETCH * half).all():
        half = even
    left, right, bottom, top = (
        ((low + high)[:, None] / 2 + np.outer(half, [-1, 1])).ravel().tolist()
    )
    return held, extents.around(points[:, 0], points[:, 1], 0.02), (left, right, bottom, top)


def suits(extent: Extent, needed: Extent, fresh: Extent) -> bool:
    """Whether an extent holds what is needed, and is not far larger than a fresh one."""
    return extents.contains(extent, needed) and extents.contains(extents.grown(fresh, 0.6), extent)


def cost_surface(
    problem: Problem, axes: tuple[int, int], extent: Extent, held: Floats | None = None
) -> Surface:
    held = problem.from_standard(problem.optimum.theta) if held is None else held
    thetas = np.tile(held, (CELLS * CELLS, 1))
    across, up = np.meshgrid(np.linspace(*extent[:2], CELLS), np.linspace(*extent[2:], CELLS))
    thetas[:, axes[0]], thetas[:, axes[1]] = across.ravel(), up.ravel()
    objective = problem.objective
    if is_sampled(problem):
        # Evenly spaced cases. Among so many, Firth's extra part is too small to see.
        ends = objective.weighted(np.ones(objective.rows)).cumsum()
        rows = np.searchsorted(ends, np.arange(0, ends[-1], ends[-1] // _SAMPLE_ROWS), "right")
        if problem.settings.firth:
            objective = Objective(objective.design, objective.l2, objective.l1)
        objective = objective.of_rows(rows)
    costs = objective.costs(thetas).reshape(CELLS, CELLS)
    costs = np.fmin(costs, costs[costs < 1e300].max(initial=0) or 1e300)
    return Surface(problem, axes, extent, held, costs, level_lines(heights(costs), extent))


def interpolate(grid: Floats, extent: Extent, x: Floats | float, y: Floats | float) -> Floats:
    """Bilinear values from a square grid over `extent`. Beyond it they are those of the edge."""
    size, flat = len(grid), grid.ravel()
    across, up = (
        np.fmin(np.fmax((value - low) * ((size - 1) / (high - low)), 0), size - 1 - 1e-9)
        for value, low, high in ((x, *extent[:2]), (y, *extent[2:]))
    )
    column, row = across.astype(np.intp), up.astype(np.intp)
    first, across, up = row * size + column, across - column, up - row
    rises = flat[1:] - flat[:-1]
    below, above = (flat.take(at) + across * rises.take(at) for at in (first, first + size))
    return np.asarray(below + up * (above - below))


def heights(costs: Floats) -> Floats:
    """The costs mapped onto 0 to 1, stretched near the bottom so that the valley shows."""
    above = costs - costs.min()
    return np.asarray(np.log1p(above / (above.max() or 1) * 200) / np.log1p(200))


def level_lines(grid: Floats, extent: Extent, count: int = 12) -> list[Floats]:
    """Contours of values from 0 to 1, in the coordinates of `extent`."""
    left, right, bottom, top = extent
    step = np.array([right - left, top - bottom]) / (np.array(grid.shape[::-1]) - 1)
    levels = (np.arange(count) + 0.5) / count
    return [line * step + [left, bottom] for level in levels for line in contours(grid, level)]
