"""Deciding whether a run is over, and saying how it ended."""

import math

import numpy as np

from logreg_gui.core import kernels
from logreg_gui.core.arrays import Floats
from logreg_gui.core.model import logit
from logreg_gui.core.problem import Problem
from logreg_gui.core.solvers.newton_method import CONFIDENT
from logreg_gui.core.status import Status


def arrival(problem: Problem, theta: Floats) -> Status | None:
    """Whether θ is as good as it gets, measured against where Newton's steps lead."""
    optimum, objective = problem.optimum, problem.standard
    standard = problem.to_standard(theta)
    if optimum.separable is not None:
        margins = objective.margins(standard)
        if not margins[optimum.separable].min() >= logit(CONFIDENT):
            return None
        loss_of_the_rest = np.logaddexp(0, -margins[~optimum.separable]).sum() / len(margins)
        return Status.SEPARABLE if loss_of_the_rest <= optimum.cost + 1e-4 else None
    if not optimum.exists:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        remaining = optimum.theta - standard
        if optimum.flat.size:
            remaining -= optimum.flat @ (optimum.flat.T @ remaining)
    if not kernels.negligible(remaining, optimum.theta):
        return None
    # Equal scores are not enough under L1, which tells repeated terms apart.
    cost = objective.costs(standard[None])[0]
    return Status.CONVERGED if math.isclose(cost, optimum.cost, rel_tol=1e-8) else None


def describe_ending(status: Status, steps: int) -> str:
    count = f"{steps:,} step{'' if steps == 1 else 's'}"
    return {
        Status.CONVERGED: f"Converged in {count}",
        Status.STEP_LIMIT: f"Reached the limit of {count}",
        Status.SEPARABLE: f"Separable classes, so no single best model; stopped after {count}",
        Status.DIVERGED: f"Diverged after {count}: the rate is too high",
        Status.STOPPED: f"Stopped unfinished after {count}",
    }[status]
