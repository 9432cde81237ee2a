"""A model's answers for new rows, whose columns are matched to its features by name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import cast

import numpy as np

from logreg_gui.core.arrays import Floats, Inputs, Ints, slices
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.encoding import (
    FeatureCells,
    column_of,
    encode,
    read_features,
    require_columns,
)
from logreg_gui.core.data.table import Column, Table
from logreg_gui.core.messages import Message, joined
from logreg_gui.core.model.model import Model, predictions, probabilities_of
from logreg_gui.core.problem.objective import EXP_AND_LOG
from logreg_gui.core.problem.parallel import over_rows

_CELLS_AT_ONCE, _IN_THE_CACHE = 1 << 22, 1 << 17
_TOO_LARGE = Message("the values are too large for the model's terms")


@dataclass(frozen=True, eq=False)
class Scores:
    probabilities: Floats
    """Of class 1, or rows × classes if there are several; NaN for a row that cannot be scored."""
    classes: Floats
    """The predicted ones; NaN likewise."""
    reasons: dict[int, Message]
    """Why each such row cannot be scored, by its position in the table."""


@dataclass(frozen=True)
class RowScore:
    """A probability and a class, or else a reason."""

    probability: float | None = None
    """Of class 1, or of the predicted class if there are several."""
    label: int | None = None
    prediction: str | None = None
    """The class by its name."""
    reason: Message | None = None
    by_class: tuple[float, ...] = ()
    """The probability of every class."""


def scores_of(model: Model, z: Floats) -> Scores:
    """From each row's z, with no reasons."""
    p = probabilities_of(z)
    classes = predictions(z, model.cut).astype(float)
    classes[np.isnan(p if p.ndim == 1 else p[:, 0])] = np.nan  # one NaN spoils a whole softmax
    return Scores(p, classes, {})


def cells_for(coding: Coding, table: Table) -> list[FeatureCells]:
    require_columns(table, coding.features)
    return read_features(coding, (column_of(table, feature) for feature in coding.features))


def inputs_of(coding: Coding, table: Table, rows: Ints) -> Inputs:
    """For rows that can be scored."""
    return encode(coding, cells_for(coding, table), rows)


def score_table(model: Model, table: Table) -> Scores:
    coding = model.coding
    cells = cells_for(coding, table)
    usable = np.ones(len(table), dtype=bool)
    for one in cells:
        usable &= one.usable
    z = np.full((len(table), *model.weights.shape[:-1]), np.nan)
    if model.basis.is_plain and not coding.has_words:
        over_rows(partial(_add_up, model, cells, z), len(z), 4 * len(cells) * coding.outputs)
        z[~usable] = np.nan
    else:
        rows = np.flatnonzero(usable)
        step = _CELLS_AT_ONCE // (20 if coding.has_words else len(coding.input_names) + 1)
        for some in (rows[first : first + step] for first in range(0, len(rows), step)):
            z[some] = model.scores(encode(coding, cells, some))
    scores = scores_of(model, z)
    reasons = {
        row: _reason(*(one.problem(row) for one in cells if not one.usable[row]))
        for row in np.flatnonzero(np.isnan(scores.classes)).tolist()
    }
    return replace(scores, reasons=reasons)


def matrix_probabilities(model: Model, x: object) -> Floats | None:
    """The probabilities without a table, if `x` is an array of the inputs in which all is well."""
    features = model.coding.features
    is_matrix = type(x) is np.ndarray and x.dtype == float and x.shape[1:] == (len(features),)
    if not (
        is_matrix and model.basis.is_linear and all(f.is_number and not f.missing for f in features)
    ):
        return None
    rows = cast(Floats, x)
    p, step = np.empty((len(rows), *model.weights.shape[:-1])), _IN_THE_CACHE // len(features) + 1

    def fill(first: int, last: int) -> Floats:
        total = 0.0  # a gap or an infinite cell spoils it
        for part in slices(first, last, step):
            z = model.scores(rows[part])
            p[part], total = probabilities_of(z), total + z.sum()
        return np.array(total)

    with np.errstate(all="ignore"):
        return p if np.isfinite(over_rows(fill, len(p), len(features) + EXP_AND_LOG)) else None


def _add_up(model: Model, cells: list[FeatureCells], z: Floats, first: int, last: int) -> None:
    """Sets z from the columns themselves. A category's weight is looked up, not multiplied."""
    ends = np.cumsum([len(one.feature.input_names) for one in cells])
    tables = [np.insert(part, 0, 0, axis=0) for part in np.split(model.weights.T, ends[:-1])]
    for part in slices(first, last, _IN_THE_CACHE // 4):
        z[part] = model.intercept
        for one, table in zip(cells, tables, strict=True):
            with np.errstate(all="ignore"):
                if one.feature.levels is None:
                    z[part] += np.multiply.outer(one.values[part], table[1])
                else:
                    z[part] += table.take(one.values[part].astype(np.int64), axis=0, mode="clip")


def typed_table(coding: Coding, texts: Mapping[str, str]) -> Table:
    """One row of the texts that the user typed for the features. A blank or absent one is a gap."""
    columns = []
    for feature in coding.features:
        text = texts.get(feature.name, "").strip()
        columns.append(Column(feature.name, np.array([0.0 if text else np.nan]), (text,)))
    return Table(tuple(columns), np.zeros(1, dtype=np.int64))


def score_row(model: Model, texts: Mapping[str, str]) -> RowScore:
    scores = score_table(model, typed_table(model.coding, texts))
    if scores.reasons:
        return RowScore(reason=scores.reasons[0])
    label, p = int(scores.classes[0]), scores.probabilities[0].tolist()
    shown, by_class = (p[label], tuple(p)) if model.coding.classes else (p, (1 - p, p))
    return RowScore(shown, label, model.coding.class_name(label), by_class=by_class)


@lru_cache(maxsize=256)  # many rows have the same problems
def _reason(*problems: Message) -> Message:
    return joined(*problems, separator="; ") or _TOO_LARGE
