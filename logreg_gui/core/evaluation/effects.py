"""What a model says: how each feature changes the probability, and why a row gets its own."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Inputs, Mask, commonest, dense, is_sparse, median
from logreg_gui.core.data.column_traits import distinct
from logreg_gui.core.data.dataset import Coding, Feature, Rows
from logreg_gui.core.data.table import number_text
from logreg_gui.core.evaluation.metrics import Z_95, Rates, observed_rates
from logreg_gui.core.evaluation.statistics import Covariance
from logreg_gui.core.messages import InputError, expect
from logreg_gui.core.model.model import Model, probabilities_of, sigmoid

_POINTS, _FEW_VALUES, _MOST_CURVES = 41, 8, 12


@dataclass(frozen=True, eq=False)
class Curve:
    """The mean probability if every row had each value of a feature."""

    group: str | None
    """The value of the second feature, which every row is given too."""
    probabilities: Floats
    low: Floats | None
    high: Floats | None
    """The 95% band, by the delta method. None where standard errors are not valid."""
    observed: Rates
    """In the rows whose second feature is nearest to the group's value."""


@dataclass(frozen=True, eq=False)
class Effect:
    feature: Feature
    values: Floats
    """Numbers, or positions in `names`."""
    names: tuple[str, ...] | None
    """For a category, a 0/1 column or a word: the name of each value."""
    curves: tuple[Curve, ...]


class Explanation(NamedTuple):
    """One row's score, as the score of an average row plus a push from each part of the model."""

    label: int
    """The class that it is about: class 1, or the likeliest of several."""
    probability: float
    low: float | None
    high: float | None
    start: float
    pushes: dict[str, float]
    """In log-odds, the largest first. With several classes, against the mean of their scores."""


