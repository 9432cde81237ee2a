"""View: what the canvas shows, and how the window looks."""

from functools import partial

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from logreg_gui.ui.commands.context import CommandContext
from logreg_gui.ui.pages import RESULT_TITLES
from logreg_gui.ui.preferences import preferences
from logreg_gui.ui.tab_widget import TABS
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.train_page import VIEWS
from logreg_gui.ui.widgets.controls import action

Keys = QKeySequence.StandardKey
_SWITCHES = (
    ("shading", "Probability &Shading", ""),
    ("mistakes", "Ring the &Mistakes", ""),
    ("pulls", "Each Point's P&ull", ""),
    ("trail", "&Trail of Earlier Boundaries", "T"),
    ("best", "&Best Possible Boundary and Cost", ""),
)
_SCHEMES = (("system", "As the &System"), ("light", "&Light"), ("dark", "&Dark"))


class ViewMenu(QMenu):
    def __init__(self, context: CommandContext) -> None:
        super().__init__("&View", context.window)
        self._view_state = view_state = context.session.view_state
        self._page = page = context.train_page
        canvas = page.canvas
        self.fit = action(
            self, "fit", "&Fit View", canvas.content.fit, "F", "Show all the points", "fit"
        )
        action(self, "zoom_in", "Zoom &In", lambda: canvas.zoom(1.4), "Ctrl++; Ctrl+=")
        action(self, "zoom_out", "Zoom &Out", lambda: canvas.zoom(1 / 1.4), Keys.ZoomOut)
        self.addSeparator()
        self._switches = {
            name: action(self, f"show_{name}", text, partial(self._flip, name), keys)
            for name, text, keys in _SWITCHES
        }
        tabs = self.addMenu("T&abs")
        usual = {name: tab for name, tab in TABS.items() if tab.applies(context.session)}
        self._session = context.session
        self._tabs = {
            tab: action(
                tabs,
                f"tab_{name}",
                f"{tab.title} Tab",
                partial(self._open_tab, name),
                f"Ctrl+{number}",
            )
            for number, (name, tab) in enumerate(usual.items(), start=1)
        }
        results = self.addMenu("&Results")
        for number, (name, title) in enumerate(RESULT_TITLES.items(), start=len(usual) + 1):
            opening = partial(view_state.update, page="results", result=name)
            action(results, f"tab_{name}", title, opening, f"Ctrl+{number % 10}" * (number <= 10))
        only = self.addMenu("Show &Only")
        for number, (name, title) in enumerate(VIEWS.items(), start=1):
            action(only, f"only_{name}", title, partial(page.enlarge, name), f"Alt+{number}")
        self.addSeparator()
        colours, group = self.addMenu("&Colours"), QActionGroup(self)
        self._schemes = {
            name: action(colours, f"scheme_{name}", text, self._choose_look)
            for name, text in _SCHEMES
        }
        self._presenting = action(
            self, "presentation", "&Presentation Mode", self._choose_look, "F5"
        )
        for switch in (*self._switches.values(), *self._schemes.values(), self._presenting):
            switch.setCheckable(True)
        for choice in self._schemes.values():
            group.addAction(choice)
        view_state.viewChanged.connect(self._refresh)
        context.session.timeline.runsChanged.connect(self._refresh)
        context.session.editor.preparedChanged.connect(self._refresh)
        appearance().changed.connect(self._refresh)
        self._refresh()

    def _open_tab(self, name: str) -> None:
        self._view_state.update(page="train", tab=name)
        if "tabs" not in self._page.shown:
            self._view_state.update(stage=("canvas", "tabs") if appearance().presenting else ())

    def _flip(self, name: str) -> None:
        self._view_state.switch(name, self._switches[name].isChecked())

    def _choose_look(self) -> None:
        scheme = next(name for name, choice in self._schemes.items() if choice.isChecked())
        preferences().setValue("scheme", scheme)
        appearance().choose(scheme, self._presenting.isChecked())

    def _refresh(self) -> None:
        for tab, opening in self._tabs.items():
            opening.setVisible(tab.applies(self._session))
        for name, switch in self._switches.items():
            switch.setChecked(getattr(self._view_state.view, name))
        self._schemes.get(appearance().scheme, self._schemes["system"]).setChecked(True)
        self._presenting.setChecked(appearance().presenting)
