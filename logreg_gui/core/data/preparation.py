"""From a table and the roles of its columns to the rows that a model learns from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, Mask, commonest, median
from logreg_gui.core.data import encoding
from logreg_gui.core.data.cases import Cases, cases_in
from logreg_gui.core.data.column_traits import distinct, value_texts
from logreg_gui.core.data.dataset import Classes, Coding, Dataset, Feature, Rows, class_fields
from logreg_gui.core.data.formula import is_plain
from logreg_gui.core.data.roles import Columns, word_question
from logreg_gui.core.data.split import Holdout, draw_sides, held_cases
from logreg_gui.core.data.table import Column, Table, places
from logreg_gui.core.data.words import vocabulary
from logreg_gui.core.limits import check_size, check_sparse_size
from logreg_gui.core.messages import Action, InputError, Kind, Message, expect, joined

_NO_HOLDOUT = Holdout()
_LONG = 300_000
"""In cells."""
_UNLABELLED = (
    "Dropped {rows:# row|# rows} with no value for the label “{label}” ({places}).",
    "Dropped {rows:# row|# rows} whose “{label}” is in none of the classes ({places}).",
)
_UNLABELLED_TEST = (
    "Dropped {rows:# test row|# test rows} with no value for the label “{label}” ({places}).",
    "Dropped {rows:# test row|# test rows} whose “{label}” is in none of the classes ({places}).",
)


def prepare(
    table: Table,
    columns: Columns,
    holdout: Holdout = _NO_HOLDOUT,
    sides: Any = None,
    may_be_sparse: bool = False,
) -> Dataset:
    """Levels and fills come from the training rows alone. No rows, or one class, is no error.

    `sides` is an earlier draw of the test rows (see `draw_sides`). Without it they are drawn now.
    With `may_be_sparse`, a long table of categories with many levels gets sparse rows.
    """
    check_size(len(table), len(columns.features))
    used = [columns.read(table, name) for name in columns.features]
    for column in used:
        is_marked = column.name in (*columns.categorical, *columns.text)
        if not is_marked and (question := word_question(table, column)):
            raise InputError(question)
    cases, notes = usable_cases(table, columns)
    kept, held = cases, replace(cases, usable=np.zeros(len(cases.y), dtype=bool))
    if holdout.splits:
        sides = draw_sides(table, cases, holdout) if sides is None else sides
        kept, held = cases.divided(held_cases(table, cases, sides, holdout))
    training = kept.source

    features = tuple(_learn_feature(one, training, kept.usable_counts, columns) for one in used)
    terms = () if is_plain(columns.model_terms) else columns.model_terms
    coding = _with_classes(Coding(features, columns.label, terms=terms), columns, kept)
    coding.check_terms()
    if coding.places:
        y = encoding.classes_in(columns.read(table, columns.label), coding.groups)
        if (unknown := held.usable & np.isnan(y)).any():
            text = (
                "Dropped {rows:# test row|# test rows} of a class with no training row ({places})."
            )
            notes.append(_dropped(text, Action.CHOOSE_TEST_ROWS, table, unknown))
        kept, held = replace(kept, y=y), replace(held.among(~unknown), y=y)
    _check_size(int(np.count_nonzero(cases.usable)), coding)
    cells = encoding.read_features(coding, used)
    _refuse_unusable(table, cells, training)
    inputs = len(coding.input_names)
    sparse = (
        may_be_sparse
        and not terms
        and inputs > 5 * len(features)
        and len(training) * inputs > _LONG
    )
    train = _rows(coding, cells, kept, sparse)

    test = None
    if holdout.table is not None:
        test = _separate_test_rows(holdout.table, columns, coding, sparse, notes)
    elif held.usable.any():
        test = _test_rows(table, coding, cells, held, sparse, notes)
    elif holdout.fraction and len(train):
        notes.append(Message("There are too few rows to hold any back for testing."))
    return Dataset(coding, train, test, tuple(notes))


def _rows(
    coding: Coding, cells: Sequence[encoding.FeatureCells], cases: Cases, sparse: bool = False
) -> Rows:
    source = cases.source
    x, filled = encoding.encode(coding, cells, source, sparse), encoding.filled_rows(cells, source)
    return Rows(x, cases.y[cases.usable], source, cases.usable_counts, filled)


def _with_classes(coding: Coding, columns: Columns, cases: Cases) -> Coding:
    """Of several classes, a model has those with training rows, or else the first ones."""
    groups, names, places = columns.groups, columns.class_names, list[int]()
    present = distinct(cases.y[cases.usable]).astype(int).tolist() if columns.classes else []
    if columns.classes and len(present) < len(groups):
        places = sorted([*dict.fromkeys([*present, 0, 1])][: max(len(present), 2)])
        groups, names = tuple(groups[k] for k in places), names and tuple(names[k] for k in places)
    return replace(coding, class_names=names, places=tuple(places), **class_fields(groups))


def _check_size(rows: int, coding: Coding) -> None:
    words = sum(len(feature.words or ()) for feature in coding.features)
    check_size(rows, len(coding.input_names) - words)
    check_sparse_size(rows, len(coding.input_names), 0, coding.outputs)


def _labelled_cases(
    table: Table, columns: Columns, groups: Classes, wording: tuple[str, str]
) -> tuple[Cases, list[Message]]:
    label = columns.read(table, columns.label)
    gaps = np.isnan(label.values)
    y = np.where(gaps, np.nan, 0) if columns.trials else encoding.classes_in(label, groups)
    usable = ~np.isnan(y)
    causes = () if usable.all() else zip(wording, (gaps, ~usable & ~gaps), strict=True)
    notes = [
        _dropped(text, Action.CHOOSE_CLASSES, table, rows, label=columns.label)
        for text, rows in causes
        if rows.any()
    ]
    for name in columns.counting:
        if (rows := usable & np.isnan(columns.read(table, name).values)).any():
            text = "Dropped {rows:# row|# rows} with no count in “{name}” ({places})."
            notes.append(_dropped(text, Action.CHOOSE_FEATURES, table, rows, name=name))
            usable &= ~rows
    return cases_in(table, columns, y, usable), notes


def usable_cases(table: Table, columns: Columns) -> tuple[Cases, list[Message]]:
    """Each case's class, which ones can be learned from, and notes about the others."""
    cases, notes = _labelled_cases(table, columns, columns.groups, _UNLABELLED)
    usable = cases.usable_rows
    gaps, names = np.zeros(len(table), dtype=bool), []
    for column in (columns.read(table, name) for name in columns.features):
        missing = np.isnan(column.values) & usable
        if missing.any() and column.name not in columns.text:
            gaps |= missing
            names.append(column.name)
    if names and columns.fill_missing:
        text = (
            "Filled the gaps in {names:and} with the training median or commonest value, "
            "in {rows:# row|# rows} ({places})."
        )
        rows, where = int(gaps.sum()), places(table, np.flatnonzero(gaps))
        facts = {"names": names, "rows": rows, "places": where}
        notes.append(Message(text, Kind.FILLED, Action.FILL_GAPS, **facts))
    elif names:
        text = "Dropped {rows:# row|# rows} with a gap in {names:or} ({places})."
        notes.append(_dropped(text, Action.FILL_GAPS, table, gaps, names=names))
        cases = cases.among(~gaps)
    return cases, notes


