"""The step inspector: the update that leads on from the step under the cursor, in numbers."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import TypeVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QHideEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from logreg_gui.app.session import Session
from logreg_gui.app.training.timeline import QUICK_WORK
from logreg_gui.app.view_state import NO_ROWS
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.messages import Message, joined
from logreg_gui.core.model.terms import centred
from logreg_gui.core.training.inspection import Inspection, inspect, row_terms
from logreg_gui.core.training.run import Frame
from logreg_gui.files.exports.step_source import step_lines, step_source
from logreg_gui.ui.panels.class_table import short_names
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.text import shortened, shortened_name
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label, LiveLabel, button, named
from logreg_gui.ui.widgets.grid import Grid, PlainCells
from logreg_gui.ui.widgets.layouts import card, column, holder, row, scroller
from logreg_gui.ui.widgets.worked_formula import WorkedFormula

Cell = TypeVar("Cell")
_MOST_INPUT_COLUMNS = 100
_ABREAST = 125
"""From this width, in digits, the rows go beside the update."""
_AROUND_A_TABLE, _CELL_PADDING = 44, 10
"""In pixels. The first is for margins and scroll bars."""
_NARROWEST = 5


class StepTab(Tab):
    name, title, order = "step", "Step", 3
    tip = "One update, number by number"
    hides_cost = True

    def __init__(self, session: Session) -> None:
        super().__init__(session, session.timeline.frameChanged)
        self.inspection: Inspection | None = None
        self._heading = LiveLabel(role="heading")
        self._heading.setObjectName("step_heading")
        self._term = 1
        """The position of the weight that the formula works out."""
        self._formula = named(WorkedFormula(), "step_formula", "The update")
        self._formula.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._note, self._code = Label(role="muted", wrap=True), Label(wrap=True)
        self._note.setObjectName("step_note")
        self._code.setObjectName("step_code")
        tip = "Copy these lines with this step's numbers, as a script that runs by itself"
        copy = button("step_copy", "Copy code", tip, self._copy, "link")
        self._update = Grid("step_update", "The update of each weight")
        self._rows_note = Label(role="muted", wrap=True)
        self._rows = Grid("step_rows", "The rows of this step")
        self._rows.cells.text_columns = ()
        self._rows.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        for grid in (self._update, self._rows):
            PlainCells(grid)
        self._rows.rowsPicked.connect(self._select_points)
        self._update.rowsPicked.connect(self._choose_term)
        self._hint = Label("Train or Step, and each update is worked out here.", "muted", True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        code = card(self._code)
        top = row((self._heading, 1), copy)
        update = column(top, self._formula, self._note, code, self._update, None, spacing=4)
        self._halves = column(
            update,
            (column(self._rows_note, (holder(column(self._rows)), 1), spacing=2), 1),
            margin=4,
        )
        self._content = scroller(holder(self._halves))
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
            jobs.start(self, lambda: _inspect(frame), self._show, inline=quick, queued=True)
        self._content.setVisible(self.inspection is not None)
        self._hint.setVisible(frame is None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() > _ABREAST * self.fontMetrics().horizontalAdvance("0")
        way = QBoxLayout.Direction
        self._halves.setDirection(way.LeftToRight if wide else way.TopToBottom)
        self._halves.setStretch(0, int(wide))
        self._halves.setSpacing(20 if wide else 2)
        self._formula.magnification = 1.4 if wide else 1
        if self.inspection and self.isVisible():
            self._show(self.inspection)

    def hideEvent(self, event: QHideEvent) -> None:
        self.session.jobs.cancel(self)
        self.session.view_state.highlight()

    def _show(self, inspection: Inspection) -> None:
        frame, explanation = inspection.frame, inspection.explanation
        is_wide = frame.problem.outputs > 1 or frame.problem.is_sparse
        if chooses := is_wide and self.inspection is None:
            # The first weight may well be of a rare word, or of a pixel that is never lit.
            self._term = int(np.abs(inspection.new_theta - frame.theta).argmax())
        self.inspection = inspection
        beyond = " (not taken)" if frame.status else ""
        rate = f", rate {explanation.rate:.8g}" if explanation.rate is not None else ""
        self._heading.setText(f"Step {frame.step:,} → {frame.step + 1:,}{beyond}{rate}")
        self._code.setFont(appearance().theme.code_font())
        self._code.setText("\n".join(step_lines(inspection)))
        self._rows.setMinimumHeight(self._rows.height_for(min(inspection.row_count, 2) + 0.5))
        self._rows_note.setText(_gradient_rule(inspection))
        self._fill_update(inspection)
        self._fill_rows(inspection)
        self._content.show()
        if chooses:
            self._update.show_picked(np.array([self._term]))
        rows = explanation.rows
        self.session.view_state.highlight(
            NO_ROWS if rows is None else np.sort(frame.data.train.source[rows])
        )

    def _fill_update(self, inspection: Inspection) -> None:
        frame, names = inspection.frame, inspection.frame.problem.parameter_names
        between = inspection.explanation.columns
        columns = {"old": frame.theta, **between, "new": inspection.new_theta}
        values = list(columns.values())

        term, scaled = min(self._term, len(names) - 1), frame.problem.is_scaled
        numbers = {name: value[term] for name, value in columns.items()}
        self._formula.show_formula(
            inspection.explanation.formula, {"rate": inspection.explanation.rate or 0, **numbers}
        )
        self._note.setText(f"{_subject(inspection, term)} {inspection.explanation.note}".strip())

        is_wide = frame.problem.outputs > 1 or frame.problem.is_sparse
        beside = 20 if is_wide else 14 if frame.data.coding.terms else 9
        width = max(self._column_width(len(columns), beside), _NARROWEST)

        def cell(row: int, column: int) -> str:
            return names[row] if column == 0 else _fitting(values[column - 1][row], width)

        headers = ("Scaled weight" if scaled else "Weight", *columns)
        if len(columns) > 4:
            headers = tuple(header.replace(" ", "\n") for header in headers)
        self._update.fill(headers, len(names), cell)
        widths = (max(width, 0.85 * max(map(len, name.split()))) for name in columns)
        self._update.set_widths((beside, *widths), stretch=0)
        most = 10 if self._halves.stretch(0) else 4
        self._update.setFixedHeight(self._update.height_for(min(len(names), most)))

    def _column_width(self, columns: int, beside: float) -> float:
        """In digits, the most that lets a table fit, with `beside` digits in other columns."""
        digit = self.fontMetrics().horizontalAdvance("0")
        room = self.width() / (1 + self._halves.stretch(0)) - _AROUND_A_TABLE - beside * digit
        return min((room / columns - _CELL_PADDING) / digit, 12)

    def _choose_term(self) -> None:
        if self.inspection and len(picked := self._update.picked_rows()):
            self._term = int(picked[0])
            self._fill_update(self.inspection)

    def _copy(self) -> None:
        if self.inspection:
            QGuiApplication.clipboard().setText(step_source(self.inspection))
            self.session.notices.post(Message("Copied the step as a Python script."))

    def _fill_rows(self, inspection: Inspection) -> None:
        frame, rows = inspection.frame, inspection.explanation.rows
        coding, names, is_sparse = (
            frame.data.coding,
            frame.problem.basis.names,
            frame.problem.is_sparse,
        )
        inputs = () if is_sparse else names[:_MOST_INPUT_COLUMNS]
        digits = max(3.5, len(str(frame.data.train.source[-1] + 1)))
        by_row = {"count": inspection.counts, "h": inspection.leverages}
        extras = {name: values for name, values in by_row.items() if values is not None}
        width = self._column_width(
            len(inputs) + len(extras) + 4, beside=digits + 2 + 16 * is_sparse
        )
        width = min(width, 9) if width >= _NARROWEST else 7.5  # so many inputs have to scroll
        if coding.classes:
            width = max(self._column_width(2 * coding.outputs + 2, beside=digits + 4), 5.3)
        classes, (scores, score_widths) = short_names(coding), _score_columns(coding, width)
        scores += extras
        count_width = max(len(str(inspection.cases)), 5)
        score_widths += [count_width if name == "count" else width for name in extras]
        # The scores come first where there is much to scroll through.
        scores_first = is_sparse or bool(coding.classes)

        def in_order(terms: Sequence[Cell], results: Sequence[Cell]) -> list[Cell]:
            return [*results, *terms] if scores_first else [*terms, *results]

        @lru_cache(maxsize=64)
        def texts(position: int) -> list[str]:
            row = position if rows is None else int(rows[position])
            t = row_terms(frame, np.array([row]))
            terms = [_fitting(x, width) for x in t.x[0, : len(inputs)]]
            if is_sparse:
                terms = [_present_terms(names, t.x[0])]
            if coding.classes:
                pairs = ((_fitting(z, width), f"{p:.3f}") for z, p in zip(*t.z, *t.p, strict=True))
                results = [classes[int(t.y[0])], *chain(*pairs), _fitting(t.loss[0], width)]
            else:
                results = [_fitting(n[0], width) for n in (t.z, t.p, t.y, t.error, t.loss)]
            for name, values in extras.items():
                results.append(
                    f"{values[row]:.0f}" if name == "count" else _fitting(values[row], width)
                )
            return [str(frame.data.train.source[row] + 1), *in_order(terms, results)]

        headers = ("Row", *in_order(["terms that are not 0"] if is_sparse else inputs, scores))
        self._rows.cells.text_columns = (len(headers) - 1,) * is_sparse
        is_new = self._rows.fill(headers, inspection.row_count, lambda row, at: texts(row)[at])
        widths = [80.0] if is_sparse else [width] * len(inputs)
        if (coding.classes or coding.terms) and not is_sparse:
            widths = [max(width, min(len(name), 20 if coding.terms else 12)) for name in inputs]
        self._rows.set_widths((digits, *in_order(widths, score_widths)))
        if is_new:
            self._show_selection()

    def _sources(self) -> Ints:
        """The table row behind each row of the grid."""
        if self.inspection is None:
            return NO_ROWS
        source, rows = self.inspection.frame.data.train.source, self.inspection.explanation.rows
        return source if rows is None else source[rows]

    def _select_points(self) -> None:
        if self.session.shows_current_data:
            self.session.view_state.select(np.unique(self._sources()[self._rows.picked_rows()]))

    def _show_selection(self) -> None:
        if self.inspection is None or not self.isVisible():
            return
        sources, selection = self._sources(), self.session.view_state.selection[:10_000]
        if self.inspection.explanation.rows is None:
            # With trials, a row of the table may be two rows here.
            ends = np.searchsorted(sources, [selection, selection + 1]) - [[0], [1]]
            places = ends.clip(0, len(sources) - 1)
            places = np.unique(places[sources[places] == selection])
        else:
            places = np.flatnonzero(np.isin(sources, selection))
        if not np.array_equal(places, self._rows.picked_rows()):
            self._rows.show_picked(places)


def _inspect(frame: Frame) -> Inspection:
    _ = frame.problem.parameter_names  # slow for very many words, so worked out in the job
    inspection = inspect(frame)
    _ = inspection.leverages
    return inspection


def _score_columns(coding: Coding, width: float) -> tuple[list[str], list[float]]:
    """Headers and widths."""
    if not coding.classes:
        return ["z", "p", "y", "p − y", "loss"], [width, width, 1, width, width]
    names = [shortened(name, 6) for name in short_names(coding)]
    headers = [f"{letter}\n{name}" for name in names for letter in "zp"]
    return ["class", *headers, "loss"], [
        4 + 3 * (max(map(len, names)) > 4),
        *[width] * (len(headers) + 1),
    ]


def _present_terms(names: Sequence[str], x: Floats) -> str:
    """A word is named without its column, and any other term with its value."""
    return ", ".join(
        names[i].rpartition("~")[2] if x[i] == 1 else f"{names[i]} = {x[i]:.5g}"
        for i in np.flatnonzero(x)[:_MOST_INPUT_COLUMNS]
    )


def _fitting(value: float, width: float) -> str:
    """With as many digits as fit a column of that many. A minus and a point take about 1.2."""
    digits = int(width - 1.2)
    if value == 0 or 10.0 ** -min(digits - 2, 3) <= abs(value) < 10.0**digits - 1:
        decimals = digits - len(f"{abs(value):.0f}") if value % 1 else 0
        return f"{value + 0.0:.{decimals}f}"
    return f"{value:.{max(digits - 4, 0)}e}".replace("e-0", "e-").replace("e+0", "e")


def _subject(inspection: Inspection, term: int) -> Message:
    """Which weight the formula is about, and in which units."""
    frame = inspection.frame
    name = shortened_name(
        frame.problem.parameter_names[term], 24 if frame.problem.outputs == 1 else 36
    )
    if frame.problem.outputs > 1 and not frame.problem.settings.penalised:
        return Message(
            "This is the solver's weight of “{name}”. The Weights tab has it in the data's units, "
            "minus that of the first class.",
            name=name,
        )
    if not frame.problem.is_scaled:
        return Message("This is the weight of “{name}”, in the data's units.", name=name)
    models = frame.model, frame.problem.model(inspection.new_theta)
    old, new = (float(model.table.flat[term]) for model in models)
    return Message(
        "This is the scaled weight of “{name}”. In the data's units, as in the Weights tab, "
        "it goes from {old:.5g} to {new:.5g}.",
        name=name,
        old=old,
        new=new,
    )


def _gradient_rule(inspection: Inspection) -> str:
    problem = inspection.frame.problem
    error = "(p − y)" if inspection.counts is None else "count·(p − y)"
    error = f"({error} + h·(p − ½))" if problem.settings.firth else error
    text = "gradient = mean of {error}·x over {rows:# row|# rows}"
    if inspection.summed:
        text = "gradient = sum of {error}·x over {rows:# row|# rows}"
    elif inspection.counts is not None:
        text = "gradient = (sum of {error}·x over {rows:# row|# rows}) / {cases:# case|# cases}"
    total = Message(text, error=error, rows=inspection.row_count, cases=inspection.cases)
    l2 = inspection.l2[-1]
    penalty = Message(" + {l2:.8g} × weight (not for the intercept)", l2=l2) if l2 else ""
    rule = Message("{total}{l2}, with x = 1 for the intercept.", total=total, l2=penalty)
    if problem.settings.firth:
        text = "Firth's fit adds the part with h, the row's leverage, which draws p towards ½."
        rule = joined(rule, Message(text))
    if problem.outputs > 1:
        rule = joined(rule, Message("Each class has its own p, and y is 1 for the row's class."))
    if not problem.is_scaled:
        return rule
    if problem.is_sparse:
        return joined(rule, Message("Each x but a word is scaled."))
    means = problem.centre * (abs(problem.centre) > 1e-12 * problem.spread)  # or it is noise
    terms = zip(problem.basis.names[:3], means, problem.spread, strict=False)
    scalings = "; ".join(
        f"{centred(shortened_name(name, 12), mean, '{:.6g}'.format)} / {spread:.6g}"
        for name, mean, spread in terms
    )
    more = "; …" if problem.width > 4 else "."
    return f"{rule} Each x is scaled: {scalings}{more}"
