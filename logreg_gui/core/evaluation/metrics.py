"""How well scores sort rows into their classes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from logreg_gui.core.arrays import Floats, Ints, Mask
from logreg_gui.core.data.dataset import Coding, Rows
from logreg_gui.core.model.model import log_losses, predictions, sigmoid

Z_95 = 1.959963984540054
_CELLS_ACROSS = 500


@dataclass(frozen=True)
class Confusion:
    """Counts of right and wrong predictions. A rate is None if it has no rows."""

    counts: tuple[tuple[int, ...], ...]
    """By true class, and then by predicted class."""

    def of_class(self, label: int) -> "Confusion":
        """With this class as class 1, and all the others as class 0."""
        hits, has = self.counts[label][label], sum(self.counts[label])
        false_alarms = sum(row[label] for row in self.counts) - hits
        return Confusion(((self.rows - has - false_alarms, false_alarms), (has - hits, hits)))

    @property
    def rows(self) -> int:
        return sum(map(sum, self.counts))

    @property
    def right(self) -> int:
        return sum(row[label] for label, row in enumerate(self.counts))

    @property
    def wrong(self) -> int:
        return self.rows - self.right

    @property
    def accuracy(self) -> float | None:
        return _share(self.right, self.rows)

    @property
    def baseline(self) -> float | None:
        """The accuracy of always naming the largest class."""
        return _share(max(map(sum, self.counts)), self.rows)

    # The rest are for two classes.

    @property
    def true_negatives(self) -> int:
        return self.counts[0][0]

    @property
    def false_positives(self) -> int:
        return self.counts[0][1]

    @property
    def false_negatives(self) -> int:
        return self.counts[1][0]

    @property
    def true_positives(self) -> int:
        return self.counts[1][1]

    @property
    def precision(self) -> float | None:
        return _share(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float | None:
        return _share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def specificity(self) -> float | None:
        return _share(self.true_negatives, self.true_negatives + self.false_positives)

    @property
    def f1(self) -> float | None:
        return _share(2 * self.true_positives, 2 * self.true_positives + self.wrong)


@dataclass(frozen=True, eq=False)
class Roc:
    """The curve from (0, 0) to (1, 1), with a point for each different score."""

    false_positive_rates: Floats
    true_positive_rates: Floats
    """These are the recalls too."""
    precisions: Floats
    cuts: Floats
    """Each point calls positive the scores from its cut up. The first cut is infinite."""

    @property
    def auc(self) -> float:
        return float(np.trapezoid(self.true_positive_rates, self.false_positive_rates))

    @property
    def average_precision(self) -> float:
        return float((np.diff(self.true_positive_rates) * self.precisions[1:]).sum())

    @property
    def suggested_threshold(self) -> float | None:
        """The one with the most recall plus specificity (Youden's rule), in few digits."""
        best = int((self.true_positive_rates - self.false_positive_rates).round(12).argmax())
        if best == 0:
            return None
        low, high = sigmoid(self.cuts[[best + 1, best]]).tolist()
        rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(2, 17))
        return next((p for p in rounded if low < p < high), None)

    def thinned(self) -> "Roc":
        """Only the corners that can be told apart in a picture."""
        across, up = self.false_positive_rates, self.true_positive_rates
        travelled = across + up + np.abs(np.diff(self.precisions, prepend=1)).cumsum()
        apart = np.diff(np.floor(travelled * _CELLS_ACROSS)) > 0
        kept = np.append(True, apart) | np.append(apart, True)
        return Roc(across[kept], up[kept], self.precisions[kept], self.cuts[kept])


class Rates(NamedTuple):
    """Groups of rows, each with the share of its cases that had the event."""

    places: Floats
    """The group's mean of the value by which the rows were grouped."""
    rates: Floats
    low: Floats
    high: Floats
    """Wilson's 95% interval."""
    cases: Floats


class Curves(NamedTuple):
    """For one class against the rest. The figures come from the curve before it was thinned."""

    roc: Roc
    auc: float
    average_precision: float
    suggested_threshold: float | None
    calibration: Rates


class Evaluation(NamedTuple):
    """What can be said of some rows' scores without a threshold."""

    coding: Coding
    rows: Rows
    curves: Curves | None
    worst: Ints
    chances: Floats
    """The probability that each of the worst rows is given for its own class."""


