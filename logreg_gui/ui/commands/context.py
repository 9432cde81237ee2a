"""What menus and dialogs are given to work with."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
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
        """With progress and Cancel. Bad input is shown in a box headed `failure`."""
        self.session.jobs.start(
            key,
            work,
            done,
            failed=partial(tell, self.window, failure),
            label=label,
        )
