"""Changes to a table, as small values that the undo history can keep."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.errors import InputError
from logreg_gui.core.table import Column, Table

Cells = Mapping[str, Floats | str]
"""By column name: a value for each row, or one text for all of them ("" is a missing cell)."""


@dataclass(frozen=True, eq=False)
class AddRows:
    count: int
    cells: Cells

    def apply(self, table: Table) -> Table:
        gap = np.full(self.count, math.nan)
        longer = Table(
            tuple(replace(c, values=np.concatenate([c.values, gap])) for c in table.columns),
            np.concatenate([table.lines, np.zeros(self.count, dtype=np.int64)]),
            table.has_header,
        )
        return ChangeCells(np.arange(len(table), len(longer)), self.cells).apply(longer)


@dataclass(frozen=True, eq=False)
class ChangeCells:
    rows: Ints
    cells: Cells

    def apply(self, table: Table) -> Table:
        return replace(table, columns=tuple(self._changed(c) for c in table.columns))

    def _changed(self, column: Column) -> Column:
        new: Floats | str | float | None = self.cells.get(column.name)
        if new is None:
            return column
        values, levels = column.values.copy(), column.levels
        if isinstance(new, str) and (levels is None or not new):
            new = cell_number(column, new)
        elif isinstance(new, str) and levels is not None:
            position = bisect_left(levels, new)
            if levels[position : position + 1] != (new,):
                levels = (*levels[:position], new, *levels[position:])
                values[values >= position] += 1
            new = position
        values[self.rows] = new
        return Column(column.name, values, levels)


@dataclass(frozen=True, eq=False)
class DeleteRows:
    rows: Ints

    def apply(self, table: Table) -> Table:
        columns = tuple(replace(c, values=np.delete(c.values, self.rows)) for c in table.columns)
        return Table(columns, np.delete(table.lines, self.rows), table.has_header)


Edit = AddRows | ChangeCells | DeleteRows


def cell_number(column: Column, text: str) -> float:
    if not text:
        return math.nan
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise InputError(f"“{column.name}” holds numbers, and “{text}” is not one.")
