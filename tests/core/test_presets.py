from dataclasses import replace

import numpy as np
import pytest

from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.core.training.presets import PRESETS
from logreg_gui.core.training.runner import Runner, fit_dataset
from tests.problems import dataset, overlapping, parameters, problem


def train(name, x, y, **changes):
    settings = replace(PRESETS[name].solver, **changes)
    return fit_dataset(dataset(x, y), ModelSettings(scale=PRESETS[name].scale), settings)


def logistic(z):
    return 1 / (1 + np.exp(-z))


def test_batch_and_stochastic_presets_follow_the_books_rules():
    x, y = overlapping(rows=60, features=2)
    rows = np.column_stack([np.ones(60), x])
    batch, single = np.ones(3), np.ones(3)
    for _ in range(500):
        batch += 0.001 * rows.T @ (y - logistic(rows @ batch))
    for row, label in zip(rows, y, strict=True):
        single += 0.01 * (label - logistic(row @ single)) * row
    np.testing.assert_allclose(parameters(train("book-batch", x, y).model), batch, rtol=1e-11)
    np.testing.assert_allclose(parameters(train("book-sgd", x, y).model), single, rtol=1e-11)


def test_improved_preset_visits_each_row_once_an_epoch_at_the_books_rate():
    x, y = overlapping(rows=20, features=2)
    rows = np.column_stack([np.ones(20), x])
    runner = Runner(problem(x, y, scale=False), PRESETS["book-improved-sgd"].solver)
    weights, orders = np.ones(3), set()
    for epoch in range(4):
        order = []
        for update in range(20):
            before = runner.state
            runner.advance(runner.step + 1)
            (i,) = runner.solver.explain(before, runner.state).rows
            rate = 4 / (1 + epoch + update) + 0.001
            weights += rate * (y[i] - logistic(rows[i] @ weights)) * rows[i]
            order.append(i)
        assert sorted(order) == list(range(20))
        orders.add(tuple(order))
    assert len(orders) == 4
    np.testing.assert_allclose(runner.solver.theta(runner.state), weights, rtol=1e-9)


def test_the_books_own_file_gives_the_books_digits(real_file):
    table = np.loadtxt(real_file("testSet.txt"))
    x, y = table[:, :2], table[:, 2]
    found = parameters(train("book-batch", x, y).model)
    assert found == pytest.approx([4.12414349, 0.48007329, -0.6168482], abs=5e-9)
    assert np.median([train("book-improved-sgd", x, y, seed=s).cost for s in range(20)]) < 0.10
