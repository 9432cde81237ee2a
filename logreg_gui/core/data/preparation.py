"""From a table and the roles of its columns to the rows that a model learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, Mask
from logreg_gui.core.data.cells import places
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
from logreg_gui.core.messages import Action, InputError, Kind, Message, joined


@dataclass(frozen=True)
class Holdout:
    """The rows kept back for testing: a table of their own, or else a share of each class."""

    fraction: float = 0.0
    seed: int = 0
    table: Table | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.fraction < 1:
            text = "The test fraction must be from 0 to below 1, not {fraction}."
            raise InputError(text, fraction=self.fraction)
        if self.seed < 0:
            raise InputError("The seed must be 0 or more, not {seed}.", seed=self.seed)


_NO_HOLDOUT = Holdout()
_UNLABELLED = (
    "Dropped {rows:# row|# rows} with no value for the label “{label}” ({places}).",
    "Dropped {rows:# row|# rows} whose “{label}” is neither positive nor negative ({places}).",
)
_UNLABELLED_TEST = (
    "Dropped {rows:# test row|# test rows} with no value for the label “{label}” ({places}).",
    "Dropped {rows:# test row|# test rows} whose “{label}” is neither positive nor negative "
    "({places}).",
)


def prepare(table: Table, columns: Columns, holdout: Holdout = _NO_HOLDOUT) -> Dataset:
    """Levels and fills come from the training rows alone. No rows, or one class, is no error."""
    check_size(len(table), len(columns.features))
    used = [table.column(name) for name in columns.features]
    for column in used:
        if column.name not in columns.categorical:
            check_numbers(table, column)
    y, usable, notes = _labelled_rows(table, columns, _UNLABELLED)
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
        notes.append(Message("There are too few rows to hold any back for testing."))
    return Dataset(coding, train, test, tuple(notes))


def _labelled_rows(
    table: Table, columns: Columns, wording: tuple[str, str]
) -> tuple[Floats, Mask, list[Message]]:
    label = table.column(columns.label)
    y = classes_in(label, columns.positive, columns.negative)
    usable = ~np.isnan(y)
    if usable.all():
        return y, usable, []
    gaps = np.isnan(label.values)
    causes = zip(wording, (gaps, ~usable & ~gaps), strict=True)
    notes = [_dropped(text, table, rows, label=label.name) for text, rows in causes if rows.any()]
    return y, usable, notes


def _handle_gaps(
    table: Table, used: Sequence[Column], usable: Mask, fill: bool, notes: list[Message]
) -> Mask:
    gaps, names = np.zeros(len(table), dtype=bool), []
    for column in used:
        missing = np.isnan(column.values) & usable
        if missing.any():
            gaps |= missing
            names.append(column.name)
    if names and fill:
        text = (
            "Filled the gaps in {names:and} with the training median or commonest value, "
            "in {rows:# row|# rows} ({places})."
        )
        rows, where = int(gaps.sum()), places(table, np.flatnonzero(gaps))
        notes.append(Message(text, Kind.FILLED, names=names, rows=rows, places=where))
    elif names:
        text = "Dropped {rows:# row|# rows} with a gap in {names:or} ({places})."
        notes.append(_dropped(text, table, gaps, names=names))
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
        text = "The category “{name}” has too many levels. {error}"
        raise InputError(text, name=column.name, error=error) from None
    levels = value_texts(column, kinds)
    if not (columns.fill_missing and levels):
        return Feature(column.name, levels)
    counts = np.bincount(np.searchsorted(kinds, values[~np.isnan(values)]))
    return Feature(column.name, levels, fill=levels[counts.argmax()])


def _refuse_unusable(table: Table, cells: Sequence[FeatureCells], training: Ints) -> None:
    """What is left by now is an infinite number, or a column with nothing to fill from."""
    for one in cells:
        if not one.usable.all() and len(rows := training[~one.usable[training]]):
            text = "On {places}, {why}."
            raise InputError(text, places=places(table, rows[:1]), why=one.problem(rows[0]))


def _separate_test_rows(
    table: Table, columns: Columns, coding: Coding, notes: list[Message]
) -> Rows | None:
    require_columns(table, columns.features, "test")
    if columns.label not in table.names:
        raise InputError(
            "The test table lacks the label “{label}”, so it cannot test the model. To get "
            "predictions for its rows, score it instead.",
            label=columns.label,
        )
    check_size(len(table), len(coding.input_names))
    y, labelled, label_notes = _labelled_rows(table, columns, _UNLABELLED_TEST)
    notes += label_notes
    if not labelled.any():
        raise InputError(joined(Message("No row of the test table has a class."), *label_notes))
    cells = [read_cells(feature, table.column(feature.name)) for feature in coding.features]
    return _test_rows(table, coding, cells, y, labelled, notes)


def _test_rows(
    table: Table,
    coding: Coding,
    cells: Sequence[FeatureCells],
    y: Floats,
    rows: Mask,
    notes: list[Message],
) -> Rows | None:
    for one in cells:
        if (unusable := rows & ~one.usable).any():
            text = "Dropped {rows:# test row where|# test rows where for example} {why} ({places})."
            notes.append(_dropped(text, table, unusable, why=one.problem(int(unusable.argmax()))))
            rows = rows & one.usable
    source = np.flatnonzero(rows)
    return Rows(encode(coding, cells, source), y[source], source) if len(source) else None


def _dropped(text: str, table: Table, dropped: Mask, **values: object) -> Message:
    rows = np.flatnonzero(dropped)
    values |= {"rows": len(rows), "places": places(table, rows)}
    return Message(text, Kind.DROPPED, Action.REVIEW_COLUMNS, **values)
