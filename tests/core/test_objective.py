import numpy as np
import pytest
from scipy.optimize import approx_fprime

from tests.problems import overlapping, problem


def plain_cost(x, y, theta, l2=0.0, l1=0.0):
    z = theta[0] + x @ theta[1:]
    penalty = l2 / 2 * np.sum(theta[1:] ** 2) + l1 * np.sum(np.abs(theta[1:]))
    return np.mean(np.logaddexp(0, np.where(y > 0, -z, z))) + penalty / len(y)


@pytest.mark.parametrize("rows, features", [(7, 1), (300, 4), (1000, 9), (100_000, 6)])
def test_cost_gradient_and_hessian_match_finite_differences(rows, features):
    x, y = overlapping(1, rows, features)
    objective = problem(x, y, l2=3.0, scale=False).objective
    theta = np.random.default_rng(2).normal(size=features + 1) / 3

    def gradient_at(theta):
        gradient = np.empty(len(theta))
        objective.evaluate(theta, gradient)
        return gradient

    assert objective.costs(theta[None])[0] == pytest.approx(plain_cost(x, y, theta, 3), rel=1e-13)
    slope = approx_fprime(theta, lambda t: plain_cost(x, y, t, 3), 1e-8)
    np.testing.assert_allclose(gradient_at(theta), slope, atol=2e-6)
    bend = approx_fprime(theta, gradient_at, 1e-8)
    np.testing.assert_allclose(objective.hessian(theta), bend, atol=2e-6)


def test_each_loss_is_exact_from_tiny_to_huge_scores():
    objective = problem([1.0, -1.0], [1, 0], scale=False).objective
    z = np.concatenate([np.linspace(-40, 40, 4001), [-1e300, -1000, -700, 300, 700]])
    costs = objective.costs(np.column_stack([np.zeros(len(z)), z]))
    np.testing.assert_allclose(costs, np.logaddexp(0, -z), rtol=1e-15, atol=0)
    assert objective.costs(np.array([[0, -1000.0], [0, 1000.0]])).tolist() == [1000, 0]


@pytest.mark.parametrize("scale, offset", [(1, 0), (1e-150, 0), (1e150, 0), (1e-250, 0), (1, 1e9)])
def test_standardising_is_exact_at_any_scale_and_offset(scale, offset):
    x, y = overlapping(3)
    moved = problem(x * scale + offset, y)
    np.testing.assert_allclose(moved.spread / scale, x.std(axis=0), rtol=1e-7)
    standard = (x - x.mean(axis=0)) / x.std(axis=0)
    np.testing.assert_allclose(
        moved.standard.design[1:].T * (2 * y[:, None] - 1), standard, 0, 1e-6
    )


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("old_degree, new_degree", [(1, 1), (1, 4), (4, 4), (3, 5)])
def test_weights_carry_over_to_other_data_and_terms(scale, old_degree, new_degree):
    x, y = overlapping(4, features=2)
    old = problem(x, y, degree=old_degree)
    new = problem(x[:50] * 1.5 + 1, y[:50], degree=new_degree, scale=scale)
    model = old.model(np.random.default_rng(0).normal(size=old.terms))
    np.testing.assert_allclose(new.model(new.theta(model)).scores(x), model.scores(x), atol=1e-9)
