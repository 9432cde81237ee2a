"""Effects and explanations, against statsmodels and against the repeated rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.sparse import csr_array
from scipy.special import expit, logit
from statsmodels.stats.proportion import proportion_confint

import logreg_gui
from logreg_gui.core.data.dataset import Coding, Feature, Rows
from logreg_gui.core.evaluation import effects
from logreg_gui.core.evaluation.metrics import Z_95
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import Basis

approx = pytest.approx
MODELS = [
    ({"formula": "y ~ a + b + g"}, "y ~ a + b + g"),
    ({"formula": "y ~ a * g + log(b)"}, "y ~ a * g + np.log(b)"),
    ({"degree": 2}, "y ~ a * b + I(a**2) + I(b**2) + g"),
]


def study(rows=400, classes=2):
    rng = np.random.default_rng(3)
    a, b, g = rng.normal(5, 2, rows), rng.integers(1, 15, rows), rng.choice([*"pqr"], rows)
    z = 0.4 * a - 0.15 * b + (g == "q") - 1
    y = np.digitize(z + rng.logistic(size=rows), [0, 1.5][: classes - 1])
    return pd.DataFrame({"a": a.round(1), "b": b.astype(float), "g": g, "y": y})


def fitted(frame, **options):
    summary = logreg_gui.fit(frame.drop(columns="y"), frame["y"], **options)
    return summary.result.model, summary.result.data.train, summary.covariance


def by_differences(mean, peer):
    """A mean probability and its 95% ends, from finite differences in the peer's parameters."""
    theta = np.asarray(peer.params).ravel("F")
    slopes = np.array([mean(theta + h) - mean(theta - h) for h in 1e-6 * np.eye(len(theta))]) / 2e-6
    p = mean(theta)
    reach = Z_95 * np.sqrt(slopes @ np.asarray(peer.cov_params()) @ slopes) / (p * (1 - p))
    return p, expit(logit(p) - reach), expit(logit(p) + reach)


@pytest.mark.parametrize(("options", "formula"), MODELS)
@pytest.mark.parametrize(("name", "by"), [("a", None), ("g", None), ("b", "g"), ("g", "a")])
def test_curves_and_bands_are_those_of_statsmodels(options, formula, name, by, monkeypatch):
    monkeypatch.setattr(effects, "_CELLS_AT_ONCE", 1000)  # so that the rows come in many blocks
    frame = study()
    model, rows, covariance = fitted(frame, **options)
    peer = smf.logit(formula, frame).fit(disp=0)
    found = effects.effect(model, rows, name, by, covariance)
    assert len(found.curves) == (3 if by else 1)
    for curve in found.curves:
        held = {by: curve.group if by == "g" else float(curve.group)} if by else {}
        for i in (0, -2):
            value = (found.names or found.values)[i]
            x = peer.get_prediction(frame.assign(**held, **{name: value})).predicted
            both = pd.concat([frame.assign(**held, **{name: value}), frame])
            design = smf.logit(formula, both).exog[: len(frame)]
            ends = by_differences(lambda theta, x=design: expit(x @ theta).mean(), peer)
            assert curve.probabilities[i] == approx(x.mean(), rel=1e-5)
            assert (curve.low[i], curve.high[i]) == approx(ends[1:], rel=1e-4)


def test_several_classes_have_a_curve_and_a_band_each():
    frame = study(classes=3).drop(columns="g")
    model, rows, covariance = fitted(frame)
    peer = sm.MNLogit(frame["y"], sm.add_constant(frame[["a", "b"]])).fit(disp=0)
    found = effects.Sweep(model.coding, rows, "a", None, range(3)).effect(model, rows, covariance)
    x = np.column_stack([np.ones(400), np.full(400, found.values[9]), frame["b"]])
    for k, curve in enumerate(found.curves):
        ends = by_differences(
            lambda theta, k=k: peer.model.predict(theta.reshape(2, 3).T, x)[:, k].mean(), peer
        )
        assert (curve.probabilities[9], curve.low[9], curve.high[9]) == approx(ends, rel=1e-4)
    low, high = effects.intervals(model, x[:1, 1:], covariance)
    ends = by_differences(lambda t: peer.model.predict(t.reshape(2, 3).T, x[:1])[0, 2], peer)
    assert (low[0, 2], high[0, 2]) == approx(ends[1:], rel=1e-4)


