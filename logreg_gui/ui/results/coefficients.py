"""The forest plot and its table, with the switches for what they show."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from logreg_gui.app.session import Session
from logreg_gui.core.evaluation.statistics import statistics_text
from logreg_gui.core.messages import Message
from logreg_gui.ui.panels.footnote import Footnote
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.plots.forest_plot import ForestPlot
from logreg_gui.ui.widgets.controls import button, check_box
from logreg_gui.ui.widgets.layouts import column, row

_SWITCHES = {
    "by_influence": (
        "Sort by influence",
        "A term's influence is its weight times its standard deviation, without the sign",
    ),
    "with_weights": ("Weights", "Also show each weight, with its standard error and z"),
    "profile": (
        "Profile intervals",
        "Intervals from the likelihood itself. With few rows they are more exact than Wald's",
    ),
    "term_tests": (
        "Test each term",
        "Compare the model with and without each term, unless it is part of an interaction",
    ),
}
"""Fields of the view."""


class CoefficientsTab(Tab):
    name, title, order = "coefficients", "Coefficients", 1
    tip = "Odds ratios with their intervals, as a forest plot and a table"

    def __init__(self, session: Session) -> None:
        self.plot = ForestPlot(session)
        super().__init__(session, self.plot.changed)
        self._source = self.plot.source
        self._switches = {
            name: check_box(name, *words, partial(session.view_state.switch, name))
            for name, words in _SWITCHES.items()
        }
        tip = "Copy the table, to paste into Word or a spreadsheet"
        self._copy = button("copy_table", "Copy table", tip, self._copy_table)
        tip = "Copy every statistic with all its digits, for a spreadsheet"
        self._copy_all = button("copy_digits", "Copy all digits", tip, self._copy_digits)
        top = row(*self._switches.values(), None, self._copy_all, self._copy, spacing=12)
        body = row((self.plot, 1), self.plot.scroll_bar, spacing=0)
        self.setLayout(column(top, (body, 1), Footnote(self.plot), margin=8))

    def refresh(self) -> None:
        source, frame = self._source, self.session.timeline.frame
        table, has_statistics = source.table, source.statistics is not None
        for name, box in self._switches.items():
            box.setChecked(getattr(self.session.view_state.view, name))
            box.setVisible(has_statistics if name in ("profile", "term_tests") else bool(table))
        self._copy.setVisible(bool(table))
        self._copy_all.setVisible(has_statistics)
        self.plot.scroll_bar.setVisible(self.plot.scroll_bar.maximum() > 0)
        is_read = table and frame and frame.status and len(table.lines) < 200  # by screen readers
        self.plot.setAccessibleDescription(table.as_text(()) if table and is_read else "")

    def _copy_table(self) -> None:
        if table := self._source.table:
            content, notes = QMimeData(), [*self._source.notes, *filter(None, [self._source.why])]
            content.setHtml(table.as_html(notes))
            content.setText(table.as_text(notes))
            QGuiApplication.clipboard().setMimeData(content)
            self.session.notices.post(Message("Copied the table."))

    def _copy_digits(self) -> None:
        source = self._source
        if (table := source.table) and source.statistics:
            said, features = source.meaning, table.model.coding.features
            if references := [f"{f.name}={f.levels[0]}" for f in features if f.levels]:
                said.append(Message("Reference levels: {levels}.", levels=", ".join(references)))
            said += [Message("The intervals are profile intervals.")] * table.is_profile
            statistics = replace(source.statistics, coefficients=tuple(table.coefficients))
            QGuiApplication.clipboard().setText(statistics_text(statistics, said, table.tests))
            self.session.notices.post(Message("Copied the statistics with all their digits."))
