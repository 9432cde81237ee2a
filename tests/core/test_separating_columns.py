import numpy as np
import pytest
import statsmodels.api as sm

import logreg_gui
from logreg_gui.cli.fit_report import fit_report
from logreg_gui.core.evaluation.summary import Summary
from tests.problems import fit, overlapping

X, Y = overlapping(features=2)
RARE = np.isin(np.arange(len(Y)), np.flatnonzero(Y == 0)[:6])
PEER = sm.Logit(Y[~RARE], sm.add_constant(X[~RARE])).fit(disp=False)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "column, words",
    [
        (np.where(RARE, "unpaid", "clerk"), "“job” is “unpaid”, “y” is 0"),
        (np.where(RARE, "absent", "clerk"), "“job” is “absent”, “y” is 0"),  # the reference level
        (RARE * np.arange(1.0, len(Y) + 1), "“job” is above 0, “y” is 0"),
        (1.0 - RARE, "“job” is below 1, “y” is 0"),
    ],
)
def test_the_column_is_named_and_the_others_keep_their_errors(column, words):
    result = logreg_gui.fit({"a": X[:, 0], "b": X[:, 1], "job": column, "y": Y}, "y")
    assert result.status == "separable"
    assert words in " ".join(result.to_json()["notes"]) and words in fit_report(result, {})
    errors = list(result.standard_errors.values())
    assert errors[1:] == [*(pytest.approx(error, rel=1e-5) for error in PEER.bse[1:]), None]
    assert result.aic == pytest.approx(PEER.aic + 2)


def test_columns_that_separate_only_together_are_both_named():
    noise = np.random.default_rng(1).normal(size=len(Y))
    summary = Summary(fit(np.c_[X, noise, noise + RARE], Y))
    assert [note.values["unknown"] for note in summary.notes] == [["x3", "x4"]]


def test_a_run_that_is_short_of_the_other_weights_gets_the_name_but_no_errors():
    summary = Summary(fit(np.c_[X, RARE], Y, "gd", steps=5))
    assert (summary.status, summary.standard_errors) == ("separable", None)
    assert [note.values["name"] for note in summary.notes] == ["x3"]


def test_the_endometrial_errors_are_those_of_the_rows_that_nv_does_not_settle(real_file):
    table = np.loadtxt(real_file("endometrial.csv"), delimiter=",", skiprows=1)
    rest = table[table[:, 0] == 0]
    b, pi, eh = sm.Logit(rest[:, 3], sm.add_constant(rest[:, 1:3])).fit(disp=False).bse
    errors = Summary(fit(table[:, :3], table[:, 3])).standard_errors
    assert errors.pop("x1") is None
    assert errors == pytest.approx({"intercept": b, "x2": pi, "x3": eh}, rel=1e-5)
