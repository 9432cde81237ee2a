"""One piece of work with everything that belongs to it. Views are given one of these."""

from PySide6.QtCore import QObject

from logreg_gui.app.analysis import Analysis
from logreg_gui.app.attention import Attention
from logreg_gui.app.jobs import Jobs
from logreg_gui.app.plans import Planner
from logreg_gui.app.timeline import Timeline
from logreg_gui.app.trainer import Trainer
from logreg_gui.app.workspace import Workspace
from logreg_gui.core.dataset import Dataset

_MOST_INPUTS_TO_SLICE = 6


class Session(QObject):
    """Its owner must call `shut_down`."""

    def __init__(self) -> None:
        super().__init__()
        self.jobs = Jobs()
        self.workspace = Workspace(self.jobs)
        self.attention = Attention()
        self._rows = 0
        # First, so that no view ever sees a selection that the data does not have.
        self.workspace.loaded.connect(self._drop_selection)
        self.workspace.preparedChanged.connect(self._check_selection)
        self.timeline = Timeline(self.jobs)
        self.trainer = Trainer(self.jobs, self.workspace, self.timeline)
        self.analysis = Analysis(self.jobs, self.timeline, self.trainer)
        # After the trainer has dropped its runs, or the view would be fitted to their data.
        self.workspace.loaded.connect(self._look_afresh)
        self.attention.viewChanged.connect(self._follow_speed)

    @property
    def shown_data(self) -> Dataset:
        """The present data, or the earlier data that the frame in sight was trained on."""
        frame = self.timeline.frame
        if frame is None or self.trainer.preparing:
            return self.workspace.prepared.data
        return frame.data

    @property
    def shows_the_present(self) -> bool:
        return self.shown_data is self.workspace.prepared.data

    @property
    def at_rest(self) -> bool:
        """Whether nothing more will change until the user acts."""
        return self.jobs.idle and not self.trainer.player.moving

    def race(self, planner: Planner) -> None:
        """Costs of rival runs lie far apart, so they are shown on a logarithmic axis."""
        self.attention.look(tab="runs", log_cost=True)
        self.trainer.race(planner)

    def come_to_the_present(self) -> None:
        """Edits apply to the present data, so it must be the data in sight."""
        run = self.timeline.run
        if run is None or self.shows_the_present:
            return
        if run.leg.problem.data is self.workspace.prepared.data:
            self.trainer.seek(run.last_step)
        else:
            self.trainer.put_away()

    def shut_down(self) -> None:
        self.trainer.player.shut_down()
        self.jobs.shut_down()
        self.workspace.undo_stack.blockSignals(True)  # it signals while it is being destroyed

    def _drop_selection(self) -> None:
        self.attention.select()
        self.attention.light()

    def _look_afresh(self) -> None:
        # A slice through many inputs says little about which side a point is on.
        many = len(self.workspace.prepared.data.coding.input_names) > _MOST_INPUTS_TO_SLICE
        self.attention.look(extent=None, axes=None, along_score=many, surface_axes=None)

    def _check_selection(self) -> None:
        rows, self._rows = self._rows, len(self.workspace.prepared.table)
        if rows != self._rows:
            self.attention.select()

    def _follow_speed(self) -> None:
        self.trainer.player.speed = self.attention.view.speed