def effect(
    model: Model,
    rows: Rows,
    name: str,
    by: str | None = None,
    covariance: Covariance | None = None,
    label: int = 1,
    most_cells: float = np.inf,
) -> Effect:
    """The effect on class `label` of a feature, or of a word by its term's name.

    Rows × terms above `most_cells` are sampled for the curves, but never for the observed rates.
    """
    expect(name != by, "Split the effect of “{name}” by another feature.", name=name)
    own, other = _Setting(model.coding, rows, name), by and _Setting(model.coding, rows, by)
    values, events = own.grid(), rows.y == label
    cells = rows.x.size if is_sparse(rows.x) else len(rows) * len(model.basis.terms)
    some = rows
    if cells > most_cells:
        size = max(int(len(rows) * most_cells / cells), min(len(rows), 200))
        some = rows.take(np.sort(np.random.default_rng(0).choice(len(rows), size, replace=False)))
    curves = []
    for group, value, members in other.groups() if other else [(None, 0, events | True)]:
        x = other.given(some.x, value) if other else some.x
        found = [_mean(model, some, own.given(x, v), label, covariance) for v in values]
        p, errors = np.array(found).T
        with np.errstate(all="ignore"):
            z, reach = np.log(p / (1 - p)), Z_95 * errors / (p * (1 - p))
            band = (sigmoid(z - reach), sigmoid(z + reach)) if covariance else (None, None)
        counts = None if rows.counts is None else rows.counts[members]
        # Rates from fewer than about twenty cases are mostly noise.
        size = members.sum() if counts is None else counts.sum()
        groups = (
            len(own.names)
            if own.names
            else int(np.clip(size // 20, 3, 10 if counts is None else 30))
        )
        rates = observed_rates(own.values[members], events[members], counts, groups)
        curves.append(Curve(group, p, band[0], band[1], rates))
    return Effect(own.feature, values, own.names, tuple(curves))


def intervals(model: Model, x: Inputs, covariance: Covariance) -> tuple[Floats, Floats]:
    """The ends of the 95% interval of each of `model.probabilities(x)`, by Wald on the log-odds."""
    z, terms = model.scores(x), np.column_stack([np.ones(x.shape[0]), dense(model.basis.expand(x))])
    if z.ndim == 1:
        reach = Z_95 * covariance.errors(terms)
        return sigmoid(z - reach), sigmoid(z + reach)
    ends = np.empty((2, *z.shape))
    for k in range(z.shape[1]):
        rivals = np.where(np.arange(z.shape[1]) == k, -np.inf, z)
        slopes = np.eye(z.shape[1])[k] - probabilities_of(rivals)
        reach = Z_95 * covariance.errors((slopes[:, :, None] * terms[:, None]).reshape(len(z), -1))
        with np.errstate(invalid="ignore"):
            odds = z[:, k] - np.logaddexp.reduce(rivals, axis=1)
        ends[:, :, k] = sigmoid(odds - reach), sigmoid(odds + reach)
    return ends[0], ends[1]


def mean_terms(model: Model, rows: Rows) -> Floats:
    """The average row that `explain` starts from. It has no words."""
    counts, step = np.ones(len(rows)) if rows.counts is None else rows.counts, 1 << 14
    parts = (slice(first, first + step) for first in range(0, len(rows), step))
    total = sum(counts[part] @ model.basis.expand(rows.x[part]) for part in parts)
    words = model.coding.is_word if model.coding.has_words else False
    return np.where(words, 0, total / rows.cases)


def explain(model: Model, x: Inputs, means: Floats, covariance: Covariance | None) -> Explanation:
    """`x` has one row of inputs, and `means` are the `mean_terms`."""
    p, several = model.probabilities(x)[0], bool(model.coding.classes)
    label = int(p.argmax()) if several else 1
    row = model.table[label] - model.table.mean(axis=0) if several else model.table[0]
    shares = row[1:] * (dense(model.basis.expand(x))[0] - means)
    words = {feature.name for feature in model.coding.features if feature.words is not None}
    pushes = {
        p.name: float(shares[p.terms].sum()) for p in model.basis.parts if p.name not in words
    }
    if words:
        present = np.flatnonzero(model.coding.is_word & (dense(x)[0] != 0))
        pushes |= {model.basis.names[i]: float(shares[i]) for i in present}
    ends = (
        [float(end[0, label] if several else end[0]) for end in intervals(model, x, covariance)]
        if covariance
        else [np.nan] * 2
    )
    low, high = (None if np.isnan(end) else end for end in ends)
    ordered = dict(sorted(pushes.items(), key=lambda pair: -abs(pair[1])))
    start = float(row[0] + row[1:] @ means)
    return Explanation(label, float(p[label] if several else p), low, high, start, ordered)


def typical_inputs(coding: Coding, rows: Rows) -> Floats:
    """One row with each number's median, each category's commonest level, and no words."""
    x = np.zeros((1, len(coding.input_names)))
    for feature in (one for one in coding.features if one.words is None and len(rows)):
        own = _Setting(coding, rows, feature.name)
        value = median(own.values, rows.counts) or 0.0
        if own.names:
            value = commonest(own.values.astype(np.int64), rows.counts, len(own.names))
        x = own.given(x, value)
    return np.asarray(x[0])


def _mean(
    model: Model, rows: Rows, x: Inputs, label: int, covariance: Covariance | None
) -> tuple[float, float]:
    """The mean probability of the class, and its standard error."""
    progress.report()
    p = model.probabilities(x)
    own = p[:, label] if p.ndim == 2 else p if label else 1 - p
    if covariance is None:
        return rows.mean(own), np.nan
    slopes = own * ((np.arange(p.shape[1]) == label) - p).T if p.ndim == 2 else (p * (1 - p))[None]
    slopes = slopes * (1 if rows.counts is None else rows.counts) / rows.cases
    contrast = np.column_stack([slopes.sum(axis=1), slopes @ model.basis.expand(x)])
    return rows.mean(own), covariance.errors(contrast.reshape(1, -1))[0]


class _Setting:
    """One feature or word: its value in each row, and the rows with another value for it."""

    def __init__(self, coding: Coding, rows: Rows, name: str) -> None:
        self._rows = rows
        named = [feature for feature in coding.features if feature.name == name]
        if named and named[0].words is None:
            self.feature = named[0]
            self._inputs = [i for i, owner in enumerate(coding.owners) if owner is self.feature]
        elif name in coding.input_names and coding.is_word[at := coding.input_names.index(name)]:
            self.feature, self._inputs = Feature(name, ("absent", "present")), [at]
        else:
            known = [f.name if f.words is None else f"{f.name}~WORD" for f in coding.features]
            text = "The model has no feature “{name}”. It has {known:and}."
            raise InputError(text, name=name, known=known)
        self.names = ("0", "1") if self.feature.binary else self.feature.levels
        own = dense(rows.x[:, self._inputs])
        self.values: Floats = own @ np.arange(1.0, own.shape[1] + 1) if self.names else own[:, 0]

    def grid(self) -> Floats:
        if self.names:
            return np.arange(float(len(self.names)))
        return np.linspace(self.values.min(), self.values.max(), _POINTS)

    def groups(self) -> list[tuple[str | None, float, Mask]]:
        """Each level, or a number's quartiles, with the rows that are nearest to it."""
        values = distinct(self.values)
        if not self.names and len(values) > _FEW_VALUES // 2:
            shares, counts = [0.25, 0.5, 0.75], self._rows.counts
            values = np.unique(
                np.quantile(self.values, shares, method="inverted_cdf", weights=counts)
            )
        text = "“{name}” has more than {most} levels, which are too many to split by."
        expect(len(values) <= _MOST_CURVES, text, name=self.feature.name, most=_MOST_CURVES)
        nearest = np.searchsorted((values[1:] + values[:-1]) / 2, self.values)
        return [
            (self.names[int(v)] if self.names else number_text(v), v, nearest == k)
            for k, v in enumerate(values.tolist())
        ]

    def given(self, x: Inputs, value: float) -> Inputs:
        new = np.arange(1, len(self._inputs) + 1) == value if self.names else np.array([value])
        if not is_sparse(x):
            x = x.copy()
            x[:, self._inputs] = new
            return x
        from scipy.sparse import csr_array

        placed = csr_array(
            (np.ones(len(new)), self._inputs, np.arange(len(new) + 1)), (len(new), x.shape[1])
        )
        return x + csr_array(new - dense(x[:, self._inputs])) @ placed
