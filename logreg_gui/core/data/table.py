"""A table as the user brought it, before any column has a role."""

from dataclasses import dataclass, field

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.messages import InputError


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or text held as positions in the sorted `levels`. NaN is a missing cell."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None

    def text(self, row: int) -> str:
        value = float(self.values[row])
        if np.isnan(value):
            return ""
        return number_text(value) if self.levels is None else self.levels[int(value)]


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Ints
    """Each row's line in its file, from 1; 0 for a row that came from no file."""
    has_header: bool = False
    deleted: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    """The ids of the rows that edits have removed, ascending."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def ids_used(self) -> int:
        return len(self) + len(self.deleted)

    @property
    def ids(self) -> Ints:
        """Each row's id. Rows are numbered as they come, and a number is never used again."""
        return np.delete(np.arange(self.ids_used), self.deleted)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        text = "There is no column “{name}”. The columns are: {names:list}."
        raise InputError(text, name=name, names=self.names)


def number_text(value: float) -> str:
    """The shortest text that reads back as the same number; whole numbers have no point."""
    return repr(float(value) + 0.0).removesuffix(".0")


def points_table(x: Floats, y: Floats) -> Table:
    """Features x1, x2, … and a last column of 0 and 1, as a file with no header gives them."""
    columns = [*np.asarray(x, dtype=float).T, np.asarray(y, dtype=float)]
    return Table(
        tuple(Column(f"x{i}", np.ascontiguousarray(v)) for i, v in enumerate(columns, start=1)),
        lines=np.zeros(len(y), dtype=np.int64),
    )
