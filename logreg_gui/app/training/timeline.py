"""The kept runs and the cursor. Every view draws the frames that it holds."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from logreg_gui.app.jobs import Jobs
from logreg_gui.core.training.history import trim
from logreg_gui.core.training.run import Frame, Run

QUICK_WORK = 4_000_000
"""Multiplications that fit into a frame unnoticed."""


class Timeline(QObject):
    frameChanged = Signal()
    runsChanged = Signal()
    """The list, the current run or which are shown. `frameChanged` comes with it."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.runs: list[Run] = []
        self.run: Run | None = None
        self.step = 0
        self.frames: list[Frame] = []
        """The current run's first, then one for each other shown run."""
        self._threshold = 0.5

    @property
    def frame(self) -> Frame | None:
        return self.frames[0] if self.frames else None

    @property
    def shown_runs(self) -> list[Run]:
        if self.run is None:
            return []
        return [self.run, *(run for run in self.runs if run.shown and run is not self.run)]

    @property
    def first_step(self) -> int:
        return min((run.first_step for run in self.shown_runs), default=0)

    @property
    def last_step(self) -> int:
        return max((run.last_step for run in self.shown_runs), default=0)

    def replace_runs(self, runs: Sequence[Run], current: Run | None, step: int = 0) -> None:
        self.runs = list(runs)
        self.select(current, step)

    def select(self, run: Run | None, step: int) -> None:
        self.run = run
        trim(self.runs, [run] if run else [])
        self.frames = []
        self.seek(step)
        self.runsChanged.emit()

    def keep_within_budget(self) -> None:
        if trim(self.runs, [self.run] if self.run else []):
            self.select(self.run, self.step)

    def set_shown(self, run: Run, shown: bool) -> None:
        run.shown = shown
        self.select(self.run, self.step)

    def remove(self, run: Run) -> None:
        remaining = [other for other in self.runs if other is not run]
        self.replace_runs(remaining, None if run is self.run else self.run, self.step)

    def set_threshold(self, threshold: float) -> None:
        if threshold != self._threshold:
            self._threshold = threshold
            self._show([replace(frame, threshold=threshold) for frame in self.frames])

    def seek(self, step: int, exact: bool = True) -> None:
        """Where repeating steps takes long, the nearest record shows first, or alone."""
        self.step = step = min(max(step, self.first_step), self.last_step)
        nearest = [run.recorded_frame(step, self._threshold) for run in self.shown_runs]
        wanted = [(frame, min(step, frame.run.last_step)) for frame in nearest]
        quick = sum(frame.work_to(stop) for frame, stop in wanted) < QUICK_WORK
        if not quick:
            self._jobs.cancel(self)
            near_already = self.frame and abs(self.frame.step - step) <= step - nearest[0].step
            if not (exact and near_already):
                self._show(nearest)
        if quick or exact:
            self._jobs.start(
                self, lambda: [f.later(stop) for f, stop in wanted], self._show, inline=quick
            )

    def _show(self, frames: list[Frame]) -> None:
        self.frames = [
            frame
            if frame.threshold == self._threshold
            else replace(frame, threshold=self._threshold)
            for frame in frames
        ]
        self.frameChanged.emit()
