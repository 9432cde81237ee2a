"""Choosing the features, with what there is to know about each column."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from logreg_gui.app.tables.column_choice import ColumnFacts
from logreg_gui.core.data.dataset import Feature
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.messages import Message
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label, button, check_box
from logreg_gui.ui.widgets.grid import TickGrid
from logreg_gui.ui.widgets.layouts import card, column, row

_USE, _GAPS, _CATEGORY, _REMARK = range(4)


class FeaturePicker(QWidget):
    def __init__(
        self, facts: Mapping[str, ColumnFacts], start: Columns, changed: Callable[[], object]
    ) -> None:
        super().__init__()
        self._facts, self._start, self._changed = list(facts.values()), start, changed
        self._label = start.label
        self._used, self._categories = set(start.features), set(start.categorical)
        self._coded: dict[str, Feature] = {}
        self._grid = TickGrid("features", "Features", self._ticked, self._tick)
        self._grid.cells.text_columns = (_USE, _GAPS, _CATEGORY, _REMARK)
        self._grid.cells.extras[Qt.ItemDataRole.ForegroundRole] = self._colour
        self._grid.fill(("Column", "Gaps", "Category", "Read as"), len(facts), self._cell)
        self._grid.set_widths((28, 6, 8, 0), stretch=_REMARK)
        self.fill = check_box(
            "fill_missing",
            "Fill gaps instead of dropping their rows",
            "With the training rows' median, or their commonest level",
            lambda _: changed(),
        )
        self.fill.setChecked(start.fill_missing)
        suggested = [one.name for one in self._facts if not one.left_out]
        heading = row(
            Label("Features", "heading"),
            None,
            button(
                "features_suggested",
                "Suggested",
                "Every column but ids, row numbers, free text and constants",
                lambda: self._use_only(suggested),
            ),
            button("features_none", "None", "Untick every column", lambda: self._use_only(())),
        )
        self.setLayout(column(heading, (card(self._grid), 1), self.fill))

    @property
    def features(self) -> tuple[str, ...]:
        return self._in_order(self._used - {self._label}, self._start.features)

    @property
    def categorical(self) -> tuple[str, ...]:
        return self._in_order(self._categories, self._start.categorical)

    def show_roles(self, label: str, coded: Iterable[Feature] = ()) -> None:
        """`coded` has the levels and fills that the training rows give."""
        self._label, self._coded = label, {feature.name: feature for feature in coded}
        self._grid.viewport().update()

    def _in_order(self, names: set[str], before: tuple[str, ...]) -> tuple[str, ...]:
        if names == set(before):
            return before
        return tuple(one.name for one in self._facts if one.name in names)

    def _use_only(self, names: Iterable[str]) -> None:
        self._used = set(names)
        self._changed()

    def _cell(self, row: int, column: int) -> str:
        facts = self._facts[row]
        if column == _REMARK:
            return self._remark(facts)
        if column == _CATEGORY:
            return "text" if facts.is_text and self._ticked(row, column) is None else ""
        return facts.name if column == _USE else f"{facts.gaps:,}" if facts.gaps else ""

    def _remark(self, facts: ColumnFacts) -> str:
        if facts.name == self._label:
            return "The label"
        if facts.left_out and facts.name not in self._used:
            return Message("Left out: {why}", why=facts.left_out)
        marked = facts.name in self._categories
        if facts.first_word and not marked:
            word, place = facts.first_word
            return Message("Numbers, but “{word}” on {place}", word=word, place=place)
        if not facts.ends:
            return "Empty"
        coded = self._coded.get(facts.name, Feature(facts.name))
        fill = f"{coded.fill:.6g}" if isinstance(coded.fill, float) else f"“{coded.fill}”"
        filled = f"; gaps become {fill}" if facts.gaps and coded.fill is not None else ""
        if facts.is_text or marked:
            text = "{levels:# level|# levels}"
            levels = Message(text, levels=len(coded.levels or ()) or facts.kinds)
            return f"{levels}, reference “{(coded.levels or facts.ends)[0]}”{filled}"
        low, high = map(float, facts.ends)
        return f"Numbers from {low:.6g} to {high:.6g}{filled}"

    def _colour(self, row: int, column: int) -> QColor | None:
        return None if self._ticked(row, _USE) else QColor(appearance().theme.muted)

    def _ticked(self, row: int, column: int) -> bool | None:
        facts = self._facts[row]
        if facts.name == self._label:
            return None
        if column == _USE:
            return facts.name in self._used
        if column == _CATEGORY and (facts.first_word or not facts.is_text):
            return facts.name in self._categories
        return None

    def _tick(self, rows: Sequence[int], column: int, on: bool) -> None:
        names = {self._facts[row].name for row in rows}
        ticked = self._used if column == _USE else self._categories
        if on:
            ticked |= names
        else:
            ticked -= names
        self._changed()
