"""What the Data page shows of one column."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from logreg_gui.app.column_edits import are_counts
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data import column_traits
from logreg_gui.core.data.cases import Cases, cases_in
from logreg_gui.core.data.encoding import classes_in
from logreg_gui.core.data.label import MOST_LABEL_VALUES
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.table import Table, places
from logreg_gui.core.messages import InputError, Message

_BINS = 20


@dataclass(frozen=True)
class ColumnFacts:
    is_text: bool
    is_whole: bool
    """Whether it could count cases."""
    gaps: int
    kinds: int
    """The number of different values."""
    ends: tuple[str, ...]
    """The first and last of them in order."""
    counts: dict[str, int]
    """The cases for each value; empty if there are too many for a label."""
    left_out: Message | None
    """Why it is no feature by default."""
    first_word: tuple[str, Message] | None
    """The first word among its numbers, and where that is."""
    histogram: Floats
    """Classes × bins: the share of each class's cases that is in each bin."""


def column_facts(table: Table, columns: Columns, name: str) -> ColumnFacts:
    column = columns.read(table, name)
    present = column.values[np.isfinite(column.values)]
    kinds, counts = column_traits.distinct(present), {}
    cases = _cases(table, columns).among(np.isfinite(column.values))
    values, y, weights = column.values[cases.source], cases.y[cases.usable], cases.usable_counts
    if columns.trials and name == columns.label:
        counts = _totals(columns.class_values, y, weights)
    elif len(kinds) <= MOST_LABEL_VALUES:
        texts = column_traits.value_texts(column, kinds)
        counts = _totals(texts, np.searchsorted(kinds, values), weights)
    words = column_traits.words_among_numbers(column)[:1]
    return ColumnFacts(
        column.levels is not None,
        are_counts(column),
        len(table) - len(present),
        len(kinds),
        column_traits.value_texts(column, kinds[[0, -1]]) if len(kinds) else (),
        counts,
        column_traits.reason_left_out(column, columns.fill_missing),
        (column.text(words[0]), places(table, words)) if len(words) else None,
        _histogram(values, kinds, y, weights, len(columns.groups)),
    )


def _cases(table: Table, columns: Columns) -> Cases:
    """Those of no class too. Counts that cannot be used, which the page says, give none."""
    y = classes_in(columns.read(table, columns.label), columns.groups)
    counted = np.ones(len(table), dtype=bool)
    if columns.trials:
        for name in (columns.label, columns.trials):
            counted &= ~np.isnan(columns.read(table, name).values)
    with suppress(InputError):
        return cases_in(table, columns, y, counted)
    return Cases(y, np.zeros(len(table), dtype=bool))


def _totals(texts: Sequence[str], places: Floats | Ints, weights: Floats | None) -> dict[str, int]:
    totals = np.bincount(places.astype(np.int64), weights, len(texts))
    return dict(zip(texts, map(int, totals), strict=True))


def _histogram(
    values: Floats, kinds: Floats, y: Floats, weights: Floats | None, classes: int
) -> Floats:
    if len(kinds) <= _BINS:
        bins = np.searchsorted(kinds, values)
    else:
        # Halved first, so that the widest range of floats does not overflow.
        along = (values / 2 - kinds[0] / 2) / (kinds[-1] / 2 - kinds[0] / 2)
        bins = np.minimum(along * _BINS, _BINS - 1).astype(np.int64)
    width = min(len(kinds), _BINS)
    cells = np.nan_to_num(y, nan=classes).astype(np.int64) * width + bins
    counts = np.bincount(cells, weights, classes * width)[: classes * width].reshape(classes, width)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True).clip(1))
