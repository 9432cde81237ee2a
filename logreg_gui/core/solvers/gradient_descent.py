"""Gradient descent on all the rows at once, with or without momentum."""

import math

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import COST
from logreg_gui.core.solvers.base import Solver, StepExplanation, curvature_bound, term_sizes


class GradientDescent(Solver):
    """Its memory is the gradient at θ, then the velocity."""

    momentum = 0.0

    def __init__(self, problem: Problem, settings: SolverSettings) -> None:
        super().__init__(problem, settings)
        self._objective = objective = problem.objective
        self._rows_summed = objective.rows if settings.summed else 1
        self.rate = settings.rate or 1 / (curvature_bound(problem) * self._rows_summed)
        self._mean_rate = float(self.rate * self._rows_summed)
        self._largest_gradient = float(term_sizes(problem).max())
        self.memory_size = 2 * problem.terms
        self.step_work = objective.work
        # A few seconds' worth on small data, to one digit.
        affordable = min(max(10**10 // objective.work, 10_000), 5_000_000)
        self.default_steps = round(affordable, -int(math.log10(affordable)))

    def begin(self, state: Floats) -> None:
        state[COST] = self._objective.evaluate(self.theta(state), self._gradient(state))

    def step(self, state: Floats) -> bool:
        if not kernels.update(state, self._mean_rate, self.momentum, self._objective.l1):
            return False
        self.begin(state)
        return True

    def advance(self, state: Floats, stop: int, stride: int, records: Floats) -> int:
        objective = self._objective
        if not objective.small:
            return super().advance(state, stop, stride, records)
        rule = objective.l2, objective.l1, self._mean_rate, self.momentum
        return int(kernels.descend(objective.design, *rule, state, stop, stride, records))

    def reach(self, steps: int) -> float:
        return steps * self._mean_rate * self._largest_gradient / (1 - self.momentum)

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        columns = {"gradient": self._gradient(before) * self._rows_summed}
        formula = "new = old − rate × gradient"
        if self._objective.l1.any():
            columns["shrink"] = self._objective.l1 * self._mean_rate
            formula += ", then moved towards 0 by shrink, stopping at 0"
        return StepExplanation(formula, columns, self.rate)

    def _gradient(self, state: Floats) -> Floats:
        return self.memory(state)[: self.problem.terms]


class Momentum(GradientDescent):
    def __init__(self, problem: Problem, settings: SolverSettings) -> None:
        super().__init__(problem, settings)
        self.momentum = float(settings.momentum)

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        terms = self.problem.terms
        return StepExplanation(
            f"velocity = {self.momentum:g} × old velocity + gradient; new = old − rate × velocity",
            {
                **super().explain(before, after).columns,
                "old velocity": self.memory(before)[terms:] * self._rows_summed,
                "velocity": self.memory(after)[terms:] * self._rows_summed,
            },
            self.rate,
        )
