"""The rows that the model fits worst. Picking them here picks them in every other view."""

import numpy as np

from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.table import Table
from logreg_gui.core.evaluation.metrics import Evaluation
from logreg_gui.core.messages import Message
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.text import chance, shortened
from logreg_gui.ui.widgets.controls import LiveLabel, button
from logreg_gui.ui.widgets.grid import Grid, PlainCells
from logreg_gui.ui.widgets.layouts import column, row

_PLACE, _CLASS, _CHANCE, _CASES, _VALUES = range(5)
_MOST_VALUES = 3


class WorstRows(Panel):
    def __init__(self, session: Session) -> None:
        analysis, state = session.analysis, session.view_state
        follows = analysis.scoredChanged, analysis.evaluated, session.editor.preparedChanged
        super().__init__(session, *follows, state.viewChanged, state.selectionChanged)
        self._found: Evaluation | None = None
        self._table: Table | None = None
        """Where the rows come from, unless it has been edited since."""
        self._sources: Ints = np.empty(0, dtype=np.int64)
        """The listed rows' positions in the user's table, if they are there."""
        self._names: list[str] = []
        """The columns that are shown: a text, or the features if they are few."""
        self._grid = Grid("worst_rows", "Worst-fitted rows")
        self._grid.cells.text_columns = (_CLASS, _VALUES)
        self._grid.cells.centred_columns = (_PLACE, _CHANCE, _CASES)
        PlainCells(self._grid)
        self._grid.rowsPicked.connect(lambda: self._pick(self._grid.picked_rows()))
        heading = LiveLabel(Message("Worst-fitted rows"), "heading")
        heading.setToolTip(Message("The model gives these the lowest probability of their class."))
        tip = Message("Show the selected rows there, or all of these if none is selected")
        self._buttons = (
            button("worst_on_canvas", "On canvas", tip, lambda: self._show("train"), "link"),
            button("worst_in_table", "In table", tip, lambda: self._show("data"), "link"),
        )
        self.setLayout(column(row((heading, 1), *self._buttons), (self._grid, 1), spacing=2))

    def refresh(self) -> None:
        session, grid, prepared = self.session, self._grid, self.session.editor.prepared
        view, data = session.view_state.view, session.shown_data
        found = session.analysis.evaluation(view.class_to_evaluate(data.coding.outputs))
        on_test = view.on_test_rows and "test" in found
        self._found = one = found.get("test" if on_test else "training")
        separate = prepared.holdout.table if on_test else None
        is_current = one and one.rows in (prepared.data.train, prepared.data.test)
        self._table = (separate or prepared.table) if is_current else None
        is_own = one and self._table is prepared.table
        self._sources = one.rows.source[one.worst] if one and is_own else self._sources[:0]
        place = "Line" if self._table and self._table.lines[:1].any() else "Row"
        features = data.coding.features
        texts = [f for f in features if f.words is not None]
        shown = texts[:1] or (features if len(features) <= _MOST_VALUES else ())
        self._names = [f.name for f in shown if self._table and f.name in self._table.names]
        headers = place, "Class", "Probability", "Cases", ", ".join(self._names)
        if grid.fill(headers, len(one.worst) if one else 0, self._cell):
            grid.set_widths((6, 7, 9, 6, 10), stretch=_VALUES if self._names else _CLASS)
        grid.setColumnHidden(_VALUES, not self._names)
        grid.setColumnHidden(_CASES, data.train.counts is None)
        for control in self._buttons:
            control.setVisible(len(self._sources) > 0)
        selection = session.view_state.selection
        picked = np.flatnonzero(
            np.searchsorted(selection, self._sources, "right")
            > np.searchsorted(selection, self._sources)
        )
        if is_own and not np.array_equal(picked, grid.picked_rows()):
            grid.show_picked(picked)

    def _cell(self, index: int, place: int) -> str:
        if not (one := self._found):
            return ""
        at, table, coding = one.worst[index], self._table, one.coding
        source = int(one.rows.source[at])
        if place == _CLASS:
            return coding.class_name(int(one.rows.y[at]))
        if place == _CHANCE:
            return chance(one.chances[index])
        if place == _CASES:
            return f"{1 if one.rows.counts is None else one.rows.counts[at]:,.0f}"
        if table is None:
            return "–"
        if place == _PLACE:
            return str(table.lines[source] or "new") if table.lines[0] else str(source + 1)
        return ", ".join(shortened(table.column(name).text(source), 200) for name in self._names)

    def _pick(self, listed: Ints) -> None:
        # On large data the table lags behind a deletion, and its row numbers no longer hold.
        editor = self.session.editor
        if len(self._sources) and editor.document.revision.rows == len(editor.prepared.table):
            self.session.view_state.select(np.unique(self._sources[listed]))

    def _show(self, page: str) -> None:
        picked = self._grid.picked_rows()
        self._pick(picked if len(picked) else np.arange(len(self._sources)))
        self.session.view_state.update(page=page)
