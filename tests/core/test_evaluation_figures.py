"""Curves, calibration and the worst rows, against scikit-learn and against repeated rows."""

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from logreg_gui.core.data.dataset import Coding, Rows
from logreg_gui.core.evaluation.metrics import confusion, evaluate, observed_rates, roc, worst_rows


def scored(seed, rows=400, decimals=9):
    rng = np.random.default_rng(seed)
    z = rng.normal(-1, 2, rows).round(decimals)
    return z, (rng.random(rows) < expit(z)).astype(float), rng.integers(1, 9, rows).astype(float)


@pytest.mark.parametrize("decimals", [0, 1, 9])
@pytest.mark.parametrize("counted", [False, True])
def test_the_curves_and_the_suggestion_are_scikit_learns(decimals, counted):
    z, y, counts = scored(decimals, decimals=decimals)
    counts = counts if counted else None
    curve, weights = roc(z, y, counts), {"sample_weight": counts}
    precisions, recalls, _ = metrics.precision_recall_curve(y, z, **weights)
    assert curve.precisions == pytest.approx(precisions[::-1])
    assert curve.true_positive_rates == pytest.approx(recalls[::-1])
    assert curve.auc == pytest.approx(metrics.roc_auc_score(y, z, **weights))
    assert curve.average_precision == pytest.approx(
        metrics.average_precision_score(y, z, **weights)
    )
    specificity = metrics.recall_score(y, z >= 0.3, pos_label=0, **weights)
    assert confusion(z, y, 0.3, counts).specificity == pytest.approx(specificity)
    alarms, hits, _ = metrics.roc_curve(y, z, **weights)
    called = expit(z) >= curve.suggested_threshold
    youden = metrics.balanced_accuracy_score(y, called, adjusted=True, **weights)
    assert youden == pytest.approx((hits - alarms).max())


@pytest.mark.parametrize(
    ("z", "suggestion"),
    [([0, 0], None), ([1, -1], None), ([np.nan] * 2, None), ([50, 60], None), ([-9, 9], 0.5)],
)
def test_a_threshold_is_suggested_only_if_one_beats_guessing(z, suggestion):
    assert roc(np.array(z, dtype=float), np.array([0.0, 1])).suggested_threshold == suggestion


def test_calibration_has_scikit_learns_groups_and_wilsons_intervals():
    z, y, _ = scored(0)
    found = observed_rates(expit(z), y > 0, None)
    rates, places = calibration_curve(y, expit(z), n_bins=10, strategy="quantile")
    low, high = proportion_confint(rates * 40, 40, method="wilson")
    assert np.array(found) == pytest.approx(np.array([places, rates, low, high, [40] * 10]))


@pytest.mark.parametrize("rows", [6, 300])
def test_counts_give_the_figures_of_repeated_rows(rows):
    z, y, counts = scored(3, rows, decimals=1)
    each = np.repeat(np.arange(rows), counts.astype(int))
    ours = evaluate(z, Rows(z[:, None], y, np.arange(rows), counts), Coding(())).curves
    plain = evaluate(z[each], Rows(z[each, None], y[each], each), Coding(())).curves
    assert ours[1:4] == pytest.approx(plain[1:4])
    assert np.array(ours.calibration) == pytest.approx(np.array(plain.calibration))


def test_one_of_several_classes_is_set_against_the_rest():
    rng = np.random.default_rng(0)
    z = rng.normal(size=(300, 4))
    y, p = (z + rng.gumbel(size=z.shape)).argmax(axis=1), softmax(z, axis=1)
    found = evaluate(z, Rows(z, y.astype(float), np.arange(300)), Coding(()), 2)
    assert found.curves.auc == pytest.approx(metrics.roc_auc_score(y == 2, p[:, 2]))
    assert found.curves.calibration.places.mean() == pytest.approx(p[:, 2].mean())
    own = p[np.arange(300), y]
    assert found.worst.tolist() == own.argsort()[:10].tolist()
    assert found.chances == pytest.approx(np.sort(own)[:10])


def test_the_worst_rows_come_first_even_where_probabilities_round_to_0():
    z, y = np.array([800, 0, 900, np.nan, -1]), np.array([0.0, 1, 0, 1, 1])
    assert worst_rows(z, y).tolist() == [3, 2, 0, 4, 1]


def test_a_thinned_curve_looks_the_same():
    curve = roc(*scored(0, 50_000)[:2])
    thin = curve.thinned()
    assert len(thin.cuts) < 5000
    expected = pytest.approx([curve.auc, curve.average_precision], abs=1e-3)
    assert [thin.auc, thin.average_precision] == expected
