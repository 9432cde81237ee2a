"""Gradient descent on all the rows at once, with or without momentum."""

import math
from typing import ClassVar

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.settings import MOMENTUM, RATE, SUMMED, Option, SolverSettings
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import COST, STEP
from logreg_gui.core.solvers.base import VECTOR, Solver, StepExplanation
from logreg_gui.core.solvers.starts import starting_theta

_SHARE_OF_A_STEP = 0.04
_GENTLE_WORK, _WORK_AROUND_A_STEP = 300_000_000, 1000
"""The gentle rate lasts for about a third of a second of computing, which is most whole runs."""
_FEWEST_GENTLE, _FIRST_STEPS = 120, 16


class GradientDescent(Solver):
    name, title, order = "gd", "Gradient descent", 1
    summary = "Each step looks at every row and moves downhill."
    options: ClassVar[tuple[Option, ...]] = (RATE, SUMMED)
    supports_l1 = True
    memory = {"gradient": VECTOR, "velocity": VECTOR}

    def __init__(self, problem: Problem, settings: SolverSettings) -> None:
        self._objective = objective = problem.objective
        self._rows_summed = objective.cases if settings.summed else 1
        super().__init__(problem, settings)
        self._momentum = float(settings.momentum) if MOMENTUM in self.options else 0.0
        self._largest_gradient = float(problem.term_sizes().max())
        # A few seconds' worth on small data, to one digit.
        # Very many words would need millions of steps, so Newton's method is offered sooner.
        fewest = 1000 if problem.is_sparse else 10_000
        affordable = min(max(10**10 // objective.work, fewest), 5_000_000)
        self.default_steps = round(affordable, -int(math.log10(affordable)))
        self.default_steps += self.speed_up[0] if self.speed_up else 0

    def automatic_rate(self) -> float:
        """1/L, the highest that is always safe. From a far start it begins gently, to be seen."""
        safe = 1 / (self.problem.curvature_bound() * self._rows_summed)
        if self.settings.init != "far":
            return safe
        gradient = np.empty(self.problem.terms)
        start = starting_theta(self.problem, "far", self.settings.seed)
        # The whole fall is at least that to the cost of zeros. No step falls by more than
        # rate × gradient², and the gradient only gets shorter.
        fall = max(self._objective.evaluate(start, gradient) - self._objective.chance_cost, 0.1)
        if not start.any():  # then nothing is known of the fall
            fall = self._objective.chance_cost / 2
        with np.errstate(over="ignore", divide="ignore"):
            gentle = _SHARE_OF_A_STEP * fall / (gradient @ gradient) / self._rows_summed
        if not 0 < gentle < safe:
            return safe
        steps = max(_GENTLE_WORK // (self._objective.work + _WORK_AROUND_A_STEP), _FEWEST_GENTLE)
        self.speed_up = round(steps, 1 - int(math.log10(steps))), safe
        return float(f"{gentle:.2g}")

    def rate_at(self, step: float) -> float:
        return self.speed_up[1] if self.speed_up and step >= self.speed_up[0] else self.rate

    def begin(self, state: Floats) -> None:
        state[COST] = self._objective.evaluate(self.theta(state), self.part(state, "gradient"))

    def step(self, state: Floats) -> bool:
        if not kernels.update(
            state, self._mean_rate(state[STEP]), self._momentum, self._objective.l1
        ):
            return False
        self.begin(state)
        return True

    def advance(self, state: Floats, stop: int, stride: int, records: Floats) -> int:
        objective = self._objective
        # A run's first steps come singly, and need not wait for one more kernel to compile.
        if not objective.small or stop <= _FIRST_STEPS:
            return super().advance(state, stop, stride, records)
        count = 0
        for end in (min(stop, self.speed_up[0]), stop) if self.speed_up else (stop,):
            rule = objective.l2, objective.l1, self._mean_rate(state[STEP]), self._momentum
            count += kernels.descend(
                objective.design,
                objective.y,
                objective.counts,
                objective.cases,
                *rule,
                state,
                end,
                stride,
                records[count:],
            )
        return count

    def reach(self, steps: int) -> float:
        return steps * self._mean_rate(steps) * self._largest_gradient / (1 - self._momentum)

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        columns = {"gradient": self.part(before, "gradient") * self._rows_summed}
        rate, code = self.rate_at(before[STEP]), ("w = w - rate * gradient",)
        if not self._objective.l1.any():
            return StepExplanation("new = old − rate × gradient", columns, rate, code=code)
        l1 = self._objective.l1 * self._rows_summed
        return StepExplanation(
            "new = soft(old − rate × gradient, shrink)",
            {**columns, "shrink": rate * l1},
            rate,
            note="soft(a, b) moves a towards 0 by b, and stops at 0.",
            code=(*code, "w = np.sign(w) * np.maximum(abs(w) - rate * l1, 0)"),
            given={"l1": l1},
        )

    def _mean_rate(self, step: float) -> float:
        return float(self.rate_at(step) * self._rows_summed)


class Momentum(GradientDescent):
    name, title, order = "momentum", "Momentum", 4
    summary = "Gradient descent that keeps part of its last move, like a rolling ball."
    options, supports_l1 = (RATE, SUMMED, MOMENTUM), False

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        velocity = self.part(before, "velocity") * self._rows_summed
        return StepExplanation(
            f"velocity = {self._momentum:g} × old velocity + gradient; new = old − rate × velocity",
            {
                **super().explain(before, after).columns,
                "old velocity": velocity,
                "velocity": self.part(after, "velocity") * self._rows_summed,
            },
            self.rate_at(before[STEP]),
            code=("velocity = momentum * velocity + gradient", "w = w - rate * velocity"),
            given={"momentum": self._momentum, "velocity": velocity},
        )
