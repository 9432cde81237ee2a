"""From a table's cells to a model's inputs. Training, testing and scoring all pass here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Inputs, Ints, Mask
from logreg_gui.core.data.amounts import SWAP_MARKS, amount, level_amount
from logreg_gui.core.data.dataset import Classes, Coding, Feature
from logreg_gui.core.data.formula import expression_of, plain
from logreg_gui.core.data.table import (
    Column,
    Table,
    canonical,
    is_padded,
    number_text,
    parse_number,
)
from logreg_gui.core.data.words import word_marks
from logreg_gui.core.messages import Action, InputError, Kind, Message, joined

_SPREADSHEET_ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#ERROR!", "#NV", "#WERT!", "#BEZUG!", "#ZAHL!"),
)
# Exact spellings, because "Na" is sodium and "Nan" is a name.
MISSING_MARKS = frozenset(
    {
        *("", "?", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "<NA>", "NaT"),
        *("NaN", "nan", "NAN", "-nan", "NULL", "null", "\\N", *_SPREADSHEET_ERRORS),
    }
)
_TRUTH_VALUES = {"true": "1", "false": "0"}
_ROWS_AT_ONCE = 4096
_LACKS = {
    "table": "The table lacks {absent:and}, which the model needs.",
    "test": "The test table lacks {absent:and}, which the model needs.",
    "data": "The data lacks {absent:and}, which the model needs.",
}


@dataclass(frozen=True, eq=False)
class FeatureCells:
    """One column, as one feature of a model reads it."""

    feature: Feature
    column: Column
    values: Floats
    """Numbers, or positions in the feature's levels, with gaps filled if the feature fills."""
    usable: Mask
    undefined: tuple[tuple[str, Mask], ...] = ()
    """Each transform that starts from this column, with the rows where it has no value."""

    def problem(self, row: int) -> Message:
        """Why the cell is not usable."""
        for variable, rows in self.undefined:
            if rows[row]:
                text = "{variable} has no finite value when {name} is {value:g}"
                name, value = self.feature.name, self.values[row]
                return Message(text, variable=plain(variable), name=name, value=value)
        return _cell_problem(self.feature.name, self.column.text(row), self.feature.levels is None)


def column_of(table: Table, feature: Feature) -> Column:
    """The feature's column. Its name in the file comes first, since two may have swapped names."""
    if feature.renamed_from is not None and feature.renamed_from in table.names:
        return table.column(feature.renamed_from)
    return table.column(feature.name)


def require_columns(table: Table, wanted: Sequence[str | Feature], role: str = "table") -> None:
    """Refuses a table that lacks one of the columns. `role` is a key of `_LACKS`."""
    present = set(table.names)
    features = (Feature(one) if isinstance(one, str) else one for one in wanted)
    if absent := [f.name for f in features if present.isdisjoint((f.name, f.renamed_from))]:
        lacks = Message(_LACKS[role], absent=absent)
        raise InputError(joined(lacks, Message("Its columns are {names:and}.", names=table.names)))


def read_cells(feature: Feature, column: Column) -> FeatureCells:
    # A mark such as NA may have been kept for the sake of another column.
    marks = MISSING_MARKS.intersection(column.levels or ()).difference(feature.levels or ())
    fill, column = feature.fill, with_gaps(column, (*feature.missing, *marks))
    if feature.words is not None:
        values = np.zeros(len(column.values))  # any text will do, and so will none
    elif feature.levels is None:
        values = _numbers_in(column)
    else:
        values = positions_in(column, feature.levels)
        fill = None if fill is None else feature.levels.index(str(fill))
    if fill is not None:
        values = np.where(np.isnan(column.values), fill, values)
    return FeatureCells(feature, column, values, np.isfinite(values))


def read_features(coding: Coding, columns: Iterable[Column]) -> list[FeatureCells]:
    """The cells of every feature. A row is not usable where a transform has no value for it."""
    cells = {f.name: read_cells(f, c) for f, c in zip(coding.features, columns, strict=True)}
    for variable in dict.fromkeys(one for term in coding.terms for one in term):
        expression = expression_of(variable)
        rows = np.isnan(expression.value(lambda name: cells[name].values))
        for name in expression.columns:
            rows &= cells[name].usable
        if rows.any():
            one = cells[expression.columns[0]]
            faults = (*one.undefined, (variable, rows))
            cells[one.feature.name] = replace(one, usable=one.usable & ~rows, undefined=faults)
    return [*cells.values()]


def filled_rows(cells: Iterable[FeatureCells], rows: Ints) -> dict[str, Mask]:
    """See `Rows.filled`."""
    fills = (one for one in cells if one.feature.fill is not None)
    gaps = {one.feature.name: np.isnan(one.column.values[rows]) for one in fills}
    return {name: mask for name, mask in gaps.items() if mask.any()}


def with_gaps(column: Column, missing: Sequence[str]) -> Column:
    """The column with a gap in place of each of these cells. Numbers are matched by value."""
    if not missing:
        return column
    if column.levels is None:
        gaps = np.isin(column.values, gap_numbers(missing))
    else:
        gaps = ~np.isnan(positions_in(column, [canonical(t) for t in missing if not is_padded(t)]))
        gaps |= np.isin(column.values, [i for i, t in enumerate(column.levels) if t in missing])
    return replace(column, values=np.where(gaps, np.nan, column.values))


