"""A stretch of a run on one problem. Editing the data in mid-run starts the next leg."""

import copy
import math
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem import Problem
from logreg_gui.core.runner import Runner, stride_at
from logreg_gui.core.settings import SolverSettings
from logreg_gui.core.solvers.base import Solver
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.state import STEP, THETA
from logreg_gui.core.status import Status
from logreg_gui.core.trace import Trace, affordable_density

_MOST_DENSE = 1 << 15
_WORK_FOR_COSTS = 200_000_000


@dataclass(frozen=True, eq=False)
class Stretch:
    """New records on their way from the thread that computed them to `Leg.add`."""

    records: Floats
    status: Status | None


@dataclass(frozen=True)
class Course:
    """What was chosen automatically when a leg began, and must hold for the rest of it."""

    rate: float | None
    limit: int
    dense: int
    """See `Runner.advance`."""


class Leg:
    """Steps here count from the leg's own start. Once it is shown, only `add` changes it."""

    def __init__(
        self, problem: Problem, settings: SolverSettings, theta: Floats | None = None
    ) -> None:
        self.problem, self.settings = problem, settings
        self._origin = Runner(problem, settings, theta)
        self.limit = self._origin.limit
        self.status: Status | None = None
        most = _MOST_DENSE
        if SOLVERS[settings.solver].stochastic:
            # These solvers never see the whole cost, so each record takes a pass of its own.
            most = min(most, max(32, _WORK_FOR_COSTS // problem.objective.work))
        self._dense = affordable_density(self.limit, len(self._origin.state) + 1, most)
        self.trace = Trace(self._with_test_costs(self._origin.state[None]))

    @classmethod
    def recorded(
        cls,
        problem: Problem,
        settings: SolverSettings,
        course: Course,
        trace: Trace,
        status: Status | None,
    ) -> "Leg":
        """A leg that was computed earlier, perhaps by a version that chose another course."""
        fixed = replace(settings, rate=course.rate, steps=course.limit)
        leg = cls(problem, fixed, trace.columns[THETA : THETA + problem.terms, 0])
        leg.settings, leg._dense, leg.trace, leg.status = settings, course.dense, trace, status
        return leg

    def snapshot(self) -> "Leg":
        """The leg as it is now, for another thread to read while this one grows."""
        twin = copy.copy(self)
        twin.trace = self.trace.snapshot()
        return twin

    @property
    def course(self) -> Course:
        return Course(self.solver.rate, self.limit, self._dense)

    @property
    def solver(self) -> Solver:
        """For its facts. To step, use `runner`."""
        return self._origin.solver

    @property
    def last_step(self) -> int:
        return self.trace.last_step

    def runner(self, record: Floats) -> Runner:
        return self._origin.resumed(record[:-1])

    def compute(self, runner: Runner, stop: int) -> Stretch:
        """One slice towards `stop`. Safe on any thread."""
        states = runner.advance(stop, self._dense)
        if not len(states) or states[-1, STEP] != runner.step:
            states = np.vstack([states, runner.state])
        return Stretch(self._with_test_costs(states), runner.status)

    def add(self, stretch: Stretch) -> None:
        newest = self.last_step
        off_schedule = newest % stride_at(newest, self._dense) != 0
        self.trace.extend(stretch.records, off_schedule or stretch.records[0, STEP] == newest)
        self.status = stretch.status

    def finish(self) -> None:
        """Compute and add every remaining step, on the calling thread."""
        runner = self.runner(self.trace.at_or_before(self.last_step))
        while self.status is None:
            progress.report()
            self.add(self.compute(runner, self.limit))

    def replay(self, record: Floats, step: int) -> Floats:
        """The record for `step`, from an earlier one. Safe on any thread."""
        if record[STEP] == step:
            return record
        return np.asarray(self._with_test_costs(self.runner(record).replay(step)[None])[0])

    def _with_test_costs(self, states: Floats) -> Floats:
        records = np.empty((len(states), states.shape[1] + 1))
        records[:, :-1] = states
        test = self.problem.test_objective
        thetas = states[:, THETA : THETA + self.problem.terms]
        records[:, -1] = math.nan if test is None else test.costs(thetas)
        return records
