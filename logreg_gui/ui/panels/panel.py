"""The base classes of panels and tabs. A hidden one does no work."""

from typing import ClassVar

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from logreg_gui.app.session import Session
from logreg_gui.ui.theme import appearance


class Panel(QWidget):
    def __init__(self, session: Session, *signals: SignalInstance) -> None:
        """`refresh` runs on each of `signals` while the panel is visible, and when it appears."""
        super().__init__()
        self.session = session
        for signal in (*signals, appearance().changed):
            signal.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


class Tab(Panel):
    """A panel under the cost curve. It is built, with only the session, when it is first opened."""

    name: ClassVar[str]
    """For projects and scripts."""
    title: ClassVar[str]
    tip: ClassVar[str] = ""
    order: ClassVar[int]
    """Its place among the tabs. Without one it comes last."""
    needs_run: ClassVar[bool] = True
    """Whether the Results page asks for a model while this tab is open and there is none."""

    @property
    def hides_cost(self) -> bool:
        """Whether it takes the cost curve's room too. This is asked whenever the runs change."""
        return False

    @staticmethod
    def applies(session: Session) -> bool:
        """Whether the tab is offered. This is asked again whenever the runs change."""
        return True
