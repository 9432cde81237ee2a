"""One piece of work with everything that belongs to it. Views are given one of these."""

from PySide6.QtCore import QObject

from logreg_gui.app.analysis import Analysis
from logreg_gui.app.editor import DocumentEditor
from logreg_gui.app.importer import Importer
from logreg_gui.app.jobs import Jobs
from logreg_gui.app.notices import Notices
from logreg_gui.app.training.plans import Planner
from logreg_gui.app.training.timeline import Timeline
from logreg_gui.app.training.trainer import State, Trainer
from logreg_gui.app.view_state import ViewState
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.training.run import Run

_MOST_INPUTS_TO_SLICE = 6


class Session(QObject):
    """The document, the runs and the view of one piece of work. Its owner calls `shut_down`."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs(lambda error: self.notices.post(error))
        self.editor = DocumentEditor(self.jobs)
        self.view_state = ViewState()
        self.importer = Importer(self.jobs)
        self._rows = 0
        self._playing = self._scores_once_trained = False
        # First, so that no view ever sees a selection that the data does not have.
        self.editor.loaded.connect(self._drop_selection)
        self.editor.preparedChanged.connect(self._check_selection)
        self.timeline = Timeline(self.jobs)
        self.trainer = Trainer(self.jobs, self.editor, self.timeline)
        self.analysis = Analysis(self.jobs, self.timeline, self.trainer)
        self.notices: Notices = Notices(self.editor, self.trainer, self.analysis)
        # After the trainer has dropped its runs, or the view would be fitted to their data.
        self.editor.loaded.connect(self._look_afresh)
        self.editor.loaded.connect(self.importer.remember)
        self.view_state.viewChanged.connect(self._follow_speed)
        self.trainer.stateChanged.connect(self._show_training)

    @property
    def shown_data(self) -> Dataset:
        """The present data, or the earlier data that the frame in sight was trained on."""
        frame = self.timeline.frame
        if frame is None or self.trainer.preparing:
            return self.editor.prepared.data
        return frame.data

    @property
    def shows_current_data(self) -> bool:
        return self.shown_data is self.editor.prepared.data

    @property
    def at_rest(self) -> bool:
        """Whether nothing more will change until the user acts."""
        return self.jobs.idle and self.trainer.state is State.RESTING

    def race(self, planner: Planner) -> None:
        """Starts runs side by side. Their costs lie far apart, so the cost axis is logarithmic."""
        self.view_state.update(page="train", tab="runs", log_cost=True)
        self.trainer.start(planner)

    def show_check(self, runs: list[Run]) -> None:
        """Plays the user's own loop beside a right one, with the verdict."""
        self.trainer.show_runs(runs)
        self.view_state.update(page="train", tab="check", stage=())

    def show_current_data(self) -> None:
        """Leaves a step that shows older data, because edits apply to the current data."""
        run = self.timeline.run
        if run is None or self.shows_current_data:
            return
        if run.segment.problem.data is self.editor.prepared.data:
            self.trainer.seek(run.last_step)
        else:
            self.trainer.deselect()

    def shut_down(self) -> None:
        self.trainer.player.shut_down()
        self.jobs.shut_down()
        self.editor.undo_stack.blockSignals(True)  # it signals while it is being destroyed

    def _drop_selection(self) -> None:
        self.view_state.select()
        self.view_state.highlight()

    def _look_afresh(self) -> None:
        prepared = self.editor.prepared
        inputs = len(prepared.data.coding.input_names)
        self._scores_once_trained = inputs > _MOST_INPUTS_TO_SLICE
        page = "data" if inputs > 2 or prepared.question or prepared.error else "train"
        self.view_state.update(
            extent=None,
            axes=None,
            slice_row=None,
            along_score=False,
            projected=None,
            effect=None,
            effect_by=None,
            effect_class=None,
            row=(),
            surface_axes=None,
            page=page,
            stage=(),
        )

    def _check_selection(self) -> None:
        rows, self._rows = self._rows, len(self.editor.prepared.table)
        if rows != self._rows:
            self.view_state.select()

    def _show_training(self) -> None:
        playing, self._playing = self._playing, self.trainer.playing
        starts = self._playing and not (playing or self.editor.prepared.question)
        if starts and self.view_state.view.page != "results":
            self.view_state.update(page="train")
        # A slice through many inputs says little about which side a point is on. But without a
        # model every score is 0, so the slice comes first.
        if self._scores_once_trained and self.timeline.run:
            self._scores_once_trained = False
            if not (self.view_state.view.projected or self.shown_data.coding.classes):
                self.view_state.update(along_score=True)

    def _follow_speed(self) -> None:
        self.trainer.player.speed = self.view_state.view.speed
