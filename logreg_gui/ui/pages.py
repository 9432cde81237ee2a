"""The window's pages, and the switch between them."""

from functools import partial
from importlib import import_module

from PySide6.QtWidgets import QStackedWidget, QWidget

from logreg_gui.app.session import Session
from logreg_gui.core.view import View
from logreg_gui.ui.train_page import TrainPage
from logreg_gui.ui.widgets.controls import button
from logreg_gui.ui.widgets.layouts import holder, row

_PAGES = {
    "data": ("Data", "What is predicted, from which columns and rows", "data_page.page:DataPage"),
    "train": ("Train", "The canvas, the cost and the weights", ""),
    "results": (
        "Results",
        "What the model means, and whether to trust it",
        "results_page:ResultsPage",
    ),
}
RESULT_TITLES = {
    "coefficients": "Coefficients",
    "effects": "Effects",
    "evaluate": "Evaluate",
    "validate": "Validate",
    "predict": "Predict",
}
"""For the View menu, which is built before the Results page is imported."""


class Pages(QStackedWidget):
    """Follows the view's page. A page that was added from outside, such as a lesson, stays."""

    def __init__(self, session: Session, train_page: TrainPage) -> None:
        super().__init__()
        self._session, self._canvas = session, train_page.canvas
        self._built: dict[str, QWidget] = {"train": train_page}
        self.addWidget(train_page)
        self._buttons = {
            name: button(f"page_{name}", title, tip, partial(self._turn_to, name), "page")
            for name, (title, tip, _) in _PAGES.items()
        }
        for one in self._buttons.values():
            one.setCheckable(True)
            one.setAutoExclusive(True)
        self.switch = holder(row(*self._buttons.values(), spacing=2, margin=2))
        self.switch.setContentsMargins(0, 0, 8, 0)
        session.view_state.viewChanged.connect(self._follow)
        session.importer.changed.connect(self._follow)
        self.show_work()

    def show_work(self) -> None:
        """Shows the page that the view names, or the Data page while a table waits for review."""
        session = self._session
        if (tab := session.view_state.view.tab) in RESULT_TITLES:  # from an older project
            session.view_state.update(tab=View.tab, result=tab)
        name = "data" if session.importer.pending else session.view_state.view.page
        name = name if name in _PAGES else "train"
        if name not in self._built:  # it is imported only now, so that the window opens sooner
            module, kind = _PAGES[name][2].split(":")
            self._built[name] = getattr(import_module(f"logreg_gui.ui.{module}"), kind)(session)
            self.addWidget(self._built[name])
        self._buttons[name].setChecked(True)
        if (page := self._built[name]) is not self.currentWidget():
            self.setCurrentWidget(page)
            (self._canvas if name == "train" else page).setFocus()

    def _follow(self) -> None:
        if self.currentWidget() in self._built.values():
            self.show_work()

    def _turn_to(self, name: str) -> None:
        self._session.importer.cancel()
        self._session.view_state.update(page=name)
