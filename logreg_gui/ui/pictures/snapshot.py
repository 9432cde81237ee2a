"""The work in sight at one moment. Training and editing afterwards do not change it."""

from dataclasses import dataclass

from logreg_gui.app.prepared import Prepared
from logreg_gui.app.session import Session
from logreg_gui.core.errors import InputError
from logreg_gui.core.run import Run
from logreg_gui.core.view import View


@dataclass(frozen=True, eq=False)
class Snapshot:
    prepared: Prepared
    title: str
    view: View
    runs: list[Run]
    """The shown ones, the current run first."""
    step: int
    threshold: float

    @staticmethod
    def of(session: Session) -> "Snapshot":
        workspace, timeline = session.workspace, session.timeline
        if not len(session.shown_data.train):
            raise InputError(workspace.prepared.error or "There is no data to draw yet.")
        return Snapshot(
            workspace.prepared,
            workspace.title,
            session.attention.view,
            [run.snapshot() for run in timeline.shown_runs],
            timeline.step,
            workspace.document.threshold,
        )

    @property
    def first_step(self) -> int:
        return min((run.first_step for run in self.runs), default=0)

    @property
    def last_step(self) -> int:
        return max((run.last_step for run in self.runs), default=0)

    def new_session(self) -> Session:
        """With a cursor of its own."""
        session = Session()
        session.workspace.load(self.prepared, self.title)
        session.attention.set_view(self.view)
        session.timeline.set_threshold(self.threshold)
        session.timeline.replace_runs(self.runs, next(iter(self.runs), None), self.step)
        return session
