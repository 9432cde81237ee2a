"""What a model says: how each feature changes the probability, and why a row gets its own."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Inputs, Mask, commonest, dense, median
from logreg_gui.core.data.column_traits import distinct
from logreg_gui.core.data.dataset import Coding, Feature, Rows
from logreg_gui.core.data.table import number_text
from logreg_gui.core.evaluation.metrics import Z_95, Rates, observed_rates
from logreg_gui.core.evaluation.statistics import Covariance
from logreg_gui.core.messages import InputError, expect
from logreg_gui.core.model.model import Model, probabilities_of, sigmoid

MOST_GROUPS = 12
_POINTS, _FEW_VALUES, _CELLS_AT_ONCE = 41, 4, 1 << 17


@dataclass(frozen=True, eq=False)
class Curve:
    """The mean probability if every row had each value of a feature."""

    label: int
    """The class whose probability it is."""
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
    """In log-odds, the largest first. With several classes, against the others' mean score."""


class Sweep:
    """The values that a feature or a word is swept through, and the rates observed at them.

    None of this depends on the weights, so one sweep serves every step of a run.
    """

    def __init__(
        self, coding: Coding, rows: Rows, name: str, by: str | None, labels: Sequence[int]
    ) -> None:
        """A word is named by its term. Each group gets a curve for each class in `labels`."""
        progress.report()
        self._labels = labels
        expect(name != by, "Split the effect of “{name}” by another feature.", name=name)
        own, other = _Setting(coding, rows, name), by and _Setting(coding, rows, by)
        self._feature, self._names, self._values = own.feature, own.names, own.grid()
        groups = other.groups() if other else [(None, 0.0, np.ones(len(rows), dtype=bool))]
        self._inputs = own.inputs + (other.inputs if other else [])
        self.points = np.array(
            [
                [*own.coded(value), *(other.coded(held) if other else ())]
                for _, held, _ in groups
                for value in self._values
            ],
            dtype=float,
        )
        """What every row is given for the swept inputs, at each point of each group's curve."""
        self._observed = [(group, own.rates(members, labels)) for group, _, members in groups]

    def effect(self, model: Model, rows: Rows, covariance: Covariance | None) -> Effect:
        """Averaged over these rows, which may be a sample."""
        shape = len(self._labels), len(self._observed), len(self._values)
        with np.errstate(all="ignore"):
            p, errors = (a.reshape(shape) for a in self._means(model, rows, covariance))
            z, reach = np.log(p / (1 - p)), Z_95 * errors / (p * (1 - p))
            low, high = sigmoid(z - reach), sigmoid(z + reach)
        curves = []
        for k, label in enumerate(self._labels):
            for g, (group, rates) in enumerate(self._observed):
                band = (low[k, g], high[k, g]) if covariance else (None, None)
                curves.append(Curve(label, group, p[k, g], band[0], band[1], rates[k]))
        return Effect(self._feature, self._values, self._names, tuple(curves))

    def _means(
        self, model: Model, rows: Rows, covariance: Covariance | None
    ) -> tuple[Floats, Floats]:
        """Labels × points: the mean probability, and its standard error."""
        points, inputs, labels, table = self.points, self._inputs, self._labels, model.table
        weights, (outputs, width) = table[:, 1:], table.shape
        # Where the terms are the inputs, a point only adds a constant to the rows' scores.
        is_plain = model.basis.is_plain
        if is_plain:
            shifts, weights = weights[:, inputs] @ points.T, weights.copy()
            weights[:, inputs] = 0
        shares = (np.ones(len(rows)) if rows.counts is None else rows.counts) / rows.cases
        means = np.zeros((len(labels), len(points)))
        contrasts = np.zeros((len(labels), len(points), outputs, width if covariance else 0))
        step = max(_CELLS_AT_ONCE // (len(points) * (outputs if is_plain else width)), 16)
        for first in range(0, len(rows), step):
            progress.report()
            terms, share = rows.x[first : first + step], shares[first : first + step]
            if is_plain:
                z = (terms @ weights.T + table[:, 0]).T[:, None] + shifts[:, :, None]
            else:
                x = np.repeat(terms[None], len(points), axis=0)
                x[:, :, inputs] = points[:, None]
                terms = model.basis.expand(x.reshape(-1, x.shape[2]))
                z = (weights @ terms.T + table[:, :1]).reshape(outputs, *x.shape[:2])
                terms = terms.reshape(*x.shape[:2], -1) if covariance else terms
            # Outputs × points × rows.
            p = probabilities_of(z.reshape(outputs, -1).T if outputs > 1 else z.ravel())
            p = p.T.reshape(z.shape)
            for k, label in enumerate(labels):
                own = p[label] if outputs > 1 else p[0] if label else sigmoid(-z[0])
                means[k] += own @ share
                for j in range(outputs if covariance else 0):
                    slopes = own * share * ((j == label) - p[j] if outputs > 1 else 1 - own)
                    contrasts[k, :, j, 0] += slopes.sum(axis=1)
                    sums = slopes @ terms if is_plain else (slopes[:, None] @ terms)[:, 0]
                    contrasts[k, :, j, 1:] += sums
        if covariance is None:
            return means, means * np.nan
        if is_plain:
            contrasts[..., 1:][..., inputs] = contrasts[..., :1] * points[:, None]
        return means, covariance.errors(contrasts.reshape(means.size, -1))


def effect(
    model: Model,
    rows: Rows,
    name: str,
    by: str | None = None,
    covariance: Covariance | None = None,
    label: int = 1,
) -> Effect:
    """The effect on class `label` of a feature, or of a word by its term's name."""
    return Sweep(model.coding, rows, name, by, [label]).effect(model, rows, covariance)


def sampled(rows: Rows, size: int) -> Rows:
    """The rows, or if there are more than `size`, a fixed draw of that many cases."""
    if len(rows) <= size:
        return rows
    cases = np.random.default_rng(0).choice(rows.cases, size, replace=False)
    drawn = cases if rows.counts is None else np.searchsorted(rows.counts.cumsum(), cases, "right")
    places, counts = np.unique(drawn, return_counts=True)
    return replace(rows.take(places), counts=counts.astype(float))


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


def explain(
    model: Model, x: Inputs, means: Floats, covariance: Covariance | None
) -> list[Explanation]:
    """For each row of inputs. `means` are the `mean_terms`."""
    coding, table, p = model.coding, model.table, model.probabilities(x)
    ends = intervals(model, x, covariance) if covariance else (p * np.nan,) * 2
    figures, labels = np.array([p, *ends]), np.ones(len(p), dtype=np.int64)
    if coding.classes:
        labels = p.argmax(axis=1)
        figures = figures[:, np.arange(len(p)), labels]
        table = table - (table.sum(axis=0) - table) / (len(table) - 1)
    else:
        table = np.vstack([-table, table])
    weights, starts = table[:, 1:], (table[:, 0] + table[:, 1:] @ means).tolist()
    words = {feature.name for feature in coding.features if feature.words is not None}
    parts, terms = (
        [one for one in model.basis.parts if one.name not in words],
        model.basis.expand(x),
    )
    shares = np.empty((len(p), len(parts)))
    for j, own in enumerate(part.terms for part in parts):
        shares[:, j] = ((dense(terms[:, own]) - means[own]) * weights[:, own][labels]).sum(axis=1)
    names, is_word, found = [part.name for part in parts], coding.is_word, []
    for row, (label, pushes, (own_p, low, high)) in enumerate(
        zip(labels.tolist(), shares.tolist(), figures.T.tolist(), strict=True)
    ):
        named = [*zip(names, pushes, strict=True)]
        if words:
            present = x.indices[x.indptr[row] : x.indptr[row + 1]]
            named += [
                (model.basis.names[i], float(weights[label, i])) for i in present[is_word[present]]
            ]
        named.sort(key=lambda pair: -abs(pair[1]))
        interval = (None, None) if math.isnan(low) else (low, high)
        found.append(
            Explanation(label, own_p, interval[0], interval[1], starts[label], dict(named))
        )
    return found


def typical_inputs(coding: Coding, rows: Rows) -> Floats:
    """One row with each number's median, each category's commonest level, and no words."""
    x = np.zeros(len(coding.input_names))
    for own in _settings(coding, rows):
        x[own.inputs] = own.coded(own.typical())
    return x


def typical_texts(coding: Coding, rows: Rows) -> dict[str, str]:
    """The same row as it would be typed."""
    return {own.feature.name: own.text(own.typical()) for own in _settings(coding, rows)}


def _settings(coding: Coding, rows: Rows) -> Iterator["_Setting"]:
    return (
        _Setting(coding, rows, f.name) for f in coding.features if f.words is None and len(rows)
    )


class _Setting:
    """One feature or word: its value in each row, and the inputs that stand for a value."""

    def __init__(self, coding: Coding, rows: Rows, name: str) -> None:
        self._rows = rows
        named = [feature for feature in coding.features if feature.name == name]
        if named and named[0].words is None:
            self.feature = named[0]
            self.inputs = [i for i, owner in enumerate(coding.owners) if owner is self.feature]
        elif (
            name in coding.input_names and coding.owners[at := coding.input_names.index(name)].words
        ):
            self.feature, self.inputs = Feature(name, ("absent", "present")), [at]
        else:
            known = [f.name if f.words is None else f"{f.name}~WORD" for f in coding.features]
            text = "The model has no feature “{name}”. It has {known:and}."
            raise InputError(text, name=name, known=known)
        self.names = ("0", "1") if self.feature.binary else self.feature.levels
        own = dense(rows.x[:, self.inputs])
        self.values: Floats = own @ np.arange(1.0, own.shape[1] + 1) if self.names else own[:, 0]

    def grid(self) -> Floats:
        if self.names:
            return np.arange(float(len(self.names)))
        return np.linspace(self.values.min(), self.values.max(), _POINTS)

    def groups(self) -> list[tuple[str | None, float, Mask]]:
        """Each level, or a number's quartiles, with the rows that are nearest to it."""
        values = distinct(self.values)
        if not self.names and len(values) > _FEW_VALUES:
            values = self._quantiles(np.isfinite(self.values), 0.25, 0.5, 0.75)
            if len(values) == 1:  # most rows have one value, so set it against the other rows
                values = np.union1d(values, self._quantiles(self.values != values[0], 0.5))
        text = "“{name}” has more than {most} levels, which are too many to split by."
        expect(len(values) <= MOST_GROUPS, text, name=self.feature.name, most=MOST_GROUPS)
        nearest = np.searchsorted((values[1:] + values[:-1]) / 2, self.values)
        return [(self.text(v), v, nearest == k) for k, v in enumerate(values.tolist())]

    def rates(self, members: Mask, labels: Sequence[int]) -> list[Rates]:
        """Of each of these classes, in these rows."""
        values, y, counts = self.values[members], self._rows.y[members], self._counts(members)
        kinds, groups = distinct(values), 0
        if self.names or len(kinds) <= 30:
            groups = len(kinds)
            fewest = np.bincount(np.searchsorted(kinds, values), counts).min()
        # Rates from fewer than about twenty cases are mostly noise.
        if not (self.names or (groups and fewest >= 20)):
            groups = min(max(int(len(y) if counts is None else counts.sum()) // 20, 3), 10)
        return [observed_rates(values, y == k, counts, groups) for k in labels]

    def typical(self) -> float:
        if self.names:
            return commonest(self.values.astype(np.int64), self._rows.counts, len(self.names))
        return median(self.values, self._rows.counts) or 0.0

    def coded(self, value: float) -> Floats:
        if self.feature.levels is None:
            return np.array([value])
        return np.asarray(np.arange(1, len(self.inputs) + 1) == value, dtype=float)

    def text(self, value: float) -> str:
        levels = self.feature.levels
        return levels[int(value)] if levels else number_text(float(f"{value:.15g}"))

    def _counts(self, members: Mask) -> Floats | None:
        return None if self._rows.counts is None else self._rows.counts[members]

    def _quantiles(self, members: Mask, *shares: float) -> Floats:
        values, counts = self.values[members], self._counts(members)
        return np.unique(np.quantile(values, shares, method="inverted_cdf", weights=counts))
