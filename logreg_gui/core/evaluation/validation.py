"""Cross-validation on the training rows, and the choice of a penalty or a degree by it.

Every model here is at its best weights, whichever solver the user watches.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Inputs, commonest, dense, is_sparse, median
from logreg_gui.core.data.dataset import Dataset, Rows
from logreg_gui.core.data.split import draw_folds
from logreg_gui.core.data.words import is_common
from logreg_gui.core.limits import MAX_CELLS, MAX_DEGREE
from logreg_gui.core.messages import Message, expect
from logreg_gui.core.model.model import Model, log_losses
from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.core.model.terms import count_terms
from logreg_gui.core.problem.parallel import one_blas_thread
from logreg_gui.core.problem.problem import Problem

CHOOSABLE = ("degree", "l1", "l2")
DEFAULT_FOLDS = 5
_MOST_INNER_FOLDS = 10
_MOST_PRODUCTS = 250
"""Automatic degrees stop before the model has this many terms."""
_ENOUGH_GAIN = 1e-6
"""After a step of Newton's that gains less, a loss is right to about six digits."""
_SATURATED = 0.01
"""A path ends where the training loss is this share of chance's: the rest only overfits."""


@dataclass(frozen=True, eq=False)
class Validation:
    """A model for each value of one setting, from the simplest to the most flexible."""

    setting: str
    values: tuple[float, ...]
    settings: tuple[ModelSettings, ...]
    models: tuple[Model, ...]
    """Each fitted to all the training rows."""
    spreads: tuple[Floats, ...]
    """For each model, its terms' deviations, by which weights can be compared."""
    training_losses: Floats
    losses: Floats
    """The mean log-loss of the held-out cases."""
    errors: Floats
    """Its standard error, from the differences between the folds."""
    folds: int

    @property
    def best(self) -> int:
        """The position of the lowest loss. A tie goes to the simpler model."""
        return int(np.nan_to_num(self.losses, nan=np.inf).round(9).argmin())


@one_blas_thread
def validate(
    data: Dataset, settings: ModelSettings, setting: str, folds: int = DEFAULT_FOLDS, seed: int = 0
) -> Validation:
    """The held-out loss along the path of one of `CHOOSABLE`."""
    tried = [_with(settings, {setting: value}) for value in _candidates(data, settings, setting)]
    models, spreads, training = [], [], []
    for problem, model in _fits(data, tried):
        models.append(model)
        spreads.append(problem.spread)
        training.append(_loss(model, data.train))
        if training[-1] < _SATURATED * problem.standard.chance_cost:
            break
    tried = tried[: len(models)]
    losses, errors = _held_out_losses(data, tried, folds, seed)
    values = tuple(getattr(one, setting) for one in tried)
    fits = tuple(tried), tuple(models), tuple(spreads), np.array(training)
    return Validation(setting, values, *fits, losses, errors, folds)


def choose(
    data: Dataset, settings: ModelSettings, automatic: Sequence[str], folds: int | None, seed: int
) -> Validation:
    """The path that holds the best values for these settings. It is along the last of them."""
    *others, last = (name for name in CHOOSABLE if name in automatic)
    folds = folds or max(2, min(DEFAULT_FOLDS, data.train.cases))
    choices = product(*(_candidates(data, settings, name) for name in others))
    starts = (_with(settings, dict(zip(others, values, strict=True))) for values in choices)
    paths = (validate(data, start, last, folds, seed) for start in starts)
    return min(paths, key=lambda path: round(path.losses[path.best], 9))


def chosen_note(path: Validation, automatic: Sequence[str]) -> Message:
    best = path.settings[path.best]
    return Message(
        "Chose {values:list} by {folds}-fold cross-validation on the training rows.",
        values=[f"{name} = {getattr(best, name):g}" for name in CHOOSABLE if name in automatic],
        folds=path.folds,
    )


@one_blas_thread
def cross_validated_loss(
    data: Dataset, settings: ModelSettings, folds: int, seed: int, automatic: Sequence[str] = ()
) -> float:
    """Automatic settings are chosen again in each fold, or the choice would flatter the loss."""
    if not automatic:
        return float(_held_out_losses(data, [settings], folds, seed)[0][0])
    total = 0.0
    _check_classes(data, 3 if folds > 2 else 4)  # each fold is divided again
    for fold, held in _folds(data, folds, seed):
        inner = min(folds, _MOST_INNER_FOLDS, fold.train.cases)
        path = choose(fold, settings, automatic, inner, seed)
        total += _loss(path.models[path.best], held) * held.cases
    return total / data.train.cases


def _with(settings: ModelSettings, changes: dict[str, Any]) -> ModelSettings:
    return replace(settings, **changes)


