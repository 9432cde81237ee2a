"""Making pictures with no window and no display."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.session import Session
from logreg_gui.core import progress
from logreg_gui.core.errors import InputError
from logreg_gui.ui.collector import collect_on_this_thread
from logreg_gui.ui.pictures.products import write_picture
from logreg_gui.ui.pictures.request import Request
from logreg_gui.ui.pictures.snapshot import Snapshot
from logreg_gui.ui.pictures.studio import Studio


@contextmanager
def hidden_session() -> Iterator[Session]:
    if QApplication.instance() is None:
        QApplication(["logreg"])
    collect_on_this_thread()
    session = Session()
    try:
        yield session
    finally:
        session.shut_down()


def render(jobs: Jobs, snapshot: Snapshot, request: Request, path: Path) -> None:
    """Returns when the file is written."""
    outcomes: list[BaseException | None] = []
    studio = Studio(
        jobs,
        snapshot,
        lambda studio: write_picture(studio, request, path),
        outcomes.append,
        outcomes.append,
        label=path.name,
    )
    # Raised in the middle of painting, an interruption would be swallowed by Qt.
    usual = signal.signal(signal.SIGINT, lambda *_: outcomes.append(KeyboardInterrupt()))
    try:
        while not outcomes and (job := jobs.labelled().get(studio)):
            progress.report(job.fraction)
            QCoreApplication.processEvents()
            time.sleep(0.001)
    finally:
        signal.signal(signal.SIGINT, usual)
        studio.close()
    if not outcomes:  # Qt has printed the job's exception
        raise InputError(f"“{path}” could not be made, because of the error above.")
    if outcomes[0]:
        raise outcomes[0]