def test_observed_rates_are_those_of_the_levels():
    frame = study()
    model, rows, _ = fitted(frame)
    curve = effects.effect(model, rows, "g").curves[0]
    hits, cases = frame.groupby("g")["y"].agg(["sum", "size"]).to_numpy().T
    assert curve.low is None and curve.observed.rates == approx(hits / cases)
    assert curve.observed.high == approx(proportion_confint(hits, cases, method="wilson")[1])


@pytest.mark.parametrize(("name", "by"), [("a", None), ("b", None), ("b", "a"), ("a", "g")])
def test_counts_equal_repeated_rows(name, by):
    model, rows, covariance = fitted(study(150), formula="y ~ a * g + log(b)")
    counts = np.random.default_rng(0).integers(1, 9, len(rows))
    both = replace(rows, counts=counts * 1.0), rows.take(np.repeat(np.arange(150), counts))
    counted, repeated = (effects.effect(model, r, name, by, covariance).curves for r in both)
    for one, other in zip(counted, repeated, strict=True):
        assert one.group == other.group
        assert np.array([one.probabilities, one.low]) == approx(
            np.array([other.probabilities, other.low])
        )
        assert np.array(one.observed) == approx(np.array(other.observed))
    assert effects.mean_terms(model, both[0]) == approx(effects.mean_terms(model, both[1]))
    counted, repeated = (effects.typical_texts(model.coding, r) for r in both)
    assert counted == repeated
    counted, repeated = (effects.sampled(r, 50) for r in both)
    assert counted.cases == 50 and counted.mean(counted.x) == approx(repeated.mean(repeated.x))


@pytest.mark.parametrize(("options", "formula"), MODELS)
def test_the_pushes_lead_from_the_average_row_to_the_prediction(options, formula):
    frame = study()
    model, rows, covariance = fitted(frame, **options)
    peer = smf.logit(formula, frame).fit(disp=0)
    told = effects.explain(model, rows.x[7:8], effects.mean_terms(model, rows), covariance)[0]
    assert told.start == approx(peer.fittedvalues.mean(), abs=1e-5)
    assert told.start + sum(told.pushes.values()) == approx(peer.fittedvalues[7], abs=1e-5)
    ends = peer.get_prediction(frame[7:8]).conf_int()[0]
    assert (told.low, told.high) == approx(tuple(ends), rel=1e-4)
    shares = (peer.model.exog[7] - peer.model.exog.mean(axis=0)) * peer.params
    assert told.pushes["g"] == approx(shares[["g[T.q]", "g[T.r]"]].sum(), abs=1e-5)


def test_a_word_is_taken_out_of_every_row_and_put_into_every_row():
    rng = np.random.default_rng(0)
    x, weights = (rng.random((50, 3)) < 0.4) * 1.0, np.array([1.0, -2, 0.5])
    model = Model(Basis(Coding((Feature("t", words=("aa", "bb", "cc")),))), 0.3, weights)
    rows = Rows(csr_array(x), x[:, 0], np.arange(50))
    rest = 0.3 + x[:, ::2] @ weights[::2]
    found = effects.effect(model, rows, "t~bb").curves[0].probabilities
    assert found == approx([expit(rest).mean(), expit(rest - 2).mean()])
    with pytest.raises(InputError, match="t~WORD"):
        effects.effect(model, rows, "t")


def test_a_number_that_is_mostly_one_value_still_splits():
    frame = study()
    frame.loc[:340, "b"] = 0
    model, rows, _ = fitted(frame)
    groups = [curve.group for curve in effects.effect(model, rows, "a", "b").curves]
    assert groups == ["0", f"{frame['b'][341:].median():g}"]
