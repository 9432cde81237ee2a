"""The page that says what the model means, and whether to trust it."""

from PySide6.QtWidgets import QWidget

from logreg_gui.app.session import Session
from logreg_gui.discovery import discover
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.panels.playback import TimelineBar
from logreg_gui.ui.tab_widget import Tabs
from logreg_gui.ui.widgets.layouts import card, column

RESULTS: dict[str, type[Tab]] = discover("logreg_gui.ui.results", Tab)


class ResultsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.tabs = Tabs(session, RESULTS, "result")
        layout = column(
            (card(self.tabs), 1), card(column(TimelineBar(session)), margin=4), spacing=8
        )
        layout.setContentsMargins(10, 2, 10, 2)
        self.setLayout(layout)
