"""The thread that steps solvers. It knows nothing of the screen, and only fills a mailbox."""

import atexit
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Condition

from PySide6.QtCore import QThread

from logreg_gui.app.priority import yield_to_the_window
from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.errors import Cancelled
from logreg_gui.core.leg import Leg, Stretch
from logreg_gui.core.run import Run
from logreg_gui.core.runner import Runner


@dataclass(eq=False)
class _Task:
    leg: Leg
    leg_start: int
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
        self._mailbox: list[tuple[Leg, Stretch | Exception]] = []
        self._closing = False

    def assign(self, runs: Sequence[Run]) -> None:
        """Go on from where these runs' records end, and forget everything undelivered."""
        tasks = [
            _Task(run.leg, run.starts[-1], run.last_step, run.recorded_frame(run.last_step).record)
            for run in runs
        ]
        with self._condition:
            self._tasks, self._target, self._mailbox = tasks, 0, []
        if tasks and not (self._closing or self.isRunning()):
            # Qt aborts if a script ends while the thread runs.
            atexit.register(self.shut_down)
            self.start()

    def aim(self, step: int) -> None:
        with self._condition:
            self._target = step
            self._condition.notify()

    def drain(self) -> list[tuple[Leg, Stretch | Exception]]:
        with self._condition:
            mail, self._mailbox = self._mailbox, []
        return mail

    def shut_down(self) -> None:
        with self._condition:
            self._closing, self._tasks = True, []
            self._condition.notify()
        self.wait()
        atexit.unregister(self.shut_down)

    def run(self) -> None:
        yield_to_the_window()
        while True:
            with self._condition:
                self._condition.wait_for(lambda: self._closing or self._behind())
                if self._closing:
                    return
                task, tasks = min(self._behind(), key=lambda task: task.step), self._tasks
                stop = self._target - task.leg_start
            self._advance(task, tasks, stop)
            del task, tasks  # an idle thread must not keep old data alive

    def _behind(self) -> list[_Task]:
        return [task for task in self._tasks if not task.ended and task.step < self._target]

    def _advance(self, task: _Task, tasks: list[_Task], stop: int) -> None:
        def check_wanted(_fraction: float | None) -> None:
            if self._tasks is not tasks:
                raise Cancelled

        result: Stretch | Exception
        try:
            with progress.listening(check_wanted):
                task.runner = task.runner or task.leg.runner(task.record)
                result = task.leg.compute(task.runner, stop)
            task.step, task.ended = task.leg_start + task.runner.step, result.status is not None
        except Exception as error:  # raised again on the window's thread
            result, task.ended = error, True
        with self._condition:
            if self._tasks is tasks:
                self._mailbox.append((task.leg, result))
