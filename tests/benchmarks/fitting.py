"""`logreg_gui.fit` against the fastest peer that gets within 1e-8 of the best cost."""

import statistics
import warnings
from functools import partial

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression

import logreg_gui
from tests.benchmarks.measuring import correlated, faster, medians, seconds

SHAPES = ((100, 2), (10_000, 20), (1_000_000, 2), (1_000_000, 20), (200_000, 100))


def scikit_learn(solver, x, y, tolerance):
    model = LogisticRegression(C=np.inf, solver=solver, tol=tolerance, max_iter=300).fit(x, y)
    return model.intercept_[0], model.coef_[0]


def statsmodels(x, y, tolerance):
    terms = np.column_stack([np.ones(len(y)), x])
    model = sm.Logit(y, terms, check_rank=False, hasconst=True)
    found = model.fit(disp=False, tol=tolerance, skip_hessian=True).params
    return found[0], found[1:]


def glum(x, y, tolerance):
    model = GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=tolerance).fit(x, y)
    return model.intercept_, model.coef_


PEERS = {
    "scikit-learn lbfgs": partial(scikit_learn, "lbfgs"),
    "scikit-learn newton": partial(scikit_learn, "newton-cholesky"),
    "statsmodels": statsmodels,
    "glum": glum,
}


def cost(x, y, intercept, weights):
    return np.logaddexp(0, (1 - 2 * y) * (x @ weights + intercept)).mean()


def compare(what, x, y):
    ours = logreg_gui.fit(x, y)
    our_cost = cost(x, y, ours.intercept, ours.weights)
    rivals = {}
    for name, peer in PEERS.items():
        for tolerance in 10.0 ** -np.arange(1, 11):
            their_cost = cost(x, y, *peer(x, y, tolerance))
            assert our_cost < their_cost + 1e-8, f"{name} found a lower cost"
            if their_cost < our_cost + 1e-8:
                rivals[name] = partial(peer, x, y, tolerance)
                break
    once = {name: seconds(work) for name, work in rivals.items()}
    close = [name for name in rivals if once[name] < 3 * min(once.values())]
    mine, *theirs = medians(lambda: logreg_gui.fit(x, y), *(rivals[name] for name in close))
    return faster(what, mine, min(theirs), close[int(np.argmin(theirs))], 2)


def run():
    warnings.simplefilter("ignore")
    ratios = [compare(f"fit {n:,}×{d}", *correlated(n, d)) for n, d in SHAPES]
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.1f}× faster (≥ 5×)")
