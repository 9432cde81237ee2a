"""Tables from Python's arrays, lists, dictionaries of columns and data frames."""

import math
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logreg_gui.core.arrays import Inputs, is_sparse
from logreg_gui.core.data.table import Column, Table, number_text, parse_number, unique_names
from logreg_gui.core.messages import InputError, Kind, Message, expect

NUMBER_KINDS = "biuf"
"""numpy's letters for booleans, integers and floats."""
_EXACT = 2**53
"""A float holds every integer up to this."""
_TIMES = date, time, timedelta, np.datetime64, np.timedelta64
_HOLDS_TIMES = "“{name}” holds dates or times. Convert it to a number, such as a count of days."


def default_names(width: int) -> list[str]:
    return [f"x{i + 1}" for i in range(width)]


def label_name(y: object) -> str:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) else "y"


def has_names(x: object) -> bool:
    return isinstance(x, Mapping) or hasattr(x, "columns")


def is_categorical(values: object) -> bool:
    """Whether pandas marks the column as a category."""
    return type(getattr(values, "dtype", None)).__name__ == "CategoricalDtype"


def check_indexes(*parts: Any) -> None:
    """Rows are paired by position, which is wrong if their pandas indexes say otherwise."""
    found = [part.index for part in parts if hasattr(getattr(part, "index", None), "equals")]
    # Lengths that differ have a message of their own.
    if any(len(one) == len(found[0]) and not one.equals(found[0]) for one in found[1:]):
        raise InputError(
            "The columns and labels do not all have the same pandas index, so their rows may not "
            "belong together. Put them in one order with .loc, or use .to_numpy() to pair them "
            "by position."
        )


def sparse_rows(x: Any) -> Inputs:
    """A copy of the matrix that is stored by rows, as floats, with NaN for an infinite cell."""
    from scipy.sparse import csr_array

    x = x if is_sparse(x) else np.asarray(x)
    expect(
        x.ndim == 2 and x.dtype.kind in NUMBER_KINDS, "X must be rows × features of real numbers."
    )
    rows = csr_array(x, dtype=float, copy=True)
    rows.sum_duplicates()
    rows.data[np.isinf(rows.data)] = np.nan
    return rows


def columns_of(x: Any, names: Sequence[str] = (), exact: bool = False) -> dict[str, Any]:
    """X's columns by name, still unread. Given the `names` to expect, `x` may also be one row.

    Unnamed columns take `names`, or else x1, x2, …. With `exact`, no integer is rounded.
    """
    expect(not is_sparse(x), "A sparse matrix cannot be used here. Give an array or a data frame.")
    if hasattr(x, "keys") and not has_names(x):
        x = _series_as_columns(x, names)
    elif names and list(names) != default_names(len(names)):
        if hasattr(x, "_asdict"):
            x = x._asdict()
        elif (
            isinstance(x, list | tuple) and x and any(hasattr(x[0], a) for a in ("keys", "_asdict"))
        ):
            rows = [columns_of(row, names, exact) for row in x]
            x = {key: [row[key] for row in rows] for key in rows[0] if all(key in r for r in rows)}
    if not has_names(x):
        cells = _matrix(_array(x, exact), names)
        return dict(zip(names or default_names(cells.shape[1]), cells.T, strict=True))
    keys = list(x if isinstance(x, Mapping) else x.columns)
    expect(len(set(map(str, keys))) == len(keys), "The columns of X must have different names.")
    return {str(key): x[key] for key in keys}


def table_from(
    given: Mapping[str, Any], needed: Container[str], coded: Container[str], named: bool
) -> tuple[Table, tuple[Message, ...]]:
    """A column that cannot be read is refused if it is needed, and else left out with a note."""
    check_indexes(*given.values())
    columns, unread = [], []
    for name, values in given.items():
        try:
            columns.append(column_from(name, values, name in coded))
        except InputError:
            if name in needed:
                raise
            unread.append(name)
    lengths = {len(column.values) for column in columns}
    expect(len(lengths) == 1, "X must have at least one column, and all of the same length.")
    table = Table(tuple(columns), np.zeros(lengths.pop(), dtype=np.int64), named)
    text = "Left out {names:and}: a feature must hold numbers or text, not dates or other values."
    return table, (Message(text, Kind.LEFT_OUT, names=unread),) if unread else ()


def table_of_needed(
    given: Mapping[str, Any], needed: Sequence[str], coded: Container[str]
) -> Table:
    """Only these columns. If one is absent it has them all, for the message that lists them."""
    if set(needed) <= given.keys():
        given = {name: given[name] for name in needed}
    return table_from(given, needed, coded, named=True)[0]


def with_label(table: Table, y: Any, name: str | None = None, as_codes: bool = False) -> Table:
    """The table with `y` as its last column, under `name`, its own name, or "y"."""
    name = unique_names([*table.names, name or label_name(y)])[-1]
    label = column_from(name, y, as_codes)
    if len(label.values) != len(table):
        text = "X has {rows:,} rows, but y has {labels:,}."
        raise InputError(text, rows=len(table), labels=len(label.values))
    return Table((*table.columns, label), table.lines, table.has_header)


