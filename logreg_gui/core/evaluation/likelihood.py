"""What the likelihood itself says: profile intervals, and tests of terms and of nested models.

For Firth's fit they use its penalised likelihood, as R's logistf does.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, dense
from logreg_gui.core.evaluation.metrics import Z_95
from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.evaluation.statistics import (
    Coefficient,
    CoefficientTable,
    NotAtOptimum,
    coefficient_table,
    with_interval,
)
from logreg_gui.core.messages import InputError, expect
from logreg_gui.core.problem.curvature import Curvature
from logreg_gui.core.problem.line_search import backtrack
from logreg_gui.core.problem.parallel import one_blas_thread
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import Status

_MOST_STEPS = 100


class RatioTest(NamedTuple):
    chi2: float
    df: int
    p: float


class Likelihood:
    """The likelihood around a result's best weights. `table` is the result's own."""

    @one_blas_thread
    def __init__(self, result: Result, table: CoefficientTable) -> None:
        if result.ending is not Status.CONVERGED:
            raise NotAtOptimum(
                "Profile intervals and tests of terms need best weights, and separable rows have "
                "none. Firth's fit has them."
            )
        self._table, self._problem = table, Problem(result.data, result.model_settings)
        self._objective = self._problem.standard
        self._theta = self._problem.to_standard(self._problem.theta(result.model))
        self._cost = self._objective.costs(self._theta[None])[0]
        self._curvature = Curvature(self._objective.hessian(self._theta))
        problem, flat = self._problem, self._curvature.flat_directions().shape[1]
        if problem.is_fragile or (
            self._objective.y is None and problem.terms - flat != table.free_weights
        ):
            raise NotAtOptimum(
                "A term has values so far from its usual ones that rounding would spoil the "
                "profile intervals and the tests. Take its logarithm, or leave out those rows."
            )

    @cached_property
    def profile(self) -> tuple[Coefficient, ...]:
        """The coefficients with their 95% profile intervals in place of Wald's."""
        own, found = self._table.coefficients, list[Coefficient]()
        for one, contrast in zip(own, self._problem.weights_matrix()[-len(own) :], strict=True):
            progress.report(len(found) / len(own))
            if one.standard_error is not None:
                low, high = (one.estimate + self._reach(contrast, side) for side in (-1, 1))
                one = with_interval(one, low, high)
            found.append(one)
        return tuple(found)

    @cached_property
    def term_tests(self) -> dict[str, RatioTest]:
        """Each column or formula term against the model without it.

        As in R's drop1, a term is not tested while it is part of an interaction.
        """
        problem, parts, tests = self._problem, self._problem.basis.parts, {}
        flat = self._curvature.flat_directions().shape[1]
        for done, part in enumerate(parts):
            progress.report(done / len(parts))
            within = [other for other in parts if part.variables <= other.variables]
            if len(within if problem.data.coding.terms else part.variables) > 1:
                continue
            dropped = np.zeros(problem.width, dtype=bool)
            dropped[[1 + term for other in within for term in other.terms]] = True
            dropped[1:] &= ~problem.constant
            kept = ~np.tile(dropped, problem.outputs)
            free = np.eye(problem.terms)[:, kept]
            rise, curvature = self._lowest(self._theta * kept, free)[::2]
            df = max(problem.outputs - 1, 1) * int(dropped.sum()) - flat
            if df := df + curvature.flat_directions().shape[1]:
                tests[part.name] = _ratio_test(rise, df)
        return tests

    def _reach(self, contrast: Floats, side: int) -> float:
        """How far contrast·θ can move before the deviance has risen by χ²'s 95% point."""
        free = np.linalg.qr(contrast[:, None], mode="complete").Q[:, 1:]
        path = self._curvature.solve(contrast)
        variance = float(contrast @ path)
        path = path * side / variance
        near, far, theta, at = 0.0, math.inf, self._theta.copy(), 0.0
        distance = Z_95 * math.sqrt(variance / self._objective.cases)
        for _ in range(_MOST_STEPS):
            # The way so far has bent away from the first guess, and will go on so.
            theta, at = (
                theta + (distance - at) * ((theta - self._theta) / at if at else path),
                distance,
            )
            rise, gradient, _ = self._lowest(theta, free)
            if not math.isfinite(rise):
                theta, at = self._theta.copy(), 0.0
            root, slope = math.sqrt(rise), float(gradient @ path) * self._objective.cases
            near, far = (distance, far) if root < Z_95 else (near, distance)
            # Newton's method on the root of the rise, which is nearly straight.
            move = (Z_95 - root) * root / slope if slope > 0 else math.inf
            if abs(move) < 1e-3 * distance:
                return side * (distance + move)
            is_sound = near < distance + move < min(far, 4 * distance)
            distance = distance + move if is_sound else min((near + far) / 2, 4 * distance)
        return side * far

    def _lowest(self, theta: Floats, free: Floats) -> tuple[float, Floats, Curvature]:
        """Moves θ along the `free` columns to its best. The rise in deviance comes first."""
        found = self._descend(theta, free)
        for start in self._objective.other_starts(theta):
            start = theta + free @ ((start - theta) @ free)
            if (other := self._descend(start, free))[0] < found[0] - 1e-6:
                found, theta[:] = other, start
        return found

    @one_blas_thread
    def _descend(self, theta: Floats, free: Floats) -> tuple[float, Floats, Curvature]:
        objective, gradient = self._objective, np.empty(len(theta))
        cost = objective.evaluate(theta, gradient)
        for _ in range(_MOST_STEPS):
            progress.report()
            curvature = Curvature(free.T @ (hessian := objective.hessian(theta)) @ free)
            move = -free @ curvature.solve(gradient @ free)
            gain = abs(float(gradient @ move))
            if gain < 1e-5 / objective.cases + 1e-16:  # so near that the quadratic model will do
                theta += move
                cost, gradient = cost - gain / 2, gradient + hessian @ move
                break
            length, cost = backtrack(objective, theta, cost, move, gain, gradient)
            if not length:
                break
        return max(2 * objective.cases * (cost - self._cost), 0), gradient, curvature