def _candidates(data: Dataset, settings: ModelSettings, setting: str) -> list[float]:
    """They depend on the features alone, and never on the classes."""
    train, coding = data.train, data.coding
    if setting == "degree":
        text = "A model with a formula, words or a sparse matrix has no degree to choose."
        expect(not (coding.terms or is_sparse(train.x)), text)
        most = min(_MOST_PRODUCTS, train.cases * (1 + settings.penalised), MAX_CELLS // len(train))
        counts = [count_terms(coding, degree) for degree in range(1, MAX_DEGREE + 1)]
        return [1, *(d for d in range(2, MAX_DEGREE + 1) if counts[d - 2] < counts[d - 1] <= most)]
    expect(not settings.firth, "Firth's fit has no penalty to choose.")
    spread = np.ones(1) if settings.scale else Problem(data, settings).spread
    low, high = min(spread.min(), 1), max(spread.max(), 1)
    if setting == "l2":
        low, high = low**2 / 100, high**2 * 10 * train.cases
    else:
        low, high = low / 20, high * train.cases / 2
    powers = range(max(math.floor(math.log10(low)), -12), min(math.ceil(math.log10(high)), 15) + 1)
    round_numbers = [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]
    return [value for value in round_numbers if low <= value <= 2.5 * high][::-1]


def _held_out_losses(
    data: Dataset, tried: Sequence[ModelSettings], folds: int, seed: int
) -> tuple[Floats, Floats]:
    losses, sizes = [], []
    for fold, held in _folds(data, folds, seed):
        losses.append([_loss(model, held) for _, model in _fits(fold, tried)])
        sizes.append(held.cases)
    with np.errstate(invalid="ignore", over="ignore"):
        errors = np.std(losses, axis=0) / math.sqrt(max(len(sizes) - 1, 1))
    return np.average(losses, axis=0, weights=sizes), errors


def _fits(data: Dataset, tried: Sequence[ModelSettings]) -> Iterator[tuple[Problem, Model]]:
    """Along a penalty, each fit starts from the one before."""
    problem, theta = None, np.empty(0)
    for settings in tried:
        if problem and settings.degree == problem.settings.degree:
            problem = problem.with_penalty(settings.l2, settings.l1)
        else:
            problem = Problem(data, settings)
            theta = np.zeros(problem.terms)
        theta = problem.lowest_from(theta, _ENOUGH_GAIN if theta.any() else 0)
        yield problem, problem.model(problem.from_standard(theta))


def _loss(model: Model, rows: Rows) -> float:
    return float(rows.mean(log_losses(model.scores(rows.x), rows.y)))


def _folds(data: Dataset, folds: int, seed: int) -> Iterator[tuple[Dataset, Rows]]:
    """Each fold's own training data, and the rows that it holds out."""
    rows = data.train
    text = "The folds must be a whole number from 2 to the {cases:,} training rows, not {folds}."
    expect(
        hasattr(folds, "__index__") and 2 <= folds <= rows.cases,
        text,
        cases=rows.cases,
        folds=folds,
    )
    _check_classes(data, 2)
    counts = np.ones(len(rows)) if rows.counts is None else rows.counts
    for done, held in enumerate(draw_folds(rows, folds, seed)):
        progress.report(done / folds)
        own = replace(rows, x=_recoded(data, counts - held))
        train, test = (
            replace(own, counts=None if rows.counts is None else each).take(each > 0)
            for each in (counts - held, held)
        )
        if len(test):
            yield Dataset(data.coding, train), test


def _check_classes(data: Dataset, fewest: int) -> None:
    sizes = np.bincount(data.train.y.astype(np.int64), data.train.counts, len(data.coding.groups))
    text = "This cross-validation needs {fewest} or more training rows of class {name}."
    name = data.coding.class_name(int(sizes.argmin()))
    expect(sizes.min() >= fewest, text, fewest=fewest, name=name)


def _recoded(data: Dataset, counts: Floats) -> Inputs:
    """The inputs with the fills, levels and words that these counts of the rows would give.

    A level that those rows lack is read as their reference, so that every row can be scored.
    """
    x, coding, first = data.train.x, data.coding, 0
    is_used, changes = np.ones(x.shape[1], dtype=bool), []
    if coding.has_words:
        is_used = is_common(x, counts) | ~coding.is_word
    for feature in coding.features if data.train.filled or len(coding.numeric) < x.shape[1] else ():
        inputs = np.arange(first, first := first + len(feature.input_names))
        gaps = data.train.filled.get(feature.name)
        if feature.words is not None or (feature.is_number and gaps is None):
            continue
        own, known = (
            dense(x[:, inputs[0] : first] if len(inputs) else x[:, :0]),
            counts if gaps is None else counts * ~gaps,
        )
        if feature.levels is None:
            fill = np.array([median(own[known > 0, 0], known[known > 0]) or 0.0])
        else:
            levels = (own @ np.arange(1.0, len(inputs) + 1)).astype(np.int64)
            fill = np.arange(1, len(inputs) + 1) == commonest(levels, known, len(inputs) + 1)
            is_used[inputs[: int(levels[known > 0].min(initial=len(inputs)))]] = False
        if gaps is not None:
            changes += [(gaps, i, value) for i, value in zip(inputs, fill, strict=True)]
    if changes:
        x = x.tolil() if is_sparse(x) else x.copy()
        for gaps, i, value in changes:
            x[np.flatnonzero(gaps), i] = value
    x = x.tocsr() if is_sparse(x) else x
    return x if is_used.all() else x.multiply(is_used).tocsr() if is_sparse(x) else x * is_used
