"""What every solver offers to the runner and to the step inspector."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import STEP, THETA, Status


@dataclass(frozen=True, eq=False)
class StepExplanation:
    """The arithmetic of one step, between the gradient and the new weights."""

    formula: str
    columns: dict[str, Floats]
    """Named quantities with a value for each parameter."""
    rate: float | None = None
    rows: Ints | None = None
    """The rows that the step looks at; None for all."""


class Solver(ABC):
    """Steps are a pure function of the state (see `core.state`), so they can be replayed."""

    memory_size: int
    default_steps: int
    rate: float | None = None
    """The starting rate, for a solver that has one."""
    steps_per_epoch = 1
    step_work: int
    """Roughly the multiplications in one step."""

    def __init__(self, problem: Problem, settings: SolverSettings) -> None:
        self.problem, self.settings = problem, settings

    @abstractmethod
    def begin(self, state: Floats) -> None:
        """Fill in the cost and the memory of a state that has only its θ."""

    @abstractmethod
    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        """How the step between two states came about."""

    def step(self, state: Floats) -> bool:
        """Take one step in place, or return False. Unused where `advance` is compiled."""
        raise NotImplementedError

    def advance(self, state: Floats, stop: int, stride: int, records: Floats) -> int:
        """Step until `stop`, recording each multiple of `stride`. Returns the record count."""
        count = 0
        while state[STEP] < stop and self.step(state):
            if state[STEP] % stride == 0:
                records[count] = state
                count += 1
        return count

    def fill_costs(self, states: Floats) -> None:  # noqa: B027
        """Set the costs, for a solver whose steps do not compute them."""

    def own_ending(self, state: Floats) -> Status | None:
        """An ending that the solver found by itself."""
        return None

    def reach(self, steps: int) -> float:
        """How far `steps` steps can move a parameter if θ does not feed its own growth."""
        return math.inf

    def theta(self, state: Floats) -> Floats:
        return state[THETA : THETA + self.problem.terms]

    def memory(self, state: Floats) -> Floats:
        return state[THETA + self.problem.terms :]


def curvature_bound(problem: Problem) -> float:
    """L: the cost bends most where every p is ½."""
    hessian = problem.objective.hessian(np.zeros(problem.terms))
    return float(np.linalg.eigvalsh(_finite(hessian))[-1])


def term_sizes(problem: Problem) -> Floats:
    """The root mean square of each term as the solver sees it, the intercept's first."""
    if problem.settings.scale:
        return np.ones(problem.terms)
    return np.concatenate([[1.0], np.hypot(problem.centre, problem.spread * ~problem.constant)])


def row_curvature(problem: Problem) -> float:
    """L for an average row on its own."""
    with np.errstate(over="ignore"):
        squares = np.array([np.sum(term_sizes(problem) ** 2)])
    return float(_finite(squares)[0] / 4 + problem.objective.l2[-1])


def _finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise InputError("The values are too large for this solver unscaled. Turn scaling on.")
    return values
