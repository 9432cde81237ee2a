"""Planes through models with a formula, and the layout of counted rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from logreg_gui.core.data.dataset import Coding, Dataset, Feature, Rows
from logreg_gui.core.data.formula import parse_formula
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.core.model.terms import Basis
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.view import View
from logreg_gui.geometry.borders import borders
from logreg_gui.geometry.boundary import boundary
from logreg_gui.geometry.cloud import cloud_of, density
from logreg_gui.geometry.plane import Plane
from logreg_gui.geometry.projection import projection_for
from logreg_gui.geometry.surface import cost_surface

FEATURES = Feature("a"), Feature("b"), Feature("c", binary=True), Feature("g", ("u", "v", "w"))
ANCHOR, EXTENT = np.array([2.0, 1, 1, 0, 1]), (-1.0, 4.0, -3.0, 3.0)
THREE = ("0",), ("1",), ("2",)


def model_of(formula, classes):
    terms = parse_formula(formula).terms if formula else ()
    basis = Basis(Coding(FEATURES, classes=classes, terms=terms), 1 if terms else 3)
    size = basis.coding.outputs, 1 + len(basis.terms)
    return Model.of_table(basis, np.random.default_rng(3).normal(size=size))


@pytest.mark.parametrize("classes", [(), THREE])
@pytest.mark.parametrize("axes", [(0, 1), (1, 2), (3, 0), ()])
@pytest.mark.parametrize("formula", ["log(a)*b*c + g", "a:b:g + sqrt(a - b):exp(c)", None])
def test_a_plane_has_the_models_own_scores(formula, axes, classes):
    model, rng = model_of(formula, classes), np.random.default_rng(0)
    directions = None if axes else rng.normal(size=(2, 5))
    scores = Plane(model.basis, axes, ANCHOR, directions).scores(model)
    xs, ys = rng.uniform(-1, 4, 7), rng.uniform(-3, 3, 5)
    places = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    x = np.tile(ANCHOR, (35, 1)) + (0 if axes else places @ directions)
    x[:, axes] = places[:, : len(axes)]
    assert_allclose(scores.at(places), model.scores(x), atol=1e-9)
    assert_allclose(scores.grid(xs, ys).reshape(-1, 35).T.squeeze(), model.scores(x), atol=1e-9)


@pytest.mark.parametrize("classes", [(), THREE])
def test_lines_are_exact_and_only_where_the_model_has_a_value(classes):
    model = model_of("log(a)*b + c + g", classes)
    scores = Plane(model.basis, (0, 1), ANCHOR).scores(model)
    points = np.vstack(borders(scores, EXTENT) if classes else boundary(scores, 0, EXTENT))
    z = model.scores(np.column_stack([points, np.tile(ANCHOR[2:], (len(points), 1))]))
    assert len(points) > 30 and points[:, 0].min() > 0
    assert np.abs(np.diff(np.sort(z)[:, -2:]) if classes else z).max() < 1e-7


def counted(rows, inputs):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, inputs))
    y = (rng.logistic(size=rows) < x[:, 0]).astype(float)
    counts = np.where(y == (x[:, -1] > 0), 6, 1)
    coding = Coding(tuple(Feature(f"x{i}") for i in range(inputs)))
    own = Rows(x, y, np.arange(rows), counts.astype(float))
    repeated = Rows(*(np.repeat(part, counts, axis=0) for part in (x, y, own.source)))
    return Dataset(coding, own), Dataset(coding, repeated)


@pytest.mark.parametrize("projected", [False, True])
def test_counted_rows_are_laid_out_as_the_repeated_rows(projected):
    view = View(projected=projected)
    own, repeated = (cloud_of(d, projection_for(d, view), False) for d in counted(200, 5))
    assert own.projection == repeated.projection
    assert_allclose(own.anchor, repeated.anchor)
    assert_allclose(*(density(cloud.points, (-4, 4, -4, 4), 9).counts for cloud in (own, repeated)))


@pytest.mark.parametrize("firth", [False, True])
def test_a_sampled_cost_surface_weighs_the_counts(firth):
    problem = Problem(counted(17_000, 2)[0], ModelSettings(firth=firth))
    surface = cost_surface(problem, (1, 2), (-2, 2, -2, 2))
    exact = problem.objective.costs(surface.theta_at(2, 2)[None])[0]
    assert surface.costs[-1, -1] == pytest.approx(exact, rel=0.1)
