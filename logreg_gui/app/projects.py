"""Between a session and the project that holds its work."""

from pathlib import Path

from logreg_gui.app.prepared import Prepared
from logreg_gui.app.session import Session
from logreg_gui.files.project_contents import Project


class Reopened(Prepared):
    """A project's data, as the very rows that its runs are on, so that Train goes on with them."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.document)
        if project.data is not None:
            self.data, self.error = project.data, None
        if project.current and (problem := project.current.leg.problem).data is self.data:
            self._problems = {problem.settings: problem}


def snapshot(session: Session) -> Project:
    """Quick at any size, and unaffected by whatever the session does next."""
    workspace, timeline = session.workspace, session.timeline
    document, prepared = workspace.committed, workspace.prepared
    worked_out = prepared.document.same_data(document) and not prepared.error
    runs = {run: run.snapshot() for run in timeline.runs}
    return Project(
        document,
        prepared.data if worked_out else None,
        session.attention.view,
        tuple(runs.values()),
        runs[timeline.run] if timeline.run else None,
        timeline.step,
        workspace.title,
        workspace.notes,
    )


def restore(
    session: Session, project: Project, path: Path | None = None, prepared: Reopened | None = None
) -> None:
    """Replaces the session's work. A window makes `prepared` beforehand, in a job."""
    title = path.name if path else project.title
    session.workspace.load(prepared or Reopened(project), title, path, project.notes)
    session.timeline.replace_runs(project.runs, project.current, project.step)
    session.attention.set_view(project.view)
    session.trainer.stateChanged.emit()
