"""Solvers that estimate the gradient from one row or a few."""

import math
from typing import ClassVar

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.settings import (
    BATCH_SIZE,
    RATE,
    SCHEDULE,
    SHUFFLE,
    Option,
    SolverSettings,
)
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.kernels import ADAM_EPSILON, ADAM_MEAN, ADAM_SQUARE, SgdParameters
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import STEP
from logreg_gui.core.solvers.base import VECTOR, Solver, StepExplanation

_STEP_OVERHEAD = 100
"""A row's update cannot be vectorised, so it takes as long as this many more multiplications."""


class MiniBatch(Solver):
    name, title, order = "minibatch", "Mini-batch", 3
    summary = "Each step looks at a few rows."
    options: ClassVar[tuple[Option, ...]] = (RATE, SCHEDULE, SHUFFLE, BATCH_SIZE)
    stochastic, adam = True, False
    enough_steps = 30_000

    def __init__(self, problem: Problem, settings: SolverSettings) -> None:
        self._objective, self._owners = problem.objective.by_case
        rows = settings.only_rows or range(self._objective.rows)
        if not all(0 <= row < self._objective.rows for row in settings.only_rows):
            raise InputError("The rows to learn from are not in the data.")  # kernels do not check
        self._order = np.array(rows) if settings.only_rows else np.arange(len(rows))
        self._ordered_epoch = np.array([-1])
        self.batch_size = min(settings.batch_size if BATCH_SIZE in self.options else 1, len(rows))
        super().__init__(problem, settings)
        self._parameters = SgdParameters(
            rate=float(self.rate),
            decay=settings.schedule == "decay",
            book_schedule=settings.schedule == "book",
            batch_size=int(self.batch_size),
            shuffle=bool(settings.shuffle and not settings.only_rows),
            seed=int(settings.seed),
            adam=self.adam,
            largest_gradient=float(problem.term_sizes().max()) * math.sqrt(self._objective.rows),
        )
        self._scratch = np.empty(problem.terms + self.batch_size * problem.outputs)
        self.steps_per_epoch = -(-len(rows) // self.batch_size)
        row_work = (
            problem.standard.work // problem.standard.rows if problem.is_sparse else problem.terms
        )
        self.step_work = self.batch_size * (4 * row_work + _STEP_OVERHEAD)
        self.step_work += problem.terms * problem.is_sparse
        epochs = max(5, -(-self.enough_steps // self.steps_per_epoch))
        self.default_steps = epochs * self.steps_per_epoch

    def begin(self, state: Floats) -> None:
        self.fill_costs(state[None])

    def advance(self, state: Floats, stop: int, stride: int, records: Floats) -> int:
        rule = self._objective.l2, self._parameters, self._order, self._ordered_epoch, self._scratch
        by_row = self._objective.by_row
        rows, sparse = (by_row, None) if self._objective.y is None else (None, by_row)
        return kernels.descend_by_rows(rows, sparse, *rule, state, stop, stride, records)

    def reach(self, steps: int) -> float:
        return steps * (self._parameters.rate + 0.001) * self._parameters.largest_gradient

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        step, theta = int(before[STEP]), self.theta(before)
        epoch, position = divmod(step, self.steps_per_epoch)
        rows = self._rows_at(epoch, position)
        self._objective.of_rows(rows).evaluate(theta, gradient := np.empty(len(theta)))
        rate = kernels.rate_at(self._parameters, step, epoch, position)
        rows = rows if self._owners is None else self._owners[rows]
        formula, code = "new = old − rate × gradient", ("w = w - rate * gradient",)
        return StepExplanation(formula, {"gradient": gradient}, rate, rows, code=code)

    def _rows_at(self, epoch: int, position: int) -> Ints:
        if self._parameters.shuffle and self._ordered_epoch[0] != epoch:
            kernels.shuffle(self._order, self._parameters.seed, epoch)
            self._ordered_epoch[0] = epoch
        return self._order[position * self.batch_size :][: self.batch_size].copy()

    def automatic_rate(self) -> float:
        return 1 / (self.problem.curvature_bound() + self.problem.row_curvature() / self.batch_size)


class Stochastic(MiniBatch):
    name, title, order = "sgd", "Stochastic descent", 2
    summary = "Each step looks at one row: cheap and noisy."
    options = (RATE, SCHEDULE, SHUFFLE)
    enough_steps = 200_000

    def automatic_rate(self) -> float:
        return 0.5 / self.problem.row_curvature()


class Adam(MiniBatch):
    name, title, order = "adam", "Adam", 5
    summary = "Mini-batches, with a step size of its own for each weight."
    memory = {"mean": VECTOR, "square": VECTOR}
    adam = True

    def reach(self, steps: int) -> float:
        return math.inf  # its moves are bounded by the rate, whatever θ is

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        plain = super().explain(before, after)
        mean, square = self.part(after, "mean"), self.part(after, "square")
        return StepExplanation(
            f"new = old − rate × mean / (root + {ADAM_EPSILON:g})",
            {
                **plain.columns,
                "mean": mean / (1 - ADAM_MEAN ** after[STEP]),
                "root": np.sqrt(square / (1 - ADAM_SQUARE ** after[STEP])),
            },
            plain.rate,
            plain.rows,
            note="The mean is a running average of the gradient, and the root comes from one of "
            "its square. Both are corrected for their start at 0.",
            code=(
                f"m = {ADAM_MEAN} * m + {1 - ADAM_MEAN:g} * gradient",
                f"v = {ADAM_SQUARE} * v + {1 - ADAM_SQUARE:g} * gradient**2",
                f"mean = m / (1 - {ADAM_MEAN}**step)",
                f"root = np.sqrt(v / (1 - {ADAM_SQUARE}**step))",
                f"w = w - rate * mean / (root + {ADAM_EPSILON:g})",
            ),
            given={
                "m": self.part(before, "mean"),
                "v": self.part(before, "square"),
                "step": after[STEP],
            },
        )

    def automatic_rate(self) -> float:
        return 0.05 / float(self.problem.term_sizes().max())
