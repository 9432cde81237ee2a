import numpy as np
import pytest
from scipy.optimize import linprog

from logreg_gui.core.messages import InputError
from logreg_gui.core.problem import newton_method
from logreg_gui.core.solvers.catalogue import SOLVERS
from tests.problems import fit, overlapping, parameters, problem

SEPARABLE = [[-2, 0], [-1, 1], [1, 1], [2, 0]], [0, 0, 1, 1]
EXACT_SOLVERS = [name for name, kind in SOLVERS.items() if not kind.stochastic]


@pytest.mark.parametrize("solver", SOLVERS)
def test_separable_points_end_confidently_right(solver):
    result = fit(*SEPARABLE, solver)
    p = result.model.probabilities(np.array(SEPARABLE[0], dtype=float))
    assert result.status == "separable"
    assert result.steps <= 1000
    assert (p[:2] <= 0.1).all() and (p[2:] >= 0.9).all()


def test_separable_is_reported_when_the_steps_run_out_and_cured_by_a_penalty():
    assert fit(*SEPARABLE, "gd", steps=1, rate=1e-6).status == "separable"
    assert fit(*SEPARABLE, "gd", l2=1.0).status == "converged"
    assert fit(*SEPARABLE, l2=1e-9).status == "converged"


def separable_by_linear_programming(x, y):
    signed = np.column_stack([np.ones(len(y)), x]) * (2 * y[:, None] - 1)
    rows, terms = signed.shape
    answer = linprog(
        np.r_[np.zeros(terms), -np.ones(rows)],
        A_ub=np.hstack([-signed, np.eye(rows)]),
        b_ub=np.zeros(rows),
        bounds=[(None, None)] * terms + [(0, 1)] * rows,
    )
    return answer.x[terms:] > 0.5


def test_separation_is_decided_exactly_on_small_grids():
    kinds = set()
    for seed in range(300):
        rng = np.random.default_rng(seed)
        x = rng.integers(0, 3, size=(rng.integers(3, 25), rng.integers(1, 6))).astype(float)
        y = (x @ rng.normal(size=x.shape[1]) + rng.normal(size=len(x)) > 0).astype(float)
        if 0 < y.sum() < len(y):
            expected, optimum = separable_by_linear_programming(x, y), problem(x, y).optimum
            found = np.zeros(len(y), bool) if optimum.separable is None else optimum.separable
            assert found.tolist() == expected.tolist(), seed
            assert optimum.exists == (not expected.any()), seed
            kinds.add((expected.any(), expected.all()))
    assert len(kinds) == 3


@pytest.mark.parametrize("rows, features", [(200, 3), (80_000, 3), (3000, 60)])
def test_a_category_with_one_outcome_is_quasi_separation(rows, features):
    x, y = overlapping(5, rows, features)
    x[:, 0] = 0
    x[np.flatnonzero(y)[:3], 0] = 1
    assert fit(x, y).status == "separable"
    assert problem(x, y).optimum.separable.tolist() == (x[:, 0] == 1).tolist()


def test_separation_is_still_found_where_newton_runs_out_of_steps(monkeypatch):
    monkeypatch.setattr(newton_method, "DEFAULT_STEPS", 1)
    optimum = problem([-2, -1, 0, 0, 1, 3], [0, 0, 0, 1, 1, 1]).optimum
    assert optimum.separable.tolist() == [True, True, False, False, True, True]
    assert problem(*overlapping()).optimum.separable is None


def test_a_hair_of_overlap_is_not_separation():
    assert fit([-2, -1, 1e-6, -1e-6, 1, 2], [0, 0, 0, 1, 1, 1]).status == "converged"


@pytest.mark.parametrize("solver", ["gd", "momentum", "sgd", "minibatch"])
def test_geometric_growth_is_divergence_and_keeps_finite_weights(solver):
    result = fit(*overlapping(), solver, l2=10_000.0, rate=0.3, schedule="constant")
    assert result.status == "diverged"
    assert np.isfinite(parameters(result.model)).all()


def test_a_rate_that_only_oscillates_or_barely_moves_runs_out_of_steps():
    x, y = overlapping()
    assert fit(x, y, "gd", rate=500.0, steps=400).status == "step_limit"
    assert fit(x, y, "gd", rate=1e-12, steps=5000).status == "step_limit"
    assert fit(x * 1e-9, y, "gd", scale=False, init="zeros", steps=5000).status == "step_limit"


@pytest.mark.parametrize("solver", EXACT_SOLVERS)
@pytest.mark.parametrize("scale, offset", [(1e-150, 0), (1e150, 0), (1e-9, 0), (1, 1e9)])
def test_default_settings_work_at_any_scale(solver, scale, offset):
    x, y = overlapping()
    result = fit(x * scale + offset, y, solver)
    assert result.status == "converged"
    np.testing.assert_allclose(result.model.weights * scale, fit(x, y).model.weights, rtol=1e-5)


@pytest.mark.parametrize("solver", EXACT_SOLVERS)
def test_constant_and_repeated_features_still_converge(solver):
    x, y = overlapping()
    wider = np.column_stack([x, x[:, 0] * 2 + 1, np.full(len(y), 7.0)])
    result = fit(wider, y, solver)
    assert result.status == "converged"
    assert result.model.weights[-1] == pytest.approx(0, abs=1e-9)
    np.testing.assert_allclose(result.model.scores(wider), fit(x, y).model.scores(x), atol=1e-4)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("init", ["random", "ones"])
