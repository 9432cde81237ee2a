"""The tabs under the cost curve. Each is built when it is first opened."""

from importlib import import_module

from PySide6.QtWidgets import QTabWidget, QWidget

from logreg_gui.app.session import Session
from logreg_gui.ui.widgets.controls import named
from logreg_gui.ui.widgets.layouts import column, holder

TABS = {
    "weights": "The weights, and their paths",
    "surface": "The cost as a landscape",
    "step": "One update, number by number",
    "runs": "Compare runs and race solvers",
    "evaluate": "Accuracy, the ROC curve, the threshold and the coefficients",
    "predict": "Score a typed row or a file",
    "data": "The table, to look through and edit",
}
"""The tab `name` is the class `NameTab` in the module `name_tab`."""


class Tabs(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("tabs")
        named(self.tabBar(), "tab_bar", "Views")
        self._session = session
        self._built: dict[str, QWidget] = {}
        for index, (name, tip) in enumerate(TABS.items()):
            self.addTab(holder(column()), name.title())
            self.setTabToolTip(index, tip)
        self.currentChanged.connect(lambda index: session.attention.look(tab=list(TABS)[index]))
        session.attention.viewChanged.connect(self._follow_view)
        self._follow_view()

    def _follow_view(self) -> None:
        name = self._session.attention.view.tab
        index = list(TABS).index(name) if name in TABS else 0
        name = list(TABS)[index]
        if name not in self._built:
            module = import_module(f"{__package__}.{name}_tab")
            self._built[name] = getattr(module, f"{name.title()}Tab")(self._session)
            layout = self.widget(index).layout()  # type: ignore[union-attr]
            assert layout is not None
            layout.addWidget(self._built[name])
        self.setCurrentIndex(index)
