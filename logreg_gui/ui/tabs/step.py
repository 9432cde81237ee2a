"""The step inspector: the update that leads on from the step under the cursor, in numbers."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent

from logreg_gui.app.session import Session
from logreg_gui.app.training.timeline import QUICK_WORK
from logreg_gui.app.view_state import NO_ROWS
from logreg_gui.core.arrays import Ints
from logreg_gui.core.messages import Message
from logreg_gui.core.model.settings import SUMMED
from logreg_gui.core.model.terms import centred
from logreg_gui.core.training.inspection import Inspection, inspect, row_terms
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.text import shortened_name
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label, LiveLabel
from logreg_gui.ui.widgets.grid import Grid, PlainCells
from logreg_gui.ui.widgets.layouts import column, holder

_MOST_INPUT_COLUMNS = 100


class StepTab(Tab):
    name, title, order = "step", "Step", 3
    tip = "One update, number by number"
    hides_cost = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.timeline.frameChanged)
        self.inspection: Inspection | None = None
        self._heading = LiveLabel(role="heading")
        self._heading.setObjectName("step_heading")
        self._formula = Label(role="muted", wrap=True)
        self._update = Grid("step_update", "The update of each weight")
        self._rows_note = Label(role="muted", wrap=True)
        self._rows = Grid("step_rows", "The rows of this step")
        self._rows.cells.text_columns = ()
        for grid in (self._update, self._rows):
            PlainCells(grid)
        self._rows.rowsPicked.connect(self._select_points)
        self._hint = Label("Train or Step, and each update is worked out here.", "muted", True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = self._heading, self._formula, self._update, self._rows_note, (self._rows, 1)
        self._content = holder(column(*parts, spacing=2, margin=4))
        self._rows.setMinimumHeight(self._rows.height_for(1))
        self.setLayout(column(self._content, self._hint))
        session.view_state.selectionChanged.connect(self._show_selection)

    def refresh(self) -> None:
        frame, jobs = self.session.timeline.frame, self.session.jobs
        if frame and frame.status and frame.segment.settings.only_rows:
            # Online, the update of interest is the one that the new point has just made.
            frame = frame.run.recorded_frame(frame.step - 1)
        if frame is None or (
            self.inspection and self.inspection.frame.segment is not frame.segment
        ):
            jobs.cancel(self)
            self.inspection = None
            self.session.view_state.highlight()
        if frame:
            quick = frame.work_to(frame.step + 1) < QUICK_WORK
            jobs.start(self, lambda: inspect(frame), self._show, inline=quick, queued=True)
        self._content.setVisible(self.inspection is not None)
        self._hint.setVisible(frame is None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.jobs.cancel(self)
        self.session.view_state.highlight()

    def _show(self, inspection: Inspection) -> None:
        self.inspection = inspection
        frame, explanation = inspection.frame, inspection.explanation
        beyond = " (not taken)" if frame.status else ""
        rate = f", rate {explanation.rate:.8g}" if explanation.rate is not None else ""
        self._heading.setText(f"Step {frame.step:,} → {frame.step + 1:,}{beyond}{rate}")
        self._formula.setText(explanation.formula)
        self._rows_note.setText(_gradient_rule(inspection))
        self._fill_update(inspection)
        self._fill_rows(inspection)
        self._content.show()
        rows = explanation.rows
        self.session.view_state.highlight(
            NO_ROWS if rows is None else np.sort(frame.data.train.source[rows])
        )

    def _fill_update(self, inspection: Inspection) -> None:
        frame, names = inspection.frame, inspection.frame.problem.parameter_names
        between = inspection.explanation.columns
        columns = {"old": frame.theta, **between, "new": inspection.new_theta}
        values = list(columns.values())

        def cell(row: int, column: int) -> str:
            return names[row] if column == 0 else _fitting(values[column - 1][row])

        if self._update.fill(("Term", *columns), len(names), cell):
            self._update.set_widths(
                (9, *[13 if len(columns) < 4 else 11.8] * len(columns)),
                stretch=0 if len(columns) < 4 else None,
            )
        scrolls = len(columns) > 3
        self._update.setFixedHeight(
            self._update.height_for(
                min(len(names), 4 if appearance().presenting else 6) + scrolls / 2
            )
        )

    def _fill_rows(self, inspection: Inspection) -> None:
        frame, rows = inspection.frame, inspection.explanation.rows
        inputs = frame.problem.basis.names[:_MOST_INPUT_COLUMNS]

        @lru_cache(maxsize=64)
        def texts(position: int) -> list[str]:
            row = position if rows is None else int(rows[position])
            t = row_terms(frame, np.array([row]))
            numbers = (*t.x[0, : len(inputs)], t.z[0], t.p[0], t.y[0], t.error[0], t.loss[0])
            return [str(frame.data.train.source[row] + 1), *map(_compact, numbers)]

        headers = ("Row", *inputs, "z", "p", "y", "p − y", "loss")
        count = len(frame.data.train) if rows is None else len(rows)
        if self._rows.fill(headers, count, lambda row, column: texts(row)[column]):
            digits = max(3.5, len(str(frame.data.train.source[-1] + 1)))
            self._rows.set_widths((digits, *[7.4] * len(inputs), 7.4, 6.8, 1, 7.4, 6.8))
            self._show_selection()

    def _sources(self) -> Ints:
        """The table row behind each row of the grid."""
        if self.inspection is None:
            return NO_ROWS
        source, rows = self.inspection.frame.data.train.source, self.inspection.explanation.rows
        return source if rows is None else source[rows]

    def _select_points(self) -> None:
        if self.session.shows_current_data:
            self.session.view_state.select(np.sort(self._sources()[self._rows.picked_rows()]))

    def _show_selection(self) -> None:
        if self.inspection is None or not self.isVisible():
            return
        sources, selection = self._sources(), self.session.view_state.selection[:10_000]
        if self.inspection.explanation.rows is None:
            places = np.searchsorted(sources, selection).clip(max=len(sources) - 1)
            places = places[sources[places] == selection]
        else:
            places = np.flatnonzero(np.isin(sources, selection))
        if not np.array_equal(places, self._rows.picked_rows()):
            self._rows.show_picked(places)


def _with_exponent(value: float, decimals: int) -> str:
    return f"{value:.{decimals}e}".replace("e-0", "e-").replace("e+0", "e")


def _fitting(value: float) -> str:
    """Eight digits, or seven with an exponent where leading zeros would overflow the column."""
    plain = f"{value + 0.0:.8g}"
    return plain if len(plain) <= 12 else _with_exponent(value, 6)


def _compact(value: float) -> str:
    """Six digits in all, so that a row fits the tab."""
    if abs(value) >= 1e6 or 0 < abs(value) < 1e-4:
        return _with_exponent(value, 1)
    whole_digits = len(f"{abs(value):.0f}")
    return f"{value + 0.0:.{0 if value % 1 == 0 else max(6 - whole_digits, 0)}f}"


def _gradient_rule(inspection: Inspection) -> str:
    frame, rows = inspection.frame, inspection.explanation.rows
    settings, count = frame.problem.settings, len(frame.data.train)
    summed = frame.segment.settings.summed and SUMMED in frame.segment.solver.options
    text = (
        "gradient = sum of (p − y)·x over {rows:# row|# rows}{l2}, with x = 1 for the intercept."
        if summed
        else "gradient = mean of (p − y)·x over {rows:# row|# rows}{l2}, "
        "with x = 1 for the intercept."
    )
    l2 = settings.l2 / (1 if summed else count)
    penalty = Message(" + {l2:.8g} × weight (not for the intercept)", l2=l2) if l2 else ""
    rule = Message(text, rows=count if rows is None else len(rows), l2=penalty)
    if not settings.scale:
        return f"{rule} Weights and x are in the data's units."
    problem = frame.problem
    terms = zip(problem.basis.names[:3], problem.centre, problem.spread, strict=False)
    scalings = "; ".join(
        f"{centred(shortened_name(name, 12), mean, '{:.6g}'.format)} / {spread:.6g}"
        for name, mean, spread in terms
    )
    more = "; …" if problem.terms > 4 else "."
    return (
        f"{rule}\nScaling is on, so these weights are not those of the Weights tab, and each x is "
        f"(term − mean) / deviation: {scalings}{more}"
    )