def compare(one: Result, other: Result | None) -> RatioTest:
    """The likelihood-ratio test of two nested models. With no other, it is the intercept alone."""
    for result in filter(None, (one, other)):
        settings = result.model_settings
        text = "A likelihood-ratio test needs converged models with no penalty or Firth's fit."
        expect(
            result.ending is Status.CONVERGED and not (settings.firth or settings.penalised), text
        )
    tables = {result: coefficient_table(result) for result in filter(None, (one, other))}
    if other is None:
        table, intercepts = tables[one], len(one.data.coding.groups) - 1
        expect(df := table.free_weights - intercepts, "The model has nothing but its intercept.")
        return _ratio_test(max(table.null_deviance - table.deviance, 0), df)
    small, large = sorted((one, other), key=lambda result: tables[result].free_weights)
    a, b = small.data.train, large.data.train
    cases = [(rows.source, rows.y, rows.counts) for rows in (a, b)]
    if not all(map(np.array_equal, *cases)):
        raise InputError(
            "The two models were fitted to different rows, so they cannot be compared."
        )
    df = tables[large].free_weights - tables[small].free_weights
    expect(df and _contains(large, small), "Neither model is the other with some terms added.")
    return _ratio_test(max(tables[small].deviance - tables[large].deviance, 0), df)


def _contains(large: Result, small: Result) -> bool:
    """Whether the large model's terms can make a random mix of the small one's."""
    wide, narrow = (dense(r.model.basis.expand(r.data.train.x)) for r in (large, small))
    wide, narrow = (terms - terms.mean(axis=0) for terms in (wide, narrow))
    wide, narrow = (t / np.maximum(np.linalg.norm(t, axis=0), 1e-300) for t in (wide, narrow))
    mix = narrow @ np.random.default_rng(0).uniform(1, 2, narrow.shape[1])
    return bool(np.linalg.norm(mix - wide @ np.linalg.lstsq(wide, mix)[0]) < 1e-7)


def _ratio_test(chi2: float, df: int) -> RatioTest:
    from scipy.special import chdtrc

    return RatioTest(float(chi2), int(df), float(chdtrc(df, chi2)))
