"""The cost over two parameters, with the others held at their best values."""

from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.view import Extent
from logreg_gui.geometry.boundary import contours

CELLS = 61
_SAMPLE_ROWS = 4096


@dataclass(frozen=True, eq=False)
class Surface:
    problem: Problem
    axes: tuple[int, int]
    extent: Extent
    held: Floats
    """θ, in the solver's coordinates, at the optimum that the slice passes through."""
    costs: Floats
    """A row for each value of the second parameter."""

    def theta_at(self, x: float, y: float) -> Floats:
        theta = self.held.copy()
        theta[list(self.axes)] = x, y
        return theta


def is_sampled(problem: Problem) -> bool:
    return problem.standard.rows > 4 * _SAMPLE_ROWS


def cost_surface(problem: Problem, axes: tuple[int, int], extent: Extent) -> Surface:
    held = problem.from_standard(problem.optimum.theta)
    thetas = np.tile(held, (CELLS * CELLS, 1))
    across, up = np.meshgrid(np.linspace(*extent[:2], CELLS), np.linspace(*extent[2:], CELLS))
    thetas[:, axes[0]], thetas[:, axes[1]] = across.ravel(), up.ravel()
    objective = problem.objective
    if is_sampled(problem):
        every = objective.rows // _SAMPLE_ROWS
        objective = replace(objective, design=np.ascontiguousarray(objective.design[:, ::every]))
    costs = objective.costs(thetas).reshape(CELLS, CELLS)
    return Surface(problem, axes, extent, held, costs)


def heights(costs: Floats) -> Floats:
    """The costs mapped onto 0 to 1, stretched near the bottom so that the valley shows."""
    above = np.nan_to_num(costs - np.nanmin(costs), nan=1e300, posinf=1e300)
    return np.asarray(np.log1p(above / (above.max() or 1) * 200) / np.log1p(200))


def level_lines(grid: Floats, extent: Extent, count: int = 12) -> list[Floats]:
    """Contours of values from 0 to 1, in the coordinates of `extent`."""
    left, right, bottom, top = extent
    step = np.array([right - left, top - bottom]) / (np.array(grid.shape[::-1]) - 1)
    levels = (np.arange(count) + 0.5) / count
    return [line * step + [left, bottom] for level in levels for line in contours(grid, level)]
