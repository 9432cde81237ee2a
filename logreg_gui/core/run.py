"""A run: one model's whole history, and the frames that it can be viewed at."""

import copy
import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

from logreg_gui.core.arrays import Floats
from logreg_gui.core.dataset import Dataset
from logreg_gui.core.leg import Leg
from logreg_gui.core.model import Model
from logreg_gui.core.problem import Problem
from logreg_gui.core.result import Result
from logreg_gui.core.state import COST, STEP
from logreg_gui.core.status import Status


class Run:
    def __init__(self, number: int, name: str, leg: Leg, own_start: bool = True) -> None:
        self.number, self.name = number, name
        self.own_start = own_start
        """False if it began from given weights rather than from its settings' start."""
        self.legs = [leg]
        self.starts = [0]
        """The step at which each leg begins, which is also the last step of the one before."""
        self.shown = False
        """Whether it is drawn beside the current run."""

    @property
    def leg(self) -> Leg:
        return self.legs[-1]

    @property
    def first_step(self) -> int:
        return self.starts[0]

    @property
    def last_step(self) -> int:
        return self.starts[-1] + self.leg.last_step

    @property
    def status(self) -> Status | None:
        return self.leg.status

    def snapshot(self) -> "Run":
        """The run as it is now, for another thread to read while this one goes on."""
        twin = copy.copy(self)
        twin.legs, twin.starts = [*self.legs[:-1], self.leg.snapshot()], list(self.starts)
        return twin

    def carry_on(self, leg: Leg) -> None:
        if self.leg.last_step == 0:
            self.legs[-1] = leg
            self.own_start = False
        else:
            self.starts.append(self.last_step)
            self.legs.append(leg)

    def forget_first_leg(self) -> None:
        del self.legs[0], self.starts[0]
        self.own_start = False

    def recorded_frame(self, step: int, threshold: float = 0.5) -> "Frame":
        """The recorded frame at `step`, or the nearest before it; see `Frame.later`."""
        step = min(max(step, self.first_step), self.last_step)
        index = bisect_right(self.starts, step) - 1
        leg, start = self.legs[index], self.starts[index]
        record = leg.trace.at_or_before(step - start)
        status = leg.status if step == self.last_step else None
        return Frame(self, leg, start, record, status, threshold)

    def frame(self, step: int, threshold: float = 0.5) -> "Frame":
        return self.recorded_frame(step, threshold).later(min(step, self.last_step))


@dataclass(frozen=True, eq=False)
class Frame:
    """A run at one step. Everything that is shown is computed from one of these."""

    run: Run
    leg: Leg
    leg_start: int
    record: Floats
    status: Status | None
    """The run's ending, if this is where it ended."""
    threshold: float

    @property
    def step(self) -> int:
        return self.leg_start + int(self.record[STEP])

    @property
    def problem(self) -> Problem:
        return self.leg.problem

    @property
    def data(self) -> Dataset:
        return self.leg.problem.data

    @property
    def theta(self) -> Floats:
        return self.leg.solver.theta(self.record)

    @property
    def cost(self) -> float:
        return float(self.record[COST])

    @property
    def test_cost(self) -> float | None:
        return None if math.isnan(self.record[-1]) else float(self.record[-1])

    @cached_property
    def model(self) -> Model:
        return self.problem.model(self.theta, self.threshold)

    @property
    def result(self) -> Result:
        return Result(
            self.model,
            self.status or Status.STOPPED,
            self.step,
            self.cost,
            self.data,
            self.problem.settings,
            self.leg.settings,
        )

    def work_to(self, step: int) -> int:
        """Roughly the multiplications that `later` takes."""
        if step <= self.step:
            return 0
        return (step - self.step) * self.leg.solver.step_work + self.problem.standard.work

    def later(self, step: int) -> "Frame":
        """The frame at a later step of this leg, by repeating the steps. Safe on any thread."""
        if step <= self.step:
            return self
        return replace(self, record=self.leg.replay(self.record, step - self.leg_start))