def column_from(name: str, values: Any, as_codes: bool = False) -> Column:
    """A column of numbers if every cell is one, and otherwise of text, as in a file.

    Codes are text even then: "007" is not "7", and a long integer keeps every digit.
    """
    if hasattr(values, "columns") and len(values.columns) == 1:
        values = values[values.columns[0]]
    if is_categorical(values):
        category = getattr(values, "array", values)
        texts = _texts(name, category.categories.tolist())
        return _text_column(name, texts, category.codes, order=texts)
    cells = np.atleast_1d(_array(values, as_codes))
    if cells.shape[1:] not in ((), (1,)):
        wording = "“{name}” must be one column, but its shape is {shape}."
        raise InputError(wording, name=name, shape=cells.shape)
    cells = cells.reshape(-1)
    is_long = as_codes and cells.dtype.kind in "iu" and (np.abs(cells) > _EXACT).any()
    if cells.dtype.kind in NUMBER_KINDS and not is_long:
        return Column(name, cells.astype(float, copy=False))
    expect(cells.dtype.kind not in "mM", _HOLDS_TIMES, name=name)
    if cells.dtype.kind not in "OUTiu":
        wording = "“{name}” holds {dtype}. Convert it to real numbers or text."
        raise InputError(wording, name=name, dtype=cells.dtype)
    seen: dict[object, int] = {}
    try:
        codes = np.array([seen.setdefault(cell, len(seen)) for cell in cells.tolist()], dtype=int)
    except TypeError:
        raise InputError(
            "“{name}” has a cell that is neither a number nor text. Are all the rows of the same "
            "length?",
            name=name,
        ) from None
    texts = _texts(name, seen)
    if any(text and math.isnan(parse_number(text)) for text in texts):
        return _text_column(name, texts, codes, order=sorted(texts))
    if as_codes:
        by_size = sorted(sorted(filter(None, texts)), key=float)
        return _text_column(name, texts, codes, order=by_size)
    return Column(name, np.array([*map(parse_number, texts)])[codes])


def cell_text(cell: object) -> str:
    """The value as a table holds it; empty if it is missing."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, int | np.bool_ | np.integer):
        return str(int(cell))
    if isinstance(cell, float | np.floating):
        return "" if math.isnan(cell) else number_text(float(cell))
    return "" if cell is None or str(cell) in ("<NA>", "NaT") else str(cell).strip()


def _texts(name: str, cells: Collection[object]) -> list[str]:
    for kind in set(map(type, cells)):
        # Of pandas' own types, Period is a date without being a subclass, and NaT is a gap.
        is_time = issubclass(kind, _TIMES) or kind.__name__ == "Period"
        expect(not is_time or kind.__name__ == "NaTType", _HOLDS_TIMES, name=name)
    return [cell_text(cell) for cell in cells]


def _text_column(name: str, texts: list[str], codes: Any, order: Iterable[str]) -> Column:
    """`codes` are positions in `texts`, with −1 for a gap."""
    position = {level: float(i) for i, level in enumerate(dict.fromkeys(filter(None, order)))}
    values = np.array([*(position.get(text, np.nan) for text in texts), np.nan]).take(codes)
    return Column(name, values, tuple(position))


def _series_as_columns(series: Any, names: Sequence[str]) -> Any:
    """A pandas Series may be a row or a column. Whichever it is, its names count."""
    keys, name = series.keys(), series.name
    if len(names) <= 1 and not (names and names[0] in keys):
        if list(names) in ([], ["x1"]):
            return {"x1": series}  # the model's feature has no name to compare with
        if isinstance(name, str) or not any(isinstance(key, str) for key in keys):
            return {name if isinstance(name, str) else names[0]: series}
    if list(keys) == list(range(len(keys))) and not set(names) <= set(map(str, keys)):
        return series.tolist()
    expect(keys.is_unique, "The columns of X must have different names.")
    return dict(series.items())


def _matrix(cells: NDArray[Any], names: Sequence[str]) -> NDArray[Any]:
    if cells.ndim == 1 or (cells.ndim == 0 and len(names) == 1):
        cells = cells[None, :] if len(names) > 1 else cells.reshape(-1, 1)
    if cells.ndim != 2:
        raise InputError("X must be rows × features: an array, a list or a data frame.")
    if names and cells.shape[1] != len(names):
        text = "X must have {wanted} columns, not {given}."
        raise InputError(text, wanted=len(names), given=cells.shape[1])
    return cells


def _array(values: Any, exact: bool) -> NDArray[Any]:
    if isinstance(values, np.ndarray) and hasattr(values, "filled"):
        # Plain conversion would uncover the cells that a masked array hides.
        values = np.ma.filled(values.astype(object), np.nan)
    if exact and not isinstance(getattr(values, "dtype", None), np.dtype):
        # Beside a gap or a fraction, integers would become floats.
        return np.array(values, dtype=object)
    if not isinstance(values, list | tuple):
        return np.asarray(values)
    try:
        if (cells := np.array(values)).dtype.kind in NUMBER_KINDS:
            return cells
    except ValueError:
        pass
    # As objects, numbers and gaps beside text are not turned into text.
    return np.array(values, dtype=object)
