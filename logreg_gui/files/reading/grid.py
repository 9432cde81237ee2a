"""From the cells that any kind of file gave to a table of numbers and text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np
from arro3.core import Array

from logreg_gui.core.arrays import Ints, Mask
from logreg_gui.core.data.amounts import number, split_unit
from logreg_gui.core.data.column_traits import distinct
from logreg_gui.core.data.table import Table
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.messages import Action, InputError, Kind, Message, Question, expect
from logreg_gui.core.progress import report
from logreg_gui.files.reading.cells import (
    could_be_number,
    guess_decimal,
    is_ambiguous,
    is_gap,
    quoted,
)
from logreg_gui.files.reading.columns import Cells, number_column, text_column
from logreg_gui.files.reading.layout import NO_ROWS, Layout, column_names
from logreg_gui.files.reading.options import Reading, ReadOptions
from logreg_gui.files.reading.stores import Scanned, as_array

_TOTAL = re.compile(r"(?i)\s*(?:(?:grand )?totals?|sum|summe|gesamt|合计|总计):?\s*")
_SAMPLE_ROWS = _SAMPLE_COLUMNS = 200
_OTHER_MARK = {
    ".": "Line {line}: {cell} in “{name}” does not fit the decimal point of the other numbers. "
    "Correct it, or say which the decimal mark is.",
    ",": "Line {line}: {cell} in “{name}” does not fit the decimal comma of the other numbers. "
    "Correct it, or say which the decimal mark is.",
}


@dataclass(frozen=True)
class Grid:
    names: Sequence[str]
    """As written, blank where there is none. Later columns had nothing in the first rows."""
    columns: Sequence[Array | Scanned]
    """Of text, or of floats."""
    lines: Ints
    options: ReadOptions
    """As used so far. `header` is None for a format that always has names."""
    notes: Sequence[Message] = ()
    decimal: str | None = None
    """The decimal mark, if it is given or the first rows show it."""
    swapped: bool = False
    """Points and commas have changed places, so that Arrow converts decimal commas."""
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The columns that the file declares to be categories, with their levels in order."""
    sheets: tuple[str, ...] = ()
    has_row_names: bool = False

    @staticmethod
    def under(
        layout: Layout,
        columns: Sequence[Array | Scanned],
        lines: Ints,
        used: ReadOptions,
        decimal: str | None,
    ) -> "Grid":
        used = replace(used, header=layout.has_header, skip=layout.skip)
        grid = Grid(layout.names, columns, lines, used, layout.notes, decimal)
        return replace(grid, has_row_names=layout.has_row_names)

    def only(self, kept: Mask, notes: Sequence[Message]) -> "Grid":
        expect(kept.any(), NO_ROWS)
        grid = replace(self, notes=[*self.notes, *notes])
        if kept.all():
            return grid
        rows = np.flatnonzero(kept)
        return replace(grid, columns=[c.take(rows) for c in self.columns], lines=self.lines[rows])


def read_grid(grid: Grid, is_whole: bool) -> tuple[Reading, dict[str, Cells]]:
    """The table, and each column's cells as they were written."""
    return _read_cells(*_trimmed(grid, is_whole))


def _read_cells(grid: Grid, width: int) -> tuple[Reading, dict[str, Cells]]:
    options, cells = grid.options, list[Cells]()
    names, notes = column_names([*grid.names, *[""] * len(grid.columns)][: len(grid.columns)])
    for array in grid.columns:
        cells.append(Cells(array, grid.swapped))
        report(0.6 + 0.4 * len(cells) / len(names))
    # Files that were joined end to end repeat their header.
    named = [(name, column) for name, column in zip(grid.names, cells, strict=False) if name]
    if options.header and len(named) > 1 and all(name in c.words for name, c in named):
        places = (c.rows[c.codes == c.words.index(name)] for name, c in named)
        if len(repeats := reduce(np.intersect1d, places)):
            text = "Line {line} repeats the header, so it is left out, like any other that does."
            note = Message(text, Kind.GUESS, line=int(grid.lines[repeats[0]]))
            kept = np.isin(np.arange(len(grid.lines)), repeats, invert=True)
            return _read_cells(grid.only(kept, [note]), width)
    written = dict(zip(names, cells, strict=True))
    used = dict(zip(names[:width], cells, strict=False))
    decimal = grid.decimal or _late_decimal(grid, used)
    if decimal == "," and not options.decimal:
        text = "Commas are read as decimal marks: 1,5 is one and a half."
        notes.append(Message(text, Kind.GUESS, Action.CHOOSE_DECIMAL))
    columns, as_text = [], {*options.text, *grid.categories}
    for name, column in used.items():
        # A column with more values than a model has terms can never become a category.
        is_few = column.is_text and len(distinct(column.values[: 2 * MAX_TERMS])) <= MAX_TERMS
        has_codes = is_few and column.has_codes()
        if has_codes and name in options.categorical:
            as_text.add(name)
        if decimal == "," and not grid.swapped:
            column = written[name] = Cells(column.source, swapped=False, convert=False)
        read = None
        if not (column.is_text and name in as_text):
            read = number_column(name, column, decimal, options)
            if not (read or options.decimal):
                _refuse_other_mark(name, column, decimal, grid)
        if read and (has_codes or (column.is_text and name in options.written)):
            read = replace(read[0], written=text_column(name, column, decimal, options)[0]), read[1]
        read = read or text_column(name, column, decimal, options, grid.categories.get(name, ()))
        columns.append(read[0])
        notes += read[1]
        report(1.0)
    if grid.has_row_names:
        columns[0] = replace(columns[0], holds_row_names=True)
    table = Table(tuple(columns), grid.lines, options.header is not False)
    options = options if options.header is None else replace(options, decimal=decimal)
    return Reading(table, options, grid.sheets, (*grid.notes, *notes)), written