def test_awkward_data_ends_without_warnings(solver, scale, init):
    x, y = overlapping(rows=40)
    cases = [
        ([[1, 1], [1, 1]], [0, 1]),
        ([0, 1], [0, 1]),
        (overlapping(rows=5, features=12)[0], [0, 1, 0, 1, 1]),
        (x * 1e150, y),
        (x * 1e-140, y),
        (x + 1e9, y),
    ]
    for case in cases:
        result = fit(*case, solver, scale=scale, init=init, steps=300)
        assert np.isfinite(parameters(result.model)).all()
        assert np.isfinite(result.cost)
    assert fit(*cases[0], solver, scale=scale, init=init).cost == pytest.approx(np.log(2), 1e-3)


def test_newton_recovers_from_a_start_where_every_probability_is_0_or_1():
    x, y = overlapping()
    result = fit(x * 100 + 2000, y, scale=False, init="ones")
    assert result.status == "converged"
    assert result.cost == pytest.approx(fit(x, y).cost, rel=1e-12)


@pytest.mark.parametrize("degree", [2, 6, 10])
def test_a_circle_fits_equally_well_far_from_the_origin(degree):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 2))
    y = (np.hypot(*x.T) + 0.2 * rng.normal(size=300) < 1.1).astype(float)
    near, far = (fit(x + offset, y, degree=degree, l2=0.1) for offset in (0, 2000))
    assert far.status == "converged"
    assert far.cost < 0.3
    np.testing.assert_allclose(
        far.model.probabilities(x + 2000), near.model.probabilities(x), 0, 1e-8
    )


@pytest.mark.parametrize(
    "x, y, options, words",
    [
        ([1, 2], [1, 1], {}, "at least one of class 0"),
        ([1, np.nan], [0, 1], {}, "“x1” is missing or infinite in row 2"),
        ([1, 1e100], [0, 1], {"degree": 4, "scale": False}, "too large"),
        ([1, 2], [0, 1], {"solver": "adam", "l1": 1.0}, "cannot use an L1 penalty"),
        (np.eye(20), [0, 1] * 10, {"degree": 5}, "the limit is 2,000 terms"),
    ],
)
def test_what_cannot_be_trained_says_why(x, y, options, words):
    with pytest.raises(InputError, match=words):
        fit(x, y, **options)


TEN = np.arange(10.0), [0, 0, 1, 0, 0, 1, 0, 1, 1, 1]


@pytest.mark.parametrize("far", [1e4, 1e7, 1e9])
def test_one_far_value_on_its_own_side_leaves_the_weights_as_they_were(far):
    result = fit(np.r_[TEN[0], far], [*TEN[1], 1])
    assert result.status == "converged"
    np.testing.assert_allclose(parameters(result.model), parameters(fit(*TEN).model), rtol=1e-5)


@pytest.mark.parametrize("far", [1e12, -9.97e36])
@pytest.mark.parametrize("options", [{}, {"degree": 2}, {"l2": 1.0, "scale": False}])
def test_a_value_that_would_drown_the_others_is_refused(far, options):
    with pytest.raises(InputError, match=r"“x1” is .* in row 11"):
        fit(np.r_[TEN[0], far], [*TEN[1], 1], **options)


@pytest.mark.parametrize("decimals", [4, 6, 8])
def test_nearly_identical_features_reach_the_optimum_of_their_difference(decimals):
    x, y = overlapping(features=1)
    twin = (x * 1.8 + 32).round(decimals)
    result = fit(np.c_[x, twin], y)
    assert result.status == "converged"
    assert result.cost == pytest.approx(fit(np.c_[x, twin - (x * 1.8 + 32)], y).cost, abs=1e-7)


def test_huge_starting_scores_or_a_vanishing_penalty_do_not_pass_for_convergence():
    rng = np.random.default_rng(0)
    x, y = rng.integers(0, 2, (15, 3)) * 1e6, rng.random(15) < 0.5
    result = fit(x, y, l1=1e-3, degree=2, init="ones", scale=False)
    assert result.status != "converged" or result.cost < np.log(2)
    assert fit([-2, -1, 0, 0, 1, 3], [0, 0, 0, 1, 1, 1], l2=1e-20).status == "step_limit"


def test_a_huge_constant_feature_gets_no_weight():
    x, y = overlapping()
    result = fit(np.c_[x, np.full(len(y), 1.7e18)], y, init="ones")
    assert result.model.intercept == pytest.approx(fit(x, y).model.intercept)


@pytest.mark.parametrize("degree, status", [(6, "converged"), (8, "separable")])
def test_high_degrees_on_real_data_end_rightly(real_file, degree, status):
    table = np.loadtxt(real_file("binary.csv"), delimiter=",", skiprows=1)
    assert fit(table[:, 1:], table[:, 0], degree=degree).status == status


@pytest.mark.parametrize("options", [{"l2": "1"}, {"rate": "x"}, {"scale": "no"}, {"shuffle": 2}])
def test_settings_of_the_wrong_type_are_refused(options):
    with pytest.raises(InputError):
        fit(*TEN, **options)