def gap_numbers(missing: Iterable[str]) -> list[float]:
    """The numbers that these cells stand for. In single precision, -999.9 is -999.90002."""
    numbers = [n for text in missing if not (is_padded(text) or np.isnan(n := parse_number(text)))]
    return numbers + [float(np.float32(number)) for number in numbers if number % 1]


def _numbers_in(column: Column) -> Floats:
    """The column as numbers, with 1 and 0 for True and False, and NaN for a gap or a word."""
    if column.levels is None:
        return column.values
    return _look_up(column.values, [level_amount(_meaning(level))[0] for level in column.levels])


def positions_in(column: Column, texts: Sequence[str]) -> Floats:
    """Each cell's position among `texts`; NaN for a gap or any other value."""
    if column.levels == tuple(texts):
        return column.values
    if column.levels is not None:
        position = {text: float(i) for i, text in enumerate(texts)}
        # 1.0 is the level 1, unless the levels are codes that are told apart by their spelling.
        are_codes = any(canonical(text) != text.strip() for text in texts)
        meant = {} if are_codes else {_meaning(text): i for text, i in position.items()}

        def find(level: str) -> float:
            if (exact := position.get(level)) is None:
                swapped = position.get(level.translate(SWAP_MARKS))
                exact = None if swapped is None or np.isnan(amount(level, ",")[0]) else swapped
            return meant.get(_meaning(level), np.nan) if exact is None else exact

        return _look_up(column.values, [*map(find, column.levels)])
    numbers = np.array([*map(_exact_number, texts), np.nan])
    order = np.argsort(numbers)
    nearest = order[np.searchsorted(numbers[order], column.values)]
    return np.where(numbers[nearest] == column.values, nearest, np.nan)


def classes_in(label: Column, groups: Classes) -> Floats:
    """Each row's class, or NaN for a row of none."""
    if label.levels is None and [*map(len, groups)] == [1, 1]:
        # The usual label needs two comparisons, not a search.
        no, yes = (label.values == _exact_number(side[0]) for side in groups)
        classes: Floats = yes.astype(float)
        classes[~(yes | no)] = np.nan
        return classes
    position = positions_in(label, [value for group in groups for value in group])
    return _look_up(position, [float(k) for k, group in enumerate(groups) for _ in group])


def encode(
    coding: Coding, cells: Sequence[FeatureCells], rows: Ints, sparse: bool = False
) -> Inputs:
    """Rows × inputs for these usable rows, which are ascending. With words it is always sparse."""
    if coding.has_words:
        from scipy.sparse import hstack

        parts = [
            _sparse([one], rows)
            if one.feature.words is None
            else word_marks(one.column, rows, one.feature.words)
            for one in cells
        ]
        return hstack(parts, format="csr") if parts[1:] else parts[0]
    if sparse:
        return _sparse(cells, rows)
    x = np.empty((len(rows), len(coding.input_names)))
    # In blocks, because writing each column down all of x would miss the cache on every row.
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[first : first + _ROWS_AT_ONCE]
        unbroken = bool((np.diff(some) == 1).all())
        chosen = slice(some[0], some[-1] + 1) if unbroken else some
        block, start = x[first : first + len(some)].T, 0
        for one in cells:
            values, levels = one.values[chosen], one.feature.levels
            if levels is None:
                block[start] = values
                start += 1
            else:
                marks = np.arange(1, len(levels))[:, None]
                block[start : start + len(marks)] = values == marks
                start += len(marks)
        progress.report()
    return x


def _sparse(cells: Sequence[FeatureCells], rows: Ints) -> Inputs:
    """Each feature has one cell in a row, which is 0 for a reference level."""
    from scipy.sparse import csr_array

    shape, first = (len(rows), len(cells)), 0
    values, inputs = np.empty(shape), np.empty(shape, dtype=np.int32)
    for j, one in enumerate(cells):
        own, is_number = one.values[rows], one.feature.levels is None
        values[:, j] = own if is_number else own > 0
        inputs[:, j] = first if is_number else (own + (first - 1)).clip(0)
        first += len(one.feature.input_names)
    starts = np.arange(len(rows) + 1, dtype=np.int32) * len(cells)
    x = csr_array((values.ravel(), inputs.ravel(), starts), (len(rows), first))
    x.eliminate_zeros()
    return x


def _look_up(codes: Floats, found: list[float]) -> Floats:
    indices = np.where(np.isnan(codes), len(found), codes).astype(np.int64)
    return np.array([*found, np.nan])[indices]


def _meaning(text: str) -> str:
    """One spelling for all the ways to write a number or a truth value."""
    return _TRUTH_VALUES.get(text.lower()) or canonical(text)


def _exact_number(text: str) -> float:
    """The number whose text this is, so that the level "01" does not claim the cell 1."""
    number = parse_number(text)
    return number if number_text(number) == text else np.nan


@lru_cache(maxsize=256)  # a long table may have the same gap in a million rows
def _cell_problem(name: str, text: str, is_number: bool) -> Message:
    if not text:
        return Message("{name} is missing", Kind.NOTE, Action.FILL_GAPS, name=name)
    if is_number:
        return Message("{name} is “{text}”, which is not a finite number", name=name, text=text)
    return Message("{name} is “{text}”, which the model has not seen", name=name, text=text)