def _learn_feature(
    column: Column, training: Ints, counts: Floats | None, columns: Columns
) -> Feature:
    feature = columns.feature(column.name)
    if column.name in columns.text:
        words = vocabulary(column, training, counts)
        text = "No word of “{name}” is in two or more training rows, so there is nothing to learn."
        expect(words or not len(training), text, name=column.name)
        return replace(feature, words=words)
    if column.levels is None and column.name not in columns.categorical:
        if columns.fill_missing:
            feature = replace(feature, fill=median(column.values[training], counts))
        # A glance at the first rows spares most columns a pass.
        may_be_binary = {*distinct(column.values[training[:64]])} <= {0, 1}
        is_binary = may_be_binary and [*distinct(column.values[training])] == [0, 1]
        return replace(feature, binary=is_binary and feature.fill in (None, 0, 1))
    values = column.values[training]
    kinds = distinct(values)
    try:
        check_size(len(training), len(kinds) - 1)
    except InputError as error:
        text = "The category “{name}” has too many levels. {error}"
        raise InputError(text, name=column.name, error=error.message) from None
    levels = value_texts(column, kinds)
    if columns.fill_missing and levels:
        feature = replace(
            feature, fill=levels[commonest(np.searchsorted(kinds, values), counts, len(kinds))]
        )
    reference = dict(columns.reference).get(columns.file_name(column.name))
    return replace(feature, levels=tuple(sorted(levels, key=lambda level: level != reference)))


def _refuse_unusable(table: Table, cells: Sequence[encoding.FeatureCells], training: Ints) -> None:
    """What is left by now is an infinite number, a column with nothing to fill from, or log(0)."""
    for one in cells:
        if not one.usable.all() and len(rows := training[~one.usable[training]]):
            text = "On {places}, {why}."
            raise InputError(text, places=places(table, rows[:1]), why=one.problem(rows[0]))


def check_test_table(table: Table, columns: Columns) -> None:
    needed = (*columns.features, *columns.counting)
    encoding.require_columns(table, [*map(columns.feature, needed)], "test")
    if not {columns.label, columns.file_name(columns.label)} & {*table.names}:
        raise InputError(
            "The test table lacks the label “{label}”, so it cannot test the model. To get "
            "predictions for its rows, score it instead.",
            label=columns.label,
        )


def _separate_test_rows(
    table: Table, columns: Columns, coding: Coding, sparse: bool, notes: list[Message]
) -> Rows | None:
    check_test_table(table, columns)
    _check_size(len(table), coding)
    cases, label_notes = _labelled_cases(table, columns, coding.groups, _UNLABELLED_TEST)
    notes += label_notes
    if not cases.usable.any():
        raise InputError(joined(Message("No row of the test table has a class."), *label_notes))
    cells = encoding.read_features(coding, [columns.read(table, f.name) for f in coding.features])
    return _test_rows(table, coding, cells, cases, sparse, notes)


def _test_rows(
    table: Table,
    coding: Coding,
    cells: Sequence[encoding.FeatureCells],
    cases: Cases,
    sparse: bool,
    notes: list[Message],
) -> Rows | None:
    for one in cells:
        if (unusable := cases.usable_rows & ~one.usable).any():
            text = "Dropped {rows:# test row where|# test rows where for example} {why} ({places})."
            why = one.problem(int(unusable.argmax()))
            action = why.action or Action.CHOOSE_TEST_ROWS
            notes.append(_dropped(text, action, table, unusable, why=why))
            cases = cases.among(one.usable)
    return _rows(coding, cells, cases, sparse) if cases.usable.any() else None


def _dropped(text: str, action: Action, table: Table, dropped: Mask, **values: object) -> Message:
    rows = np.flatnonzero(dropped)
    values |= {"rows": len(rows), "places": places(table, rows)}
    return Message(text, Kind.DROPPED, action, **values)
