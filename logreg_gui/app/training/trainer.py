"""What Train, Step, Reset and the timeline's buttons mean."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from logreg_gui.app.editor import DocumentEditor
from logreg_gui.app.jobs import Jobs
from logreg_gui.app.training import plans
from logreg_gui.app.training.launcher import Built, Launcher, Request
from logreg_gui.app.training.live_edits import LiveEdits
from logreg_gui.app.training.plans import Planner
from logreg_gui.app.training.player import Player
from logreg_gui.app.training.timeline import Timeline
from logreg_gui.core.arrays import Floats
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import Model
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.training.advice.advice import Fix
from logreg_gui.core.training.run import Run


class Trainer(QObject):
    stateChanged = Signal()

    def __init__(self, jobs: Jobs, editor: DocumentEditor, timeline: Timeline) -> None:
        super().__init__()
        self._editor, self._timeline = editor, timeline
        self.player = Player(timeline)
        self._launcher = Launcher(jobs, editor, timeline, self.player)
        self._live_edits = LiveEdits(editor, timeline, self.player, self._launcher)
        self.player.stateChanged.connect(self.stateChanged)
        self._launcher.stateChanged.connect(self.stateChanged)
        editor.loaded.connect(self._forget_runs)
        editor.documentChanged.connect(self._follow_settings)
        editor.preparedChanged.connect(self._follow_data)

    @property
    def preparing(self) -> bool:
        return self._launcher.request is not None

    @property
    def playing(self) -> bool:
        """Whether the Train button should read Pause."""
        request = self._launcher.request
        return request.play if request else self.player.moving and not self.player.goal

    @property
    def refusal(self) -> Message | None:
        return self._launcher.refusal

    @property
    def online(self) -> bool:
        return self._live_edits.online

    def set_online(self, on: bool) -> None:
        self._live_edits.online = on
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
        elif all(run.own_start and len(run.segments) == 1 for run in timeline.shown_runs):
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
        self._launcher.play_on_arrival(False)
        self.player.stop()

    def reset(self) -> None:
        """A race first goes back to its start, ready to be run again."""
        if len(self._timeline.shown_runs) > 1 and self._timeline.step > self._timeline.first_step:
            self.seek(0)
        else:
            self.deselect()

    def deselect(self) -> None:
        self._launcher.deselect()

    def restart(self, play: bool = True) -> None:
        """A new run from the settings' own start."""
        self.race(plans.fresh, play)

    def race(self, planner: Planner, play: bool = True, first_step: bool = False) -> None:
        """New runs, shown together. The first is the current one, and its settings are shown."""

        def arrive(built: Built) -> None:
            self._launcher.add_runs(built)
            if first_step:
                self._move(training=True, goal=1)

        self._launcher.abandon()
        self._launcher.launch(Request(planner, arrive, play))

    def set_weights(self, start: Model | tuple[Problem, Floats], name: str = "By hand") -> None:
        """Show these weights as step 0 of a run that Train goes on from."""
        self.race(
            lambda _, document: [replace(plans.from_settings(document), name=name, start=start)],
            play=False,
        )

    def select(self, run: Run) -> None:
        self._launcher.abandon()
        self._timeline.select(run, self._timeline.step if run.shown else run.last_step)
        self._launcher.show_settings_of(run.segment)
        self.stateChanged.emit()

    def apply(self, fix: Fix) -> None:
        run = self._timeline.run
        self._launcher.abandon()
        self._editor.change(fix.label, fix.apply(self._editor.document))
        last = run.recorded_frame(run.last_step) if run and fix.from_here else None
        self.race(plans.branch_from(last) if last else plans.fresh)

    def matches(self, run: Run) -> bool:
        """Whether the run is what the present data and settings would go on to compute."""
        document, segment = self._editor.document, run.segment
        same_settings = (segment.problem.settings, segment.settings) == (
            document.model,
            document.solver,
        )
        return same_settings and segment.problem.data is self._editor.prepared.data

    def branches(self) -> bool:
        """Whether Train would start a new run from the step under the cursor."""
        frame, editor = self._timeline.frame, self._editor
        if frame is None or frame.status is not None or self.matches(frame.run):
            return False
        return (
            (frame.step > 0 or not frame.run.own_start)
            and plans.same_task(frame, editor.prepared)
            # Weights from other rows may have seen the present test rows.
            and (frame.data is editor.prepared.data or not editor.document.holdout.fraction)
            and not plans.asks_for_a_start(frame.run.segment.settings, editor.document)
        )

    def _at_the_end(self) -> bool:
        timeline = self._timeline
        return timeline.step >= timeline.last_step and all(r.status for r in timeline.shown_runs)

    def _move(self, training: bool, goal: int | None = None) -> None:
        self._launcher.refusal = None
        if self.preparing:
            self._launcher.play_on_arrival(goal is None)
        else:
            self.player.start(training, goal)

    def _start_anew(self, play: bool) -> None:
        frame = self._timeline.frame
        if self.preparing:
            self._launcher.play_on_arrival(play)
        else:
            planner = plans.branch_from(frame) if frame and self.branches() else plans.fresh
            self.race(planner, play, first_step=not play)

    def _forget_runs(self) -> None:
        self._launcher.abandon()
        self._live_edits.start_afresh()
        self._timeline.replace_runs([], None)
        self.stateChanged.emit()

    def _follow_settings(self) -> None:
        editor, run = self._editor, self._timeline.run
        self._timeline.set_threshold(editor.document.threshold)
        self._launcher.refusal = None
        if request := self._launcher.request:
            self._launcher.launch(request)
        elif run and self.player.training and editor.settled and not self.matches(run):
            self._start_anew(play=self.playing)
        self.stateChanged.emit()

    def _follow_data(self) -> None:
        self._live_edits.follow()
        self.stateChanged.emit()
