"""Batch steps against plain numpy, and stochastic epochs against scikit-learn and a plain loop."""

import math
import warnings

import numpy as np
from sklearn.linear_model import SGDClassifier

import logreg_gui
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.training.segment import Segment
from tests.benchmarks.measuring import correlated, faster, medians
from tests.problems import problem


def batch(rows, features, steps, target):
    x, y = correlated(rows, features)
    terms, task = np.column_stack([np.ones(rows), x]), problem(x, y)
    settings = SolverSettings(rate=1e-4, steps=steps)

    def plain():
        theta, history = np.zeros(features + 1), []
        for _ in range(steps):
            z = terms @ theta
            history.append((np.mean(np.logaddexp(0, z) - y * z), theta))
            theta = theta - 1e-4 * (terms.T @ (1 / (1 + np.exp(-z)) - y)) / rows

    ours, theirs = medians(lambda: Segment(task, settings).finish(), plain)
    faster(
        f"recorded batch step {rows:,}×{features}", ours / steps, theirs / steps, "numpy", target
    )


def stochastic(rows, features, epochs):
    x, y = correlated(rows, features)
    peer = SGDClassifier(
        "log_loss", penalty=None, max_iter=epochs, tol=None, learning_rate="constant", eta0=0.01
    )
    some = min(rows * epochs, 15_000)

    def plain():
        weights, intercept = np.zeros(features), 0.0
        for i in np.random.default_rng(0).integers(rows, size=some):
            error = y[i] - 1 / (1 + math.exp(-(x[i] @ weights + intercept)))
            weights, intercept = weights + 0.01 * error * x[i], intercept + 0.01 * error

    ours, theirs, loop = medians(
        lambda: logreg_gui.fit(x, y, solver="sgd", rate=0.01, schedule="constant", epochs=epochs),
        lambda: peer.fit(x, y),
        plain,
    )
    what = f"sgd epoch {rows:,}×{features}, in a fit of {epochs}"
    faster(what, ours / epochs, theirs / epochs, "SGDClassifier", 2)
    faster(what, ours / epochs, loop / some * rows, "per-row Python loop", 50)


def run():
    warnings.simplefilter("ignore")
    batch(100, 2, 5000, 4)
    batch(3000, 10, 500, 1)
    batch(40_000, 200, 50, 1)
    batch(1_000_000, 20, 20, 4)
    stochastic(100, 2, 150)
    stochastic(10_000, 20, 10)
    stochastic(1_000_000, 20, 5)
