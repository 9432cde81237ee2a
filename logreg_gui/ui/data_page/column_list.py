"""Each column with its role, its histogram by class, and how it is read."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from logreg_gui.app import column_edits
from logreg_gui.app.session import Session
from logreg_gui.app.tables.column_facts import ColumnFacts
from logreg_gui.core.data.dataset import Feature
from logreg_gui.core.messages import Message
from logreg_gui.ui.data_page.formula import ColumnTools
from logreg_gui.ui.data_page.part import Part
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label, LiveLabel, button
from logreg_gui.ui.widgets.grid import Index, TickGrid
from logreg_gui.ui.widgets.layouts import column, row

_NAME, _ROLE, _HISTOGRAM, _CATEGORY, _WORDS, _GAPS, _REMARK = range(7)
_MARKS = {_CATEGORY: ("Choose the Categories", "categorical"), _WORDS: ("Choose the Words", "text")}
_HINTS = (
    "Select columns to change their terms. Double-click to rename.",
    "Ctrl+click another for an interaction.",
)
_FEW_LEVELS = 4
"""Text with no more values than this is surely a category."""
_MOST_BARS = 100
"""Text with more values than this has no shape to show."""


class ColumnList(Part):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.names: tuple[str, ...] = ()
        self._used: set[str] = set()
        self._coded: dict[str, Feature] = {}
        self.grid = grid = TickGrid("features", "The columns", self._ticked, self._tick)
        grid.set_row_height(30)
        grid.setTextElideMode(Qt.TextElideMode.ElideRight)
        grid.setItemDelegateForColumn(_HISTOGRAM, _Histograms(self))
        grid.cells.text_columns = range(_REMARK + 1)
        grid.cells.extras[Qt.ItemDataRole.ForegroundRole] = self._colour
        grid.cells.editable, grid.cells.edit = _NAME.__eq__, self._rename
        tip = "Make the selected columns the only features"
        self._only = button("features_only", "Use only these", tip, self._use_only_selected)
        grid.rowsPicked.connect(self._offer_only)
        self._tools = ColumnTools(session, self._picked)
        self._hint = LiveLabel(role="muted")
        heading = row(
            Label("Columns", "heading"), (self._hint, 1), self._tools, self._only, margin=4
        )
        self.setLayout(column(heading, (grid, 1), spacing=0))

    def refresh(self) -> None:
        editor = self.session.editor
        self.names, self._used = editor.prepared.table.names, {*editor.document.columns.features}
        self._coded = {feature.name: feature for feature in editor.prepared.data.coding.features}
        headers = "Name", "Role", "By class", "Category", "Words", "Gaps", "Values"
        if self.grid.fill(headers, len(self.names), self._cell):
            longest = min(max(map(len, self.names)), 20)
            self.grid.set_widths((max(longest, 7) + 1, 10, 12, 8, 6, 5, 0), stretch=_REMARK)
        texts = (c.name for c in editor.prepared.table.columns if len(c.levels or ()) > _FEW_LEVELS)
        has_text = editor.document.columns.text or not all(map(self._is_label, texts))
        self.grid.setColumnHidden(_WORDS, not has_text)
        self._offer_only()

    def _offer_only(self) -> None:
        picked = len(self.grid.picked_rows())
        self._only.setEnabled(picked > 0)
        self._hint.setText(Message(_HINTS[picked]) if picked < len(_HINTS) else "")
        self._tools.refresh()

    def _picked(self) -> list[str]:
        """By their present names, since `names` may be a moment out of date."""
        names = self.session.editor.prepared.table.names
        return [names[row] for row in self.grid.picked_rows() if row < len(names)]

    def _fixed_role(self, name: str) -> str | None:
        """One that has no box to tick."""
        columns = self.session.editor.prepared.columns
        return {columns.counts: "Counts", columns.trials: "Trials", columns.label: "Label"}.get(
            name
        )

    def _is_label(self, name: str) -> bool:
        return name == self.session.editor.prepared.columns.label

    def _cell(self, row: int, column: int) -> str:
        name = self.names[row]
        if column == _NAME:
            return name
        if column == _ROLE:
            return self._fixed_role(name) or ("Feature" if name in self._used else "Left out")
        if column in (_HISTOGRAM, _WORDS) or not (facts := self.facts(name)):
            return ""
        if column == _CATEGORY:
            is_plain = self._ticked(row, column) is None and not self._ticked(row, _WORDS)
            return "text" if facts.is_text and is_plain else ""
        return (
            self._remark(name, facts) if column == _REMARK else f"{facts.gaps:,}" * bool(facts.gaps)
        )

    def _remark(self, name: str, facts: ColumnFacts) -> str:
        marked = name in self.session.editor.document.columns.categorical
        if self._is_label(name) and (trials := self.session.editor.prepared.columns.trials):
            return Message("Successes out of “{trials}”", trials=trials)
        if self._is_label(name):
            return Message("{values:and}", values=list(facts.counts))
        if facts.left_out and name not in self._used and not self._fixed_role(name):
            return facts.left_out[:1].upper() + facts.left_out[1:]
        if name in self.session.editor.document.columns.text:
            words = self._coded.get(name, Feature(name)).words
            return Message("{words:# word|# words}", words=len(words)) if words else "Words"
        if facts.first_word and not marked:
            word, place = facts.first_word
            return Message("Numbers, but “{word}” on {place}", word=word, place=place)
        if not facts.ends:
            return "Empty"
        coded = self._coded.get(name, Feature(name))
        fill = f"{coded.fill:.6g}" if isinstance(coded.fill, float) else f"“{coded.fill}”"
        filled = f"; gaps become {fill}" if facts.gaps and coded.fill is not None else ""
        if facts.is_text or marked:
            text = "{levels:# level|# levels}"
            levels = Message(text, levels=len(coded.levels or ()) or facts.kinds)
            return f"{levels}, reference “{(coded.levels or facts.ends)[0]}”{filled}"
        low, high = map(float, facts.ends)
        return f"From {low:.6g} to {high:.6g}{filled}"

    def in_use(self, row: int) -> bool:
        return self._ticked(row, _ROLE) is not False

    def _colour(self, row: int, column: int) -> QColor | None:
        return None if self.in_use(row) else QColor(appearance().theme.muted)

    def _ticked(self, row: int, column: int) -> bool | None:
        name = self.names[row]
        if self._fixed_role(name):
            return None
        if column == _ROLE:
            return name in self._used
        columns = self.session.editor.document.columns
        if column == _CATEGORY and (f := self.facts(name)) and (f.first_word or not f.is_text):
            return name in columns.categorical
        if column == _WORDS and (f := self.facts(name)) and (f.is_text or name in columns.text):
            return name in columns.text
        return None

    def _tick(self, rows: Sequence[int], column: int, on: bool) -> None:
        names = {self.names[row] for row in rows}
        if column == _ROLE:
            self.use(self._used | names if on else self._used - names)
        else:
            text, field = _MARKS[column]
            self.change(text, lambda d, t: column_edits.with_marks(d, t, field, names, on))

    def use(self, names: set[str]) -> None:
        self.change("Choose the Features", lambda d, t: column_edits.with_features(d, t, names))

    def _use_only_selected(self) -> None:
        self.use({*self._picked()})

    def _rename(self, row: int, _: int, name: str) -> None:
        old = self.names[row]
        self.change("Rename the Column", lambda d, t: column_edits.renamed(d, t, old, name))


class _Histograms(QStyledItemDelegate):
    """The classes are stacked in order. Of two, class 0 hangs below the line, to need no colour."""

    def __init__(self, columns: ColumnList) -> None:
        super().__init__(columns)
        self._columns = columns

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        facts = self._columns.facts(self._columns.names[index.row()])
        if not (facts and facts.histogram.any()) or (facts.is_text and facts.kinds > _MOST_BARS):
            return
        area, theme = QRectF(option.rect.adjusted(4, 2, -8, -2)), appearance().theme
        shares = facts.histogram
        if len(shares) == 2:
            heights = np.maximum(shares / shares.max() * area.height() / 2, shares > 0)
            line = round(area.center().y())
            tops = np.array([0 * heights[0], -heights[1]]) + line
        else:
            heights, line = shares / shares.sum(axis=0).max() * area.height(), round(area.bottom())
            tops = line - heights.cumsum(axis=0)
        width = area.width() / shares.shape[1]
        painter.save()
        painter.setOpacity(1 if self._columns.in_use(index.row()) else 0.35)
        painter.fillRect(QRectF(area.left(), line - 0.5, area.width(), 1), QColor(theme.line))
        for label, place in np.argwhere(heights).tolist():
            left, top = area.left() + place * width, tops[label, place]
            bar = QRectF(left, top, width - min(width / 5, 3), heights[label, place])
            painter.fillRect(bar, QColor(theme.class_colour(label)))
        painter.restore()
