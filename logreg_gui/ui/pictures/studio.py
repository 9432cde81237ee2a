"""Where a job has its figures drawn. Qt's plots must stay on the window's thread."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from logreg_gui.app.jobs import Jobs
from logreg_gui.core import progress
from logreg_gui.core.errors import InputError
from logreg_gui.core.run import Frame
from logreg_gui.ui.pictures.figure import Figure
from logreg_gui.ui.pictures.request import Request
from logreg_gui.ui.pictures.snapshot import Snapshot

Value = TypeVar("Value")


class Studio(QObject):
    """Runs `work` as a job whose key is the studio, and closes when that ends or is cancelled.

    `arrange`, `seek`, `draw` and `frames` are for the job. Each is one short turn of the event
    loop, taken once the plots have caught up, so no picture is half ready.
    """

    def __init__(
        self,
        jobs: Jobs,
        snapshot: Snapshot,
        work: Callable[["Studio"], Value],
        done: Callable[[Value], object],
        failed: Callable[[InputError], object],
        label: str | None = None,
    ) -> None:
        super().__init__(jobs)
        self._jobs, self.snapshot = jobs, snapshot
        self._session = snapshot.new_session()
        self._figures: list[Figure] = []
        self._tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._fault: str | None = None
        self._session.jobs.failed.connect(self._note_fault)
        self._timer = QTimer(self, interval=2)
        self._timer.timeout.connect(self._serve)
        self._timer.start()
        jobs.start(self, lambda: work(self), done, failed=failed, label=label)

    def arrange(self, request: Request) -> None:
        def begin() -> None:
            self._clear()
            self._figures.append(Figure(self._session, request))

        self._ask(begin)
        self.draw(Figure.make_room)

    def seek(self, step: int) -> None:
        self._ask(lambda: self._session.timeline.seek(step))

    def draw(self, painting: Callable[[Figure], Value]) -> Value:
        return self._ask(lambda: painting(self._figures[0]))

    def frames(self) -> list[Frame]:
        return self._ask(lambda: self._session.timeline.frames)

    def close(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            self._jobs.cancel(self)
            self._session.shut_down()
            self._clear()
            # Now: later, the job's thread or this object's destructor might be their last holder.
            del self._session, self._jobs
            self.deleteLater()

    def _ask(self, task: Callable[[], Value]) -> Value:
        answer: Future[Value] = Future()
        self._tasks.put((task, answer))
        while not wait([answer], timeout=0.02).done:
            progress.report()
        return answer.result()

    def _serve(self) -> None:
        if not self._jobs.is_running(self):
            self.close()
        elif self._session.at_rest and not self._tasks.empty():
            task, answer = self._tasks.get()
            try:
                if self._fault:
                    raise InputError(self._fault)
                answer.set_result(task())
            except Exception as error:  # raised again in the job
                answer.set_exception(error)

    def _note_fault(self, message: str) -> None:
        self._fault = message

    def _clear(self) -> None:
        while self._figures:
            self._figures.pop().close()
