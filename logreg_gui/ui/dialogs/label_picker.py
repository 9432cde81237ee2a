"""Choosing the label, and which of its values are positive and negative."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtWidgets import QWidget

from logreg_gui.app.tables.column_choice import MOST_LABEL_VALUES, ColumnFacts
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.messages import Message
from logreg_gui.ui.text import shortened
from logreg_gui.ui.widgets.controls import Choice, Label
from logreg_gui.ui.widgets.grid import TickGrid
from logreg_gui.ui.widgets.layouts import card, column, row

_POSITIVE, _NEGATIVE = 2, 3


class LabelPicker(QWidget):
    def __init__(
        self, facts: Mapping[str, ColumnFacts], start: Columns, changed: Callable[[], object]
    ) -> None:
        super().__init__()
        self._facts, self._changed = facts, changed
        choice = Choice("label", "Label", "The column to predict", self._choose)
        choice.offer((name, shortened(name, 60)) for name in facts).show_value(start.label)
        self._grid = TickGrid("classes", "The label's values", self._ticked, self._tick)
        self.setLayout(
            column(
                row(Label("Label", "heading"), (choice, 1), spacing=10),
                (card(self._grid), 1),
                Label("A value with no tick is not used.", "muted"),
            )
        )
        self._show(start.label, start.positive, start.negative)

    @property
    def positive(self) -> tuple[str, ...]:
        return self._side(_POSITIVE)

    @property
    def negative(self) -> tuple[str, ...]:
        return self._side(_NEGATIVE)

    @property
    def problem(self) -> str | None:
        if not self._values:
            return Message(
                "“{label}” has {kinds:,} different values, and a label needs from 2 to {most:,}. "
                "Choose another column.",
                label=self.label,
                kinds=self._facts[self.label].kinds,
                most=MOST_LABEL_VALUES,
            )
        if not (self.positive and self.negative):
            text = "Tick the values of “{label}” that are positive, or choose another label."
            if self.positive:
                text = "Tick the values of “{label}” that are negative, or choose another label."
            return Message(text, label=self.label)
        return None

    def _side(self, side: int) -> tuple[str, ...]:
        return tuple(value for value, chosen in self._sides.items() if chosen == side)

    def _show(self, label: str, positive: Sequence[str], negative: Sequence[str]) -> None:
        self.label, counts = label, self._facts[label].counts
        self._sides = dict.fromkeys(positive, _POSITIVE) | dict.fromkeys(negative, _NEGATIVE)
        # A class may be named before it has any rows.
        self._values = values = list(dict.fromkeys([*counts, *negative, *positive]))
        self._grid.cells.text_columns = range(4)
        self._grid.fill(
            ("Value", "Rows", "Positive", "Negative"),
            len(values),
            lambda r, c: (values[r], f"{counts.get(values[r], 0):,}", "", "")[c],
        )
        self._grid.set_widths((0, 7, 7, 8), stretch=0)

    def _choose(self, label: str) -> None:
        if label != self.label:
            self._show(label, self._facts[label].positive, self._facts[label].negative)
            self._changed()

    def _ticked(self, row: int, column: int) -> bool | None:
        return self._sides.get(self._values[row]) == column if column >= _POSITIVE else None

    def _tick(self, rows: Sequence[int], column: int, on: bool) -> None:
        sides = self._sides | {self._values[row]: column if on else 0 for row in rows}
        if on and len(self._values) == 2 and len(rows) == 1:  # one click swaps two classes
            sides[self._values[1 - rows[0]]] = _POSITIVE + _NEGATIVE - column
        self._sides = {value: sides[value] for value in self._values if value in sides}
        self._changed()
