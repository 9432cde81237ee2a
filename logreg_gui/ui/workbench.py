"""The main page: controls, canvas, cost curve, tabs and timeline, laid out around one session."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from logreg_gui.app.session import Session
from logreg_gui.ui.canvas.card import CanvasCard
from logreg_gui.ui.panels.banner import Banner
from logreg_gui.ui.panels.cost_card import CostCard
from logreg_gui.ui.panels.settings import SettingsPanel
from logreg_gui.ui.panels.tabs import Tabs
from logreg_gui.ui.panels.timeline_bar import TimelineBar
from logreg_gui.ui.panels.transport import Transport
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.layouts import card, column, holder, row, splitter

_SIDEBAR_WIDTH = 216


class Workbench(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.banner = Banner(session)
        self.canvas_card = CanvasCard(session)
        self.canvas = self.canvas_card.canvas
        settings = SettingsPanel(session)
        settings.refused.connect(self.banner.say)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(settings)
        # Advice appears here, where it moves no plot under the pointer.
        self._sidebar = holder(column(Transport(session), (scroller, 1), self.banner, spacing=10))

        views = splitter(
            "views", Qt.Orientation.Vertical, (CostCard(session), 23), (card(Tabs(session)), 33)
        )
        plots = splitter("plots", Qt.Orientation.Horizontal, (self.canvas_card, 55), (views, 47))
        stage = column((plots, 1), card(TimelineBar(session), margin=4), spacing=8)
        layout = row(self._sidebar, (stage, 1), spacing=10)
        layout.setContentsMargins(10, 2, 10, 2)
        self.setLayout(layout)
        appearance().changed.connect(self._fit_sidebar)
        self._fit_sidebar()

    def _fit_sidebar(self) -> None:
        self._sidebar.setFixedWidth(round(_SIDEBAR_WIDTH * appearance().theme.scale))
