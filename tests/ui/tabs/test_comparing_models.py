"""AIC, test loss and the likelihood-ratio test in the Runs tab."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.metrics import log_loss

from logreg_gui.core.data.dataset import Coding, Feature
from logreg_gui.core.data.formula import parse_formula
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.training.history import difference
from logreg_gui.core.training.naming import AutomaticName, named
from tests.files.test_report import finished
from tests.own_data import fit
from tests.problems import dataset, overlapping
from tests.ui.tabs.test_runs_tab import click, names, train

X, Y = overlapping(rows=160, features=3)


def fit_with(ui, *features):
    editor = ui.session.editor
    columns = replace(editor.document.columns, features=features)
    editor.change("Features", replace(editor.document, columns=columns, holdout=Holdout(0.25)))
    ui.settle()
    fit(ui)
    ui.tab("runs")
    return sm.Logit(ui.rows.y, sm.add_constant(ui.rows.x)).fit(disp=0), ui.frame.data.test


def test_nested_runs_are_compared_as_statsmodels_does(ui):
    ui.load(X, Y)
    peers = [fit_with(ui, "x1", "x2", "x3"), fit_with(ui, "x1")]
    assert names(ui) == ["With x2 and x3", "Without x2 and x3"] and not ui.text("ratio_test")
    click(ui, 0, 0)
    for cells, (peer, test) in zip(ui.cells("runs"), peers, strict=True):
        loss = log_loss(test.y, peer.predict(sm.add_constant(test.x)))
        assert cells[-2:] == [f"{loss:.4g}", f"{peer.aic:.1f}"] and "*" not in cells[3]
    chi2 = 2 * (peers[0][0].llf - peers[1][0].llf)
    assert f"χ² = {chi2:.2f}, df = 2" in ui.text("ratio_test")
    assert "Run 1 fits better" in ui.text("ratio_test")
    ui.session.trainer.seek(1)
    assert [cells[-1] for cells in ui.cells("runs")] == ["", ""]
    assert "last step" in ui.text("ratio_test")
    fit_with(ui, "x2", "x3")
    click(ui, 1, 0)
    assert "Neither model is the other" in ui.text("ratio_test")


def test_a_penalised_run_has_no_aic_and_one_model_has_no_test(ui):
    ui.load(X, Y)
    ui.tab("runs")
    train(ui, 1)
    assert ui.find("runs").isColumnHidden(7) and ui.find("runs").isColumnHidden(6)
    train(ui, 0)
    click(ui, 0, 0)
    assert [bool(cells[7]) for cells in ui.cells("runs")] == [False, True]
    assert not ui.find("runs").isColumnHidden(7) and not ui.text("ratio_test")


def run_of(formula="y ~ x1 + x2 + x3", levels=None, y=Y):
    features = Feature("x1"), Feature("x2"), Feature("x3", levels)
    data = dataset(np.column_stack([X[:, :2], X[:, 2] > 0]), y)
    coding = Coding(features, terms=parse_formula(formula).terms)
    return finished(replace(data, coding=coding), AutomaticName()).run


@pytest.mark.parametrize(
    ("models", "expected"),
    [
        ([{}, {"formula": "y ~ x1*x2 + x3"}], ["Without x1:x2", "With x1:x2"]),
        ([{"formula": f"y ~ {t} + x3"} for t in ("x1*x2", "x2*x1")], ["Newton"] * 2),
        (
            [{"levels": ("a", "b")}, {"levels": ("b", "a")}, {}],
            ["Against x3=a", "Against x3=b", "As numbers"],
        ),
    ],
)
def test_runs_are_named_by_their_terms(models, expected):
    assert [run.name for run in named([run_of(**model) for model in models])] == expected


def test_other_terms_are_comparable_only_on_the_same_cases():
    plain, formula = run_of().segment, "y ~ x1*x2 + x3"
    assert difference(plain, run_of(formula).segment) is None
    assert difference(plain, run_of(formula, y=Y[::-1]).segment) == "other data"
