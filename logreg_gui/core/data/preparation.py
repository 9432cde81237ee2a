"""From a table and the roles of its columns to the rows that a model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, Mask
from logreg_gui.core.data.cells import counted, places, quoted_list
from logreg_gui.core.data.column_traits import distinct, value_texts
from logreg_gui.core.data.dataset import Coding, Dataset, Feature, Rows
from logreg_gui.core.data.encoding import (
    FeatureCells,
    classes_in,
    encode,
    read_cells,
    require_columns,
)
from logreg_gui.core.data.roles import Columns, check_numbers
from logreg_gui.core.data.table import Column, Table
from logreg_gui.core.limits import check_size
from logreg_gui.core.messages import InputError


@dataclass(frozen=True)
class Holdout:
    """The rows kept back for testing: a table of their own, or else a share of each class."""

    fraction: float = 0.0
    seed: int = 0
    table: Table | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.fraction < 1:
            raise InputError(f"The test fraction must be from 0 to below 1, not {self.fraction}.")
        if self.seed < 0:
            raise InputError(f"The seed must be 0 or more, not {self.seed}.")


_NO_HOLDOUT = Holdout()


def prepare(table: Table, columns: Columns, holdout: Holdout = _NO_HOLDOUT) -> Dataset:
    """Levels and fills come from the training rows alone. No rows, or one class, is no error."""
    check_size(len(table), len(columns.features))
    used = [table.column(name) for name in columns.features]
    for column in used:
        if column.name not in columns.categorical:
            check_numbers(table, column)
    y, usable, notes = _labelled_rows(table, columns, "row")
    usable = _handle_gaps(table, used, usable, columns.fill_missing, notes)
    held = _split(y, usable, holdout)
    training = np.flatnonzero(usable & ~held)

    features = tuple(_learn_feature(column, training, columns) for column in used)
    coding = Coding(features, columns.label, columns.positive, columns.negative)
    check_size(int(np.count_nonzero(usable)), len(coding.input_names))
    cells = [read_cells(feature, column) for feature, column in zip(features, used, strict=True)]
    _refuse_unusable(table, cells, training)
    train = Rows(encode(coding, cells, training), y[training], training)

    test = None
    if holdout.table is not None:
        test = _separate_test_rows(holdout.table, columns, coding, notes)
    elif held.any():
        test = _test_rows(table, coding, cells, y, held, notes)
    elif holdout.fraction and len(train):
        notes.append("There are too few rows to hold any back for testing.")
    return Dataset(coding, train, test, tuple(notes))


def _labelled_rows(table: Table, columns: Columns, noun: str) -> tuple[Floats, Mask, list[str]]:
    label = table.column(columns.label)
    y = classes_in(label, columns.positive, columns.negative)
    usable = ~np.isnan(y)
    if usable.all():
        return y, usable, []
    gaps = np.isnan(label.values)
    causes = (
        (gaps, f"with no value for the label “{label.name}”"),
        (~usable & ~gaps, f"whose “{label.name}” is neither positive nor negative"),
    )
    return y, usable, [_dropped(table, rows, noun, why) for rows, why in causes if rows.any()]


def _handle_gaps(
    table: Table, used: Sequence[Column], usable: Mask, fill: bool, notes: list[str]
) -> Mask:
    gaps, names = np.zeros(len(table), dtype=bool), []
    for column in used:
        missing = np.isnan(column.values) & usable
        if missing.any():
            gaps |= missing
            names.append(column.name)
    if names and fill:
        notes.append(
            f"Filled the gaps in {quoted_list(names)} with the training median or commonest "
            f"value, in {counted(int(gaps.sum()), 'row')} ({places(table, np.flatnonzero(gaps))})."
        )
    elif names:
        notes.append(_dropped(table, gaps, "row", f"with a gap in {quoted_list(names, 'or')}"))
    return usable if fill else usable & ~gaps


def _split(y: Floats, usable: Mask, holdout: Holdout) -> Mask:
    held = np.zeros(len(y), dtype=bool)
    if holdout.table is not None or not holdout.fraction:
        return held
    # Each row draws its own lot, so adding a point hardly changes which others are held.
    lots = np.random.default_rng(holdout.seed).random(len(y))
    for label in (0, 1):
        rows = np.flatnonzero(usable & (y == label))
        count = min(round(holdout.fraction * len(rows)), len(rows) - 1)
        if count > 0:
            held[rows[np.argpartition(lots[rows], count)[:count]]] = True
    return held


def _learn_feature(column: Column, training: Ints, columns: Columns) -> Feature:
    if column.levels is None and column.name not in columns.categorical:
        if not columns.fill_missing:
            return Feature(column.name)
        numbers = column.values[training]
        numbers = numbers[np.isfinite(numbers)]
        return Feature(column.name, fill=float(np.median(numbers)) if len(numbers) else None)
    values = column.values[training]
    kinds = distinct(values)
    try:
        check_size(len(training), len(kinds) - 1)
    except InputError as error:
        raise InputError(f"The category “{column.name}” has too many levels. {error}") from None
    levels = value_texts(column, kinds)
    if not (columns.fill_missing and levels):
        return Feature(column.name, levels)
    counts = np.bincount(np.searchsorted(kinds, values[~np.isnan(values)]))
    return Feature(column.name, levels, fill=levels[counts.argmax()])


def _refuse_unusable(table: Table, cells: Sequence[FeatureCells], training: Ints) -> None:
    """What is left by now is an infinite number, or a column with nothing to fill from."""
    for one in cells:
        if not one.usable.all() and len(rows := training[~one.usable[training]]):
            raise InputError(f"On {places(table, rows[:1])}, {one.problem(rows[0])}.")


def _separate_test_rows(
    table: Table, columns: Columns, coding: Coding, notes: list[str]
) -> Rows | None:
    require_columns(table, columns.features, "The test table")
    if columns.label not in table.names:
        raise InputError(
            f"The test table lacks the label “{columns.label}”, so it cannot test the model. "
            "To get predictions for its rows, score it instead."
        )
    check_size(len(table), len(coding.input_names))
    y, labelled, label_notes = _labelled_rows(table, columns, "test row")
    notes += label_notes
    if not labelled.any():
        raise InputError(" ".join(["No row of the test table has a class.", *label_notes]))
    cells = [read_cells(feature, table.column(feature.name)) for feature in coding.features]
    return _test_rows(table, coding, cells, y, labelled, notes)


def _test_rows(
    table: Table,
    coding: Coding,
    cells: Sequence[FeatureCells],
    y: Floats,
    rows: Mask,
    notes: list[str],
) -> Rows | None:
    for one in cells:
        if (unusable := rows & ~one.usable).any():
            example = "" if unusable.sum() == 1 else "for example "
            why = f"where {example}{one.problem(int(unusable.argmax()))}"
            notes.append(_dropped(table, unusable, "test row", why))
            rows = rows & one.usable
    source = np.flatnonzero(rows)
    return Rows(encode(coding, cells, source), y[source], source) if len(source) else None


def _dropped(table: Table, dropped: Mask, noun: str, why: str) -> str:
    rows = np.flatnonzero(dropped)
    return f"Dropped {counted(len(rows), noun)} {why} ({places(table, rows)})."
