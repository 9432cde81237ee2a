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
from logreg_gui.core.messages import InputError
from logreg_gui.ui.export.renderer import OffscreenRenderer, Snapshot
from logreg_gui.ui.export.request import PictureRequest
from logreg_gui.ui.export.writers import write_picture
from logreg_gui.ui.garbage_collection import collect_on_this_thread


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


def render(jobs: Jobs, snapshot: Snapshot, request: PictureRequest, path: Path) -> None:
    """Writes the picture, and returns when the file is complete."""
    outcomes: list[BaseException | None] = []
    renderer = OffscreenRenderer(
        jobs,
        snapshot,
        lambda renderer: write_picture(renderer, request, path),
        outcomes.append,
        lambda error: outcomes.append(InputError(error)),
        label=path.name,
    )
    # Raised in the middle of painting, an interruption would be swallowed by Qt.
    usual = signal.signal(signal.SIGINT, lambda *_: outcomes.append(KeyboardInterrupt()))
    try:
        while not outcomes and (job := jobs.labelled().get(renderer)):
            progress.report(job.fraction)
            QCoreApplication.processEvents()
            time.sleep(0.001)
    finally:
        signal.signal(signal.SIGINT, usual)
        renderer.close()
    if not outcomes:  # Qt has printed the job's exception
        raise InputError("“{path}” could not be made, because of the error above.", path=path)
    if outcomes[0]:
        raise outcomes[0]
