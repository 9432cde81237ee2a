"""Between a session and the project that holds its work."""

from pathlib import Path

from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.session import Session
from logreg_gui.files.project.archive import Project


class Reopened(PreparedData):
    """A project's data, as the very rows that its runs are on, so that Train goes on with them."""

    def __init__(self, project: Project) -> None:
        super().__init__(project.document)
        if project.data is not None:
            self.data, self.error = project.data, None
        if project.current and (problem := project.current.segment.problem).data is self.data:
            self._problems = {problem.settings: problem}


def snapshot(session: Session) -> Project:
    """Quick at any size, and unaffected by whatever the session does next."""
    editor, timeline = session.editor, session.timeline
    document, prepared = editor.committed, editor.prepared
    worked_out = prepared.document.same_data(document) and not prepared.error
    runs = {run: run.snapshot() for run in timeline.runs}
    return Project(
        document,
        prepared.data if worked_out else None,
        session.view_state.view,
        tuple(runs.values()),
        runs[timeline.run] if timeline.run else None,
        timeline.step,
        editor.title,
        editor.notes,
    )


def restore(
    session: Session, project: Project, path: Path | None = None, prepared: Reopened | None = None
) -> None:
    """Replaces the session's work. A window makes `prepared` beforehand, in a job."""
    title = path.name if path else project.title
    session.editor.load(prepared or Reopened(project), title, path, project.notes)
    session.timeline.replace_runs(project.runs, project.current, project.step)
    session.view_state.set_view(project.view)
    session.trainer.stateChanged.emit()
