"""Tables from Python's arrays, lists, dictionaries of columns and data frames."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logreg_gui.core.data.table import (
    Column,
    Table,
    canonical,
    number_text,
    parse_number,
    unique_names,
)
from logreg_gui.core.messages import InputError

NUMBER_KINDS = "biuf"
"""numpy's letters for booleans, integers and floats."""


def default_names(width: int) -> list[str]:
    return [f"x{i + 1}" for i in range(width)]


def label_name(y: object) -> str:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) else "y"


def category_names(x: Any) -> list[str]:
    """The columns that a pandas data frame marks as categories."""
    types = getattr(x, "dtypes", None)
    if types is None or not hasattr(types, "items"):
        return []
    return [str(name) for name, kind in types.items() if str(kind) == "category"]


def table_from(x: Any, names: Sequence[str] | None = None) -> Table:
    """Unnamed columns take `names`, or else x1, x2, …. `x` may be one column, or one named row."""
    if _has_names(x):
        keys = list(x if isinstance(x, Mapping) else x.columns)
        if len(set(map(str, keys))) < len(keys):
            raise InputError("The columns of X must have different names.")
        columns = [column_from(str(key), x[key]) for key in keys]
    else:
        cells = _matrix(x, names)
        names = names or default_names(cells.shape[1])
        columns = [column_from(name, values) for name, values in zip(names, cells.T, strict=True)]
    lengths = {len(column.values) for column in columns}
    if len(lengths) != 1:
        raise InputError("X must have at least one column, and all of the same length.")
    return Table(tuple(columns), np.zeros(lengths.pop(), dtype=np.int64), _has_names(x))


def with_label(table: Table, y: Any, name: str | None = None) -> Table:
    """The table with `y` as its last column, under `name`, its own name, or "y"."""
    name = unique_names([*table.names, name or label_name(y)])[-1]
    label = column_from(name, y)
    if len(label.values) != len(table):
        text = "X has {rows:,} rows, but y has {labels:,}."
        raise InputError(text, rows=len(table), labels=len(label.values))
    return Table((*table.columns, label), table.lines, table.has_header)


def column_from(name: str, values: Any) -> Column:
    """A column of numbers if every cell is one, and otherwise of text, as in a file."""
    cells = np.atleast_1d(_array(values))
    if cells.shape[1:] not in ((), (1,)):
        wording = "“{name}” must be one column, but its shape is {shape}."
        raise InputError(wording, name=name, shape=cells.shape)
    cells = cells.reshape(-1)
    if cells.dtype.kind in NUMBER_KINDS:
        return Column(name, cells.astype(float, copy=False))
    if cells.dtype.kind not in "OUT":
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
    texts = [cell_text(cell) for cell in seen]
    numbers = [parse_number(text) for text in texts]
    if not any(text and math.isnan(n) for text, n in zip(texts, numbers, strict=True)):
        return Column(name, np.array(numbers)[codes])
    levels = tuple(sorted(set(texts) - {""}))
    position = {level: float(i) for i, level in enumerate(levels)}
    return Column(name, np.array([position.get(text, np.nan) for text in texts])[codes], levels)


def cell_text(cell: object) -> str:
    """The value as a table holds it; empty if it is missing."""
    if isinstance(cell, str):
        return canonical(cell)
    if isinstance(cell, int | float | np.bool_ | np.integer | np.floating):
        return "" if math.isnan(cell) else number_text(float(cell))
    return "" if cell is None or str(cell) in ("<NA>", "NaT") else canonical(str(cell))


def _has_names(x: object) -> bool:
    return isinstance(x, Mapping) or hasattr(x, "columns")


def _matrix(x: Any, names: Sequence[str] | None) -> NDArray[Any]:
    cells = _array(x)
    if cells.ndim == 1:
        cells = cells[None, :] if names and len(names) > 1 else cells[:, None]
    if cells.ndim != 2:
        raise InputError("X must be rows × features: a dense array, a list or a data frame.")
    if names and cells.shape[1] != len(names):
        text = "X must have {wanted} columns, not {given}."
        raise InputError(text, wanted=len(names), given=cells.shape[1])
    return cells


def _array(values: Any) -> NDArray[Any]:
    if isinstance(values, np.ndarray) and hasattr(values, "filled"):
        # Plain conversion would uncover the cells that a masked array hides.
        values = np.ma.filled(values.astype(object), np.nan)
    if not isinstance(values, list | tuple):
        return np.asarray(values)
    try:
        if (cells := np.array(values)).dtype.kind in NUMBER_KINDS:
            return cells
    except ValueError:
        pass
    # As objects, numbers and gaps beside text are not turned into text.
    return np.array(values, dtype=object)
