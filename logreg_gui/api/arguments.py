"""From the arguments of `fit`, `check` and `show` to tables, columns and datasets."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, slices
from logreg_gui.core.data import from_python
from logreg_gui.core.data.column_traits import is_nines, missing_code
from logreg_gui.core.data.dataset import Classes, Coding, Dataset, Feature, Rows, class_fields
from logreg_gui.core.data.encoding import classes_in
from logreg_gui.core.data.formula import columns_in, parse_formula
from logreg_gui.core.data.label import choose_classes
from logreg_gui.core.data.preparation import prepare
from logreg_gui.core.data.roles import Columns, choose_columns
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.data.table import Table, split_list, unique_names
from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.limits import check_sparse_size
from logreg_gui.core.messages import InputError, Kind, Message, expect, joined, options_hint
from logreg_gui.core.problem.parallel import over_rows

_VALUES_AT_ONCE = 512
_SPARSE_GAP = (
    "“x{column}” is missing or infinite in row {row}.",
    "“x{column}” is missing or infinite in test row {row}.",
)


def weights_of(history: Any) -> Floats:
    from logreg_gui.files.reading.history import history_from, read_history

    return read_history(history) if isinstance(history, str | Path) else history_from(history)


def refuse_most_dropped(
    data: Dataset, columns: Columns, table: Table, test: Table | None, chose: bool
) -> None:
    """If the caller chose both classes, the rows of other classes were never wanted."""
    if columns.counting:  # a row with no cases is not used either, and that loses nothing
        return
    coding, trained, tested = data.coding, len(data.train), len(data.test or ())
    parts = [(table, trained + tested)] if test is None else [(table, trained), (test, tested)]
    for source, used in parts:
        label, wanted = columns.read(source, coding.label), len(source)
        if chose:
            classes = classes_in(label, coding.groups)
            wanted -= int(np.count_nonzero(np.isnan(classes) & ~np.isnan(label.values)))
        if 2 * used < wanted:
            text = "Only {used:,} of {wanted:,} rows can be used."
            causes = (note for note in data.notes if note.kind is Kind.DROPPED)
            advice = Message(
                "Leave out a column with features=, fill its gaps with fill_missing=True, "
                "or remove these rows yourself."
            )
            raise InputError(joined(Message(text, used=used, wanted=wanted), *causes, advice))


def detached(result: Result) -> tuple[Result, bool]:
    """The result with rows of its own, and whether a column's least or greatest value is nines.

    The rows are copied last, into the room that the design had.
    """
    rows, x = result.data.train, np.empty_like(result.data.train.x)
    width, ends = x.shape[1], list[Floats]()
    side_by_side = max(1, _VALUES_AT_ONCE // width)
    step = side_by_side * max(8, 64 * _VALUES_AT_ONCE // (side_by_side * width))

    def copy(first: int, last: int) -> None:
        # In blocks that stay in the cache, and folded into long rows, which numpy searches quickly.
        for part in slices(first, last, step):
            block = x[part]
            block[:] = rows.x[part]
            if np.maximum.reduce(block, None) >= 9 or np.minimum.reduce(block, None) <= -9:
                if len(block) % side_by_side == 0:
                    block = block.reshape(-1, side_by_side * width)
                ends.extend(
                    f(f(block).reshape(-1, width)) for f in (np.maximum.reduce, np.minimum.reduce)
                )

    over_rows(copy, len(x), 4 * width)
    extremes = [*np.max(ends, axis=0), *np.min(ends, axis=0)] if ends else ()
    data = Dataset(result.data.coding, Rows(x, rows.y, rows.source))
    return replace(result, data=data), any(map(is_nines, extremes))


def array_dataset(
    x: Any, y: Any, positive: object, negative: object, softmax: bool
) -> Dataset | None:
    """Uses a matrix of numbers in place, if every one of its rows has a class."""
    is_matrix = type(x) is np.ndarray and x.ndim == 2 and x.dtype.kind in from_python.NUMBER_KINDS
    if not is_matrix or not x.size or isinstance(y, str):
        return None
    label = from_python.column_from(from_python.label_name(y), y)
    classes = label.values
    if len(classes) != len(x):
        return None
    is_default = label.levels is None and positive is None and negative is None
    if is_default and np.count_nonzero(classes) == np.count_nonzero(classes == 1):
        coding = _array_coding(x.shape[1], label.name, (("0",), ("1",)))
    else:
        groups, question = choose_classes(
            label, texts_of(positive), texts_of(negative), (), softmax
        )
        if question or (len(groups) > 2 and missing_code(label, ()) and not softmax):
            return None
        coding, classes = _array_coding(x.shape[1], label.name, groups), classes_in(label, groups)
        if np.isnan(classes).any():
            return None
    x, classes = np.ascontiguousarray(x, dtype=float), classes.copy()
    return Dataset(coding, Rows(x, classes, np.arange(len(x))))


def sparse_dataset(
    x: Any, y: Any, test: tuple[Any, Any] | None, holdout: Holdout, choices: dict[str, Any]
) -> Dataset:
    """The labels and the rows' numbers go through a table, as any labels do."""
    parts, tables = [(x, y)] if test is None else [(x, y), test], []
    matrices = [from_python.sparse_rows(part[0]) for part in parts]
    expect(matrices[0].shape[1], "X must have at least one column.")
    for matrix, (_, labels), gap in zip(matrices, parts, _SPARSE_GAP, strict=False):
        expect(matrix.shape[1] == matrices[0].shape[1], "The test set has other columns than X.")
        check_sparse_size(matrix.shape[0], matrix.shape[1], matrix.nnz, 1)
        if len(cells := np.flatnonzero(np.isnan(matrix.data))):
            row = np.searchsorted(matrix.indptr, cells[0], side="right")
            raise InputError(gap, column=matrix.indices[cells[0]] + 1, row=row)
        blank = from_python.table_from({"": np.zeros(matrix.shape[0])}, (), (), False)[0]
        tables.append(from_python.with_label(blank, labels, from_python.label_name(y)))
    holdout, label = replace(holdout, table=tables[1] if test else None), tables[0].names[1]
    columns, _ = asking(tables[0], label=label, test=holdout.table, **choices | {"features": ("",)})
    data = prepare(tables[0], columns, holdout)
    features = _array_coding(matrices[0].shape[1], label, data.coding.groups).features
    train = replace(data.train, x=matrices[0][data.train.source])
    tested = data.test and replace(data.test, x=matrices[-1][data.test.source])
    return Dataset(replace(data.coding, features=features), train, tested, data.notes)


