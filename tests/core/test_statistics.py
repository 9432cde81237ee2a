from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from logreg_gui.core.data.dataset import Coding, Feature
from logreg_gui.core.evaluation.statistics import NotAtOptimum, coefficient_table, statistics_text
from logreg_gui.core.model.terms import Basis
from logreg_gui.core.problem.state import Status
from tests.tables import linear_model, result_of

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 2)) @ [[1, 0.6], [0, 1]] + 1
Y = (RNG.logistic(size=300) < X @ [1, -0.5]).astype(float)
ORACLE = sm.Logit(Y, sm.add_constant(X)).fit(disp=False, tol=1e-12)
B, W1, W2 = ORACLE.params


def table_for(x, intercept, weights):
    return coefficient_table(result_of(linear_model(intercept, weights), x, Y))


def field(table, name):
    return [getattr(coefficient, name) for coefficient in table.coefficients]


def test_the_table_matches_statsmodels():
    table = table_for(X, B, [W1, W2])
    assert field(table, "name") == ["intercept", "x1", "x2"]
    low, high = ORACLE.conf_int().T
    expected = {"standard_error": ORACLE.bse, "z": ORACLE.tvalues, "p": ORACLE.pvalues}
    expected |= {"low": low, "high": high, "odds_ratio": np.exp(ORACLE.params)}
    for name, values in (expected | {"odds_low": np.exp(low), "odds_high": np.exp(high)}).items():
        assert_allclose(field(table, name), values, rtol=1e-9)
    assert_allclose(
        [table.deviance, table.null_deviance, table.aic],
        [-2 * ORACLE.llf, -2 * ORACLE.llnull, ORACLE.aic],
    )


def test_units_and_offsets_do_not_spoil_the_errors():
    table = table_for(X * [1e-100, 1] + [0, 1e8], B - 1e8 * W2, [W1 * 1e100, W2])
    contrast = np.array([1, 0, -1e8])
    intercept_error = np.sqrt(contrast @ ORACLE.cov_params() @ contrast)
    expected = [intercept_error, ORACLE.bse[1] * 1e100, ORACLE.bse[2]]
    assert_allclose(field(table, "standard_error"), expected, rtol=1e-6)


def test_nearly_equal_terms_keep_their_digits():
    x = np.column_stack([X[:, 0], X[:, 0] + 1e-7 * X[:, 1]])
    table = table_for(x, B, [W1 - W2 * 1e7, W2 * 1e7])
    assert table.coefficients[2].standard_error == pytest.approx(ORACLE.bse[2] * 1e7, rel=1e-6)


@pytest.mark.parametrize(
    ("extra", "weights", "determined"),
    [
        (np.full(300, 0.1), [W1, W2, 0], [0, 1, 2]),
        (2 * X[:, 1], [W1, W2 / 2, W2 / 4], [0, 1]),
        (1 - X[:, 1], [W1, W2, 0], [1]),
    ],
)
def test_weights_that_the_data_does_not_determine_get_no_error(extra, weights, determined):
    table = table_for(np.column_stack([X, extra]), B, weights)
    expected = [pytest.approx(ORACLE.bse[i]) if i in determined else None for i in range(4)]
    assert field(table, "standard_error") == expected
    assert table.aic == pytest.approx(ORACLE.aic)
    assert "“x3”" in table.notes[0]


@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"l2": 1}, "penalty"),
        ({"status": Status.SEPARABLE}, "separable"),
        ({"status": Status.STEP_LIMIT}, "step limit"),
        ({"status": Status.STOPPED}, "before the run converged"),
        ({"status": Status.DIVERGED}, "diverged"),
    ],
)
def test_there_is_no_table_away_from_the_optimum(changes, why):
    with pytest.raises(NotAtOptimum, match=why):
        coefficient_table(result_of(linear_model(B, [W1, W2]), X, Y, **changes))


def test_copied_names_stay_text_and_numbers_stay_numbers():
    basis = Basis(Coding((Feature("=1+1"), Feature("a\tb"))))
    model = replace(linear_model(B, [W1, W2]), basis=basis)
    text = statistics_text(coefficient_table(result_of(model, X, Y)))
    rows = [line.split("\t") for line in text.splitlines()]
    assert [row[0] for row in rows[:4]] == ["term", "intercept", "'=1+1", "a b"]
    assert float(rows[3][1]) == W2 < 0
    assert {len(row) for row in rows[:4]} == {10}
