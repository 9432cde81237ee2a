"""Choosing the test rows and the folds. A row that has been given a side keeps it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, Mask
from logreg_gui.core.data.cases import Cases
from logreg_gui.core.data.dataset import Rows
from logreg_gui.core.data.table import Table
from logreg_gui.core.limits import MAX_ROWS
from logreg_gui.core.messages import InputError, Message, expect


@dataclass(frozen=True)
class Holdout:
    """The rows kept back for testing: a table of their own, or else a share of each class."""

    fraction: float = 0.0
    seed: int = 0
    table: Table | None = None
    notes: tuple[Message, ...] = ()
    """About how the table was read."""

    def __post_init__(self) -> None:
        text = "The test fraction must be from 0 to below 1, not {fraction}."
        expect(0 <= self.fraction < 1, text, fraction=self.fraction)
        if self.seed < 0:
            raise InputError("The seed must be 0 or more, not {seed}.", seed=self.seed)

    @property
    def splits(self) -> bool:
        """Whether the test rows are some of the table's own."""
        return self.table is None and self.fraction > 0


def draw_sides(table: Table, cases: Cases, holdout: Holdout) -> Any:
    """For each entry of each row id so far, whether it is a test case: a share of each class.

    A counted entry has two numbers instead: its test cases, and all its cases at this time.
    """
    rng, counts = np.random.default_rng(holdout.seed), cases.counts
    held: Any
    if counts is None:
        held = _held(rng, cases.y, cases.usable, holdout.fraction)
    elif (owners := _owners(counts)) is None:
        held = rng.binomial(counts.astype(np.int64), holdout.fraction)
    else:
        each = _held(rng, cases.y[owners], cases.usable[owners], holdout.fraction)
        held = np.bincount(owners[each], minlength=len(counts))
    gone = table.deleted - np.arange(len(table.deleted))
    held = held if counts is None else np.column_stack([held, counts])
    return np.insert(
        held.reshape(-1, side_width(cases.width, counts is not None)), gone, 0, axis=0
    ).ravel()


def side_width(entries: int, is_counted: bool) -> int:
    """How many numbers `draw_sides` has for a row id."""
    return entries * (1 + is_counted)


def held_cases(table: Table, cases: Cases, sides: Any, holdout: Holdout) -> Floats:
    """Each entry's test cases. Those added since the draw are divided by a lot of their own."""
    old = sides.reshape(-1, side_width(1, cases.counts is not None))
    size = table.ids_used * cases.width
    held, then = np.zeros((2, size))
    held[: len(old)], then[: len(old)] = old[:, 0], 1 if cases.counts is None else old[:, 1]
    lots = np.random.default_rng(holdout.seed).random(size)
    held, then, lots = (
        np.delete(each.reshape(-1, cases.width), table.deleted, axis=0).ravel()
        for each in (held, then, lots)
    )
    now = 1 if cases.counts is None else cases.counts
    left = np.round(held * np.minimum(now / np.maximum(then, 1), 1))
    return np.asarray(left + np.ceil(np.maximum(now - then, 0) * holdout.fraction - lots))


def draw_folds(rows: Rows, folds: int, seed: int) -> Iterator[Floats]:
    """For each fold, how many of each row's cases it has. Each class is dealt out evenly."""
    rng, counts = np.random.default_rng(seed), rows.counts
    owners = np.arange(len(rows)) if counts is None else _owners(counts)
    if owners is None:
        left = np.asarray(counts, dtype=np.int64)
        for remaining in range(folds, 0, -1):
            left = left - (held := rng.binomial(left, 1 / remaining))
            yield held.astype(float)
        return
    owners = rng.permutation(owners)
    owners = owners[np.argsort(rows.y[owners].astype(np.int8), kind="stable")]
    for fold in range(folds):
        yield np.bincount(owners[fold::folds], minlength=len(rows)).astype(float)


def _owners(counts: Floats) -> Ints | None:
    """Each case's row. Past the limit for rows, cases are too many to draw a lot for each."""
    is_few = counts.sum() <= MAX_ROWS
    return np.repeat(np.arange(len(counts)), counts.astype(np.int64)) if is_few else None


def _held(rng: "np.random.Generator", y: Floats, usable: Mask, fraction: float) -> Mask:
    lots = rng.random(len(y))
    held = lots < fraction  # for rows that become usable only later
    for label in range(int(y[usable].max(initial=0)) + 1):
        rows = np.flatnonzero(usable & (y == label))
        held[rows] = False
        count = min(round(fraction * len(rows)), len(rows) - 1)
        if count > 0:
            held[rows[np.argpartition(lots[rows], count)[:count]]] = True
    return held
