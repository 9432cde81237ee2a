"""The forest plot and its table, with the way to the statistics where they are missing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QGuiApplication

from logreg_gui.app.session import Session
from logreg_gui.core.evaluation.statistics import statistics_text
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.messages import Message, joined
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.advice.advice import finish_with_newton
from logreg_gui.core.training.run import Frame
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.plots.forest_plot import ForestPlot
from logreg_gui.ui.text import shortened
from logreg_gui.ui.widgets.controls import Label, button, check_box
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
_Offer = tuple[str, Callable[[], object]]


class CoefficientsTab(Tab):
    name, title, order = "coefficients", "Coefficients", 1
    tip = "Odds ratios with their intervals, as a forest plot and a table"

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.trainer.stateChanged)
        self.plot = ForestPlot(session)
        self._source = self.plot.source
        self._switches = {
            name: check_box(name, *words, partial(session.view_state.switch, name))
            for name, words in _SWITCHES.items()
        }
        tip = "Copy the table, to paste into Word or a spreadsheet"
        self._copy = button("copy_table", "Copy table", tip, self._copy_table)
        tip = "Copy every statistic with all its digits, for a spreadsheet"
        self._copy_all = button("copy_digits", "Copy all digits", tip, self._copy_digits)
        self._notes, self._why = Label(role="muted", wrap=True), Label(wrap=True)
        self._notes.setObjectName("coefficients_summary")
        self._notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._why.setObjectName("coefficients_why")
        self._go: Callable[[], object] = bool
        self._offer = button("get_there", "", "", lambda: self._go())
        top = row(*self._switches.values(), None, self._copy_all, self._copy, spacing=12)
        body = row((self.plot, 1), self.plot.scroll_bar, spacing=0)
        foot = row((column(self._why, self._notes, spacing=2), 1), self._offer)
        self.setLayout(column(top, (body, 1), foot, margin=8))
        self._source.changed.connect(self.refresh_if_visible)

    def refresh(self) -> None:
        source, frame = self._source, self.session.timeline.frame
        table, has_statistics = source.table, source.statistics is not None
        for name, box in self._switches.items():
            box.setChecked(getattr(self.session.view_state.view, name))
            box.setVisible(has_statistics if name in ("profile", "term_tests") else bool(table))
        self._copy.setVisible(bool(table))
        self._copy_all.setVisible(has_statistics)
        self.plot.scroll_bar.setVisible(self.plot.scroll_bar.maximum() > 0)
        self._notes.setText(shortened(joined(*source.notes), 400))
        why, offer = self._way_on(frame) if frame else (None, None)
        self._why.setText(shortened(why or "", 400))
        self._why.setVisible(bool(why))
        text, self._go = offer or ("", bool)
        self._offer.setText(text)
        self._offer.setAccessibleName(text)
        self._offer.setToolTip(text)
        self._offer.setVisible(bool(offer))
        is_read = table and frame and frame.status and len(table.lines) < 200  # by screen readers
        self.plot.setAccessibleDescription(table.as_text(()) if table and is_read else "")

    def _way_on(self, frame: Frame) -> tuple[Message | None, _Offer | None]:
        """Why statistics are missing, and a button that leads to them."""
        session, why, problem = self.session, self._source.why, frame.problem
        trainer, aside = session.trainer, partial(session.view_state.switch, "unpenalised")
        if self._source.is_aside:
            return why, (Message("Show my model"), partial(aside, False))
        if not problem.standard.has_hessian:  # no other fit would help
            text = "There are no intervals, because this model has over {most:,} weights."
            return Message(text, most=MAX_TERMS), None
        if problem.settings.penalised:
            offer = Message("Show them without the penalty"), partial(aside, True)
            return why, None if frame.data.coding.has_words else offer  # words would separate
        if trainer.playing:
            return Message("The intervals appear when the run has converged."), None
        if not why or self._source.is_working or frame.status is Status.CONVERGED:
            return why, None
        if frame.run.status in (Status.CONVERGED, Status.SEPARABLE) and frame.status is None:
            return why, (Message("Go to the last step"), trainer.seek_end)
        # From zero, since Newton has no use for weights that may have diverged.
        fix = replace(
            finish_with_newton(problem.settings), label="Fit with Newton", from_here=False
        )
        if frame.status is Status.SEPARABLE and problem.outputs == 1 and not problem.is_sparse:
            fix = replace(fix, label="Use Firth's fit", model=replace(fix.model, firth=True))
        elif frame.status and _newton_cannot_help(frame):
            return why, None
        return why, (fix.label, partial(trainer.apply, fix))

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


def _newton_cannot_help(frame: Frame) -> bool:
    optimum = frame.problem.known_optimum
    if optimum and (not optimum.is_known or optimum.cost == 0):
        return True
    segment = frame.segment
    return segment.solver.proves_convergence and segment.last_step < segment.limit
