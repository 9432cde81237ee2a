"""The cost that every solver minimises: mean log-loss + ½·Σ l2·θ² + Σ l1·|θ|."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, Self

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Inputs, Ints, is_sparse
from logreg_gui.core.limits import MAX_CELLS, MAX_ROWS
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.model import deviations_of, probabilities_of, sigmoid
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.kernels import BLOCK
from logreg_gui.core.problem.parallel import SMALL_WORK, over_rows

EXP_AND_LOG = 12
"""Their work for one row, in multiplications."""
_FEW_TERMS, _ROWS_FOR_A_TERM = 96, 160
_POWER_STEPS = 40


@dataclass(eq=False)
class Objective:
    """For two classes and dense terms. `GeneralObjective` is for the rest."""

    design: Inputs
    """Terms × rows, the intercept's term first, each row multiplied by its class as ±1."""
    l2: Floats
    l1: Floats
    """Each parameter's penalty, already divided by the number of cases."""
    every: int = 1
    """Above 1, this is an estimate from every so many blocks of rows."""
    y: Floats | None = field(default=None, kw_only=True)
    """Each row's class, where the design does not hold it."""
    counts: Floats | None = field(default=None, kw_only=True)
    """The cases that each row stands for, if that is not always 1."""

    outputs, chance_cost, has_hessian = 1, math.log(2), True
    """The rows of θ, the cost at θ = 0, and whether `hessian` is affordable."""

    def __post_init__(self) -> None:
        self.terms: int = self.design.shape[0]
        self.width: int = self.terms
        """The parameters in one row of θ."""
        self.rows: int = self.design.shape[1]
        whole, rest = divmod(self.rows, BLOCK * self.every)
        self.rows_used: int = whole * BLOCK + min(rest, BLOCK)
        self._count_cases()
        self.work: int = self.rows_used * (self.terms + EXP_AND_LOG)
        """The multiplications in one pass."""
        self.small: bool = self.work < SMALL_WORK

    def _count_cases(self) -> None:
        self.cases = float(self.rows_used if self.counts is None else self.counts.sum())
        """What the summed loss is divided by."""
        self.may_sample = self.counts is None and self.every == 1
        """Whether some of its rows can stand in for all."""
        self.is_penalised = bool(np.count_nonzero(self.l2) or np.count_nonzero(self.l1))

    @property
    def prefers_products(self) -> bool:
        """Whether Newton's move is found sooner from the Hessian's products with vectors."""
        is_tall = self.may_sample and self.rows >= _ROWS_FOR_A_TERM * self.terms
        return self.terms > _FEW_TERMS and self.every == 1 and not is_tall

    @cached_property
    def rough_design(self) -> Inputs:
        """In single precision, which is twice as quick, where a Hessian could take over from it."""
        if is_sparse(self.design) or not self.has_hessian:
            return self.design
        out = np.empty(self.design.shape, dtype=np.float32)
        over_rows(lambda a, b: np.copyto(out[:, a:b], self.design[:, a:b]), self.rows, self.width)
        return out

    @cached_property
    def rough_part(self) -> Callable[[int, int], tuple[Inputs, Inputs]]:
        """Some rows of `rough_design`, and their transpose. Cutting a sparse one is slow."""
        whole = self.rough_design
        return cache(lambda first, last: (part := whole[:, first:last], part.T))

    @cached_property
    def squared_design(self) -> Inputs:
        return self.design**2

    def weighted(self, values: Floats) -> Floats:
        """Values with a last axis by row, each multiplied by its row's count."""
        return values if self.counts is None else values * self.counts

    def mean(self, values: Floats) -> float:
        """Over the cases, of one value for each row."""
        return float(self.weighted(values).sum() / self.cases)

    @cached_property
    def by_row(self) -> Any:
        """The design as rows × terms, for solvers that visit one row at a time."""
        out = np.empty(self.design.shape[::-1])
        over_rows(
            lambda first, last: kernels.transpose(self.design, first, last, out),
            self.rows,
            4 * self.terms,
        )
        return out

    @property
    def by_case(self) -> tuple[Self, Ints | None]:
        """The same cost with a row for each case, and each one's row here if they differ."""
        return (self, None) if self.counts is None else self._repeated

    @cached_property
    def _repeated(self) -> tuple[Self, Ints]:
        if self.cases > min(MAX_ROWS, MAX_CELLS * self.rows / self.design.size):
            text = "This solver visits each case in turn, and {cases:,} are too many. Use another."
            raise InputError(text, cases=int(self.cases))
        owners = np.repeat(np.arange(self.rows), self.weighted(np.ones(self.rows)).astype(np.int64))
        return self.of_rows(owners), owners

    def of_rows(self, rows: Ints | slice) -> Self:
        """The cost on some of the rows, as one case each, with the same penalties."""
        return replace(self, design=np.ascontiguousarray(self.design[:, rows]), counts=None)

    def sampled(self, every: int) -> Self:
        return replace(self, every=every)

    def terms_of(self, rows: Ints) -> Floats:
        """These rows × terms, with no signs."""
        return np.asarray((self.design[:, rows] * self.design[0, rows]).T)

    def centred(self, theta: Floats) -> Floats:
        """θ without any part that all the classes share at no cost."""
        return theta

    def other_starts(self, theta: Floats) -> list[Floats]:
        """Where a lower minimum than this one may be found from. A convex cost has no other."""
        return []

    def steadied(self, move: Floats, theta: Floats) -> Floats:
        """Newton's move, without what rounding has added to the part that all the classes share."""
        return move

    def probabilities(self, theta: Floats, rough: bool = False) -> Floats:
        """Outputs × rows; with a signed design, of each row's own class. See `rough_design`."""
        x = self.rough_design if rough else self.design
        with np.errstate(over="ignore", invalid="ignore"):
            z = np.asarray(theta.reshape(self.outputs, -1).astype(x.dtype) @ x, float, order="C")
        return probabilities_of(z.T).T if self.outputs > 1 else sigmoid(z)

    def evaluate(self, theta: Floats, gradient: Floats) -> float:
        """The cost. `gradient` becomes the gradient of all of it but the L1 penalty."""
        if self.small:
            loss = self._loss(theta, 0, self.rows, gradient)
        else:
            piece = partial(self._loss_and_gradient, theta)
            total = over_rows(piece, self.rows, self.work / self.rows_used, self.every)
            loss, gradient[:] = total[0], total[1:]
        return kernels.penalise(loss, gradient, self.cases, theta, self.l2, self.l1)

    def costs(self, thetas: Floats) -> Floats:
        """The cost at each row of `thetas`."""
        thetas = np.array(thetas, order="C")
        out = np.empty(len(thetas))
        # Rows are split as for one θ, so that a cost does not depend on which others come with it.
        at_once = max(1, 10 * SMALL_WORK // self.work)
        for first in range(0, len(thetas), at_once):
            if first:
                progress.report()
            losses = partial(
                kernels.losses, self.design, self.y, self.counts, thetas[first : first + at_once]
            )
            out[first : first + at_once] = over_rows(losses, self.rows, self.work / self.rows_used)
        kernels.penalise_each(out, self.cases, thetas, self.l2, self.l1)
        return out

    def hessian(self, theta: Floats) -> Floats:
        curvature = partial(kernels.curvature, self.design, self.counts, theta, self.every)
        work_per_row = self.terms * (self.terms / 4 + 1) + EXP_AND_LOG
        total: Floats = over_rows(curvature, self.rows, work_per_row, self.every)
        kernels.penalise_curvature(total, self.cases, self.l2)
        return total

    def hessian_among(self, theta: Floats, some: Ints) -> Floats:
        """Its part for some parameters, which include all that are not 0."""
        if len(some) == self.terms:
            return self.hessian(theta)
        part = replace(self, design=self.design[some], l2=self.l2[some], l1=self.l1[some])
        return part.hessian(theta[some])

    def curvature_bound(self) -> float:
        """L, the most that the cost can bend, which it does where every p is ½."""
        if self.y is None and self.terms <= max(self.rows, 5 * _FEW_TERMS):
            hessian = self.hessian(np.zeros(self.terms))
            return (
                float(np.linalg.eigvalsh(hessian)[-1]) if np.isfinite(hessian).all() else math.inf
            )
        # By the power method. Böhning's bound for several classes is twice that for two.
        vector, size = np.random.default_rng(0).random(self.width), 0.0
        with np.errstate(all="ignore"):
            for _ in range(_POWER_STEPS):
                vector = self.design @ self.weighted(self.design.T @ vector) / self.cases
                vector /= (size := float(np.linalg.norm(vector)))
        return size / (4 if self.outputs == 1 else 2) + float(self.l2.max())

    def duality_gap(self, theta: Floats, gradient: Floats) -> float:
        """The most by which a penalised cost can be above the lowest one."""
        slope, held = gradient - self.l2 * theta, (self.l1 > 0) | (self.l2 > 0)
        # An intercept has no penalty, so its best value is only taken to be within 100.
        gap = 100 * np.abs(slope[~held]).sum()
        slope, theta, l1, l2 = slope[held], theta[held], self.l1[held], self.l2[held]
        if l2.all():
            dual = np.maximum(np.abs(slope) - l1, 0) ** 2 / (2 * l2)
            return float(gap + ((l2 * theta / 2 + slope) * theta + l1 * np.abs(theta) + dual).sum())
        share = min(1.0, float((l1 / np.maximum(np.abs(slope), 1e-300)).min()))
        return float(gap + l1 @ np.abs(theta) + share * slope @ theta + (1 - share) ** 2 * 100)

    def hessian_along(self, theta: Floats, directions: Floats) -> Floats:
        """W·H·Wᵀ for the rows W of `directions`, without the rounding of H itself."""
        weights, total = (
            deviations_of(self.margins(theta), self.counts),
            np.zeros((len(directions), len(directions))),
        )
        for first in range(0, self.rows, 16 * BLOCK):
            progress.report()
            rows = slice(first, first + 16 * BLOCK)
            weighted = (directions @ self.design[:, rows]) * weights[rows]
            total += weighted @ weighted.T
        penalty = directions * np.sqrt(self.l2)
        return np.asarray(total / self.cases + penalty @ penalty.T)

    def margins(self, theta: Floats) -> Floats:
        """Each row's lead over the other class; with several, rows × other classes."""
        out = np.empty(self.rows)
        over_rows(
            lambda first, last: kernels.margins(self.design, theta, first, out[first:last]),
            self.rows,
            self.terms,
        )
        return out

    def _loss_and_gradient(self, theta: Floats, first: int, last: int) -> Floats:
        part = np.empty(1 + self.terms)
        part[0] = self._loss(theta, first, last, part[1:])
        return part

    def _loss(self, theta: Floats, first: int, last: int, gradient: Floats) -> float:
        return kernels.accumulate(
            self.design, self.y, self.counts, theta, first, last, self.every, gradient
        )
