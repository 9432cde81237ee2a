import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression

from logreg_gui.core.solvers.catalogue import SOLVERS
from tests.problems import fit, overlapping, parameters

PENALTIES = [{}, {"l2": 4.0}, {"l1": 6.0}, {"l1": 3.0, "l2": 2.0}]
STOCHASTIC_COST_TOLERANCE = 1e-3


def peer(x, y, l2=0.0, l1=0.0, scale=True):
    """scikit-learn's intercept and weights in the data's units, and its cost."""
    mean, deviation = x.mean(axis=0), x.std(axis=0) if scale else 1.0
    terms = (x - mean) / deviation
    fitted = LogisticRegression(
        C=1 / (l1 + l2) if l1 + l2 else 1e300,
        l1_ratio=l1 / (l1 + l2) if l1 else 0,
        solver="saga" if l1 else "newton-cholesky",
        tol=1e-12,
        max_iter=100_000,
        random_state=0,
    ).fit(terms, y)
    w = fitted.coef_[0]
    losses = np.logaddexp(0, -(2 * y - 1) * fitted.decision_function(terms))
    cost = (losses.sum() + l2 / 2 * w @ w + l1 * np.abs(w).sum()) / len(y)
    return np.concatenate([fitted.intercept_ - (w / deviation) @ mean, w / deviation]), cost


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize(
    "solver, penalty",
    [(s, p) for s in SOLVERS for p in PENALTIES if SOLVERS[s].supports_l1 or "l1" not in p],
)
def test_every_solver_and_penalty_agrees_with_scikit_learn(solver, penalty, scale, seed):
    x, y = overlapping(seed, rows=150 + 70 * seed, features=2 + 2 * seed)
    expected, cost = peer(x, y, scale=scale, **penalty)
    result = fit(x, y, solver, scale=scale, seed=seed, **penalty)
    if SOLVERS[solver].stochastic:
        assert -1e-12 < result.cost - cost < STOCHASTIC_COST_TOLERANCE
    else:
        assert result.status == "converged"
        assert result.cost == pytest.approx(cost, rel=1e-10)
        np.testing.assert_allclose(parameters(result.model), expected, rtol=2e-6, atol=1e-6)
        assert (result.model.weights == 0).tolist() == (expected[1:] == 0).tolist()


def awkward(kind):
    x, y = overlapping(7, rows=60_000, features=50 if kind == "wide" else 5)
    rng = np.random.default_rng(1)
    if kind.startswith("wide and short"):
        x, y = overlapping(7, rows=3000, features=60, strength=20 if "sharp" in kind else 1.5)
    elif kind == "sorted":
        order = np.argsort(y)
        x, y = x[order], y[order]
    elif kind == "rare class":
        y = y * (rng.random(len(y)) < 0.002)
    elif kind == "rare category":
        x[:, 0] = 0
        x[300:312, 0], y[300:312] = 1, [1, 0, 0] * 4
    elif kind == "nearly separable":
        x, y = overlapping(7, rows=60_000, features=5, strength=200)
    return x, y


@pytest.mark.parametrize(
    "kind",
    [
        "plain",
        "wide",
        "wide and short",
        "wide and short and sharp",
        "sorted",
        "rare class",
        "rare category",
        "nearly separable",
    ],
)
@pytest.mark.filterwarnings("ignore:overflow encountered in exp")
def test_newtons_shortcuts_on_large_data_lose_no_digits(kind):
    x, y = awkward(kind)
    expected = sm.Logit(y, sm.add_constant(x)).fit(disp=False, tol=1e-12, maxiter=100).params
    result = fit(x, y)
    assert result.status == "converged"
    np.testing.assert_allclose(parameters(result.model), expected, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("l1", [0.01, 0.3, 3.0])
@pytest.mark.parametrize(
    "rows, features, degree", [(30, 60, 1), (150, 2, 8), (40_000, 6, 1), (3000, 60, 1)]
)
def test_l1_meets_the_optimality_conditions_on_hard_terms(rows, features, degree, l1):
    x, y = overlapping(2, rows, features)
    result = fit(x, y, l1=l1, degree=degree)
    terms = result.model.basis.expand(x)
    slope = (result.model.probabilities(x) - y) @ ((terms - terms.mean(0)) / terms.std(0))
    used = result.model.weights != 0
    assert result.status == "converged"
    np.testing.assert_allclose(slope[used], -l1 * np.sign(result.model.weights[used]), atol=1e-5)
    assert (np.abs(slope[~used]) <= l1 * (1 + 1e-6)).all()