def evaluate(z: Floats, rows: Rows, coding: Coding, label: int = 1) -> Evaluation:
    """The curves are for the class `label`, which must be 1 if there are two."""
    worst, events, odds, curves = worst_rows(z, rows.y), rows.y == label, z, None
    with np.errstate(invalid="ignore"):
        chances = np.exp(-log_losses(z[worst], rows.y[worst]))
        if z.ndim > 1:
            odds = z[:, label] - np.logaddexp.reduce(np.delete(z, label, axis=1), axis=1)
    if curve := roc(odds, events.astype(float), rows.counts):
        figures = curve.auc, curve.average_precision, curve.suggested_threshold
        calibration = observed_rates(sigmoid(odds), events, rows.counts)
        curves = Curves(curve.thinned(), *figures, calibration)
    return Evaluation(coding, rows, curves, worst, chances)


def confusion(z: Floats, y: Floats, cut: float = 0.0, counts: Floats | None = None) -> Confusion:
    if z.ndim == 2 or counts is not None:
        classes = z.shape[1] if z.ndim == 2 else 2
        cells = np.bincount(y.astype(np.int64) * classes + predictions(z, cut), counts, classes**2)
        return Confusion(tuple(map(tuple, cells.astype(np.int64).reshape(classes, -1).tolist())))
    called, positive = z >= cut, y > 0
    hits = int(np.count_nonzero(called & positive))
    false_alarms = int(np.count_nonzero(called)) - hits
    misses = int(np.count_nonzero(positive)) - hits
    return Confusion(((len(y) - hits - false_alarms - misses, false_alarms), (misses, hits)))


def roc(z: Floats, y: Floats, counts: Floats | None = None) -> Roc | None:
    """The ROC curve, or None if a class has no rows. Tied scores make one sloping line."""
    # A score that overflowed to NaN is never called positive, as in `confusion`.
    z, positive = np.where(np.isnan(z), -np.inf, z), y > 0
    if positive.all() or not positive.any():
        return None
    ordered = np.sort(z)
    cuts = np.append(np.inf, ordered[np.append(True, ordered[1:] != ordered[:-1])][::-1])

    def called(rows: Mask) -> Floats:
        """How many cases of these rows each cut calls positive."""
        own = z[rows]
        below = np.searchsorted(np.sort(own), cuts[1:])
        sums = (
            np.arange(1.0, len(own) + 1) if counts is None else counts[rows][own.argsort()].cumsum()
        )
        return np.append(0, sums[-1] - np.append(0, sums)[below])

    hits, false_alarms = called(positive), called(~positive)
    precisions = np.append(1, hits[1:] / (hits + false_alarms)[1:])
    return Roc(false_alarms / false_alarms[-1], hits / hits[-1], precisions, cuts)


def observed_rates(values: Floats, events: Mask, counts: Floats | None, groups: int = 10) -> Rates:
    """For each different value, or if there are more than `groups`, for about equal groups.

    With the predicted probabilities as the values, this is the calibration curve.
    """
    kinds, place = np.unique(values, return_inverse=True)
    counts = np.ones(len(values)) if counts is None else counts
    if len(kinds) > groups:
        sizes = np.bincount(place, counts)
        shares = (sizes.cumsum() - sizes / 2) / sizes.sum()
        place = np.unique((shares * groups).astype(np.int64), return_inverse=True)[1][place]
    cases, sums, hits = (np.bincount(place, counts * each) for each in (1, values, events))
    middle = (hits + Z_95**2 / 2) / (cases + Z_95**2)
    reach = Z_95 * np.sqrt(hits * (1 - hits / cases) + Z_95**2 / 4) / (cases + Z_95**2)
    return Rates(sums / cases, hits / cases, middle - reach, middle + reach, cases.astype(float))


def worst_rows(z: Floats, y: Floats, count: int = 10) -> Ints:
    """The positions of the rows with the highest loss, the worst first."""
    with np.errstate(invalid="ignore"):
        losses = np.nan_to_num(log_losses(z, y), nan=np.inf)
    worst = np.sort(np.argpartition(-losses, min(count, len(y)) - 1)[:count])
    return worst[np.argsort(-losses[worst], kind="stable")]


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None
