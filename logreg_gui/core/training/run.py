"""A run: one model's whole history, and the frames that it can be viewed at."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.evaluation.summary import Summary
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import COST, STEP, Status, describe_ending
from logreg_gui.core.training.finding import Finding
from logreg_gui.core.training.segment import Segment


@dataclass(frozen=True, eq=False)
class Run:
    """One training from start to end. An edit of the data on the way begins a new segment."""

    number: int
    name: str
    segments: tuple[Segment, ...]
    own_start: bool = True
    """False if it began from given weights rather than from its settings' start."""
    first_step: int = 0
    """Above 0 once early segments have been forgotten."""
    finding: Finding | None = None
    """The verdict, if its steps came from the user's own loop."""

    @cached_property
    def starts(self) -> list[int]:
        """The step at which each segment begins, which is also the last step of the one before."""
        lengths = (segment.last_step for segment in self.segments[:-1])
        return list(accumulate(lengths, initial=self.first_step))

    @property
    def segment(self) -> Segment:
        """The last one, which alone can still grow."""
        return self.segments[-1]

    @property
    def last_step(self) -> int:
        return self.starts[-1] + self.segment.last_step

    @property
    def status(self) -> Status | None:
        return self.segment.status

    def snapshot(self) -> "Run":
        """The run as it is now, for another thread to read while this one goes on."""
        return replace(self, segments=(*self.segments[:-1], self.segment.snapshot()))

    def continued(self, segment: Segment) -> "Run":
        """The run with a further segment, which replaces a last one that has no steps."""
        if self.segment.last_step == 0:
            return replace(self, segments=(*self.segments[:-1], segment), own_start=False)
        return replace(self, segments=(*self.segments, segment))

    def without_first_segment(self) -> "Run":
        return replace(self, segments=self.segments[1:], own_start=False, first_step=self.starts[1])

    def recorded_frame(self, step: int, threshold: float = 0.5) -> "Frame":
        """The recorded frame at `step`, or the nearest before it; see `Frame.later`."""
        step = min(max(step, self.first_step), self.last_step)
        index = bisect_right(self.starts, step) - 1
        segment, start = self.segments[index], self.starts[index]
        record = segment.trace.at_or_before(step - start)
        status = segment.status if step == self.last_step else None
        return Frame(self, segment, start, record, status, threshold)

    def frame(self, step: int, threshold: float = 0.5) -> "Frame":
        return self.recorded_frame(step, threshold).later(min(step, self.last_step))


@dataclass(frozen=True, eq=False)
class Frame:
    """A run at one step. Everything that is shown is computed from one of these."""

    run: Run
    segment: Segment
    segment_start: int
    record: Floats
    status: Status | None
    """The run's ending, if this is where it ended."""
    threshold: float

    @property
    def step(self) -> int:
        return self.segment_start + int(self.record[STEP])

    @property
    def problem(self) -> Problem:
        return self.segment.problem

    @property
    def data(self) -> Dataset:
        return self.segment.problem.data

    @property
    def theta(self) -> Floats:
        return self.segment.solver.theta(self.record)

    @property
    def cost(self) -> float:
        return float(self.record[COST])

    @property
    def test_cost(self) -> float | None:
        return None if math.isnan(self.record[-1]) else float(self.record[-1])

    @cached_property
    def model(self) -> Model:
        return self.segment.solver.model(self.record, self.threshold)

    @cached_property
    def ending(self) -> Message | None:
        """How the run ended, if it did so here."""
        if self.status is Status.SEPARABLE and self.problem.objective.margins(self.theta).min() > 0:
            text = "Every point is on its own side after {steps:# step|# steps}"
            return Message(text, steps=self.step)
        if self.status is Status.STEP_LIMIT and self.segment.given:
            return Message("Ended after {steps:# step|# steps}", steps=self.step)
        return describe_ending(self.status, self.step) if self.status else None

    @property
    def result(self) -> Result:
        return Result(
            self.model,
            self.status or Status.STOPPED,
            self.step,
            self.cost,
            self.data,
            self.problem.settings,
            SolverSettings("given") if self.segment.given else self.segment.settings,
        )

    @cached_property
    def summary(self) -> Summary:
        """Its figures take a pass over the rows or more, so read them in a job."""
        return Summary(self.result)

    def work_to(self, step: int) -> int:
        """Roughly the multiplications that `later` takes."""
        if step <= self.step:
            return 0
        return (step - self.step) * self.segment.solver.step_work + self.problem.standard.work

    def later(self, step: int) -> "Frame":
        """The frame at a later step of this segment, by repeating the steps. Safe on any thread."""
        if step <= self.step:
            return self
        return replace(self, record=self.segment.replay(self.record, step - self.segment_start))
