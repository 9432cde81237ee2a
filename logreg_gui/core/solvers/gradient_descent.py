"""Gradient descent on all the rows at once, with or without momentum."""

import math
from typing import ClassVar

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.settings import MOMENTUM, RATE, SUMMED, Option, SolverSettings
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import COST
from logreg_gui.core.solvers.base import VECTOR, Solver, StepExplanation


class GradientDescent(Solver):
    name, title, order = "gd", "Gradient descent", 1
    summary = "Each step looks at every row and moves downhill."
    options: ClassVar[tuple[Option, ...]] = (RATE, SUMMED)
    supports_l1 = True
    memory = {"gradient": VECTOR, "velocity": VECTOR}

    def __init__(self, problem: Problem, settings: SolverSettings) -> None:
        self._objective = objective = problem.objective
        self._rows_summed = objective.rows if settings.summed else 1
        super().__init__(problem, settings)
        self._mean_rate = float(self.rate * self._rows_summed)
        self._momentum = float(settings.momentum) if MOMENTUM in self.options else 0.0
        self._largest_gradient = float(problem.term_sizes().max())
        # A few seconds' worth on small data, to one digit.
        affordable = min(max(10**10 // objective.work, 10_000), 5_000_000)
        self.default_steps = round(affordable, -int(math.log10(affordable)))

    def automatic_rate(self) -> float:
        return 1 / (self.problem.curvature_bound() * self._rows_summed)

    def begin(self, state: Floats) -> None:
        state[COST] = self._objective.evaluate(self.theta(state), self.part(state, "gradient"))

    def step(self, state: Floats) -> bool:
        if not kernels.update(state, self._mean_rate, self._momentum, self._objective.l1):
            return False
        self.begin(state)
        return True

    def advance(self, state: Floats, stop: int, stride: int, records: Floats) -> int:
        objective = self._objective
        if not objective.small:
            return super().advance(state, stop, stride, records)
        rule = objective.l2, objective.l1, self._mean_rate, self._momentum
        return kernels.descend(objective.design, *rule, state, stop, stride, records)

    def reach(self, steps: int) -> float:
        return steps * self._mean_rate * self._largest_gradient / (1 - self._momentum)

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        columns = {"gradient": self.part(before, "gradient") * self._rows_summed}
        formula = "new = old − rate × gradient"
        if self._objective.l1.any():
            columns["shrink"] = self._objective.l1 * self._mean_rate
            formula = "new = old − rate × gradient, then moved towards 0 by shrink, stopping at 0"
        return StepExplanation(formula, columns, self.rate)


class Momentum(GradientDescent):
    name, title, order = "momentum", "Momentum", 4
    summary = "Gradient descent that keeps part of its last move, like a rolling ball."
    options, supports_l1 = (RATE, SUMMED, MOMENTUM), False

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        return StepExplanation(
            f"velocity = {self._momentum:g} × old velocity + gradient; new = old − rate × velocity",
            {
                **super().explain(before, after).columns,
                "old velocity": self.part(before, "velocity") * self._rows_summed,
                "velocity": self.part(after, "velocity") * self._rows_summed,
            },
            self.rate,
        )
