"""Choosing a penalty by 5-fold cross-validation. Each peer is given the values that we tried."""

import warnings
from functools import partial

import numpy as np
import skglm
from sklearn.linear_model import LogisticRegressionCV
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold

import logreg_gui
from tests.benchmarks.measuring import correlated, faster, medians, seconds


def scikit_learn(x, y, values, solver):
    """With its default tolerance, which is far looser than ours."""
    options = {"l1_ratios": [float(solver == "liblinear")], "scoring": "neg_log_loss", "cv": 5}
    LogisticRegressionCV(Cs=1 / values, solver=solver, max_iter=1000, **options).fit(x, y)


def sparse_glm(x, y, values):
    for train, held in StratifiedKFold(5).split(x, y):
        own, model = np.asfortranarray(x[train]), skglm.SparseLogisticRegression(warm_start=True)
        for value in values:
            model.set_params(alpha=value / len(train)).fit(own, y[train])
            log_loss(y[held], model.predict_proba(x[held]))


def run():
    warnings.simplefilter("ignore")
    for rows, features, setting in ((5000, 40, "l2"), (5000, 40, "l1"), (300, 1500, "l1")):
        x, y = correlated(rows, features)
        ours = partial(logreg_gui.fit, x, y, **{setting: "auto"})
        values = np.array(ours().path.values)
        solvers = ["liblinear"] if setting == "l1" else ["lbfgs", "newton-cholesky"]
        rivals = {f"scikit-learn {s}": partial(scikit_learn, x, y, values, s) for s in solvers}
        if setting == "l1":
            rivals["skglm"] = partial(sparse_glm, x, y, values)
        name = min(rivals, key=lambda name: min(seconds(rivals[name]) for _ in range(2)))
        faster(f"{setting} path, {rows:,}×{features:,}", *medians(ours, rivals[name]), name, 2)
