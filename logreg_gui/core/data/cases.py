"""The cases that a table's rows stand for: one each, a count of them, or successes and failures."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, Mask
from logreg_gui.core.data.dataset import Feature
from logreg_gui.core.data.encoding import read_cells
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.table import Table, places
from logreg_gui.core.limits import MAX_CASES
from logreg_gui.core.messages import InputError, expect


@dataclass(frozen=True, eq=False)
class Cases:
    """An entry for each row of a table. With trials each has two: successes, then failures."""

    y: Floats
    usable: Mask
    counts: Floats | None = None
    """The cases in each entry. Without it, each is one."""
    width: int = 1
    """The entries for each row."""

    @property
    def source(self) -> Ints:
        """The table's row for each usable entry."""
        return np.flatnonzero(self.usable) // self.width

    @property
    def usable_rows(self) -> Mask:
        """For each row of the table, whether it has a usable entry."""
        return self.usable if self.width == 1 else self.usable[::2] | self.usable[1::2]

    @property
    def usable_counts(self) -> Floats | None:
        return None if self.counts is None else self.counts[self.usable]

    def among(self, rows: Mask) -> "Cases":
        return replace(self, usable=self.usable & np.repeat(rows, self.width))

    def divided(self, held: Any) -> tuple["Cases", "Cases"]:
        """The other cases and those that are `held`, which is a number for each entry."""
        if self.counts is None:
            return self.among(held == 0), self.among(held != 0)
        held = np.minimum(held, self.counts)
        rest, kept = (
            replace(self, usable=self.usable & (counts > 0), counts=counts)
            for counts in (self.counts - held, held)
        )
        return rest, kept


def cases_in(table: Table, columns: Columns, y: Floats, usable: Mask) -> Cases:
    """`y` and `usable` are by row. A row with a count of 0 has no case, so it is left out."""
    if not columns.counting:
        return Cases(y, usable)
    counts = np.ones(len(y))
    if columns.counts:
        counts = _whole_numbers(table, columns, columns.counts)
    if columns.trials:
        successes, trials = (
            _whole_numbers(table, columns, name) for name in (columns.label, columns.trials)
        )
        if len(rows := np.flatnonzero(usable & (successes > trials))):
            text = "On {place}, “{label}” has more successes than “{trials}” has trials."
            where = places(table, rows[:1])
            raise InputError(text, place=where, label=columns.label, trials=columns.trials)
        counts = (np.column_stack([successes, (trials - successes).clip(0)]).T * counts).T.ravel()
        y, usable = np.tile([1.0, 0.0], len(y)), np.repeat(usable, 2)
    text = "The counts add up to more than {most:,} cases, which is the limit."
    expect(counts.sum() <= MAX_CASES, text, most=MAX_CASES)
    return Cases(y, usable & (counts > 0), counts, 2 if columns.trials else 1)


def _whole_numbers(table: Table, columns: Columns, name: str) -> Floats:
    """The column's counts, with 0 for a gap."""
    cells = read_cells(Feature(name), columns.read(table, name))
    values = np.where(np.isnan(cells.column.values), 0, cells.values)
    if len(rows := np.flatnonzero(~((values >= 0) & (values == np.floor(values))))):
        text = "“{name}” counts cases, so it must hold whole numbers from 0. {place} has “{cell}”."
        where = places(table, rows[:1]).capitalize()
        raise InputError(text, name=name, place=where, cell=cells.column.text(rows[0]))
    return values.clip(max=MAX_CASES + 1)
