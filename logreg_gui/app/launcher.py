"""Turning plans into runs. That takes passes over the data, so it is usually a job."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.plans import Plan, Planner
from logreg_gui.app.player import Player
from logreg_gui.app.timeline import QUICK_WORK, Timeline
from logreg_gui.app.workspace import Workspace
from logreg_gui.core.errors import InputError
from logreg_gui.core.leg import Leg
from logreg_gui.core.run import Run

Built = list[tuple[Plan, Leg]]


@dataclass
class Request:
    planner: Planner
    arrive: Callable[[Built], None]
    play: bool


class Launcher(QObject):
    stateChanged = Signal()

    def __init__(
        self, jobs: Jobs, workspace: Workspace, timeline: Timeline, player: Player
    ) -> None:
        super().__init__()
        self._jobs, self._workspace, self._timeline = jobs, workspace, timeline
        self._player = player
        self.request: Request | None = None
        """The one being prepared."""
        self.refusal: str | None = None
        """Why the last request could not be met."""

    def launch(self, request: Request) -> None:
        """On the document as it is now. Call it again if that changes before the runs arrive."""
        prepared, document = self._workspace.prepared, self._workspace.document

        def build() -> Built:
            built = [(plan, plan.build(prepared)) for plan in request.planner(prepared, document)]
            for plan, leg in built:
                if plan.solver.only_rows:
                    leg.finish()
            return built

        def deliver(built: Built) -> None:
            self.request = None
            request.arrive(built)
            if request.play:
                self._player.start(training=True)
            self.stateChanged.emit()

        self.request, self.refusal = request, None
        if self._workspace.settled:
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

    def put_away(self) -> None:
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
        runs = [Run(first + i, p.name, leg, p.start is None) for i, (p, leg) in enumerate(built)]
        for run in runs:
            run.shown = several
        timeline.replace_runs([*kept, *runs], runs[0], runs[0].last_step)
        if several:
            self.show_settings_of(runs[0].leg)

    def show_settings_of(self, leg: Leg) -> None:
        if not leg.settings.only_rows:
            document = self._workspace.document
            shown = replace(document, model=leg.problem.settings, solver=leg.settings)
            self._workspace.change("Use the Run's Settings", shown)

    def _is_quick(self) -> bool:
        """A run on like data shows that the kernels are loaded and how much work there is."""
        run, document = self._timeline.run, self._workspace.document
        if run is None or not document.revision.small or run.leg.problem.settings != document.model:
            return False
        return run.leg.problem.standard.work * run.leg.problem.terms < QUICK_WORK

    def _refuse(self, error: InputError) -> None:
        run = self._timeline.run
        self.abandon()
        if run and run.leg.problem.data is not self._workspace.prepared.data:
            self._timeline.select(None, 0)
        self.refusal = str(error)
        self.stateChanged.emit()
