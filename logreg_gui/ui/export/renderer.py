"""Drawing figures for a job. Qt's plots must stay on the window's thread."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from logreg_gui.app.effects import MOST_FEATURES, MOST_WORDS
from logreg_gui.app.jobs import Jobs
from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.session import Session
from logreg_gui.core import progress
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.document import Document
from logreg_gui.core.evaluation.odds_table import OddsTable
from logreg_gui.core.messages import InputError, Message
from logreg_gui.core.training.history import History
from logreg_gui.core.training.run import Frame
from logreg_gui.core.view import View
from logreg_gui.ui.export.figure import Figure
from logreg_gui.ui.export.request import LONGEST_SIDE, PictureRequest, grid, usual_size

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The work in sight at one moment. Training and editing afterwards do not change it."""

    document: Document
    prepared: PreparedData
    title: str
    view: View
    history: History
    notes: tuple[Message, ...] = ()
    """With only the runs that are shown."""

    @staticmethod
    def of(session: Session) -> "Snapshot":
        editor, timeline = session.editor, session.timeline
        if not len(session.shown_data.train):
            raise InputError(editor.prepared.error or "There is no data to draw yet.")
        shown = replace(timeline.history, runs=tuple(timeline.shown_runs)).snapshot()
        view = session.view_state.view
        return Snapshot(editor.document, editor.prepared, editor.title, view, shown, editor.notes)

    @property
    def first_step(self) -> int:
        return min((run.first_step for run in self.history.runs), default=0)

    @property
    def last_step(self) -> int:
        return max((run.last_step for run in self.history.runs), default=0)

    @property
    def coding(self) -> Coding:
        """Of the data in sight."""
        run = self.history.run
        return (run.recorded_frame(self.history.step) if run else self.prepared).data.coding

    def size_for(self, plots: Sequence[str]) -> tuple[int, int]:
        """The usual size, or one with room for every line of odds ratios and every effect."""
        (width, height), run, needs = usual_size(len(plots)), self.history.run, []
        if run and "coefficients" in plots:
            lines = OddsTable(run.recorded_frame(self.history.step).model).lines
            needs.append((880, max(320, 230 + 23 * len(lines))))
        if run and "effects" in plots:
            coding = self.coding
            panels = min(len(coding.features), MOST_FEATURES) + MOST_WORDS * coding.has_words
            needs.append((1000, 520 if self.view.effect else max(460, 220 + 50 * panels)))
        if needs:
            (columns, rows), (across, down) = grid(len(plots)), map(max, zip(*needs, strict=True))
            width, height = columns * across, max(height * (len(plots) > 1), rows * down)
        return min(width, LONGEST_SIDE), min(height, LONGEST_SIDE)

    def new_session(self) -> Session:
        """A session that shows this work, and whose cursor can move without moving the window's."""
        session = Session()
        session.editor.load(self.document, self.title, prepared=self.prepared)
        session.view_state.set_view(self.view)
        session.trainer.restore(self.history)
        return session


class OffscreenRenderer(QObject):
    """Runs `work` as a job whose key is the renderer, and closes when that ends or is cancelled.

    `arrange`, `seek`, `draw` and `frames` are for the job. Each is one short turn of the event
    loop, taken once the plots have caught up, so no picture is half ready.
    """

    def __init__(
        self,
        jobs: Jobs,
        snapshot: Snapshot,
        work: Callable[["OffscreenRenderer"], Value],
        done: Callable[[Value], object],
        failed: Callable[[Message], object],
        label: str | None = None,
    ) -> None:
        super().__init__(jobs)
        self._jobs, self.snapshot = jobs, snapshot
        self._session = snapshot.new_session()
        self._figures: list[Figure] = []
        self._tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._timer = QTimer(self, interval=2)
        self._timer.timeout.connect(self._serve)
        self._timer.start()
        jobs.start(self, lambda: work(self), done, failed=failed, label=label)

    def arrange(self, request: PictureRequest) -> None:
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
                if fault := self._session.notices.posted:  # one of the plots' jobs failed
                    raise InputError(fault)
                answer.set_result(task())
            except Exception as error:  # raised again in the job
                answer.set_exception(error)

    def _clear(self) -> None:
        while self._figures:
            self._figures.pop().close()
