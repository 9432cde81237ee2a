"""Small tables and models for tests, made without a reader or a solver."""

import numpy as np

from logreg_gui.core.data.dataset import Coding, Dataset, Feature, Rows
from logreg_gui.core.data.table import Column, Table
from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.model.terms import Basis
from logreg_gui.core.problem.state import Status

AWKWARD_NAMES = ("=1+1", 'say "hi"\nimport os', "intercept", "密度 {x}_\\ %'")


def table_of(columns, has_header=True):
    """From name → cells, where None is a gap. The first row is on line 2."""
    made = []
    for name, cells in columns.items():
        levels = None
        if any(isinstance(cell, str) for cell in cells):
            levels = tuple(sorted({cell for cell in cells if cell is not None}))
            cells = [None if cell is None else levels.index(cell) for cell in cells]
        made.append(Column(name, np.array(cells, dtype=float), levels))
    return Table(tuple(made), np.arange(len(made[0].values)) + 2, has_header)


def awkward_model(degree=3, seed=0):
    """Offset numbers, categories and fills, under names that try to be code."""
    first, second, third, fourth = AWKWARD_NAMES
    features = (
        Feature(first, fill=1000.5),
        Feature(second, ("a", "A", 'b"\nc', "=d"), fill="A"),
        Feature(third),
        Feature(fourth, ("0", "2", "10")),
    )
    scales = (np.array([1000.0, 0, 0, 0, -3, 0, 0]), np.array([2.0, 1, 1, 1, 0.5, 1, 1]))
    basis = Basis(
        Coding(features, "out\ncome", ("yes",), ("no",)), degree, *(scales if degree > 1 else ())
    )
    weights = np.random.default_rng(seed).normal(size=len(basis.terms)) / 3
    if degree == 1:
        weights[0] = 1e-3
    return Model(basis, -0.25, weights, threshold=0.4)


def awkward_rows(count=30, seed=0):
    """Raw values for `awkward_model`, as name → cells."""
    rng = np.random.default_rng(seed)
    cells = (
        [None, *rng.normal(1000, 2, count - 1).tolist()],
        [*(["a", "A", 'b"\nc', "=d"][i] for i in rng.integers(4, size=count - 1)), None],
        rng.normal(-3, 0.5, count).tolist(),
        rng.choice([0, 2, 10], count).tolist(),
    )
    return dict(zip(AWKWARD_NAMES, cells, strict=True))


def result_of(model, x=None, y=(), status=Status.CONVERGED, **settings):
    x = np.empty((0, len(model.coding.input_names))) if x is None else x
    data = Dataset(model.coding, Rows(x, np.asarray(y, dtype=float), np.arange(len(x))))
    model_settings = ModelSettings(model.basis.degree, **settings)
    return Result(model, status, 12, 0.5, data, model_settings, SolverSettings())


def linear_model(intercept, weights):
    features = tuple(Feature(f"x{i + 1}") for i in range(len(weights)))
    return Model(Basis(Coding(features)), intercept, np.array(weights, dtype=float))
