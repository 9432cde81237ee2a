"""The widget that holds a page's tabs."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QTabWidget

from logreg_gui.app.session import Session
from logreg_gui.discovery import discover
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.widgets.controls import named
from logreg_gui.ui.widgets.layouts import column, holder

TABS: dict[str, type[Tab]] = discover("logreg_gui.ui.tabs", Tab)


class Tabs(QTabWidget):
    def __init__(self, session: Session, tabs: dict[str, type[Tab]], field: str) -> None:
        """The view's `field` names the open tab."""
        super().__init__()
        self.setObjectName(f"{field}s")
        named(self.tabBar(), f"{field}_bar", "Views")
        self._session, self._tabs, self._field = session, tabs, field
        self._places, self._built = {name: column() for name in self._tabs}, dict[str, Tab]()
        for index, (name, tab) in enumerate(self._tabs.items()):
            self.addTab(holder(self._places[name]), tab.title)
            self.setTabToolTip(index, tab.tip)
        self.currentChanged.connect(self._open)
        session.view_state.viewChanged.connect(self._follow_view)
        session.timeline.runsChanged.connect(self._follow_view)
        session.editor.preparedChanged.connect(self._follow_view)
        self._follow_view()

    @property
    def current(self) -> Tab:
        """The first tab stands in for one that does not apply, or that this program lacks."""
        tab = self._tabs.get(getattr(self._session.view_state.view, self._field))
        tab = tab if tab and tab.applies(self._session) else next(iter(self._tabs.values()))
        if tab.name not in self._built:
            self._built[tab.name] = tab(self._session)
            self._places[tab.name].addWidget(self._built[tab.name])
        return self._built[tab.name]

    def _open(self, index: int) -> None:
        self._session.view_state.update(**{self._field: list(self._tabs)[index]})

    def _follow_view(self) -> None:
        tab = self.current
        with QSignalBlocker(self):
            for index, one in enumerate(self._tabs.values()):
                if self.isTabVisible(index) != one.applies(self._session):
                    self.setTabVisible(index, not self.isTabVisible(index))
            self.setCurrentIndex(list(self._tabs).index(tab.name))
