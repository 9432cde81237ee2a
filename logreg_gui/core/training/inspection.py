"""One step laid out so that it can be checked with a calculator."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.model import log_losses, sigmoid
from logreg_gui.core.problem.state import STEP
from logreg_gui.core.solvers.base import StepExplanation
from logreg_gui.core.training.run import Frame


@dataclass(frozen=True, eq=False)
class RowTerms:
    """Some rows at one step, in the solver's coordinates."""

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


def inspect(frame: Frame) -> Inspection:
    runner = frame.segment.runner(frame.record)
    before = runner.state
    after = runner.replay(int(before[STEP]) + 1)
    with np.errstate(all="ignore"):
        explanation = runner.solver.explain(before, after)
    return Inspection(frame, explanation, runner.solver.theta(after))


def row_terms(frame: Frame, rows: Ints) -> RowTerms:
    y = frame.data.train.y[rows]
    x = frame.problem.objective.design[1:, rows].T * (2 * y[:, None] - 1)
    with np.errstate(over="ignore", invalid="ignore"):
        z = frame.theta[0] + x @ frame.theta[1:]
        return RowTerms(x, z, sigmoid(z), y, sigmoid(z) - y, log_losses(z, y))
