"""What becomes of the current run when the data changes under it."""

from dataclasses import replace

from logreg_gui.app.editor import DocumentEditor
from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.training import plans
from logreg_gui.app.training.bookmark import Bookmark
from logreg_gui.app.training.launcher import Built, Launcher, Request
from logreg_gui.app.training.plans import Planner, RunPlan
from logreg_gui.app.training.player import Player
from logreg_gui.app.training.timeline import Timeline
from logreg_gui.core.document import Document
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.run import Frame


class LiveEdits:
    def __init__(
        self, editor: DocumentEditor, timeline: Timeline, player: Player, launcher: Launcher
    ) -> None:
        self._editor, self._timeline = editor, timeline
        self._player, self._launcher = player, launcher
        self.online = False
        """Whether each added point updates the model once."""
        self._seen = editor.prepared
        """The data that the runs have followed so far."""
        self._bookmark: Bookmark | None = None

    def start_afresh(self) -> None:
        self._seen = self._editor.prepared
        self._mark(None)

    def follow(self) -> None:
        prepared, frame, launcher = self._editor.prepared, self._timeline.frame, self._launcher
        previous, self._seen = self._seen, prepared
        if prepared is previous:
            return
        request = launcher.request
        if not (self._bookmark and self._bookmark.valid):
            self._mark(Bookmark(self._timeline, previous) if frame and not request else None)
        elif self._bookmark.prepared is prepared:
            launcher.abandon()
            self._bookmark.restore()
            self._mark(None)
            return
        holdout = prepared.document.holdout
        if holdout.fraction and holdout != previous.document.holdout:
            launcher.deselect()  # the weights have seen the rows that now test them
        elif frame and not (plans.same_task(frame, prepared) and prepared.has_both_classes):
            launcher.deselect()
        elif request:
            launcher.launch(request)
        elif self.online and self._editor.appending and not self._player.training:
            self._learn_online(previous, frame)
        elif frame and self._wants_a_fresh_start(frame):
            launcher.deselect()
        elif frame:
            self._carry_on(frame, plans.fresh)

    def _mark(self, bookmark: Bookmark | None) -> None:
        self._bookmark = bookmark
        self._editor.worth_keeping = bookmark.prepared if bookmark else None

    def _wants_a_fresh_start(self, frame: Frame) -> bool:
        """Going on would give another result than the settings promise, such as a preset's."""
        old, document = frame.segment.settings, self._editor.document
        if frame.status is Status.DIVERGED:
            return True
        if old.only_rows:
            return False
        used_up = frame.status is not None and (old.steps or old.epochs)
        return bool(used_up) or (old != document.solver and plans.asks_for_a_start(old, document))

    def _learn_online(self, previous: PreparedData, frame: Frame | None) -> None:
        planner = plans.online(len(previous.table) if previous.has_both_classes else 0)
        if frame:
            self._carry_on(frame, planner)
        elif self._editor.prepared.has_both_classes:
            self._launcher.launch(Request(planner, self._launcher.add_runs, play=False))

    def _carry_on(self, frame: Frame, planner: Planner) -> None:
        """Give the run a new segment on the present data, starting with the same boundary."""
        timeline, run = self._timeline, frame.run

        def from_here(prepared: PreparedData, document: Document) -> list[RunPlan]:
            return [replace(plan, start=frame.model) for plan in planner(prepared, document)]

        def arrive(built: Built) -> None:
            if frame.step < run.last_step or run is not timeline.run:
                self._launcher.add_runs(built)  # the steps after the cursor stay with the old run
                return
            for other in timeline.runs:
                other.shown = False
            if run.segment.settings != built[0][1].settings:
                run.name = built[0][0].name
            run.carry_on(built[0][1])
            timeline.select(run, run.last_step)

        play = self._player.training and self._player.goal is None
        if not play:
            self._player.stop()
        self._launcher.launch(Request(from_here, arrive, play))
