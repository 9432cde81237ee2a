"""The words under a chart: its notes, why intervals are missing, and a button that gets them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt

from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.messages import Message
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.advice.advice import finish_with_newton
from logreg_gui.core.training.run import Frame
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.plots.chart import Chart
from logreg_gui.ui.text import shortened
from logreg_gui.ui.widgets.controls import Label, button
from logreg_gui.ui.widgets.layouts import column, row

_Offer = tuple[str, Callable[[], object]]


class Footnote(Panel):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart.session, chart.changed, chart.session.trainer.stateChanged)
        self._chart = chart
        self._notes, self._why = Label(role="muted", wrap=True), Label(wrap=True)
        self._notes.setObjectName("chart_notes")
        self._notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._why.setObjectName("no_intervals")
        self._go: Callable[[], object] = bool
        self._offer = button("get_there", "", "", lambda: self._go())
        self.setLayout(row((column(self._why, self._notes, spacing=2), 1), self._offer))
        # Its words change when a run ends, and the chart must hold still.
        self.setMinimumHeight(2 * self.fontMetrics().height() + 4)

    def refresh(self) -> None:
        frame = self.session.timeline.frame
        why, offer = self._way_on(frame) if frame else (None, None)
        action, self._go = offer or ("", bool)
        notes = self._chart.notes()
        for part, text in ((self._notes, notes), (self._why, why), (self._offer, action)):
            part.setText(shortened(text or "", 400))
            part.setVisible(bool(text))
        self._offer.setAccessibleName(action)
        self._offer.setToolTip(action)

    def _way_on(self, frame: Frame) -> tuple[Message | None, _Offer | None]:
        """Why statistics are missing, and a button that leads to them."""
        source, trainer, problem = self._chart.source, self.session.trainer, frame.problem
        why, aside = source.why, partial(self.session.view_state.switch, "unpenalised")
        if source.is_aside:
            return why, (Message("Show my model"), partial(aside, False))
        if not problem.standard.has_hessian:  # no other fit would help
            text = "There are no intervals, because this model has over {most:,} weights."
            return Message(text, most=MAX_TERMS), None
        # From zero, since Newton has no use for weights that may have diverged.
        fix = finish_with_newton(replace(problem.settings, l1=0.0, l2=0.0))
        fix = replace(fix, label=Message("Fit with Newton"), from_here=False)
        if problem.settings.penalised:
            if frame.data.coding.has_words:  # they would separate the classes
                return why, None
            if self._chart.is_table:
                return why, (Message("Show them without the penalty"), partial(aside, True))
            fix = replace(fix, label=Message("Train without the penalty"))
            return why, (fix.label, partial(trainer.apply, fix))
        if trainer.playing:
            return Message("The intervals appear when the run has converged."), None
        if not why or source.is_working or frame.status is Status.CONVERGED:
            return why, None
        if frame.run.status in (Status.CONVERGED, Status.SEPARABLE) and frame.status is None:
            return why, (Message("Go to the last step"), trainer.seek_end)
        if frame.status is Status.SEPARABLE and problem.outputs == 1 and not problem.is_sparse:
            fix = replace(fix, label="Use Firth's fit", model=replace(fix.model, firth=True))
        elif frame.status and _newton_cannot_help(frame):
            return why, None
        return why, (fix.label, partial(trainer.apply, fix))


def _newton_cannot_help(frame: Frame) -> bool:
    optimum = frame.problem.known_optimum
    if optimum and (not optimum.is_known or optimum.cost == 0):
        return True
    segment = frame.segment
    return segment.solver.proves_convergence and segment.last_step < segment.limit
