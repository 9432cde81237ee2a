"""What is worked out about the frame in sight: its scores, the optimum and the advice."""

import time
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Signal

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.training.timeline import Timeline
from logreg_gui.app.training.trainer import Trainer
from logreg_gui.core.arrays import Floats
from logreg_gui.core.evaluation.metrics import Confusion, Evaluation, confusion, evaluate
from logreg_gui.core.problem.problem import Optimum, Problem
from logreg_gui.core.training.advice import diagnose
from logreg_gui.core.training.advice.advice import Advice
from logreg_gui.core.training.run import Frame
from logreg_gui.core.training.segment import Segment

_QUICK_CELLS = 300_000
_QUICK_TO_SORT = 5_000
_STEPS_TO_SETTLE = 128
_SECONDS_BETWEEN_SCORINGS = 0.2


@dataclass(frozen=True, eq=False)
class FrameScores:
    frame: Frame
    z: Floats
    confusion: Confusion
    test_z: Floats | None
    test_confusion: Confusion | None


def score(frame: Frame) -> FrameScores:
    model, train, test = frame.model, frame.data.train, frame.data.test
    z = model.scores(train.x)
    counted = confusion(z, train.y, model.cut, train.counts)
    if not test:
        return FrameScores(frame, z, counted, None, None)
    test_z = model.scores(test.x)
    return FrameScores(frame, z, counted, test_z, confusion(test_z, test.y, model.cut, test.counts))


def evaluations(scored: FrameScores, label: int) -> dict[str, Evaluation]:
    data = scored.frame.data
    found = {"training": evaluate(scored.z, data.train, data.coding, label)}
    if data.test and scored.test_z is not None:
        found["test"] = evaluate(scored.test_z, data.test, data.coding, label)
    return found


def is_quick(frame: Frame) -> bool:
    """Whether a pass over the frame's rows fits into a frame of the screen."""
    return (len(frame.data.train) + len(frame.data.test or ())) * frame.problem.terms < _QUICK_CELLS


class Analysis(QObject):
    """Facts about the frame in sight. On large data they may lag, but never show another run."""

    scoredChanged = Signal()
    evaluated = Signal()
    """`evaluation` has a later answer."""
    optimumChanged = Signal()
    adviceChanged = Signal()

    def __init__(self, jobs: Jobs, timeline: Timeline, trainer: Trainer) -> None:
        super().__init__()
        self._jobs, self._timeline, self._trainer = jobs, timeline, trainer
        self.scored: FrameScores | None = None
        self.optimum: Optimum | None = None
        """For the problem of the frame in sight."""
        self.advice: Advice | None = None
        """About the current run's last step."""
        self._problem: Problem | None = None
        self._next_scoring = 0.0
        self._evaluations: dict[str, Evaluation] = {}
        self._asked: tuple[Floats, int] | None = None
        self._diagnosed: tuple[Segment, int, object] | None = None
        timeline.frameChanged.connect(self._follow_frame)
        timeline.frameChanged.connect(self._follow_run)
        timeline.runsChanged.connect(self._follow_run)
        trainer.stateChanged.connect(self._follow_run)

    def evaluation(self, label: int) -> dict[str, Evaluation]:
        """For "training" and "test". It is worked out only when a view asks, and once for all."""
        scored, asked = self.scored, self._asked
        if asked and asked[1] != label:
            self._drop_evaluations()
        # A new threshold keeps the record, and moves no curve.
        if scored and not (asked and asked[0] is scored.frame.record and asked[1] == label):
            self._asked = scored.frame.record, label
            if scored.z.size + len(scored.frame.data.test or ()) < _QUICK_TO_SORT:
                self._evaluations = evaluations(scored, label)
            else:
                work = partial(evaluations, scored, label)
                self._jobs.start("evaluation", work, self._take_evaluations, queued=True)
        return self._evaluations

    def _follow_frame(self) -> None:
        frame = self._timeline.frame
        problem = frame.problem if frame else None
        if problem is not self._problem:
            self._problem = problem
            self._jobs.cancel("optimum")
            self._jobs.cancel("scores")
            self.optimum = problem.known_optimum if problem else None
            if problem and not self.optimum:
                self._jobs.start("optimum", lambda: problem.optimum, self._take_optimum)
            self.optimumChanged.emit()
        if self.scored and not (frame and frame.segment is self.scored.frame.segment):
            self._jobs.cancel("scores")
            self._take_scores(None)
        now = time.monotonic()
        # Scoring many rows for every frame would take a core from the training.
        resting = self._trainer.computing and now < self._next_scoring
        if frame and (is_quick(frame) or not resting):
            self._next_scoring = now + _SECONDS_BETWEEN_SCORINGS
            self._jobs.start(
                "scores",
                lambda: score(frame),
                self._take_scores,
                inline=is_quick(frame),
                queued=True,
            )

    def _follow_run(self) -> None:
        run, trainer = self._timeline.run, self._trainer
        subject: tuple[Segment, int, object] | None = None
        if run and not trainer.preparing and not run.segment.settings.only_rows:
            steps = run.segment.last_step
            if not trainer.computing:
                subject = (run.segment, steps, run.status) if steps or run.status else None
            elif steps >= _STEPS_TO_SETTLE and run.segment.settings.rate and not run.status:
                # A rate that is far too high need not wait for the end to be named.
                subject = run.segment, steps.bit_length(), "training"
        if subject == self._diagnosed:
            return
        before, self._diagnosed = self._diagnosed, subject
        self._jobs.cancel("advice")
        if not (before and subject and before[0] is subject[0]):
            self._take_advice(None)
        if run and subject:
            last = run.snapshot().recorded_frame(run.last_step)
            self._jobs.start("advice", lambda: diagnose(last), self._take_advice)

    def _take_scores(self, scored: FrameScores | None) -> None:
        self.scored = scored
        if scored is None:
            self._drop_evaluations()
        self.scoredChanged.emit()

    def _take_evaluations(self, found: dict[str, Evaluation]) -> None:
        self._evaluations = found
        self.evaluated.emit()

    def _drop_evaluations(self) -> None:
        self._jobs.cancel("evaluation")
        self._evaluations, self._asked = {}, None

    def _take_optimum(self, optimum: Optimum) -> None:
        self.optimum = optimum
        self.optimumChanged.emit()

    def _take_advice(self, advice: Advice | None) -> None:
        if advice != self.advice:
            self.advice = advice
            self.adviceChanged.emit()
