"""Turning plans into runs. That takes passes over the data, so it is usually a job."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from logreg_gui.app.editor import DocumentEditor
from logreg_gui.app.jobs import Jobs
from logreg_gui.app.training.plans import Planner, RunPlan
from logreg_gui.app.training.player import Player
from logreg_gui.app.training.timeline import QUICK_WORK, Timeline
from logreg_gui.core.messages import Message
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.segment import Segment

Built = list[tuple[RunPlan, Segment]]


@dataclass
class Request:
    planner: Planner
    arrive: Callable[[Built], None]
    play: bool


class Launcher(QObject):
    stateChanged = Signal()

    def __init__(
        self, jobs: Jobs, editor: DocumentEditor, timeline: Timeline, player: Player
    ) -> None:
        super().__init__()
        self._jobs, self._editor, self._timeline = jobs, editor, timeline
        self._player = player
        self.request: Request | None = None
        """The one being prepared."""
        self.refusal: Message | None = None
        """Why the last request could not be met."""

    def launch(self, request: Request) -> None:
        """On the document as it is now. Call it again if that changes before the runs arrive."""
        prepared, document = self._editor.prepared, self._editor.document

        def build() -> Built:
            built = [(plan, plan.build(prepared)) for plan in request.planner(prepared, document)]
            for plan, segment in built:
                if plan.solver.only_rows:
                    segment.finish()
            return built

        def deliver(built: Built) -> None:
            self.request = None
            request.arrive(built)
            if request.play:
                self._player.start(training=True)
            self.stateChanged.emit()

        self.request, self.refusal = request, None
        if self._editor.settled:
            self._jobs.start(self, build, deliver, failed=self._refuse, inline=self._is_quick())
        else:
            self._jobs.cancel(self)
        if self.request:
            self._player.stop()
            self.stateChanged.emit()

    def play_on_arrival(self, play: bool) -> None:
        if self.request and self.request.play != play:
            self.request.play = play
            self.stateChanged.emit()

    def abandon(self) -> None:
        """Stop preparing and stop playing."""
        self._jobs.cancel(self)
        self.request, self.refusal = None, None
        self._player.stop()

    def deselect(self) -> None:
        """Leave no run current."""
        self.abandon()
        for run in self._timeline.runs:
            run.shown = False
        self._timeline.select(None, 0)
        self.stateChanged.emit()

    def add_runs(self, built: Built) -> None:
        """Several are shown together. The first becomes the current one."""
        timeline, several = self._timeline, len(built) > 1
        ends_a_comparison = several or len(timeline.shown_runs) > 1
        kept = [run for run in timeline.runs if run.last_step > 0 or run.shown]
        for run in kept:
            run.shown = run.shown and not ends_a_comparison
        first = max((run.number for run in kept), default=0) + 1
        runs = [
            Run(first + i, p.name, segment, p.start is None) for i, (p, segment) in enumerate(built)
        ]
        for run in runs:
            run.shown = several
        timeline.replace_runs([*kept, *runs], runs[0], runs[0].last_step)
        if several:
            self.show_settings_of(runs[0].segment)

    def show_settings_of(self, segment: Segment) -> None:
        if not segment.settings.only_rows:
            document = self._editor.document
            shown = replace(document, model=segment.problem.settings, solver=segment.settings)
            self._editor.change("Use the Run's Settings", shown)

    def _is_quick(self) -> bool:
        """A run on like data shows that the kernels are loaded and how much work there is."""
        run, document = self._timeline.run, self._editor.document
        if (
            run is None
            or not document.revision.small
            or run.segment.problem.settings != document.model
        ):
            return False
        return run.segment.problem.standard.work * run.segment.problem.terms < QUICK_WORK

    def _refuse(self, error: Message) -> None:
        run = self._timeline.run
        self.abandon()
        if run and run.segment.problem.data is not self._editor.prepared.data:
            self._timeline.select(None, 0)
        self.refusal = error
        self.stateChanged.emit()
