"""Collects the rows under a layout into a table, whatever they were read from."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np

from logreg_gui.core import limits
from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.table import Table
from logreg_gui.core.messages import InputError, Kind, Message, Unreadable, expect
from logreg_gui.core.progress import report
from logreg_gui.files.reading.cells import (
    could_be_number,
    guess_decimal,
    is_ambiguous,
    is_gap,
    number,
    quoted,
    split_unit,
)
from logreg_gui.files.reading.column_builder import ColumnBuilder
from logreg_gui.files.reading.layout import NO_ROWS, Layout
from logreg_gui.files.reading.options import Reading, ReadRequest
from logreg_gui.files.reading.records import Record, ragged_row

_TOTAL = re.compile(r"(?i)\s*(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计):?\s*")
_EITHER_MARK = (
    "Line {line}: {cell} in “{name}” could have a decimal comma or a thousands mark. "
    "Say which the decimal mark is."
)
_OTHER_MARK = {
    ".": "Line {line}: {cell} in “{name}” does not fit the decimal point of the other numbers. "
    "Correct it, or say which the decimal mark is.",
    ",": "Line {line}: {cell} in “{name}” does not fit the decimal comma of the other numbers. "
    "Correct it, or say which the decimal mark is.",
}


class LateDecimalComma(Exception):
    """The first rows had only whole numbers, and the table must be read again with commas."""


def check_table_size(rows: int, width: int) -> None:
    if rows > limits.MAX_ROWS:
        text = "The table has more rows than the limit of {limit:,} rows."
        raise Unreadable(text, limit=limits.MAX_ROWS)
    if rows * width > limits.MAX_CELLS:
        text = "The table has more cells than the limit of {limit:,} cells."
        raise Unreadable(text, limit=limits.MAX_CELLS)


def columns_of(records: Iterable[Record]) -> Iterator[tuple[str, ...]]:
    return zip_longest(*(row.cells for row in records if not row.is_comment), fillvalue="")


class TableBuilder:
    def __init__(self, layout: Layout, request: ReadRequest, seen_decimal: str | None) -> None:
        """`seen_decimal` is the mark that the first rows show, if they show one."""
        seen_decimal = seen_decimal or request.late_decimal
        self.request = request
        self.decimal = request.options.decimal or seen_decimal or "."
        is_known = bool(request.options.decimal or seen_decimal)
        self.columns = [
            ColumnBuilder(name, self.decimal, is_known, request.as_text) for name in layout.names
        ]
        self.layout = layout
        self._seen_decimal = seen_decimal
        self._lines: list[Ints] = []
        self._rows = 0

    @property
    def is_full(self) -> bool:
        return self._rows == self.request.max_rows

    def add_lines(self, lines: Ints) -> None:
        """Announces rows; the caller then adds their cells to each of the columns."""
        self._rows += len(lines)
        check_table_size(self._rows, len(self.columns))
        self._lines.append(lines)

    def add_records(self, records: Iterable[Record]) -> None:
        width = len(self.columns)
        room = None if self.request.max_rows is None else self.request.max_rows - self._rows
        rows = list(islice((row for row in records if not row.is_remark(width)), room))
        if ragged := next((row for row in rows if not row.fits(width)), None):
            raise ragged_row(ragged, width)
        self.add_lines(np.array([row.line for row in rows], dtype=np.int64))
        for column, cells in zip(self.columns, columns_of(rows), strict=False):
            column.add_cells(cells)

    def finish(self) -> Reading:
        expect(self._rows, NO_ROWS)
        lines = np.concatenate(self._lines)
        notes = list(self.layout.notes)
        if self._ends_with_total():
            text = "Line {line} is taken for a row of totals and left out."
            notes.append(Message(text, Kind.GUESS, line=int(lines[-1])))
            lines = lines[:-1]
            for builder in self.columns:
                builder.drop_last_row()
        if self.request.options.decimal is None and not self.request.as_text:
            notes += self._confirm_decimal(lines)
        columns = []
        # Each builder is let go in turn, so that the table is never in memory twice.
        while self.columns:
            column, column_notes = self.columns.pop(0).finish()
            columns.append(column)
            notes += column_notes
            report(1.0)
        has_header = self.layout.has_header
        options = replace(
            self.request.options, decimal=self.decimal, header=has_header, skip=self.layout.skip
        )
        table = Table(tuple(columns), lines, has_header)
        return Reading(table, options, (), tuple(notes), plain=not notes)

    def _ends_with_total(self) -> bool:
        word = self.columns[0].word_only_in_last_row()
        return self._rows > 2 and not self.is_full and bool(word and _TOTAL.fullmatch(word))

    def _confirm_decimal(self, lines: Ints) -> list[Message]:
        """Holds the guessed mark against every column of numbers, and returns notes on it."""
        numeric = [
            column
            for column in self.columns
            if all(is_gap(word) or could_be_number(word) for word in column.words)
        ]
        shown = self._seen_decimal or guess_decimal(column.words for column in numeric)
        if shown == "," != self.decimal:
            raise LateDecimalComma
        for column in numeric:
            for word in column.words:
                if problem := self._decimal_problem(word, shown):
                    line = int(lines[column.first_row(word)])
                    raise InputError(problem, line=line, cell=quoted(word), name=column.name)
        if self.decimal == ",":
            return [Message("Commas are read as decimal marks: 1,5 is one and a half.", Kind.GUESS)]
        # Semicolons come from the countries where 1.234 is over a thousand.
        if shown is None and self.request.options.separator == ";":
            cells = (cell for row in self.layout.body for cell in row.cells)
            if doubtful := next(filter(is_ambiguous, cells), None):
                text = "The point in {cell} is read as a decimal mark."
                return [Message(text, Kind.GUESS, cell=quoted(doubtful))]
        return []

    def _decimal_problem(self, word: str, shown: str | None) -> str | None:
        if shown is None and "," in word and is_ambiguous(word):
            return _EITHER_MARK
        if not is_gap(word) and number(split_unit(word)[0], self.decimal) is None:
            return _OTHER_MARK[self.decimal]
        return None
