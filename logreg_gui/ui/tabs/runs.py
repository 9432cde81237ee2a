"""The kept runs side by side, and the commands that race solvers."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent

from logreg_gui.app.analysis import is_quick, score
from logreg_gui.app.session import Session
from logreg_gui.app.training import plans
from logreg_gui.core.evaluation.likelihood import compare
from logreg_gui.core.messages import InputError, Message
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.run import Frame, Run
from logreg_gui.ui.dialogs.race import race_solvers
from logreg_gui.ui.panels.panel import Tab
from logreg_gui.ui.plots.run_style import incomparable, run_colour
from logreg_gui.ui.text import brief
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label, button
from logreg_gui.ui.widgets.grid import Grid
from logreg_gui.ui.widgets.layouts import column, row

_HEADERS = ("", "Run", "Steps", "Cost", "Right", "Ending", "Test loss", "AIC")
_TICK, _NAME, _STEPS, _COST, _RIGHT, _ENDING, _TEST_LOSS, _AIC = range(8)
_WIDTHS, _NAME_WIDTH = (4.5, 12, 6, 7, 5.5, 8.5, 7, 6.5), 17
"""In digits."""
_ENDINGS = {status: status.value for status in Status} | {Status.STEP_LIMIT: "step limit"}


class RunsTab(Tab):
    name, title, order = "runs", "Runs", 4
    tip = "Compare runs and race solvers"

    def __init__(self, session: Session) -> None:
        timeline, trainer = session.timeline, session.trainer
        super().__init__(session, timeline.runsChanged, timeline.frameChanged, trainer.stateChanged)
        self._runs: list[Run] = []
        self._known: dict[Hashable, tuple[object, str]] = {}
        """By job: what a text was worked out for, and the text."""
        self._wanted: set[Hashable] = set()
        self._grid = Grid("runs", "Runs")
        self._grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self._grid.cells.text_columns = (_TICK, _NAME)
        self._grid.cells.extras[Qt.ItemDataRole.CheckStateRole] = self._tick
        self._grid.cells.extras[Qt.ItemDataRole.DecorationRole] = self._colour
        self._grid.cells.extras[Qt.ItemDataRole.EditRole] = lambda row, _: str(self._runs[row].name)
        self._grid.cells.editable = lambda column: column == _NAME
        self._grid.cells.edit = lambda row, _, text: timeline.rename(self._runs[row], text)
        # Not any key: after a click on a run, the keys must still move through its steps.
        self._grid.setEditTriggers(Grid.EditTrigger.DoubleClicked | Grid.EditTrigger.EditKeyPressed)
        self._grid.setWordWrap(True)
        self._grid.setTextElideMode(Qt.TextElideMode.ElideRight)
        # Later, because taller rows can bring a scroll bar, which narrows the column once more.
        header = self._grid.horizontalHeader()
        header.sectionResized.connect(self._fit_names, Qt.ConnectionType.QueuedConnection)
        self._grid.setVerticalScrollMode(Grid.ScrollMode.ScrollPerPixel)
        self._fitted: object = None
        self._grid.clicked.connect(self._click)
        self._grid.activated.connect(self._select)
        self._note = Label(role="muted", wrap=True)
        self._note.setObjectName("runs_note")
        self._test = Label(wrap=True)
        self._test.setObjectName("ratio_test")
        self._remove = button("remove_run", "Remove", "Forget the current run", self._remove_run)
        commands = row(
            button(
                "race_chosen",
                "Race…",
                "Choose solvers to run side by side",
                lambda: race_solvers(self.window(), session),
            ),
            button(
                "race",
                "Textbook",
                "Run the textbook's three solvers side by side",
                lambda: session.race(plans.textbook_race),
            ),
            button(
                "sweep",
                "Sweep rate",
                "Run this solver at five rates side by side",
                lambda: session.race(plans.rate_sweep),
            ),
            None,
            self._remove,
        )
        self.setLayout(column((self._grid, 1), self._test, self._note, commands, margin=4))

    def refresh(self) -> None:
        timeline = self.session.timeline
        self._runs = runs = list(timeline.runs)
        self._known = {job: known for job, known in self._known.items() if job in self._wanted}
        self._wanted = set()
        ends = [r.recorded_frame(r.last_step, self.session.editor.document.threshold) for r in runs]
        aics = [*map(self._aic, ends)]
        at_cursor = {frame.run: frame for frame in timeline.frames}
        ends = [at_cursor.get(end.run, end) for end in ends]
        reasons = [incomparable(run, timeline) for run in runs]
        texts = [
            (
                str(end.run.number),
                str(end.run.name),
                f"{end.step:,}",
                _loss(end.cost) + ("*" if reason else ""),
                self._accuracy(end),
                self._ending(end),
                _loss(end.test_cost),
                aic if end.status else "",
            )
            for end, reason, aic in zip(ends, reasons, aics, strict=True)
        ]
        if self._grid.fill(_HEADERS, len(runs), lambda row, column: texts[row][column]):
            self._grid.set_widths(_WIDTHS, stretch=_NAME)
        self._fit_columns({_TEST_LOSS: any(end.data.test for end in ends), _AIC: any(aics)})
        self._show_test([end for end in ends if end.run in timeline.shown_runs])
        if self._fitted != (key := ([text[_NAME] for text in texts], appearance().theme)):
            self._fitted = key
            self._fit_names()
        current = [i for i, run in enumerate(runs) if run is timeline.run]
        if current != self._grid.picked_rows().tolist():
            self._grid.scrollToBottom()
            self._grid.show_picked(np.array(current, dtype=np.int64))
        self._remove.setEnabled(timeline.run is not None)
        different = " or ".join(sorted({reason for reason in reasons if reason}))
        self._note.setVisible(bool(different) or not (appearance().presenting or self._test.text()))
        self._note.setText(
            f"* Not comparable with the current run: {different}."
            if different
            else "Click a run to see it; double-click to rename it; tick to compare."
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.refresh_if_visible()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self._grid.currentIndex()
        if event.key() == Qt.Key.Key_Space and self._grid.hasFocus() and index.isValid():
            self._click(index.siblingAtColumn(_TICK))
        else:
            event.ignore()

    def _fit_names(self) -> None:
        self._grid.fit_heights(_NAME)
        self._grid.show_picked(self._grid.picked_rows())

    def _ending(self, end: Frame) -> str:
        if end.run.status:
            return _ENDINGS[end.run.status]
        training = self.session.trainer.computing
        return "training" if training and end.run in self.session.timeline.shown_runs else "stopped"

    def _fit_columns(self, filled: dict[int, bool]) -> None:
        """Hides empty columns. Without room for all, those that say least go, so that names fit."""
        hidden = [index for index, is_filled in filled.items() if not is_filled]
        all_converged = all(run.status is Status.CONVERGED for run in self._runs)
        spare = [*[_ENDING] * all_converged, _RIGHT, _STEPS]
        room = self.width() / self.fontMetrics().horizontalAdvance("0") - _NAME_WIDTH
        for index in spare if any(filled.values()) else ():
            if sum(w + 1.5 for c, w in enumerate(_WIDTHS) if c not in (*hidden, _NAME)) > room:
                hidden.append(index)
        hidden += [_ENDING] * appearance().presenting
        for index in range(len(_HEADERS)):
            self._grid.setColumnHidden(index, index in hidden)

    def _show_test(self, shown: list[Frame]) -> None:
        """Two solvers on one model have nothing to test."""
        text = ""
        if len(shown) == 2 and len({(f.model.basis.names, f.data.coding) for f in shown}) == 2:
            text = Message("The likelihood-ratio test needs both runs at their last step.")
            if all(frame.status for frame in shown):
                job = self, *(frame.segment for frame in shown)
                text = self._text(job, [f.step for f in shown], partial(_ratio_test, *shown))
        self._test.setText(text)
        self._test.setVisible(bool(text))

    def _accuracy(self, end: Frame) -> str:
        def work() -> str:
            return f"{score(end).confusion.accuracy or 0:.1%}"

        return self._text((self, end.run), (end.step, end.threshold), work, is_quick(end))

    def _aic(self, end: Frame) -> str:
        def work() -> str:
            aic = end.summary.aic
            return "" if aic is None else f"{aic:.1f}" if aic < 1e5 else brief(aic)

        return self._text((self, "aic", end.segment), end.step, work) if end.status else ""

    def _text(
        self, job: Hashable, subject: object, work: Callable[[], str], quick: bool = False
    ) -> str:
        """What `work` returns for this subject, or "" until a job has worked it out."""

        def take(text: str) -> None:
            self._known[job] = subject, text
            if not quick:
                self.refresh_if_visible()

        self._wanted.add(job)
        if self._known.get(job, (None,))[0] != subject and not self.session.jobs.is_running(job):
            self.session.jobs.start(job, work, take, failed=lambda _: take(""), inline=quick)
        return self._known.get(job, (None, ""))[1]

    def _tick(self, row: int, column: int) -> Any:
        if column != _TICK:
            return None
        shown = self._runs[row] in self.session.timeline.shown_runs
        return (Qt.CheckState.Checked if shown else Qt.CheckState.Unchecked).value

    def _colour(self, row: int, column: int) -> QColor | None:
        run, timeline = self._runs[row], self.session.timeline
        if column != _NAME:
            return None
        shown = run in timeline.shown_runs
        return QColor(run_colour(run, timeline, appearance().theme) if shown else "transparent")

    def _click(self, index: QModelIndex) -> None:
        run, timeline = self._runs[index.row()], self.session.timeline
        if index.column() != _TICK or timeline.run is None:
            self._select(index)
        elif run is not timeline.run:
            self.session.trainer.pause()
            at_the_end = timeline.step == timeline.last_step
            timeline.toggle_overlay(run)
            if at_the_end:  # or a longer run would be compared before it has ended
                self.session.trainer.seek(timeline.last_step)
        self.refresh()

    def _select(self, index: QModelIndex) -> None:
        if (run := self._runs[index.row()]) is not self.session.timeline.run:
            self.session.trainer.select(run)

    def _remove_run(self) -> None:
        if run := self.session.timeline.run:
            self.session.trainer.deselect()
            self.session.timeline.remove(run)


def _loss(value: float | None) -> str:
    return "" if value is None else brief(value) if value < 1e5 else f"{value:.0e}"


def _ratio_test(one: Frame, other: Frame) -> str:
    try:
        chi2, df, p = compare(one.result, other.result)
    except InputError as reason:
        return Message("There is no likelihood-ratio test. {reason}", reason=reason.message)
    larger = min(one, other, key=lambda frame: frame.cost).run.number
    verdict = "Run {larger} fits better than chance would explain."
    if p >= 0.05:
        verdict = "Chance could explain the better fit of run {larger}."
    return Message(
        "Likelihood-ratio test: χ² = {chi2:,.2f}, df = {df}, {p}. {verdict}",
        chi2=chi2,
        df=df,
        p="p < 0.001" if p < 0.001 else f"p = {p:.3f}",
        verdict=Message(verdict, larger=larger),
    )
