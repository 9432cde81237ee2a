"""Several classes, each with its marker and its name, beside the values that are left out."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon

from logreg_gui.app import class_edits
from logreg_gui.app.session import Session
from logreg_gui.core.data.dataset import Classes
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.messages import expect
from logreg_gui.ui.canvas.point_painter import class_marker
from logreg_gui.ui.data_page.part import Part
from logreg_gui.ui.markers import sprite
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label
from logreg_gui.ui.widgets.grid import TickGrid
from logreg_gui.ui.widgets.layouts import card, column

_NAME, _ROWS, _USE = range(3)
_MOST_ROWS_IN_SIGHT = 8.5


class ClassList(Part):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._groups: Classes = ()
        self.grid = grid = TickGrid("class_list", "The classes", self._ticked, self._tick)
        grid.setToolTip("Rows of a value that is not ticked are not used")
        grid.setIconSize(grid.iconSize() * 1.4)
        grid.cells.text_columns = _NAME, _USE
        grid.cells.extras[Qt.ItemDataRole.DecorationRole] = self._marker
        grid.cells.extras[Qt.ItemDataRole.EditRole] = lambda row, _: self._name(row)
        grid.cells.editable, grid.cells.edit = _NAME.__eq__, self._rename
        self.setLayout(column(card(grid), Label("Double-click to rename.", "muted")))

    @property
    def _columns(self) -> Columns:
        return self.session.editor.document.columns

    def refresh(self) -> None:
        prepared = self.session.editor.prepared
        counts = facts.counts if (facts := self.facts(prepared.columns.label)) else {}
        groups, used = self._columns.groups, {*self._columns.class_values}
        unused: dict[str, tuple[str, ...]] = {}
        for value in (value for value in counts if value not in used):
            unused[value.casefold()] = (*unused.get(value.casefold(), ()), value)
        # In the label's own order, so that no row moves when it is ticked.
        order = {value: place for place, value in enumerate(counts)}
        listed = sorted([*groups, *unused.values()], key=lambda g: order.get("".join(g[:1]), 1e9))
        self._groups = tuple(listed)

        def cell(row: int, column: int) -> str:
            name, own = self._name(row), ", ".join(listed[row])
            rows = sum(counts.get(value, 0) for value in listed[row])
            return (name if name == own else f"{name} ({own})", f"{rows:,}", "")[column]

        heading, width = self.count_column(counts)
        self.grid.fill(("Class", heading, "Use"), len(listed), cell)
        self.grid.set_widths((0, width, 3.5), stretch=_NAME)
        self.grid.setFixedHeight(self.grid.height_for(min(len(listed), _MOST_ROWS_IN_SIGHT)))

    def _place(self, row: int) -> int | None:
        groups = self._columns.groups
        return groups.index(self._groups[row]) if self._groups[row] in groups else None

    def _name(self, row: int) -> str:
        if (place := self._place(row)) is None:
            return ", ".join(self._groups[row])
        return class_edits.class_names(self._columns)[place]

    def _marker(self, row: int, column: int) -> QIcon | None:
        if column != _NAME or (place := self._place(row)) is None:
            return None
        return QIcon(sprite(class_marker(appearance().theme, place, 28), 1))

    def _ticked(self, row: int, column: int) -> bool | None:
        return self._place(row) is not None if column == _USE else None

    def _tick(self, rows: Sequence[int], _: int, on: bool) -> None:
        def changed(columns: Columns) -> Columns:
            ticks = (on if r in rows else g in columns.groups for r, g in enumerate(self._groups))
            groups = tuple(group for group, tick in zip(self._groups, ticks, strict=True) if tick)
            expect(len(groups) >= 2, "At least two classes must be ticked.")
            return class_edits.with_classes(columns, groups)

        self.change_columns("Choose the Classes", changed)

    def _rename(self, row: int, _: int, name: str) -> None:
        def changed(columns: Columns) -> Columns:
            place = self._place(row)
            expect(place is not None, "Tick this value first, to make it a class.")
            return class_edits.with_class_name(columns, place or 0, name)

        self.change_columns("Rename the Class", changed)
