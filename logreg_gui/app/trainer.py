"""What Train, Step and Reset mean, and how runs follow changes to the document."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from logreg_gui.app import plans
from logreg_gui.app.jobs import Jobs
from logreg_gui.app.plans import Plan, Planner
from logreg_gui.app.player import Player
from logreg_gui.app.prepared import Prepared
from logreg_gui.app.timeline import QUICK_WORK, Timeline
from logreg_gui.app.workspace import Workspace
from logreg_gui.core.arrays import Floats
from logreg_gui.core.diagnosis.advice import Fix
from logreg_gui.core.document import Document
from logreg_gui.core.errors import InputError
from logreg_gui.core.leg import Leg
from logreg_gui.core.model import Model
from logreg_gui.core.presets import preset_for
from logreg_gui.core.problem import Problem, check_trainable
from logreg_gui.core.run import Frame, Run

BY_HAND = "By hand"


class Trainer(QObject):
    stateChanged = Signal()

    def __init__(self, jobs: Jobs, workspace: Workspace, timeline: Timeline) -> None:
        super().__init__()
        self._jobs, self._workspace, self._timeline = jobs, workspace, timeline
        self.player = Player(timeline)
        self.online = False
        """Whether each added point updates the model once."""
        self.refusal: str | None = None
        """Why the last request could not be met."""
        self._request: Callable[[], None] | None = None
        """Makes the request that is being prepared again, should the data change under it."""
        self._will_play = False
        self._previous = workspace.prepared
        self.player.stateChanged.connect(self.stateChanged)
        workspace.loaded.connect(self._forget_runs)
        workspace.documentChanged.connect(self._follow_settings)
        workspace.preparedChanged.connect(self._follow_data)

    @property
    def preparing(self) -> bool:
        return self._request is not None

    @property
    def playing(self) -> bool:
        """Whether the Train button should read Pause."""
        return self._will_play if self.preparing else self.player.moving and not self.player.goal

    def set_online(self, on: bool) -> None:
        self.online = on
        self.pause()
        self.stateChanged.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def play(self) -> None:
        timeline = self._timeline
        if timeline.run is None or not self.matches(timeline.run):
            self._start_anew(play=True)
        elif not self._at_the_end():
            self._move(training=True)
        elif all(run.own_start and len(run.legs) == 1 for run in timeline.shown_runs):
            self.replay()  # training again would only repeat these steps
        else:
            self.restart()

    def step(self) -> None:
        timeline = self._timeline
        if timeline.run is None or not self.matches(timeline.run):
            self._start_anew(play=False)
        elif not self._at_the_end():
            self._move(training=True, goal=(self.player.goal or timeline.step) + 1)

    def replay(self) -> None:
        """Play the recorded steps, from the start if the cursor is at their end."""
        self.pause()
        if self._timeline.step >= self._timeline.last_step:
            self._timeline.seek(0)
        self._move(training=False)

    def seek(self, step: int) -> None:
        self.pause()
        self._timeline.seek(step)

    def seek_end(self) -> None:
        self.seek(self._timeline.last_step)

    def step_back(self) -> None:
        self.seek(self._timeline.step - 1)

    def step_forward(self) -> None:
        """Along the recorded steps, whatever the settings are now; at their end, a new one."""
        if self._timeline.step < self._timeline.last_step:
            self.seek(self._timeline.step + 1)
        else:
            self.step()

    def pause(self) -> None:
        if self.preparing and self._will_play:
            self._will_play = False
            self.stateChanged.emit()
        self.player.stop()

    def reset(self) -> None:
        self._abandon()
        self._timeline.select(None, 0)
        self.stateChanged.emit()

    def restart(self, play: bool = True) -> None:
        """A new run from the settings' own start."""
        self.race(lambda _, document: [plans.from_settings(document)], play)

    def race(self, planner: Planner, play: bool = True, first_step: bool = False) -> None:
        """New runs, shown together. The first is the current one, and its settings are shown."""

        def arrive(built: list[tuple[Plan, Leg]]) -> None:
            self._add_runs(built)
            if first_step:
                self._move(training=True, goal=1)

        self._abandon()
        self._build(planner, arrive, play)

    def set_weights(self, start: Model | tuple[Problem, Floats], name: str = BY_HAND) -> None:
        """Show these weights as step 0 of a run that Train goes on from."""
        self.player.stop()
        self._build(
            lambda _, document: [replace(plans.from_settings(document), name=name, start=start)],
            self._add_runs,
            play=False,
        )

    def select(self, run: Run) -> None:
        self._abandon()
        self._timeline.select(run, self._timeline.step if run.shown else run.last_step)
        self._show_settings_of(run.leg)
        self.stateChanged.emit()

    def apply(self, fix: Fix) -> None:
        run = self._timeline.run
        self._abandon()
        self._workspace.change(fix.label, fix.apply(self._workspace.document))
        if fix.from_here and run:
            self._branch(run.recorded_frame(run.last_step), play=True)
        else:
            self.restart()

    def matches(self, run: Run) -> bool:
        """Whether the run is what the present data and settings would go on to compute."""
        document, leg = self._workspace.document, run.leg
        same_data = leg.problem.data is self._workspace.prepared.data
        return same_data and (leg.problem.settings, leg.settings) == (
            document.model,
            document.solver,
        )

    def branches(self) -> bool:
        """Whether Train would start a new run from the step under the cursor."""
        frame, document = self._timeline.frame, self._workspace.document
        if frame is None or frame.status is not None or self.matches(frame.run):
            return False
        old, new = frame.run.leg.settings, document.solver
        same_inputs = _same_task(frame, self._workspace.prepared)
        same_start = new.init in (None, old.init) and new.seed == old.seed
        has_weights = frame.step > 0 or not frame.run.own_start
        return same_inputs and same_start and has_weights and not preset_for(document.model, new)

    def _at_the_end(self) -> bool:
        timeline = self._timeline
        return timeline.step >= timeline.last_step and all(r.status for r in timeline.shown_runs)

    def _move(self, training: bool, goal: int | None = None) -> None:
        self.refusal = None
        if self.preparing:
            self._will_play = goal is None
            self.stateChanged.emit()
        else:
            self.player.start(training, goal)

    def _start_anew(self, play: bool) -> None:
        if self.preparing:
            self._move(training=True, goal=None if play else 1)
        elif self._timeline.frame and self.branches():
            self._branch(self._timeline.frame, play, first_step=not play)
        else:
            self.race(lambda _, document: [plans.from_settings(document)], play, not play)

    def _branch(self, frame: Frame, play: bool, first_step: bool = False) -> None:
        def planner(_prepared: Prepared, document: Document) -> list[Plan]:
            plan = plans.from_settings(document)
            origin = (
                f"step {frame.step:,} of run {frame.run.number}" if frame.step else "given weights"
            )
            start = frame.problem, frame.theta
            return [replace(plan, name=f"{plan.name}, from {origin}", start=start)]

        self.race(planner, play, first_step)

    def _build(
        self,
        planner: Planner,
        arrive: Callable[[list[tuple[Plan, Leg]]], None],
        play: bool,
    ) -> None:
        prepared, document = self._workspace.prepared, self._workspace.document

        def work() -> list[tuple[Plan, Leg]]:
            built = [(plan, plan.build(prepared)) for plan in planner(prepared, document)]
            for plan, leg in built:
                if plan.solver.only_rows:
                    leg.finish()
            return built

        def done(built: list[tuple[Plan, Leg]]) -> None:
            play, self._request = self._will_play, None
            arrive(built)
            if play:
                self.player.start(training=True)
            self.stateChanged.emit()

        self.refusal, self._will_play = None, play
        self._request = lambda: self._build(planner, arrive, self._will_play)
        if not self._workspace.settled:
            self._jobs.cancel(self)  # `_follow_data` asks again
        else:
            self._jobs.start(self, work, done, failed=self._refuse, inline=self._is_quick())
        if self.preparing:
            self.player.stop()
            self.stateChanged.emit()

    def _is_quick(self) -> bool:
        """A run on like data shows that the kernels are loaded and how much work there is."""
        run, document = self._timeline.run, self._workspace.document
        if run is None or not document.revision.small or run.leg.problem.settings != document.model:
            return False
        return run.leg.problem.standard.work * run.leg.problem.terms < QUICK_WORK

    def _add_runs(self, built: list[tuple[Plan, Leg]]) -> None:
        timeline = self._timeline
        timeline.runs = [run for run in timeline.runs if run.last_step > 0 or run.shown]
        first = timeline.next_number
        runs = [Run(first + i, p.name, leg, p.start is None) for i, (p, leg) in enumerate(built)]
        if len(runs) > 1 or len(timeline.shown_runs) > 1:
            for run in timeline.runs:
                run.shown = False
        for run in runs:
            run.shown = len(runs) > 1
        timeline.replace_runs([*timeline.runs, *runs], runs[0], runs[0].last_step)
        if len(runs) > 1:
            self._show_settings_of(runs[0].leg)

    def _show_settings_of(self, leg: Leg) -> None:
        if not leg.settings.only_rows:
            shown = replace(
                self._workspace.document, model=leg.problem.settings, solver=leg.settings
            )
            self._workspace.change("Use the Run's Settings", shown)

    def _abandon(self) -> None:
        self._jobs.cancel(self)
        self._request, self.refusal = None, None
        self.player.stop()

    def _refuse(self, error: InputError) -> None:
        run = self._timeline.run
        self._abandon()
        if run and run.leg.problem.data is not self._workspace.prepared.data:
            self._timeline.select(None, 0)
        self.refusal = str(error)
        self.stateChanged.emit()

    def _forget_runs(self) -> None:
        self._abandon()
        self._previous = self._workspace.prepared
        self._timeline.replace_runs([], None)
        self.stateChanged.emit()

    def _follow_settings(self) -> None:
        workspace, run = self._workspace, self._timeline.run
        self._timeline.set_threshold(workspace.document.threshold)
        self.refusal = None
        if self._request:
            self._request()
        elif run and self.player.training and workspace.settled and not self.matches(run):
            self._start_anew(play=self.playing)
        self.stateChanged.emit()

    def _follow_data(self) -> None:
        prepared, frame = self._workspace.prepared, self._timeline.frame
        previous, self._previous = self._previous, prepared
        if prepared is previous:
            return
        if frame and not (_same_task(frame, prepared) and _trainable(prepared, frame)):
            request = self._request if self._will_play and not _same_task(frame, prepared) else None
            self._timeline.select(None, 0)
            self._abandon()
            self._request, frame = request, None
        if self._request:
            self._request()
        elif self.online and self._workspace.appending and not self.playing:
            self._learn_online(previous, frame)
        elif frame and frame.status and (frame.leg.settings.steps or frame.leg.settings.epochs):
            self.reset()  # it has had the steps that were asked for; more would be another result
        elif frame:
            self._carry_on(frame, plans.from_settings(self._workspace.document))
        self.stateChanged.emit()

    def _learn_online(self, previous: Prepared, frame: Frame | None) -> None:
        train = self._workspace.prepared.data.train
        if not 0 < train.y.sum() < len(train):
            return
        was_trainable = 0 < previous.data.train.y.sum() < len(previous.data.train)
        first = int(np.searchsorted(train.source, len(previous.table))) if was_trainable else 0
        rows = tuple(range(first, len(train)))
        document = self._workspace.document
        plan = plans.online(document, rows, None) if rows else plans.from_settings(document)
        if frame:
            self._carry_on(frame, plan)
        elif rows:
            self._build(lambda *_: [plan], self._add_runs, play=False)

    def _carry_on(self, frame: Frame, plan: Plan) -> None:
        """Give the run a new leg on the present data, starting with the same boundary."""
        timeline, run = self._timeline, frame.run

        def arrive(built: list[tuple[Plan, Leg]]) -> None:
            if frame.step < run.last_step or run is not timeline.run:
                self._add_runs(built)  # the steps after the cursor stay with the old run
                return
            for other in timeline.runs:
                other.shown = False
            run.carry_on(built[0][1])
            timeline.select(run, run.last_step)

        play = self.playing and self.player.training
        if not play:
            self.player.stop()
        self._build(lambda *_: [replace(plan, start=frame.model)], arrive, play)


def _same_task(frame: Frame, prepared: Prepared) -> bool:
    old, new = frame.data.coding, prepared.data.coding
    return (old.input_names, old.label, old.positive) == (new.input_names, new.label, new.positive)


def _trainable(prepared: Prepared, frame: Frame) -> bool:
    try:
        check_trainable(prepared.data, frame.problem.settings)
    except InputError:
        return False
    return True
