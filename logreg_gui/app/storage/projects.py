"""Between a session and the project that holds its work."""

from pathlib import Path

from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.session import Session
from logreg_gui.files.project.archive import Project


def snapshot(session: Session) -> Project:
    """The session's work as a project. Quick at any size, and unaffected by what happens next."""
    editor, history = session.editor, session.timeline.history.snapshot()
    data = editor.prepared.data if editor.settled and not editor.prepared.error else None
    view = session.view_state.view
    return Project(editor.document, data, view, history, editor.title, editor.notes)


def prepare_project(project: Project) -> PreparedData:
    run = project.history.run
    return PreparedData(project.document, project.data, run.segment.problem if run else None)


def restore(
    session: Session,
    project: Project,
    path: Path | None = None,
    prepared: PreparedData | None = None,
) -> None:
    """Replaces the session's work. A window makes `prepared` beforehand, in a job."""
    title, prepared = path.name if path else project.title, prepared or prepare_project(project)
    session.editor.load(project.document, title, path, project.notes, prepared)
    session.trainer.restore(project.history)
    session.view_state.set_view(project.view)
