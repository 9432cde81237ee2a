"""A fitted model, which takes inputs in the data's own units, and its change of terms."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Inputs, Ints, is_sparse
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.table import unique_names
from logreg_gui.core.model.terms import Basis, Term, term_names

_CELLS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class Model:
    """With several classes, the intercept and the weights have a first axis by class."""

    basis: Basis
    intercept: Any
    weights: Floats
    """One for each of `basis.names`."""
    threshold: float = 0.5

    @classmethod
    def of_table(cls, basis: Basis, table: Floats, threshold: float = 0.5) -> "Model":
        rows = table.reshape(basis.coding.outputs, -1)
        if basis.coding.classes:
            return cls(basis, rows[:, 0], rows[:, 1:], threshold)
        return cls(basis, float(rows[0, 0]), rows[0, 1:], threshold)

    @cached_property
    def table(self) -> Floats:
        """A row for each of `coding.outputs`: its intercept, and then its weights."""
        return np.column_stack([np.atleast_1d(self.intercept), np.atleast_2d(self.weights)])

    @property
    def class_weights(self) -> Floats:
        """Classes × terms: how much each term raises the class's score above the others'."""
        if not self.coding.classes:
            return np.array([-self.weights, self.weights])
        with np.errstate(all="ignore"):
            return np.asarray(self.weights - self.weights.mean(axis=0))

    @property
    def coding(self) -> Coding:
        return self.basis.coding

    @property
    def cut(self) -> float:
        """The score at which the probability equals the threshold, for two classes."""
        return logit(self.threshold)

    def scores(self, x: Inputs) -> Floats:
        """z for each row of inputs; with several classes, rows × classes."""
        with np.errstate(over="ignore", invalid="ignore"):
            if is_sparse(x):
                return np.asarray(x @ self.weights.T + self.intercept)
            z = np.empty((len(x), *self.weights.shape[:-1]))
            rows = max(1, _CELLS_AT_ONCE // max(1, self.weights.shape[-1]))
            for part in (slice(first, first + rows) for first in range(0, len(x), rows)):
                z[part] = self.basis.expand(x[part]) @ self.weights.T
            z += self.intercept
        return z

    def probabilities(self, x: Inputs) -> Floats:
        """Of class 1; with several classes, rows × classes."""
        return probabilities_of(self.scores(x))


def sigmoid(z: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-z)))


def probabilities_of(z: Floats) -> Floats:
    """The sigmoid of one score for each row, or the softmax of several."""
    if z.ndim < 2:
        return sigmoid(z)
    with np.errstate(invalid="ignore", over="ignore"):
        powers = np.exp(z - z.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))


def deviations_of(z: Floats, counts: Floats | None) -> Floats:
    """For each row of two classes, the root of its count × p(1 − p), exact in both tails."""
    half = np.exp(-np.abs(z) / 2)
    return np.asarray(half / (1 + half * half) * (1 if counts is None else np.sqrt(counts)))


def predictions(z: Floats, cut: float = 0.0) -> Ints:
    """Each row's class: the one with the highest score, or with two classes, by the cut."""
    return np.asarray(z >= cut if z.ndim == 1 else z.argmax(axis=1), dtype=np.int64)


def logit(p: float) -> float:
    return math.log(p / (1 - p))


def log_losses(z: Floats, y: Floats) -> Floats:
    """Each row's loss, from z, so that it is exact where p rounds to 0 or 1."""
    if z.ndim < 2:
        return np.logaddexp(0, np.where(y > 0, -z, z))
    with np.errstate(invalid="ignore"):
        own = np.take_along_axis(z, y.astype(np.int64)[:, None], 1)
        return np.asarray(np.logaddexp.reduce(z - own, axis=1))


def convert(model: Model, basis: Basis) -> Model:
    """The same scores in the terms of `basis`, matching inputs by name. Other terms are lost.

    Classes are matched by their values, and a new one starts as the mean of the others.
    """
    table, old, new = model.table, model.coding, basis.coding
    if basis is model.basis:
        return model
    if old.classes or new.classes:
        table = table if old.classes else np.vstack([0 * table, table])
        rows = {group[:1]: row for group, row in zip(old.groups, table, strict=True)}
        table = np.array([rows.get(group[:1], table.mean(axis=0)) for group in new.groups])
        table = table if new.classes else table[1:] - table[:1]
    converted = [_converted(row, model.basis, basis) for row in table.tolist()]
    return Model.of_table(basis, np.array(converted), model.threshold)


def _converted(row: list[float], source: Basis, basis: Basis) -> list[float]:
    old_centre, old_spread = _scaling(source)
    new_centre, new_spread = _scaling(basis)
    position = {name: i for i, name in enumerate(_unscaled_names(basis))}
    targets = [position.get(name) for name in _unscaled_names(source)]

    @cache
    def expanded(term: Term) -> dict[Term, float]:
        """Each old factor is slope·(new factor) + offset."""
        if not term:
            return {(): 1.0}
        old, new = term[-1], targets[term[-1]]
        product: dict[Term, float] = defaultdict(float)
        if new is not None:
            slope = float(new_spread[new]) / float(old_spread[old])
            offset = float(new_centre[new] - old_centre[old]) / float(old_spread[old])
            for shorter, coefficient in expanded(term[:-1]).items():
                product[tuple(sorted((*shorter, new)))] += coefficient * slope
                if offset:
                    product[shorter] += coefficient * offset
        return product

    total: dict[Term, float] = defaultdict(float, {(): row[0]})
    for term, weight in zip(source.terms, row[1:], strict=True):
        for new_term, coefficient in expanded(term).items():
            total[new_term] += weight * coefficient
    return [total[tuple(sorted(term))] for term in ((), *basis.terms)]


def _unscaled_names(basis: Basis) -> tuple[str, ...]:
    return *basis.coding.input_names, *basis.derived.values()


def _scaling(basis: Basis) -> tuple[Floats, Floats]:
    if basis.centre is None or basis.spread is None:
        factors = len(basis.factor_names)
        return np.zeros(factors), np.ones(factors)
    return basis.centre, basis.spread


def named_weights(model: Model) -> dict[str, Any]:
    """By term; with several classes, by class and then by term."""
    names = term_names(model.basis)
    rows = [dict(zip(names, row, strict=True)) for row in model.table[:, 1:].tolist()]
    return by_class(model.coding, rows) if model.coding.classes else rows[0]


def by_class(coding: Coding, values: Iterable[Any]) -> dict[str, Any]:
    return dict(zip(class_keys(coding), values, strict=True))


def class_keys(coding: Coding) -> list[str]:
    """The classes' names, made different if the user gave two the same one."""
    return unique_names(map(coding.class_name, range(len(coding.groups))))
