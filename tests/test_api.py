import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

import logreg_gui
from logreg_gui import InputError, fit
from logreg_gui.core.data.roles import Columns
from tests.problems import overlapping

RNG = np.random.default_rng(0)
X = RNG.normal(size=(200, 2)) * [1, 30] + [0, 100]
Y = (RNG.logistic(size=200) < X @ [1, 0.03] - 3).astype(int)
ORACLE = sm.Logit(Y, sm.add_constant(X)).fit(disp=False)
FRAME = pd.DataFrame(X, columns=["a", "b"])
TOWNS = RNG.choice(["north", "south"], 200)


@pytest.mark.parametrize(
    ("x", "y"),
    [
        (X, Y),
        (np.asfortranarray(X), Y > 0),
        (X, (2 * Y - 1)[:, None]),
        (X, np.where(Y, "yes", "no")),
        (X.tolist(), Y.tolist()),
        (X.astype(str), pd.Series(Y, dtype="Int64")),
        (FRAME, pd.DataFrame({"won": Y})),
        (FRAME.assign(id=range(200), won=Y), "won"),
        ({"a": X[:, 0], "b": list(X[:, 1])}, Y),
    ],
)
def test_any_container_gives_the_optimum(x, y):
    result = fit(x, y)
    assert result.status == "converged"
    assert_allclose([result.intercept, *result.weights], ORACLE.params, rtol=1e-5)
    assert_allclose(result.predict_proba(X), ORACLE.predict(), rtol=1e-5)


def test_the_figures_match_statsmodels():
    result = fit(X, Y)
    assert (result.rows, result.positive, result.names) == (200, "1", ["x1", "x2"])
    assert result.accuracy == np.mean((ORACLE.predict() >= 0.5) == Y)
    assert_allclose(list(result.standard_errors.values()), ORACLE.bse, rtol=1e-5)
    assert_allclose([result.cost, result.aic], [-ORACLE.llf / 200, ORACLE.aic])
    assert result.test_accuracy is None
    assert repr(result).startswith("FitResult(status='converged', intercept=")


def test_a_penalty_matches_scikit_learn_and_has_no_standard_errors():
    result = fit(X, Y, l2=5, scale=False)
    oracle = LogisticRegression(C=1 / 5, solver="newton-cholesky", tol=1e-12).fit(X, Y)
    assert_allclose(result.weights, oracle.coef_[0], rtol=1e-5)
    assert result.standard_errors is result.aic is None


def test_a_clean_array_is_used_in_place_and_left_as_it_was():
    x = X.copy()
    assert fit(x, Y).result.data.train.x is x
    assert_array_equal(x, X)


def test_gaps_in_any_form_are_dropped_with_a_note():
    gappy = np.vstack([X, [np.nan, 1]])
    for x, y in [
        (gappy, [*Y, 1]),
        (np.ma.array(np.nan_to_num(gappy), mask=np.isnan(gappy)), [*Y, 1]),
        (pd.DataFrame(gappy).convert_dtypes(), [*Y, 1]),
        (np.nan_to_num(gappy), [*Y, None]),
    ]:
        result = fit(x, y)
        assert_allclose(result.weights, ORACLE.params[1:], rtol=1e-5)
        assert "(row 201)" in result.notes[0]
    assert fit(gappy, [*Y, 1], fill_missing=True).rows == 201


def test_categories_are_coded_and_new_rows_matched_by_name():
    frame = FRAME.assign(town=TOWNS, rank=pd.Categorical([2, 10] * 100))
    result = fit(frame, Y)
    assert result.names == ["a", "b", "town=south", "rank=10"]
    coded = np.column_stack([np.ones(200), X, TOWNS == "south", [0, 1] * 100])
    expected = sm.Logit(Y, coded).fit(disp=False).predict()
    assert_allclose(result.predict_proba(frame.iloc[:, ::-1]), expected, rtol=1e-5)
    for row in (dict(frame.iloc[0]), list(frame.iloc[0]), frame.iloc[0, ::-1]):
        assert_allclose(result.predict_proba(row), expected[:1], rtol=1e-5)
    assert np.isnan(result.predict([0, 100, "west", 2])).all()


def test_the_positive_class_and_a_test_set_can_be_given():
    assert_allclose(fit(X, Y, positive=0).weights, -ORACLE.params[1:], rtol=1e-5)
    result = fit(FRAME, pd.Series(Y, name="won"), test=(X[:50], Y[:50]))
    assert result.test_accuracy == np.mean(result.predict(X[:50]) == Y[:50])
    assert fit(X, Y, test_fraction=0.5).rows in (99, 100, 101)


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        (X, Y[:-1], {}, "200 rows, but y has 199"),
        (X, np.ones(200), {}, "at least one of class 0"),
        (X, np.arange(200) % 3, {}, "3 values"),
        (X, X, {}, "one column"),
        (X * [1, np.inf], Y, {}, "x2"),
        (X * 1j, Y, {}, "real numbers"),
        (X[None], Y, {}, "rows × features"),
        (X[:0], Y[:0], {}, "no points"),
        ([[1, 2], [3]], [0, 1], {}, "same length"),
        (pd.DataFrame(X, columns=["a", "a"]), Y, {}, "different names"),
        (X, Y, {"solver": "magic"}, "no solver"),
        (X, Y, {"preset": "magic"}, "no preset"),
        (X, Y, {"test": (X, Y), "test_fraction": 0.2}, "not both"),
        (X, Y, {"test": (X[:, :1], Y)}, "must have 2 columns"),
    ],
)
def test_bad_input_is_named(x, y, options, message):
    with pytest.raises(InputError, match=message):
        fit(x, y, **options)


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="'l3'"):
        fit(X, Y, l3=1)


def test_show_hands_the_window_a_table_of_its_own(monkeypatch):
    shown = []
    launch = SimpleNamespace(show_table=lambda *arguments: shown.extend(arguments))
    monkeypatch.setitem(sys.modules, "logreg_gui.launch", launch)
    logreg_gui.show(X, Y)
    table, columns = shown
    assert columns == Columns("y", ("x1", "x2"), ("1",), ("0",))
    assert_array_equal(table.column("x2").values, X[:, 1])
    assert not np.shares_memory(table.column("x2").values, X)


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, logreg_gui; print('numpy' in sys.modules, 'fit' in dir(logreg_gui))"
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"False", b"True"]


def test_the_course_prediction(real_file):
    data = np.loadtxt(real_file("ex2data1.txt"), delimiter=",")
    assert fit(data[:, :2], data[:, 2]).predict_proba([45, 85]) == pytest.approx([0.776], abs=5e-4)


def test_numpy_scalars_are_exported_as_plain_values(tmp_path):
    x, y = overlapping()
    label = pd.Series(y, name=np.str_("passed"))
    logreg_gui.fit(x, label, seed=np.int64(3), l2=np.float32(1)).export(tmp_path / "model.json")
    saved = json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))
    assert (saved["label"], saved["settings"]["seed"], saved["settings"]["l2"]) == ("passed", 3, 1)
