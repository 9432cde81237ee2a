"""What every command is given to work with, and its ways of working in the background."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QMainWindow

from logreg_gui.app.session import Session
from logreg_gui.core.messages import Message, joined
from logreg_gui.ui.dialogs.boxes import tell
from logreg_gui.ui.train_page import TrainPage

Value = TypeVar("Value")


@dataclass(frozen=True)
class CommandContext:
    window: QMainWindow
    session: Session
    train_page: TrainPage

    def say(self, *messages: Message | None) -> None:
        self.session.notices.post(joined(*messages))

    def in_background(
        self,
        key: Hashable,
        label: str,
        failure: str,
        work: Callable[[], Value],
        done: Callable[[Value], object],
    ) -> None:
        """Runs a job with progress and Cancel. Bad input is shown in a box headed `failure`."""
        self.session.jobs.start(
            key, work, done, failed=partial(tell, self.window, failure), label=label
        )


class Writer:
    def __init__(self, context: CommandContext) -> None:
        self._context, self._jobs = context, context.session.jobs
        self._paths: set[Path] = set()
        self._waiting: Callable[[], object] | None = None
        self._jobs.progressed.connect(self._go_on_if_free)

    @property
    def busy(self) -> bool:
        return any(self._jobs.is_running(("write", path)) for path in self._paths)

    def write(
        self, path: Path, failure: str, work: Callable[[], Value], done: Callable[[Value], object]
    ) -> None:
        """Writes to one file take turns, so that the last one asked for is the one that stays."""

        def failed(error: Message) -> None:
            self._waiting = None
            tell(self._context.window, failure, error)

        self._paths.add(path)
        label = f"Saving {path.name}"
        self._jobs.start(("write", path), work, done, failed=failed, queued=True, label=label)

    def afterwards(self, proceed: Callable[[], object]) -> None:
        """Calls `proceed` when the writing has ended, unless some of it failed."""
        self._waiting = proceed

    def _go_on_if_free(self) -> None:
        if self._waiting and not self.busy:
            proceed, self._waiting = self._waiting, None
            proceed()
