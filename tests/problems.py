"""Seeded data and short ways to train on it."""

import numpy as np

from logreg_gui.core.data.dataset import Coding, Dataset, Feature, Rows
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.training.runner import fit_dataset


def rows_of(x, y):
    x = np.array(x, dtype=float).reshape(len(y), -1)
    return Rows(x, np.array(y, dtype=float), np.arange(len(y)))


def dataset(x, y, test=None):
    train = rows_of(x, y)
    features = tuple(Feature(f"x{i + 1}") for i in range(train.x.shape[1]))
    return Dataset(Coding(features), train, test and rows_of(*test))


def overlapping(seed=0, rows=200, features=3, strength=1.5):
    """Correlated, off-centre, unequally scaled features, with classes drawn from a true model."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, features)) + 0.6 * rng.normal(size=(rows, 1))
    weights = rng.normal(size=features)
    z = x @ weights * strength / np.linalg.norm(weights) + 0.3
    y = (rng.random(rows) < 1 / (1 + np.exp(-z))).astype(float)
    return x * rng.uniform(0.5, 3, features) + rng.uniform(-2, 2, features), y


def split_settings(options):
    model = {k: options.pop(k) for k in ("degree", "l2", "l1", "scale") if k in options}
    return ModelSettings(**model), SolverSettings(**options)


def fit(x, y, solver="newton", **options):
    return fit_dataset(dataset(x, y), *split_settings({"solver": solver, **options}))


def problem(x, y, **options):
    return Problem(dataset(x, y), ModelSettings(**options))


def parameters(model):
    return np.concatenate([[model.intercept], model.weights])