def _trimmed(grid: Grid, is_whole: bool) -> tuple[Grid, int]:
    """Without empty last columns and a row of totals. Also the width without side notes."""
    columns, lines, notes = list(grid.columns), grid.lines, list[Message]()
    width, has_side_notes = len(columns), False
    named = max((i for i, name in enumerate(grid.names, start=1) if name), default=len(grid.names))
    while width > named:
        last = Cells(columns[width - 1], grid.swapped)
        if 2 * len(filled := np.flatnonzero(last.filled())) > len(lines):
            break
        if len(filled):
            text = (
                "Column {column} has no name and is nearly empty, so it is left out. "
                "It has {cell} on line {line}."
            )
            cell, line = quoted(last.texts([int(filled[0])])[0]), int(lines[filled[0]])
            notes.append(Message(text, Kind.GUESS, column=width, cell=cell, line=line))
            has_side_notes = True
        else:
            del columns[width - 1]
        width -= 1
    kept = np.ones(len(lines), dtype=bool)
    if has_side_notes:
        kept = np.any([Cells(array, grid.swapped).filled() for array in columns[:width]], axis=0)
    expect(kept.any(), NO_ROWS)
    end = len(kept) - 1 - int(kept[::-1].argmax())
    word = str(as_array(columns[0].take(np.array([end])))[0].as_py())
    may_have_total = is_whole and grid.options.header is not None and end > 1
    first = grid.options.known.get(grid.names[0]) if grid.names else None
    may_have_total &= not (first and (first.words or word.strip() in (first.levels or ())))
    is_total = may_have_total and _TOTAL.fullmatch(word)
    if is_total and [*as_array(columns[0]).to_pylist()].count(word) == 1:
        kept[end] = False
        text = "Line {line} is taken for a row of totals and left out."
        notes.append(Message(text, Kind.GUESS, line=int(lines[end])))
    return replace(grid, columns=columns).only(kept, notes), width


def _words_if_numeric(cells: Cells, options: ReadOptions) -> dict[str, int] | None:
    """Each word with its position, if all are gaps or numbers with one mark or the other."""
    words = {}
    for position, word in enumerate(map(str.strip, cells.words)):
        if not (is_gap(word) or word in options.missing):
            if not could_be_number(word):
                return None
            words[word] = position
    return words


def _late_decimal(grid: Grid, columns: Mapping[str, Cells]) -> str:
    """The mark that the whole table shows. Asks if 1,234 or 1.234 could be read with either."""
    separator, samples = grid.options.separator, {}
    for name, cells in columns.items():
        words = None if name in grid.options.text else _words_if_numeric(cells, grid.options)
        if words is None:
            continue
        firsts = cells.rows[np.unique(cells.codes, return_index=True)[1]] if words else cells.rows
        samples[name] = {word: int(firsts[position]) for word, position in words.items()}
        # Outside text files a number is stored as a number, and says nothing about marks.
        if separator and len(samples) <= _SAMPLE_COLUMNS:
            telling = cells.values > np.floor(cells.values)
            telling[:_SAMPLE_ROWS] = ~np.isnan(cells.values[:_SAMPLE_ROWS])
            rows = telling.nonzero()[0][: 2 * _SAMPLE_ROWS].tolist()[::-1]
            samples[name] |= zip(cells.texts(rows), rows, strict=True)
    if shown := guess_decimal(samples.values()):
        return shown
    for name, sample in samples.items():
        if not (doubtful := [text for text in sample if len(text) > 4 and is_ambiguous(text)]):
            continue
        cell = min(doubtful, key=sample.__getitem__)
        # Three decimals are common. They may be thousands in the countries that write
        # semicolons, beside whole hundreds, or if they are all round.
        has_hundreds = any(len(text) == 3 and text.isdecimal() for text in sample)
        all_round = len(doubtful) > 1 and all(text.endswith("00") for text in doubtful)
        if "," in "".join(doubtful) or separator == ";" or has_hundreds or all_round:
            whole, part = sorted((number(split_unit(cell)[0], m) or 0 for m in ".,"), key=abs)[::-1]
            raise Question(
                "Line {line}: {cell} in “{name}” could mean {whole:g} or {part:g}. "
                "Is the decimal mark a point or a comma?",
                Action.CHOOSE_DECIMAL,
                {"decimal": "." if "," in cell and separator != ";" else ","},
                line=int(grid.lines[sample[cell]]),
                cell=quoted(cell),
                name=name,
                whole=whole,
                part=part,
            )
    return "."


def _refuse_other_mark(name: str, cells: Cells, decimal: str, grid: Grid) -> None:
    for word, position in (_words_if_numeric(cells, grid.options) or {}).items():
        if number(split_unit(word)[0], decimal) is None:
            line = int(grid.lines[cells.rows[np.argmax(cells.codes == position)]])
            text = _OTHER_MARK[decimal]
            raise InputError(text, Action.CHOOSE_DECIMAL, line=line, cell=quoted(word), name=name)
