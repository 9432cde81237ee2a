"""Tables as text files: points to open again, and CSV for a spreadsheet."""

import codecs
import math
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.data.table import Column, Table, number_text, parse_number, spreadsheet_text
from logreg_gui.core.messages import InputError
from logreg_gui.files.atomic import atomic_write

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
        # An empty cell at the end of a line would read back as a trailing separator.
        _write_columns(file, table.columns, separator, _exact_field, missing="NA")


def save_csv(path: str | Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Text stays text in a spreadsheet, numbers keep every digit, and None or NaN is blank."""
    with atomic_write(path) as file:
        _mark_encoding(file, header)
        file.write(_csv_line(header))
        file.writelines(map(_csv_line, rows))


def save_columns_csv(path: str | Path, columns: Sequence[Column]) -> None:
    """The same as `save_csv`, and quicker for a long table."""
    with atomic_write(path) as file:
        _mark_encoding(file, [column.name for column in columns])
        write_columns_csv(file, columns)


def write_columns_csv(file: BinaryIO, columns: Sequence[Column]) -> None:
    file.write(_csv_line([column.name for column in columns]))
    _write_columns(file, columns, ",", _csv_field, missing="")


def refuse_workbook(path: str | Path) -> None:
    if (suffix := Path(path).suffix.lower()) in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
        text = "Tables are saved as text: name the file .csv or .txt, not {suffix}."
        raise InputError(text, suffix=suffix)


def _mark_encoding(file: BinaryIO, header: Sequence[str]) -> None:
    """Writes the mark that Excel needs to read UTF-8, unless the header is plain ASCII."""
    if not all(name.isascii() for name in header):
        file.write(codecs.BOM_UTF8)


def _write_columns(
    file: BinaryIO,
    columns: Sequence[Column],
    separator: str,
    field: Callable[[str], str],
    missing: str,
) -> None:
    level_fields = [
        None if column.levels is None else [*map(field, column.levels), missing]
        for column in columns
    ]
    rows, step = len(columns[0].values), max(1, _CELLS_AT_ONCE // len(columns))
    for first in range(0, rows, step):
        block = []
        for column, fields in zip(columns, level_fields, strict=True):
            values = column.values[first : first + step]
            if fields is None:
                block.append([missing if v != v else number_text(v) for v in values.tolist()])
            else:
                codes = np.where(np.isnan(values), -1, values).astype(np.int64)
                block.append([fields[code] for code in codes.tolist()])
        file.write(("\n".join(map(separator.join, zip(*block, strict=True))) + "\n").encode())
        progress.report(min(1.0, (first + step) / rows))


def _csv_line(cells: Sequence[Cell]) -> bytes:
    return (",".join(map(_csv_field, cells)) + "\n").encode()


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
