"""The thread that steps solvers. It knows nothing of the screen, and only fills a mailbox."""

import atexit
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Condition

from PySide6.QtCore import QThread

from logreg_gui.app.jobs import lower_priority
from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.progress import Cancelled
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.runner import Runner
from logreg_gui.core.training.segment import RecordBatch, Segment


@dataclass(eq=False)
class _Task:
    segment: Segment
    start: int
    step: int
    record: Floats
    runner: Runner | None = None
    ended: bool = False


class Worker(QThread):
    def __init__(self) -> None:
        super().__init__()
        self._condition = Condition()
        self._tasks: list[_Task] = []
        """A new list for each assignment: results of an earlier one are dropped."""
        self._target = 0
        self._mailbox: list[tuple[Segment, RecordBatch]] = []
        self._error: Exception | None = None
        self._closing = False

    def assign(self, runs: Sequence[Run]) -> None:
        """Go on from where these runs' records end, and forget everything undelivered."""
        tasks = [
            _Task(
                run.segment, run.starts[-1], run.last_step, run.recorded_frame(run.last_step).record
            )
            for run in runs
        ]
        with self._condition:
            self._tasks, self._target, self._mailbox, self._error = tasks, 0, [], None
        if tasks and not (self._closing or self.isRunning()):
            # Qt aborts if a script ends while the thread runs.
            atexit.register(self.shut_down)
            self.start()

    def aim(self, step: int) -> None:
        with self._condition:
            self._target = step
            self._condition.notify()

    def drain(self) -> list[tuple[Segment, RecordBatch]]:
        """Empties the mailbox. An error on the worker's thread is raised here."""
        with self._condition:
            mail, error, self._mailbox, self._error = self._mailbox, self._error, [], None
        if error:
            raise error
        return mail

    def shut_down(self) -> None:
        with self._condition:
            self._closing, self._tasks = True, []
            self._condition.notify()
        self.wait()
        atexit.unregister(self.shut_down)

    def run(self) -> None:
        lower_priority()
        while True:
            with self._condition:
                self._condition.wait_for(lambda: self._closing or self._behind())
                if self._closing:
                    return
                task, tasks = min(self._behind(), key=lambda task: task.step), self._tasks
                stop = self._target - task.start
            self._advance(task, tasks, stop)
            del task, tasks  # an idle thread must not keep old data alive

    def _behind(self) -> list[_Task]:
        return [task for task in self._tasks if not task.ended and task.step < self._target]

    def _advance(self, task: _Task, tasks: list[_Task], stop: int) -> None:
        def check_wanted(_fraction: float | None) -> None:
            if self._tasks is not tasks:
                raise Cancelled

        mail, fault = [], None
        try:
            with progress.listening(check_wanted):
                task.runner = task.runner or task.segment.runner(task.record)
                mail = [(task.segment, task.segment.compute(task.runner, stop))]
            task.step, task.ended = task.start + task.runner.step, task.runner.status is not None
        except Exception as error:
            fault, task.ended = error, True
        with self._condition:
            if self._tasks is tasks:
                self._mailbox += mail
                self._error = self._error or fault
