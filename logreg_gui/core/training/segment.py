"""The part of a run that is on one version of the data, and its recorded states."""

import copy
import mmap
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import STEP, THETA, Status
from logreg_gui.core.solvers.base import Solver
from logreg_gui.core.training.runner import Runner, stride_at

_BYTES_FOR_A_TRACE = 24 << 20
_QUICK_TO_COPY = 1 << 15
_MOST_DENSE = 1 << 15
_WORK_FOR_COSTS = 200_000_000


class Trace:
    """A segment's records: each is a solver's state, followed by its test cost or NaN.

    The newest record may be off the recording schedule; the next ones then replace it.
    """

    def __init__(self, records: Floats) -> None:
        # Stored by column, because plots read whole columns every frame.
        self._columns = np.array(records.T, order="C")
        self._count = len(records)
        self._shared = 0
        """How many of the records a snapshot may be reading."""

    @property
    def columns(self) -> Floats:
        return self._columns[:, : self._count]

    @property
    def last_step(self) -> int:
        return int(self._columns[STEP, self._count - 1])

    @property
    def nbytes(self) -> int:
        return self.columns.nbytes

    def snapshot(self) -> "Trace":
        """The records so far. Nothing is copied unless one of them must be replaced."""
        self._shared = self._count
        twin = copy.copy(self)
        twin._columns = self.columns  # with no room, so that it cannot write into this one's
        return twin

    def extend(self, records: Floats, replace_newest: bool, most: int) -> None:
        """A long trace takes room for the `most` records at once: copying it would drop a frame."""
        first = self._count - replace_newest
        count = first + len(records)
        if first < self._shared or count > self._columns.shape[1]:
            width = len(self._columns)
            if count * width < _QUICK_TO_COPY:
                grown = np.empty((width, 2 * count))
            else:
                # Only what is written takes memory. numpy's huge pages took up to 50 ms to arrive.
                room = 8 * width * (most if most >= count else 2 * count)
                grown = np.frombuffer(mmap.mmap(-1, room, access=mmap.ACCESS_COPY))
                grown = grown.reshape(width, -1)
            grown[:, :first] = self._columns[:, :first]
            self._columns, self._shared = grown, 0
        self._columns[:, first:count] = records.T
        self._count = count

    def at_or_before(self, step: int) -> Floats:
        columns = self.columns
        return columns[:, np.searchsorted(columns[STEP], step, side="right") - 1].copy()


def affordable_density(steps: int, width: int, most: int) -> int:
    """The largest `dense` (see `Runner.advance`) whose records of `steps` steps fit the budget."""
    dense = 1 << max(most.bit_length() - 1, 1)
    while dense > 2 and _most_records(steps, dense) * width * 8 > _BYTES_FOR_A_TRACE:
        dense //= 2
    return dense


def _most_records(steps: int, dense: int) -> int:
    doublings = max(0, steps.bit_length() - dense.bit_length() + 1)
    return min(steps, dense) + doublings * dense // 2


@dataclass(frozen=True, eq=False)
class RecordBatch:
    """New records on their way from the thread that computed them to `Segment.add`."""

    records: Floats
    status: Status | None


@dataclass(frozen=True)
class SegmentPlan:
    """What was chosen automatically when a segment began, and must hold for the rest of it."""

    rate: float | None
    limit: int
    dense: int
    """See `Runner.advance`."""
    speed_up: tuple[int, float] | None = None
    given: bool = False
    """No solver took these steps, so all are recorded. The settings name the most like one."""


class Segment:
    """Steps on one problem, counted from its own start. Only the timeline adds to a kept one."""

    def __init__(
        self, problem: Problem, settings: SolverSettings, theta: Floats | None = None
    ) -> None:
        self.problem, self.settings = problem, settings
        self._origin = Runner(problem, settings, theta)
        self.limit = self._origin.limit
        self.status: Status | None = None
        self.given = False
        most = _MOST_DENSE
        if self.solver.stochastic:
            # These solvers never see the whole cost, so each record takes a pass of its own.
            most = min(most, max(32, _WORK_FOR_COSTS // problem.objective.work))
        self._dense = affordable_density(self.limit, len(self._origin.state) + 1, most)
        self.trace = Trace(self._with_test_costs(self._origin.state[None]))

    @classmethod
    def recorded(
        cls,
        problem: Problem,
        settings: SolverSettings,
        plan: SegmentPlan,
        trace: Trace,
        status: Status | None,
    ) -> "Segment":
        """A segment that was computed earlier, perhaps by a version that chose another plan."""
        fixed = replace(settings, rate=plan.rate, steps=plan.limit, speed_up=plan.speed_up)
        segment = cls(problem, fixed, trace.columns[THETA : THETA + problem.terms, 0])
        segment.settings, segment._dense = settings, plan.dense
        segment.trace, segment.status, segment.given = trace, status, plan.given
        return segment

    def snapshot(self) -> "Segment":
        """The segment as it is now, for another thread to read while this one grows."""
        twin = copy.copy(self)
        twin.trace = self.trace.snapshot()
        return twin

    @property
    def plan(self) -> SegmentPlan:
        rate, speed_up = self.solver.rate or None, self.solver.speed_up
        return SegmentPlan(rate, self.limit, self._dense, speed_up, self.given)

    @property
    def solver(self) -> Solver:
        """The solver, to ask about its rate and traits. To take steps, use `runner`."""
        return self._origin.solver

    @property
    def last_step(self) -> int:
        return self.trace.last_step

    def runner(self, record: Floats) -> Runner:
        return self._origin.resumed(record[:-1])

    def compute(self, runner: Runner, stop: int) -> RecordBatch:
        """One slice towards `stop`. Safe on any thread."""
        states = runner.advance(stop, self._dense)
        if not len(states) or states[-1, STEP] != runner.step:
            states = np.vstack([states, runner.state])
        return RecordBatch(self._with_test_costs(states), runner.status)

    def add(self, batch: RecordBatch) -> None:
        newest = self.last_step
        off_schedule = newest % stride_at(newest, self._dense) != 0
        replacing = off_schedule or batch.records[0, STEP] == newest
        self.trace.extend(batch.records, replacing, _most_records(self.limit, self._dense) + 2)
        self.status = batch.status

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
        records[:, -1] = self.solver.test_costs(states)
        return records
