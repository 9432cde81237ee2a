"""Counts, formulas and Firth's fit in the report and in a run's history."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from logreg_gui.core.data.dataset import Coding, Dataset, Feature
from logreg_gui.core.data.formula import parse_formula
from logreg_gui.files.exports.report import report_html
from logreg_gui.files.exports.run_history import export_history
from tests.files.test_report import Page, finished
from tests.problems import dataset, overlapping, rows_of

X, Y = overlapping(rows=90, features=2)
COUNTS = np.random.default_rng(0).integers(1, 6, 90)


def counted_and_repeated(**model):
    data = dataset(X[:60], Y[:60], (X[60:], Y[60:]))
    parts = (data.train, COUNTS[:60]), (data.test, COUNTS[60:])
    counted = [replace(rows, counts=n.astype(float)) for rows, n in parts]
    repeated = [rows_of(rows.x.repeat(n, axis=0), rows.y.repeat(n)) for rows, n in parts]
    return [finished(Dataset(data.coding, *rows), **model) for rows in (counted, repeated)]


def history(frame, folder):
    export_history(frame.run, folder / "history.csv")
    return pd.read_csv(folder / "history.csv")


@pytest.mark.parametrize("model", [{}, {"firth": True}, {"l2": 2, "degree": 2}])
def test_counts_give_the_report_and_the_history_of_repeated_rows(model, tmp_path):
    frames = counted_and_repeated(**model)
    ours, plain = (Page(report_html("", [frame, frame], [])) for frame in frames)
    # Rounding can part the scores of repeated rows, which then no longer tie on a curve.
    for one, other in zip(ours.rows, plain.rows, strict=True):
        if one[:1] in (["Area under the ROC curve"], ["Average precision"]):
            assert ours.numbers(one[0]) == pytest.approx(plain.numbers(one[0]), abs=5e-4)
        else:
            assert one == other
    assert f"on {COUNTS[:60].sum()} cases in 60 rows" in ours.text
    pd.testing.assert_frame_equal(*(history(frame, tmp_path) for frame in frames))


def test_firths_fit_is_named_and_has_no_aic_and_a_plain_test_loss(tmp_path):
    frame = counted_and_repeated(firth=True)[0]
    text = Page(report_html("", [frame], [])).text
    assert "from Firth's fit" in text and "Deviance" in text and not re.search(r"AIC \d", text)
    last = history(frame, tmp_path).iloc[-1]
    p = expit(X[60:] @ last[["x1", "x2"]].to_numpy() + last["intercept"])
    assert last["test_cost"] == pytest.approx(log_loss(Y[60:], p, sample_weight=COUNTS[60:]))


def test_the_report_leads_with_the_model_and_ends_with_the_solver():
    features = Feature("dose"), Feature("ward", ("west", "east"))
    terms = parse_formula("ill ~ dose*ward").terms
    coding = Coding(features, "ill", ("yes",), ("no",), terms=terms)
    rows = rows_of(np.column_stack([X[:, 0], X[:, 1] > 0]), Y)
    frame = finished(Dataset(coding, rows, notes=("Dropped 3 rows.",)))
    figures = [
        (name, f"plot of {name}", b"") for name in ("cost", "roc", "effects", "coefficients")
    ]
    page = report_html("", [frame], figures)
    order = (
        *("Predicting ill = yes on 90 rows", "ill ~ dose + ward + dose:ward", "ward=west"),
        *("Dropped 3 rows.", "plot of coefficients", "dose:ward=east", "plot of effects"),
        *("called yes", "plot of roc", "Newton", "plot of cost"),
    )
    assert sorted(order, key=page.index) == list(order)