@lru_cache(maxsize=2)
def _array_coding(width: int, label: str, groups: Classes) -> Coding:
    features = tuple(map(Feature, from_python.default_names(width)))
    return Coding(features, label, **class_fields(groups))


def choices_of(
    features: str | Iterable[str] | None = None,
    categorical: str | Iterable[str] | None = None,
    positive: object = None,
    negative: object = None,
    missing: object = None,
    not_missing: object = None,
    softmax: bool = False,
    text: str | Iterable[str] | None = None,
) -> dict[str, Any]:
    """The keywords of `choose_columns`."""
    cells = {
        "positive": positive,
        "negative": negative,
        "missing": missing,
        "not_missing": not_missing,
    }
    texts = {name: texts_of(given) or () for name, given in cells.items()}
    names = {"features": _names(features), "categorical": _names(categorical) or ()}
    return {**names, **texts, "softmax": softmax, "text": _names(text) or ()}


def model_choices(
    x: Any, y: Any, formula: object, reference: object, counts: Any, trials: Any
) -> tuple[Any, Any, dict[str, Any]]:
    """X and y, and more keywords of `choose_columns`. Counts that are not named become columns."""
    expect(isinstance(formula, str | None), "The formula must be a text, such as 'y ~ a + b'.")
    label = parse_formula(str(formula)).label if formula else None
    expect(y is not None or label, "Give the labels as y, or name the label in a formula.")
    if isinstance(reference, Mapping):
        reference = [f"{name}={from_python.cell_text(level)}" for name, level in reference.items()]
    levels = split_list(reference) if isinstance(reference, str) else texts_of(reference)
    said = {"formula": formula, "reference": levels or (), "counts": counts, "trials": trials}
    added = {k: said[k] for k in ("counts", "trials") if not isinstance(said[k], str | None)}
    if label and y is not None and not isinstance(y, str):
        added["label"] = y
    if added:
        x = from_python.columns_of(x)
        for role, values in added.items():
            name = label if role == "label" else unique_names([*x, role])[-1]
            x, said[role] = {**x, name: values}, name
    return x, said.pop("label", label if y is None else y), said


def asking(table: Table, **choices: Any) -> tuple[Columns, tuple[Message, ...]]:
    try:
        return choose_columns(table, **choices)
    except InputError as error:
        hint = options_hint(error.message, lambda name: f"{name}=")
        raise InputError(joined(error.message, hint)) from None


def chosen_columns(
    x: Any, y: Any, features: tuple[str, ...] | None, categorical: tuple[str, ...], **choices: Any
) -> tuple[Table, Columns, tuple[Message, ...]]:
    said = parse_formula(choices.get("formula") or "1")
    counting = {choices.get("counts"), choices.get("trials")}
    chosen, marked = features, (*categorical, *said.categorical)
    given = from_python.columns_of(x, exact=bool(marked))
    if not isinstance(y, str) and chosen is None and not choices.get("formula"):
        # The caller has already picked them, and expects a weight for each.
        chosen = tuple(name for name in given if name not in counting)
    needed = {*(chosen or ()), *marked, *choices["text"], *([y] if isinstance(y, str) else [])}
    needed |= {*columns_in(said.terms), *filter(None, counting)}
    table, unread = from_python.table_from(
        given, needed, (*marked, *choices["text"]), from_python.has_names(x)
    )
    marked += tuple(
        name
        for name in table.names
        if from_python.is_categorical(given[name]) and name not in choices["text"]
    )
    if not isinstance(y, str):
        from_python.check_indexes(*given.values(), y)
        table = from_python.with_label(table, y)
        y = table.names[-1]
    columns, notes = asking(table, label=y, features=chosen, categorical=marked, **choices)
    return table, columns, (unread if chosen is None else ()) + notes


def test_table_of(x: Any, y: Any, training_x: Any, training: Table, columns: Columns) -> Table:
    coded = {column.name for column in training.columns if column.levels} | {*columns.categorical}
    names, label = list(from_python.columns_of(training_x)), columns.label
    if isinstance(y, str):
        given = from_python.columns_of(x, list(dict.fromkeys([*names, label])), bool(coded))
        return from_python.table_of_needed(
            given, (*columns.features, *columns.counting, label), coded
        )
    given = from_python.columns_of(x, [name for name in names if name != label], bool(coded))
    from_python.check_indexes(*given.values(), y)
    table = from_python.table_of_needed(given, (*columns.features, *columns.counting), coded)
    return from_python.with_label(table, y, label, label in coded)


def _names(given: str | Iterable[str] | None) -> tuple[str, ...] | None:
    return None if given is None else tuple(map(str, _several(given)))


def texts_of(given: object) -> tuple[str, ...] | None:
    return None if given is None else tuple(map(from_python.cell_text, _several(given)))


def _several(given: object) -> Iterable[object]:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
