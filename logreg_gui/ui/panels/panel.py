"""The base of panels: a hidden one does no work."""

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
