"""One step laid out so that it can be checked with a calculator."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import log_losses, probabilities_of
from logreg_gui.core.model.settings import SUMMED
from logreg_gui.core.problem.firth import FirthObjective
from logreg_gui.core.problem.state import STEP
from logreg_gui.core.solvers.base import StepExplanation
from logreg_gui.core.training.run import Frame


@dataclass(frozen=True, eq=False)
class RowTerms:
    """Some rows at one step, in the solver's coordinates.

    With several classes, `z`, `p` and `error` are rows × classes.
    """

    x: Floats
    z: Floats
    p: Floats
    y: Floats
    error: Floats
    loss: Floats


@dataclass(frozen=True, eq=False)
class Inspection:
    """The step that follows `frame`, with its arithmetic."""

    frame: Frame
    explanation: StepExplanation
    new_theta: Floats

    @property
    def row_count(self) -> int:
        rows = self.explanation.rows
        return len(self.frame.data.train) if rows is None else len(rows)

    @property
    def counts(self) -> Floats | None:
        """The cases in each row. A stochastic step takes single cases, so it has none."""
        return self.frame.data.train.counts if self.explanation.rows is None else None

    @property
    def cases(self) -> int:
        return self.row_count if self.counts is None else int(self.frame.problem.objective.cases)

    @cached_property
    def leverages(self) -> Floats | None:
        """For Firth's fit, the diagonal of the hat matrix, with all of a row's cases together."""
        if not isinstance(objective := self.frame.problem.objective, FirthObjective):
            return None
        found = objective.leverages(self.frame.theta)
        return found[-1] if found else None

    @property
    def summed(self) -> bool:
        """Whether the gradient is the sum over the rows, and not their mean."""
        segment = self.frame.segment
        return segment.settings.summed and SUMMED in segment.solver.options

    @property
    def l2(self) -> Floats:
        """What multiplies each weight in the gradient."""
        return self.frame.problem.objective.l2 * (self.cases if self.summed else 1)


def inspect(frame: Frame) -> Inspection:
    if frame.segment.given:
        new = frame.segment.solver.theta(frame.segment.trace.at_or_before(frame.record[STEP] + 1))
        note = Message("The change is as it was recorded.")
        told = StepExplanation("new = old + change", {"change": new - frame.theta}, note=note)
        return Inspection(frame, told, new)
    runner = frame.segment.runner(frame.record)
    before = runner.state
    after = runner.replay(int(before[STEP]) + 1)
    with np.errstate(all="ignore"):
        explanation = runner.solver.explain(before, after)
    if after[STEP] == before[STEP] and not runner.solver.own_ending(before):
        explanation = StepExplanation("new = old", {}, note="The next step is too large to take.")
    return Inspection(frame, explanation, runner.solver.theta(after))


def row_terms(frame: Frame, rows: Ints) -> RowTerms:
    y = frame.data.train.y[rows]
    x, table = (
        frame.problem.objective.terms_of(rows),
        frame.theta.reshape(frame.problem.outputs, -1),
    )
    with np.errstate(over="ignore", invalid="ignore"):
        z = x @ (table.T if len(table) > 1 else table[0])
        p = probabilities_of(z)
        wanted = y if z.ndim == 1 else np.arange(len(table)) == y[:, None]
        return RowTerms(x[:, 1:], z, p, y, p - wanted, log_losses(z, y))
