"""The quick ways for wide data and for categories give the answers of the plain ones."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_info, threadpool_limits

from logreg_gui import fit
from logreg_gui.core.arrays import is_sparse
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.problem import Problem
from tests.benchmarks.measuring import correlated
from tests.studies import assert_alike


def quietly(*arguments, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return fit(*arguments, **options)


@pytest.mark.parametrize("seed", range(6))
def test_a_wide_fit_has_six_digits_without_a_hessian(seed, monkeypatch):
    x, y = correlated(1500 + 1500 * (seed % 3), 110, seed)
    if seed > 2:
        x = x * np.logspace(-3, 3, 110) + 7
    monkeypatch.setattr(Objective, "hessian", None)
    ours, peer = fit(x, y), sm.Logit(y, sm.add_constant((x - x.mean(0)) / x.std(0))).fit(disp=0)
    assert ours.status == "converged"
    assert ours.weights * x.std(0) == pytest.approx(peer.params[1:], rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "flaw", ["rare level", "pair", "repeat", "near repeat", "constant", "strong"]
)
def test_a_wide_fit_ends_as_it_does_with_hessians(flaw, seed, monkeypatch):
    x, y = correlated(3000, 100, seed, strength=12 if flaw == "strong" else 2)
    rare = np.isin(np.arange(3000), np.flatnonzero(y)[: 1 + seed])
    x[:, 0] = {
        "rare level": rare,
        "pair": x[:, 1] + rare * 10.0**-seed,
        "repeat": x[:, 1] - x[:, 2],
        "near repeat": x[:, 1] + x[:, 0] * 10.0 ** -(2 + seed),
        "constant": 3,
        "strong": x[:, 0],
    }[flaw]
    ours = quietly(x, y)
    monkeypatch.setattr(Objective, "prefers_products", False)
    plain = quietly(x, y)
    assert (
        ours.status
        == plain.status
        == ("separable" if flaw in ("rare level", "pair") else "converged")
    )
    assert ours.predict_proba(x)[~rare] == pytest.approx(plain.predict_proba(x)[~rare], abs=1e-4)
    assert ours.cost == pytest.approx(plain.cost, abs=1e-11 if ours.status == "converged" else 1e-4)


@pytest.mark.parametrize("l2", [1e-6, 1, 100])
def test_more_terms_than_rows_with_l2(l2):
    x, y = correlated(40, 400)
    ours = fit(x, y, l2=l2, scale=False)
    peer = LogisticRegression(C=1 / l2, solver="newton-cholesky", tol=1e-14).fit(x, y)
    assert ours.status == "converged"
    assert ours.weights == pytest.approx(peer.coef_[0], rel=1e-5, abs=1e-7)


@pytest.mark.parametrize(("classes", "l1"), [(2, 0.01), (2, 2), (4, 0.3), (4, 2)])
def test_more_terms_than_rows_with_l1_meet_the_conditions_for_the_optimum(classes, l1):
    x, y = correlated(80, 300)[0], np.arange(80) % classes
    ours = fit(x, y, l1=l1, scale=False)
    p, weights = ours.predict_proba(x), np.atleast_2d(ours.weights)
    errors = (p - y)[:, None] if classes == 2 else p - np.eye(classes)[y]
    slopes = errors.T @ x / l1
    assert ours.status == "converged" and 0 < np.count_nonzero(weights) < weights.size / 3
    assert slopes[weights != 0] == pytest.approx(-np.sign(weights[weights != 0]), abs=1e-6)
    assert np.abs(slopes).max() < 1 + 1e-6


def test_gradient_descent_reaches_the_optimum_that_products_found():
    x, y = correlated(1200, 100)
    assert fit(x, y, solver="gd").status == "converged"
    assert fit(x[:60], y[:60], solver="gd", l1=3).status == "converged"
    assert quietly(*correlated(50, 2000)).status == "separable"


def categories(rows=8000, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {f"c{n}": [f"k{k:02}" for k in rng.integers(n, size=rows)] for n in (30, 25)}
    )
    frame["common"], frame["x"] = rng.choice([*"abbbb"], rows), rng.normal(1000, 3, rows)
    return frame.assign(y=rng.logistic(size=rows) < (frame.x - 1000) / 3 + (frame.c30 < "k10"))


@pytest.mark.parametrize(
    "options", [{}, {"l2": 5, "cv": 2}, {"l1": 9, "scale": False}, {"test_fraction": 0.2}]
)
def test_sparse_categories_give_the_answer_of_dense_ones(options):
    frame = categories()
    ours, plain = fit(frame, "y", **options), fit(frame, "y", steps=99, **options)
    assert is_sparse(ours.result.data.train.x) and not is_sparse(plain.result.data.train.x)
    assert_alike(ours.to_json(), plain.to_json())
    rows = plain.result.data.train
    expected = plain.result.model.probabilities(rows.x)
    assert ours.predict_proba(frame)[rows.source] == pytest.approx(expected, abs=1e-7)
    effects = (pd.DataFrame(one.effects("c25", "common")["curves"]) for one in (ours, plain))
    pd.testing.assert_frame_equal(*effects, atol=1e-7)


def test_a_level_that_separates_is_still_named():
    frame = categories()
    frame.loc[frame.c25 == "k03", "y"] = True
    ours = quietly(frame, "y")
    assert ours.status == "separable" and "“k03”" in " ".join(ours.notes)
    assert ours.standard_errors["x"] and ours.standard_errors["c25=k03"] is None


@pytest.mark.parametrize("classes", [2, 3])
def test_an_array_is_scored_as_its_table_is(classes):
    x, y = correlated(200_000, 4)[0], np.arange(200_000) % classes
    ours = fit(x[:500], y[:500])
    for cell in (0.5, np.nan, np.inf):
        x[-3, 1] = cell
        table = ours.predict_proba(dict(zip(ours.names, x.T, strict=True)))
        np.testing.assert_allclose(ours.predict_proba(x), table, rtol=1e-12)
        assert np.isnan(table[-3]).all() == (cell != 0.5)


def test_a_fit_gives_blas_its_threads_back():
    x, y = correlated(300, 3)
    result = fit(x, y).result
    with threadpool_limits(2, "blas"):
        before = threadpool_info()
        fit(x, y, l2="auto")
        assert Problem(result.data, result.model_settings).optimum.exists
        with pytest.raises(ValueError, match="Every point"):
            fit(x, 0 * y)
        assert threadpool_info() == before
