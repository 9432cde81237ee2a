"""The page that says what the model means, and whether to trust it."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from logreg_gui.app.session import Session
from logreg_gui.core.messages import Message
from logreg_gui.discovery import discover
from logreg_gui.ui.panels.banner import Banner
from logreg_gui.ui.panels.panel import Panel, Tab
from logreg_gui.ui.panels.playback import TimelineBar, train_button
from logreg_gui.ui.tab_widget import Tabs
from logreg_gui.ui.widgets.controls import Label, button
from logreg_gui.ui.widgets.layouts import card, column, holder, row, set_role

RESULTS: dict[str, type[Tab]] = discover("logreg_gui.ui.results", Tab)
_EXPORTS = "copy_picture", "export_picture", "export_animation", "export_report", "export_weights"
"""The File menu's commands. On this page its pictures are of the plots in sight."""


class ResultsPage(Panel):
    def __init__(self, session: Session) -> None:
        signals = session.timeline.runsChanged, session.editor.preparedChanged
        super().__init__(session, *signals, session.view_state.viewChanged)
        self.setObjectName("results_page")
        self.tabs = Tabs(session, RESULTS, "result")
        tip = "Save or copy this picture, a report or the weights"
        self._export = button("export_result", "Export…", tip, self._offer_exports, "link")
        self.tabs.setCornerWidget(holder(row(self._export, margin=6)))
        self._why = Label(wrap=True)
        self._why.setObjectName("no_model")
        self._start = train_button(session, "train_first", "onward")
        self._empty = card(row((self._why, 1), self._start), margin=10)
        set_role(self._empty, "note")
        train = train_button(session, "results_train", "onward")
        train.setMinimumWidth(120)  # or Pause would move the timeline
        transport = card(row(train, (TimelineBar(session), 1)), margin=4)
        banner = Banner(session, in_a_row=True)
        layout = column((card(self.tabs), 1), self._empty, banner, transport, spacing=8)
        layout.setContentsMargins(10, 2, 10, 2)
        self.setLayout(layout)
        banner.refresh()  # the page is built late, and a notice may be waiting

    def refresh(self) -> None:
        is_ready = self.session.editor.prepared.has_both_classes
        self._empty.setVisible(self.tabs.current.needs_run and not self.session.timeline.run)
        self._start.setVisible(is_ready)
        self._why.setText(
            Message("There is no model yet. Train one, and this page shows what it means.")
            if is_ready
            else Message("There is no model yet. Add points of both classes, or open a file.")
        )

    def _offer_exports(self) -> None:
        menu = QMenu(self)
        menu.setObjectName("export_menu")
        menu.aboutToHide.connect(menu.deleteLater)
        for name in _EXPORTS:
            menu.addActions(self.window().findChildren(QAction, name))
        menu.popup(self._export.mapToGlobal(QPoint(0, self._export.height())))
