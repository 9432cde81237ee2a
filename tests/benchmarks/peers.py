"""Other programs' fits, and our time against the fastest that is within 1e-8 of the best cost.

Each peer takes x, y, the penalties and a tolerance, and returns its intercepts and weights.
"""

import time
import warnings
from contextlib import suppress
from functools import partial

import numpy as np
import polars as pl
import polars_ds
import skglm
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression

import logreg_gui
from logreg_gui.core.model.model import log_losses
from tests.benchmarks.measuring import faster, medians, seconds


def scikit_learn(kind, solver, x, y, l2, l1, tolerance):
    strength = {"C": 1 / (l2 + l1) if l2 + l1 else np.inf, "l1_ratio": l1 / (l1 + l2 or 1)}
    # liblinear penalises the intercept, which this scaling makes negligible.
    more = {"intercept_scaling": 1e3} if solver == "liblinear" else {}
    model = kind(
        solver=solver, tol=tolerance, max_iter=2000 if l1 else 300, **strength, **more
    ).fit(x, y)
    return model.intercept_, model.coef_


def statsmodels(x, y, l2, l1, tolerance):
    model = sm.Logit(y, np.column_stack([np.ones(len(y)), x]), check_rank=False, hasconst=True)
    found = model.fit(disp=False, tol=tolerance, skip_hessian=True).params
    return found[0], found[1:]


def glum(x, y, l2, l1, tolerance):
    strength = {"alpha": (l1 + l2) / len(y), "l1_ratio": l1 / (l1 + l2 or 1)}
    model = GeneralizedLinearRegressor(
        family="binomial", gradient_tol=tolerance, drop_first=True, **strength
    ).fit(x, y)
    return model.intercept_, model.coef_


def sparse_glm(x, y, l2, l1, tolerance):
    model = skglm.SparseLogisticRegression(l1 / len(y), tol=tolerance, max_iter=100).fit(x, y)
    return model.intercept_, model.coef_


def polars(x, y):
    """Its frame is made beforehand, as its users already have one."""
    frame = pl.DataFrame(x).with_columns(y=y)

    def fit(x, y, l2, l1, tolerance):
        fitted = polars_ds.logistic_reg(*frame.columns[:-1], target="y", tol=tolerance)
        found = frame.select(fitted).item().to_numpy()
        return found[-1], found[:-1]

    return fit


def peers_for(x, y, l2, l1):
    is_binary, is_dense = y.max() == 1, isinstance(x, np.ndarray)
    is_narrow = x.shape[1] * (y.max() + 1) <= 2000
    # The surest comes first, so that there is a time by which to drop the hopeless.
    solvers = [*["newton-cholesky"] * int(is_narrow), "newton-cg", "lbfgs"]
    solvers = ["liblinear" if is_binary else "saga"] if l1 else solvers
    peers = {f"scikit-learn {s}": partial(scikit_learn, LogisticRegression, s) for s in solvers}
    with suppress(ImportError):  # it exists only for x86
        import sklearnex.linear_model as intelex

        for solver in ("lbfgs", "newton-cg") if is_dense and not l1 else ():
            peers[f"intelex {solver}"] = partial(scikit_learn, intelex.LogisticRegression, solver)
    if is_binary and is_narrow:
        peers["glum"] = glum
    if is_binary and l1:
        peers["skglm"] = sparse_glm
    if is_binary and is_dense and not l1 + l2:
        peers |= {"statsmodels": statsmodels, "polars-ds": polars(x, y)}
    return peers


def cost(x, y, l2, l1, intercept, weights):
    z = np.squeeze(x @ np.atleast_2d(weights).T + intercept)
    return log_losses(z, y).mean() + (l2 / 2 * (weights**2).sum() + l1 * abs(weights).sum()) / len(
        y
    )


def compare(what, x, y, l2=0, l1=0, target=2, ours=None, peers=None):
    """Each peer is timed at its loosest tolerance that is enough. Hopeless ones are dropped."""
    warnings.simplefilter("ignore")
    options = {"l2": l2, "l1": l1, "scale": False} if l1 + l2 else {}
    ours = ours or partial(logreg_gui.fit, x, y, **options)
    fitted = ours()
    assert fitted.status == "converged"
    rivals, once, patience = {}, {}, 0.7 + 10 * seconds(ours)
    for name, peer in (peers or peers_for(x, y, l2, l1)).items():
        for digits in range(1, 13):
            work = partial(peer, x, y, l2, l1, 10.0**-digits)
            start = time.perf_counter()
            found, taken = work(), time.perf_counter() - start
            their_cost = cost(x, y, l2, l1, *found)
            taken = seconds(work) if digits == 1 else taken  # the first call may compile
            assert fitted.cost < their_cost + 1e-8, f"{name} found a lower cost"
            if their_cost < fitted.cost + 1e-8:
                rivals[name], once[name] = work, taken
            if name in rivals or taken > 0.02 + 3 * min(once.values(), default=patience):
                break
    close = [name for name in rivals if once[name] < 0.002 + 3 * min(once.values())]
    mine, *theirs = medians(ours, *(rivals[name] for name in close))
    (best, name), *others = sorted(zip(theirs, close, strict=True))
    ratio = faster(what, mine, best, name, 1 if name == "polars-ds" and len(y) <= 100 else target)
    if name == "polars-ds" and others:
        faster("  without polars-ds", mine, *others[0], target)
    return ratio
