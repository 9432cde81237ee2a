import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics

from logreg_gui.core.evaluation.metrics import confusion, roc


@pytest.mark.parametrize("seed", range(5))
def test_metrics_match_scikit_learn_with_ties(seed):
    rng = np.random.default_rng(seed)
    y = (rng.random(80) < 0.3).astype(float)
    z = np.round(rng.normal(y, 1), seed % 2)
    counts, called = confusion(z, y, cut=1.0), z >= 1.0
    assert metrics.confusion_matrix(y, called).tolist() == [
        [counts.true_negatives, counts.false_positives],
        [counts.false_negatives, counts.true_positives],
    ]
    for name in ("accuracy", "precision", "recall", "f1"):
        assert getattr(counts, name) == pytest.approx(getattr(metrics, f"{name}_score")(y, called))
    assert counts.baseline == pytest.approx(1 - y.mean())

    curve = roc(z, y)
    assert_allclose(
        [curve.false_positive_rates, curve.true_positive_rates, curve.cuts],
        metrics.roc_curve(y, z, drop_intermediate=False),
    )
    assert curve.auc == pytest.approx(metrics.roc_auc_score(y, z))


def test_undefined_rates_are_none():
    counts = confusion(np.array([-1.0]), np.array([0.0]), 0.0)
    assert (counts.accuracy, counts.precision, counts.recall, counts.f1) == (1, None, None, None)
    assert confusion(np.empty(0), np.empty(0), 0.0).accuracy is None
    assert roc(np.array([1.0, 2.0]), np.ones(2)) is None
