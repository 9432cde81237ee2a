"""Stepping a solver to its ending: the one loop behind the window, the command line and Python."""

import copy
import math
from dataclasses import replace

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.model import logit
from logreg_gui.core.model.settings import MAX_STEPS, ModelSettings, SolverSettings, check_threshold
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.parallel import one_blas_thread
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.separation import CONFIDENT
from logreg_gui.core.problem.state import COST, LARGEST_SQUARED_NORM, STEP, Status
from logreg_gui.core.solvers.catalogue import build_solver, check_supported
from logreg_gui.core.solvers.starts import starting_theta

_WORK_IN_A_SLICE = 40_000_000
_NEVER = 2 * MAX_STEPS


class Runner:
    """Steps a solver. Endings are checked at fixed steps, so pauses do not change a run."""

    def __init__(
        self, problem: Problem, settings: SolverSettings, theta: Floats | None = None
    ) -> None:
        self.problem = problem
        self.solver = solver = build_solver(problem, settings)
        if settings.steps is not None:
            self.limit = settings.steps
        elif settings.epochs is not None:
            self.limit = min(settings.epochs * solver.steps_per_epoch, MAX_STEPS)
        else:
            self.limit = solver.default_steps
        self.state = np.zeros(solver.state_size)
        if theta is None:
            theta = starting_theta(problem, settings.init or solver.default_init, settings.seed)
        solver.theta(self.state)[:] = theta
        solver.begin(self.state)
        self._first_size = kernels.largest(solver.theta(self.state))
        if solver.rate and not self._first_size < LARGEST_SQUARED_NORM**0.5 / problem.terms:
            raise InputError("The weights are too large for this solver unscaled. Turn scaling on.")
        # A power of two, so that slices end on recorded steps.
        self._steps_in_a_slice = 1 << (_WORK_IN_A_SLICE // solver.step_work // 2).bit_length()
        # Stochastic solvers are checked after whole epochs, and not after every tiny one.
        epoch, stochastic = solver.steps_per_epoch, solver.stochastic
        self._check_unit = epoch * -(-500 // epoch) if stochastic else 1
        self._checks_per_doubling = 1 if stochastic else 16
        self.status: Status | None = None

    @property
    def step(self) -> int:
        return int(self.state[STEP])

    @one_blas_thread
    def advance(self, stop: int = MAX_STEPS, dense: int = 0) -> Floats:
        """Take one short slice of steps towards `stop`, and return the states worth recording.

        Those are every step below `dense`, then `dense / 2` for each doubling; 0 records none.
        Cancelling leaves the runner where it was.
        """
        step, solver = self.step, self.solver
        units = step // self._check_unit
        gap = stride_at(units, 2 * self._checks_per_doubling)
        check = min((units // gap + 1) * gap * self._check_unit, self.limit)
        if solver.proves_convergence:
            check = self.limit
        stop = min(stop, check, step + self._steps_in_a_slice)
        stride = _NEVER
        if dense:
            stride = stride_at(step, dense)
            stop = min(stop, max(dense, 1 << step.bit_length()))
        state = self.state.copy()
        records = np.empty(((stop - step) // stride + 1, len(state)))
        records = records[: solver.advance(state, stop, stride, records)]
        status = self._ending(state, stop, checking=stop == check)
        if len(records):
            solver.fill_costs(records)
        if len(records) and records[-1, STEP] == state[STEP]:
            state[COST] = records[-1, COST]
        elif dense or status:
            solver.fill_costs(state[None])
        self.state, self.status = state, status
        return records

    def resumed(self, state: Floats) -> "Runner":
        """A runner at a state of the same run, which another thread can use."""
        twin = copy.copy(self)
        rate, speed_up = self.solver.rate or None, self.solver.speed_up
        settings = replace(self.solver.settings, rate=rate, speed_up=speed_up)
        twin.solver = type(self.solver)(self.problem, settings)
        twin.state, twin.status = state.copy(), None
        return twin

    @one_blas_thread
    def replay(self, stop: int) -> Floats:
        """Go to step `stop`, or as near as θ stays finite, with no regard for endings."""
        state, no_records = self.state.copy(), np.empty((0, len(self.state)))
        for first in range(self.step, stop, self._steps_in_a_slice):
            progress.report()
            self.solver.advance(
                state, min(first + self._steps_in_a_slice, stop), _NEVER, no_records
            )
        self.solver.fill_costs(state[None])
        self.state = state
        return state

    def _ending(self, state: Floats, stop: int, checking: bool) -> Status | None:
        own = self.solver.own_ending(state)
        if own is Status.CONVERGED or own is Status.SEPARABLE:
            return own
        if own is None and state[STEP] < stop:
            return Status.DIVERGED
        out_of_steps = own is not None or stop == self.limit
        if (checking or own) and not self.solver.proves_convergence:
            if self._has_run_away(state):
                return Status.DIVERGED
            # Finding the optimum costs about this many passes: wait until they are spent.
            worth_judging = (
                stop >= min(self.problem.terms, MAX_TERMS) // 8 * self.solver.steps_per_epoch
            )
            judged = worth_judging or out_of_steps
            if judged and (ending := ending_at(self.problem, self.solver.theta(state))):
                return ending
        if not out_of_steps:
            return None
        if self.problem.optimum.separable is not None:
            return Status.SEPARABLE
        return own or Status.STEP_LIMIT

    def _has_run_away(self, state: Floats) -> bool:
        """The loss's gradient is bounded, so growth far beyond linear can only be geometric."""
        size = kernels.largest(self.solver.theta(state))
        bound = self._first_size + self.solver.reach(int(state[STEP]))
        return bool(size > 1000 * bound) or not math.isfinite(state[COST])


def stride_at(step: int, dense: int) -> int:
    """1 below `dense`, a power of two; from there on it doubles whenever the step does."""
    return 1 << max(0, step.bit_length() - dense.bit_length() + 1)


def ending_at(problem: Problem, theta: Floats) -> Status | None:
    """The ending that θ has reached, if any, measured against the problem's optimum."""
    optimum, objective = problem.optimum, problem.standard
    standard = problem.to_standard(theta)
    if optimum.separable is not None:
        margins = objective.margins(standard)
        if not margins[optimum.separable].min() >= logit(CONFIDENT):
            return None
        rest = np.where(optimum.separable, np.inf, margins).reshape(len(margins), -1)
        loss_of_the_rest = objective.mean(np.logaddexp.reduce(-rest, axis=1, initial=0))
        return Status.SEPARABLE if loss_of_the_rest <= optimum.cost + 1e-4 else None
    if not optimum.exists:
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        remaining = objective.centred(optimum.theta - standard)
        if optimum.flat.size:
            remaining -= optimum.flat @ (optimum.flat.T @ remaining)
    if not kernels.negligible(remaining, optimum.theta):
        return None
    # Equal scores are not enough under L1, which tells repeated terms apart.
    cost = objective.costs(standard[None])[0]
    return Status.CONVERGED if math.isclose(cost, optimum.cost, rel_tol=1e-8) else None


@one_blas_thread
def fit_dataset(
    data: Dataset,
    model_settings: ModelSettings,
    solver_settings: SolverSettings,
    threshold: float = 0.5,
) -> Result:
    if check_threshold(threshold) != 0.5 and data.coding.classes:
        raise InputError(
            "A threshold needs two classes. With more, the likeliest one is predicted."
        )
    check_supported(model_settings, solver_settings)
    runner = Runner(Problem(data, model_settings), solver_settings)
    while runner.status is None:
        progress.report(runner.step / max(runner.limit, 1))
        runner.advance()
    model = runner.solver.model(runner.state, threshold)
    cost = float(runner.state[COST])
    return Result(model, runner.status, runner.step, cost, data, model_settings, solver_settings)
