"""The main page: controls, canvas, cost curve, tabs and timeline, around one session."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from logreg_gui.app.session import Session
from logreg_gui.ui.canvas.card import CanvasCard
from logreg_gui.ui.icons import set_icon
from logreg_gui.ui.panels.banner import Banner
from logreg_gui.ui.panels.cost_card import CostCard
from logreg_gui.ui.panels.playback import TimelineBar, TrainButtons
from logreg_gui.ui.panels.settings import SettingsPanel
from logreg_gui.ui.panels.status_bar import StatusLabel
from logreg_gui.ui.tab_widget import TABS, Tabs
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import button, chip, icon_button
from logreg_gui.ui.widgets.layouts import card, column, holder, row, scroller, splitter

VIEWS = {"canvas": "Points", "cost": "Cost", "tabs": "Tabs"}
_SIDEBAR_WIDTH, _LEAST_TABS = 216, (300, 232)


class TrainPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.canvas_card = CanvasCard(session)
        self.canvas = self.canvas_card.canvas
        settings = scroller(SettingsPanel(session))
        # Advice appears here, where it moves no plot under the pointer.
        self._sidebar = holder(
            column(TrainButtons(session), (settings, 1), Banner(session), spacing=10)
        )
        self._sidebar.setFixedWidth(_SIDEBAR_WIDTH)

        cost, self._tabs = CostCard(session), Tabs(session, TABS, "tab")
        self._views = {"canvas": self.canvas_card, "cost": cost, "tabs": card(self._tabs)}
        # The tabs suit themselves to their room, so what they now ask for must not hold the window.
        self._views["tabs"].setMinimumSize(*_LEAST_TABS)
        self._enlargers = {
            name: icon_button(f"enlarge_{name}", "enlarge", "Enlarge", partial(self.enlarge, name))
            for name in VIEWS
        }
        self.canvas_card.header.addWidget(self._enlargers["canvas"])
        cost.header.addWidget(self._enlargers["cost"])
        self._tabs.setCornerWidget(self._enlargers["tabs"])
        self._right = splitter(
            "views", Qt.Orientation.Vertical, (cost, 23), (self._views["tabs"], 33)
        )
        plots = splitter(
            "plots", Qt.Orientation.Horizontal, (self.canvas_card, 55), (self._right, 47)
        )
        self._presenter: QWidget | None = None
        self._transport = column(TimelineBar(session), spacing=2)
        stage = column((plots, 1), card(self._transport, margin=4), spacing=8)
        layout = row(self._sidebar, (stage, 1), spacing=10)
        layout.setContentsMargins(10, 2, 10, 2)
        self.setLayout(layout)
        for signal in (
            appearance().changed,
            session.view_state.viewChanged,
            session.timeline.runsChanged,
        ):
            signal.connect(self._share_the_room)
        self._share_the_room()

    @property
    def shown(self) -> list[str]:
        """The views on the stage: those that were chosen, or else the usual ones."""
        if chosen := [name for name in VIEWS if name in self._session.view_state.view.stage]:
            return chosen
        if appearance().presenting:
            return ["canvas", "cost"]
        return ["canvas", "tabs"] if self._tabs.current.hides_cost else list(VIEWS)

    def enlarge(self, name: str) -> None:
        """Gives the view the whole stage, or gives it back."""
        self._session.view_state.update(stage=() if self.shown == [name] else (name,))

    def _toggle(self, name: str, _: bool) -> None:
        self._session.view_state.update(stage=tuple(sorted({*self.shown} ^ {name})))
        self._share_the_room()

    def _share_the_room(self) -> None:
        presenting, shown = appearance().presenting, self.shown
        self._sidebar.setHidden(presenting)
        self._right.setHidden(shown == ["canvas"])
        for name, view in self._views.items():
            view.setHidden(name not in shown)
            alone, control = shown == [name], self._enlargers[name]
            set_icon(control, "shrink" if alone else "enlarge")
            control.setToolTip("Show the other views again (Esc)" if alone else "Show only this")
            control.setVisible(not presenting and (alone or bool(self._session.timeline.runs)))
        # Otherwise the cost curve beside the canvas names the runs.
        self.canvas.with_legend = presenting or "cost" not in shown
        self.canvas.names_points = presenting
        if presenting and not self._presenter:
            self._add_presenter()
        if self._presenter:
            self._presenter.setVisible(presenting)
            for name, choice in self._choices.items():
                choice.setChecked(name in shown)

    def _add_presenter(self) -> None:
        """What is left of the controls in presentation mode."""
        session, look = self._session, appearance()
        self._choices = {
            name: chip(f"present_{name}", title, "Show or hide this", partial(self._toggle, name))
            for name, title in VIEWS.items()
        }
        tip = "Leave presentation mode (Esc)"
        leave = icon_button(
            "leave_presentation", "close", tip, lambda: look.choose(look.scheme, False)
        )
        controls = TrainButtons(session, in_a_row=True), (StatusLabel(session), 1)
        turn = partial(session.view_state.update, page="results")
        results = button("present_results", "Results", "Go to the Results page", turn, "link")
        self._presenter = holder(row(*controls, *self._choices.values(), results, leave, spacing=4))
        self._transport.addWidget(self._presenter)
