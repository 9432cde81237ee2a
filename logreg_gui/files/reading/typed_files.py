"""Parquet, Stata, SPSS and ARFF: the formats that declare their columns' names and types."""

import html
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, BinaryIO, TextIO

import numpy as np
from arro3.compute import can_cast_types
from arro3.core import Array, DataType
from arro3.io import read_parquet

from logreg_gui.core.data.encoding import gap_numbers
from logreg_gui.core.data.from_python import cell_text
from logreg_gui.core.messages import Kind, Message, expect
from logreg_gui.core.progress import report
from logreg_gui.files.reading.formats import check_file_size, check_table_size, damage_reported
from logreg_gui.files.reading.grid import Grid
from logreg_gui.files.reading.layout import NO_ROWS, ROW_NAMES
from logreg_gui.files.reading.options import ReadOptions
from logreg_gui.files.reading.stores import concatenated

ARFF = re.compile(r"(?i)(?:\s|%.*)*+@relation\s")
_ARFF_QUOTED = re.compile(r"""(?<=[\s,{])(['"])((?:\\.|(?!\1)[^\\\n])*+)\1(?=[\s,}]|$)""")


def reader_of(start: bytes) -> Callable[[BinaryIO, ReadOptions, int | None], Grid] | None:
    """For the binary format that starts so."""
    if re.match(rb"\$FL[23]|<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00", start):
        return _read_labelled
    return _read_parquet if start.startswith(b"PAR1\x15") else None


def _read_parquet(file: BinaryIO, options: ReadOptions, max_rows: int | None) -> Grid:
    file.seek(0)
    batches, rows, size = [], 0, 0
    with damage_reported("Parquet file"):
        for batch in read_parquet(file.read(), batch_size=min(max_rows or 8192, 8192)):
            rows, size = rows + batch.num_rows, size + batch.nbytes
            check_table_size(rows, batch.num_columns)
            check_file_size(size)
            batches.append(batch)
            if max_rows and rows >= max_rows:
                break
            report()
        expect(rows, NO_ROWS)
        columns, nested = dict[str, Array](), []
        for position, name in enumerate(batches[0].schema.names):
            kind = batches[0].schema.field(position).type
            wanted = DataType.float64() if DataType.is_floating(kind) else DataType.string()
            if DataType.is_nested(kind) or not can_cast_types(kind, wanted):
                nested.append(name)
                continue
            pieces = [batch.column(position).cast(wanted) for batch in batches]
            columns[name] = concatenated(pieces)
    # pandas saves its row names last.
    if has_row_names := "__index_level_0__" in columns and ROW_NAMES not in columns:
        columns = {ROW_NAMES: columns.pop("__index_level_0__")} | columns
    text = "The cells of {names:and} are neither numbers nor text, so they are left out."
    notes = [Message(text, Kind.LEFT_OUT, names=nested)] if nested else []
    return replace(_grid(columns, options, max_rows), notes=notes, has_row_names=has_row_names)


def _read_labelled(file: BinaryIO, options: ReadOptions, max_rows: int | None) -> Grid:
    """SPSS or Stata. Declared gaps are gaps, and a column whose values all have labels is text."""
    import pyreadstat

    file.seek(0)
    is_spss = file.read(3) == b"$FL"
    read: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    with damage_reported("SPSS file" if is_spss else "Stata file"):
        file.seek(0)
        about = read(file, metadataonly=True, output_format="dict")[1]
        check_table_size(about.number_rows or 0, about.number_columns)
        file.seek(0)
        cells, about = read(file, row_limit=max_rows or 0, output_format="dict")
    categories, notes = {}, []
    for name, labels in about.variable_value_labels.items():
        gaps = {None, "", *options.gaps_of(name), *gap_numbers(options.gaps_of(name))}
        present = sorted({cell for cell in cells[name] if cell not in gaps and cell == cell})
        levels = {code: labels.get(code) or cell_text(code) for code in present}
        as_labels = all(map(labels.get, present)) and len({*levels.values()}) == len(present) > 1
        if known := options.known.get(name):
            as_labels = not {*labels.values()}.isdisjoint(known.levels or ())
        if as_labels:
            cells[name], categories[name] = [*map(levels.get, cells[name])], [*levels.values()]
        elif not known and any(map(labels.get, present)):
            text = "Only some values of “{name}” have a label of their own, so its codes are read."
            notes.append(Message(text, Kind.GUESS, name=name))
    grid = _grid({name: _array(column) for name, column in cells.items()}, options, max_rows)
    return replace(grid, categories=categories, notes=notes)


def read_arff_grid(text: TextIO, options: ReadOptions, max_rows: int | None) -> Grid:
    from scipy.io.arff import loadarff

    text.seek(0)
    # scipy takes only ASCII, and only the quotes of the first row, so the rest pass as escapes.
    content = _ARFF_QUOTED.sub(_escaped, text.read().replace("&", "&amp;"))
    content = content.encode("ascii", "xmlcharrefreplace").decode()
    check_table_size(content.count("\n") - content.count("\n@") - content.count("\n%") - 1, 1)
    with damage_reported("ARFF file"):
        data, about = loadarff(io.StringIO(content))
    columns, categories = {}, dict[str, Sequence[str]]()
    for key, kind in zip(about.names(), about.types(), strict=True):
        name, cells = html.unescape(key), data[key].tolist()
        if kind == "nominal":
            cells, categories[name] = [html.unescape(cell.decode()) for cell in cells], ()
        columns[name] = _array(cells)
    grid = _grid(columns, options, max_rows)
    used = replace(grid.options, encoding=options.encoding)
    return replace(grid, options=used, categories=categories)


def _escaped(quoted: re.Match[str]) -> str:
    if re.match("yy|dd|MM|HH", quoted[2]):  # The format of a date.
        return quoted[0]
    plain = re.sub(r"\\(.)", r"\1", quoted[2])
    return re.sub(r"""[\s,'"{}%]""", lambda found: f"&#{ord(found[0])};", plain)


def _array(cells: list[Any]) -> Array:
    report()
    if all(cell is None or isinstance(cell, int | float) for cell in cells):
        return Array.from_numpy(np.array(cells, dtype=float))
    return Array([None if cell is None else str(cell) for cell in cells], DataType.string())


def _grid(columns: Mapping[str, Array], options: ReadOptions, max_rows: int | None) -> Grid:
    rows = min(map(len, columns.values()), default=0)
    expect(rows, NO_ROWS)
    check_table_size(rows, len(columns))
    rows = min(rows, max_rows or rows)
    used = replace(options, encoding=None, separator=None, header=None, skip=None, sheet=None)
    arrays = [array.slice(0, rows) for array in columns.values()]
    return Grid(list(columns), arrays, np.arange(1, rows + 1), used, decimal=options.decimal)
