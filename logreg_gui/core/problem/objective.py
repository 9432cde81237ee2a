"""The cost that every solver minimises: mean log-loss + ½·Σ l2·θ² + Σ l1·|θ|."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.kernels import BLOCK
from logreg_gui.core.problem.parallel import SMALL_WORK, over_rows

_EXP_AND_LOG = 12
"""Their work for one row, in multiplications."""


@dataclass(eq=False)
class Objective:
    design: Floats
    """Terms × rows, the intercept's term first, each row multiplied by its class as ±1."""
    l2: Floats
    l1: Floats
    """Each parameter's penalty, already divided by the number of rows."""
    every: int = 1
    """Above 1, this is an estimate from every so many blocks of rows."""

    def __post_init__(self) -> None:
        self.terms: int = self.design.shape[0]
        self.rows: int = self.design.shape[1]
        whole, rest = divmod(self.rows, BLOCK * self.every)
        self.rows_used: int = whole * BLOCK + min(rest, BLOCK)
        self.work: int = self.rows_used * (self.terms + _EXP_AND_LOG)
        """The multiplications in one pass."""
        self.small: bool = self.work < SMALL_WORK

    @cached_property
    def by_row(self) -> Floats:
        """The design as rows × terms, for solvers that visit one row at a time."""
        out = np.empty(self.design.shape[::-1])
        over_rows(
            lambda first, last: kernels.transpose(self.design, first, last, out),
            self.rows,
            4 * self.terms,
        )
        return out

    def evaluate(self, theta: Floats, gradient: Floats) -> float:
        """The cost. `gradient` becomes the gradient of all of it but the L1 penalty."""
        if self.small:
            loss = kernels.accumulate(self.design, theta, 0, self.rows, self.every, gradient)
        else:
            piece = partial(self._loss_and_gradient, theta)
            total = over_rows(piece, self.rows, self.terms + _EXP_AND_LOG, self.every)
            loss, gradient[:] = total[0], total[1:]
        return kernels.penalise(loss, gradient, self.rows_used, theta, self.l2, self.l1)

    def costs(self, thetas: Floats) -> Floats:
        """The cost at each row of `thetas`."""
        thetas = np.array(thetas, order="C")
        out = np.empty(len(thetas))
        # Rows are split as for one θ, so that a cost does not depend on which others come with it.
        at_once = max(1, 10 * SMALL_WORK // self.work)
        for first in range(0, len(thetas), at_once):
            if first:
                progress.report()
            losses = partial(kernels.losses, self.design, thetas[first : first + at_once])
            out[first : first + at_once] = over_rows(losses, self.rows, self.terms + _EXP_AND_LOG)
        kernels.penalise_each(out, self.rows, thetas, self.l2, self.l1)
        return out

    def hessian(self, theta: Floats) -> Floats:
        curvature = partial(kernels.curvature, self.design, theta, self.every)
        work_per_row = self.terms * (self.terms / 4 + 1) + _EXP_AND_LOG
        total: Floats = over_rows(curvature, self.rows, work_per_row, self.every)
        kernels.penalise_curvature(total, self.rows_used, self.l2)
        return total

    def hessian_along(self, theta: Floats, directions: Floats) -> Floats:
        """W·H·Wᵀ for the rows W of `directions`, without the rounding of H itself."""
        roots = np.exp(-np.abs(self.margins(theta)) / 2)
        weights, total = roots / (1 + roots**2), np.zeros((len(directions), len(directions)))
        for first in range(0, self.rows, 16 * BLOCK):
            progress.report()
            rows = slice(first, first + 16 * BLOCK)
            weighted = (directions @ self.design[:, rows]) * weights[rows]
            total += weighted @ weighted.T
        penalty = directions * np.sqrt(self.l2)
        return np.asarray(total / self.rows + penalty @ penalty.T)

    def margins(self, theta: Floats) -> Floats:
        """Each row's score z, positive when the row is on its own side."""
        out = np.empty(self.rows)
        over_rows(
            lambda first, last: kernels.margins(self.design, theta, first, out[first:last]),
            self.rows,
            self.terms,
        )
        return out

    def _loss_and_gradient(self, theta: Floats, first: int, last: int) -> Floats:
        part = np.empty(1 + self.terms)
        part[0] = kernels.accumulate(self.design, theta, first, last, self.every, part[1:])
        return part
