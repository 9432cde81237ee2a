"""Work that would stall the window, done on other threads and delivered on the window's."""

import os
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from logreg_gui.core import progress
from logreg_gui.core.messages import InputError, Kind, Message
from logreg_gui.core.progress import Cancelled

Value = TypeVar("Value")


@dataclass(eq=False)
class Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Message], object]
    label: str | None
    fraction: float | None = None
    cancelled: bool = False
    future: Future[Any] | None = None
    successor: "Job | None" = None

    def run(self) -> Any:
        with progress.listening(self._hear):
            self._hear(None)
            return self.work()

    def _hear(self, fraction: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        if fraction is not None:
            self.fraction = fraction


class Jobs(QObject):
    """Runs at most one job for each key. A cancelled job's result is never delivered."""

    progressed = Signal()

    def __init__(self, failed: Callable[[Message], object]) -> None:
        """`failed` hears of bad input in a job that has no handler of its own."""
        super().__init__()
        self._failed = failed
        self._pool = ThreadPoolExecutor(4, "job", initializer=lower_priority)
        self._running: dict[Hashable, Job] = {}
        self._closed = False
        # Polled, so that no other thread ever touches a Qt object.
        self._timer = QTimer(self, interval=8)
        self._timer.timeout.connect(self._deliver)

    @property
    def idle(self) -> bool:
        return not self._running

    def is_running(self, key: Hashable) -> bool:
        return key in self._running

    def labelled(self) -> dict[Hashable, Job]:
        return {key: job for key, job in self._running.items() if job.label}

    def start(
        self,
        key: Hashable,
        work: Callable[[], Value],
        done: Callable[[Value], object],
        *,
        failed: Callable[[Message], object] | None = None,
        inline: bool = False,
        queued: bool = False,
        label: str | None = None,
    ) -> None:
        """Replaces the key's job, or with `queued` follows it, so that a stream gets results.

        `inline` is for work too small to be worth a thread. A `label` shows progress and Cancel.
        """
        if self._closed:
            return
        job = Job(work, done, failed or self._failed, label)
        if queued and not inline and key in self._running:
            self._running[key].successor = job
            return
        self.cancel(key)
        if inline:
            _finish(job, work)
        else:
            self._submit(key, job)

    def cancel(self, key: Hashable) -> None:
        if job := self._running.pop(key, None):
            job.cancelled = True

    def shut_down(self) -> None:
        self._closed = True
        for key in list(self._running):
            self.cancel(key)
        self._timer.stop()
        self._pool.shutdown()

    def _submit(self, key: Hashable, job: Job) -> None:
        job.future = self._pool.submit(job.run)
        self._running[key] = job
        if not self._timer.isActive():
            self._timer.start()

    def _deliver(self) -> None:
        for key, job in list(self._running.items()):
            # An earlier delivery in this loop may have cancelled or replaced it.
            if self._running.get(key) is job and job.future and job.future.done():
                del self._running[key]
                if job.successor:
                    self._submit(key, job.successor)
                _finish(job, job.future.result)
        if not self._running:
            self._timer.stop()
        self.progressed.emit()


def _finish(job: Job, result: Callable[[], Any]) -> None:
    try:
        value = result()
    except InputError as error:
        job.failed(error.message)
    except MemoryError:
        job.failed(Message("There is not enough free memory for that.", Kind.ERROR))
    except Exception:
        # Its owner would otherwise wait for ever.
        job.failed(Message("An unexpected error got in the way.", Kind.ERROR))
        raise
    else:
        job.done(value)


def lower_priority() -> None:
    """Lets the window go before this thread and those it starts. Other systems do that unasked."""
    if sys.platform == "linux":
        os.nice(10)
