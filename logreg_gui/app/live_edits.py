"""What becomes of the current run when the data changes under it."""

from dataclasses import replace

import numpy as np

from logreg_gui.app import plans
from logreg_gui.app.launcher import Built, Launcher, Request
from logreg_gui.app.plans import Plan
from logreg_gui.app.player import Player
from logreg_gui.app.prepared import Prepared
from logreg_gui.app.timeline import Timeline
from logreg_gui.app.workspace import Workspace
from logreg_gui.core.run import Frame


class LiveEdits:
    def __init__(
        self, workspace: Workspace, timeline: Timeline, player: Player, launcher: Launcher
    ) -> None:
        self._workspace, self._timeline = workspace, timeline
        self._player, self._launcher = player, launcher
        self.online = False
        """Whether each added point updates the model once."""
        self.seen = workspace.prepared
        """The data that the runs have followed so far."""

    def follow(self) -> None:
        prepared, frame, launcher = self._workspace.prepared, self._timeline.frame, self._launcher
        previous, self.seen = self.seen, prepared
        if prepared is previous:
            return
        request = launcher.request
        holdout = prepared.document.holdout
        if holdout.fraction and holdout != previous.document.holdout:
            launcher.put_away()  # the weights have seen the rows that now test them
        elif frame and not (plans.same_task(frame, prepared) and prepared.has_both_classes):
            launcher.put_away()
        elif request:
            launcher.launch(request)
        elif self.online and self._workspace.appending and not self._player.training:
            self._learn_online(previous, frame)
        elif frame and self._wants_a_fresh_start(frame):
            launcher.put_away()
        elif frame:
            self._carry_on(frame, plans.from_settings(self._workspace.document))

    def _wants_a_fresh_start(self, frame: Frame) -> bool:
        """Going on would give another result than the settings promise, such as a preset's."""
        old, document = frame.leg.settings, self._workspace.document
        if old.only_rows:
            return False
        used_up = frame.status is not None and (old.steps or old.epochs)
        return bool(used_up) or (old != document.solver and plans.asks_for_a_start(old, document))

    def _learn_online(self, previous: Prepared, frame: Frame | None) -> None:
        data, document = self._workspace.prepared.data, self._workspace.document
        if not self._workspace.prepared.has_both_classes:
            return
        first = int(np.searchsorted(data.train.source, len(previous.table)))
        rows = tuple(range(first if previous.has_both_classes else 0, len(data.train)))
        plan = plans.online(document, rows) if rows else plans.from_settings(document)
        if frame:
            self._carry_on(frame, plan)
        elif rows:
            self._launcher.launch(Request(lambda *_: [plan], self._launcher.add_runs, play=False))

    def _carry_on(self, frame: Frame, plan: Plan) -> None:
        """Give the run a new leg on the present data, starting with the same boundary."""
        timeline, run = self._timeline, frame.run

        def arrive(built: Built) -> None:
            if frame.step < run.last_step or run is not timeline.run:
                self._launcher.add_runs(built)  # the steps after the cursor stay with the old run
                return
            for other in timeline.runs:
                other.shown = False
            run.carry_on(built[0][1])
            timeline.select(run, run.last_step)

        play = self._player.training and self._player.goal is None
        if not play:
            self._player.stop()
        self._launcher.launch(Request(lambda *_: [replace(plan, start=frame.model)], arrive, play))
