"""Tables as text files: points to open again, and CSV for a spreadsheet."""

import codecs
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from arro3.core import Array, DataType, RecordBatch
from arro3.io import write_csv

from logreg_gui.core import progress
from logreg_gui.core.data.table import Column, Table, number_text, parse_number, spreadsheet_text
from logreg_gui.core.messages import InputError
from logreg_gui.files.atomic import atomic_write
from logreg_gui.files.reading.cells import are_codes
from logreg_gui.files.reading.stores import Scanned, concatenated

Cell = str | float | None

_CELLS_AT_ONCE = 100_000
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def save_points(path: str | Path, table: Table) -> None:
    """Tab-separated, or comma-separated if named .csv, with a header if the table has one."""
    refuse_workbook(path)
    separator = "," if Path(path).suffix.lower() == ".csv" else "\t"
    with atomic_write(path) as file:
        if table.has_header:
            file.write((separator.join(map(_quoted, table.names)) + "\n").encode())
        fields = [(_point_fields(column), column.values) for column in table.columns]
        step = max(1, _CELLS_AT_ONCE // len(fields))
        for first in range(0, len(table), step):
            block = [map(field, values[first : first + step].tolist()) for field, values in fields]
            file.write(("\n".join(map(separator.join, zip(*block, strict=True))) + "\n").encode())
            progress.report(min(1.0, (first + step) / len(table)))


def save_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Text stays text in a spreadsheet, numbers keep every digit, and None or NaN is blank."""
    text = "".join(",".join(map(_csv_field, cells)) + "\n" for cells in (header, *rows))
    with atomic_write(path) as file:
        file.write(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def save_columns_csv(path: str | Path, columns: Sequence[Column]) -> None:
    """The same as `save_csv`, and quicker for a long table."""
    names = [column.name for column in columns]
    texts = [*names, *(level for column in columns for level in column.levels or ())]
    with atomic_write(path) as file:
        write_csv_cells(file, names, [*map(csv_cells, columns)], all(map(str.isascii, texts)))


def csv_cells(column: Column) -> Array:
    """The column as Arrow must be given it to write CSV for a spreadsheet."""
    values, rows = column.values, np.arange(len(column.values))
    gap = Array([None], DataType.string())
    if column.levels is not None:
        parts = [Array([*map(spreadsheet_text, column.levels)], DataType.string()), gap]
        rows = np.nan_to_num(values, nan=len(column.levels)).astype(np.int64)
    else:
        # Arrow would write a whole number as 1.0.
        is_whole = (values == values.round()) & (np.abs(values) < 1e16)
        if np.isfinite(values).all() and not is_whole.any():
            return Array.from_numpy(np.ascontiguousarray(values))
        numbers = (np.ascontiguousarray(values), values[is_whole].astype(np.int64))
        parts = [*(Array.from_numpy(some).cast(DataType.string()) for some in numbers), gap]
        rows[is_whole] = len(values) + np.arange(len(numbers[1]))
        rows[np.isnan(values)] = len(values) + len(numbers[1])
    return concatenated(parts).take(rows)


def write_csv_cells(
    file: BinaryIO,
    names: Sequence[str],
    columns: Sequence[Array],
    is_ascii: bool,
    before: Sequence[Scanned] = (),
) -> None:
    """`before` is all the columns of a file whose lines start the rows as they are."""
    # Excel reads UTF-8 only after a byte-order mark, which a pipe or ASCII is spared.
    if not is_ascii and file.seekable() and file.tell() == 0 and not file.isatty():
        file.write(codecs.BOM_UTF8)
    file.write((",".join(map(_csv_field, names)) + "\n").encode())
    table = RecordBatch.from_arrays(columns, names=names[len(before) :])
    rows, step = table.num_rows, max(100, _CELLS_AT_ONCE // len(names))
    if before:
        store, starts, ends = before[0].store, before[0].spans()[0], before[-1].spans()[1]
    for first in range(0, rows, step):
        # Through memory, so that a full disk or a closed pipe raises Python's own error.
        write_csv(table.slice(first, min(step, rows - first)), block := io.BytesIO(), header=False)
        some, lines = slice(first, first + step), block.getbuffer()
        file.write(store.continued(starts[some], ends[some], lines) if before else lines)
        progress.report(min(1.0, (first + step) / rows))


def refuse_workbook(path: str | Path) -> None:
    if (suffix := Path(path).suffix.lower()) in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
        text = "Tables are saved as text: name the file .csv or .txt, not {suffix}."
        raise InputError(text, suffix=suffix)


def _point_fields(column: Column) -> Callable[[float], str]:
    # An empty cell at the end of a line would read back as a trailing separator.
    if column.levels is None:
        return lambda value: "NA" if value != value else number_text(value)
    fields, gap = [*map(_exact_field, column.levels)], "N/A" if are_codes(column.levels) else "NA"
    return lambda value: gap if value != value else fields[int(value)]


def _csv_field(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None or math.isnan(cell) else number_text(cell)
    text = spreadsheet_text(cell)
    return _quoted(text) if _NEEDS_QUOTES.search(text) else text


def _exact_field(text: str) -> str:
    """Quotes a word, so that it does not read back as a comment or as two cells."""
    return _quoted(text) if math.isnan(parse_number(text)) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
