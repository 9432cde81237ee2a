"""The suggested threshold, the worst rows, counts and the pictures of the Evaluate tab."""

import re
from base64 import b64decode
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from logreg_gui.app.storage import projects
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.data.table import points_table
from logreg_gui.files.project.archive import load_project, save_project
from logreg_gui.files.reading import read_table
from tests.own_data import click_cell, fit, saved
from tests.problems import overlapping

X, Y = overlapping(features=2)


def evaluate(ui, **changes):
    editor = ui.session.editor
    editor.change("Change", replace(editor.document, questions=(), **changes))
    ui.settle()
    fit(ui)
    ui.tab("evaluate")


def test_the_suggestion_ignores_the_test_rows(ui):
    ui.load(X, Y)
    evaluate(ui, holdout=Holdout(table=points_table(X[:50], 1 - Y[:50])))
    assert ui.find("evaluate_test").isChecked()
    ui.press("use_suggested")
    p = ui.frame.model.probabilities(X)
    alarms, hits, _ = metrics.roc_curve(Y, p)
    youden = metrics.balanced_accuracy_score(Y, p >= ui.frame.threshold, adjusted=True)
    assert youden == pytest.approx((hits - alarms).max())
    assert not ui.find("use_suggested").isEnabled()
    # Rows of a separate table are not the user's table's rows of the same number.
    click_cell(ui, "worst_rows", 0, 0)
    assert not len(ui.session.view_state.selection) and not ui.text("worst_in_table")


@pytest.mark.parametrize("rows", [200, 8000])
def test_the_worst_rows_are_picked_in_the_table_and_on_the_canvas(ui, rows):
    x, y = overlapping(rows=rows, features=2)
    ui.load(x, y)
    evaluate(ui, holdout=Holdout(0.3))
    test = ui.frame.data.test
    worst = test.source[np.argsort(-abs(test.y - ui.frame.model.probabilities(test.x)))[:10]]
    assert [int(cells[0]) for cells in ui.cells("worst_rows")] == (worst + 1).tolist()
    ui.press("worst_in_table")
    ui.settle()
    assert ui.find("data_table").isVisible()
    assert ui.find("data_table").picked_rows().tolist() == sorted(worst)
    ui.tab("evaluate")
    click_cell(ui, "worst_rows", 2, 0)
    ui.press("worst_on_canvas")
    assert ui.canvas.isVisible() and ui.session.view_state.selection.tolist() == [worst[2]]


def test_counted_rows_in_the_classes_own_names(ui, tmp_path):
    counts = np.random.default_rng(0).integers(1, 50, len(Y))
    table = pd.DataFrame({"dose": X[:, 0], "n": counts, "state": np.where(Y, "relapsed", "free")})
    ui.open(saved(tmp_path, table))
    columns = replace(ui.session.editor.document.columns, features=("dose",), counts="n")
    evaluate(ui, columns=columns)
    p = ui.frame.model.probabilities(X[:, :1])
    specificity = metrics.recall_score(Y, p >= 0.5, pos_label=0, sample_weight=counts)
    assert ui.text("specificity") == f"{specificity:.1%}"
    assert ui.text("specificity_meaning") == "of “free” are called “free”"
    assert ui.text("evaluate_summary") == f"{counts.sum():,} cases"
    area = metrics.average_precision_score(Y, p, sample_weight=counts)
    assert ui.find("precision-recall").accessibleDescription() == f"training AP {area:.3f}"
    worst = abs(Y - p).argmax()
    first = ui.cells("worst_rows")[0]
    assert first[:2] == [str(worst + 2), table.state[worst]] and first[3] == str(counts[worst])


def test_the_chosen_class_is_in_the_plots_and_in_their_picture(ui, tmp_path):
    ui.menu("sample_iris")
    ui.settle()
    evaluate(ui)
    ui.choose("evaluated_class", ui.frame.data.coding.class_name(1))
    p = ui.frame.model.probabilities(ui.rows.x)[:, 1]
    auc = metrics.roc_auc_score(ui.rows.y == 1, p)
    assert ui.find("roc").curves["training"].auc == pytest.approx(auc)
    assert not ui.text("use_suggested")
    save_project(tmp_path / "iris.logreg", projects.snapshot(ui.session))
    ui.session.view_state.update(evaluated_class=0)
    projects.restore(ui.session, load_project(tmp_path / "iris.logreg"))
    ui.settle()
    ui.menu("export_report")
    ui.pick_file(tmp_path / "report.html")
    pictures = re.findall(r"base64,([^\"]*)", (tmp_path / "report.html").read_text("utf-8"))
    about = [svg for svg in map(b64decode, pictures) if b"versicolor, against" in svg]
    assert len(about) == 3 and f"AUC {auc:.3f}".encode() in about[0]


@pytest.mark.parametrize("classes", [2, 3])
def test_overflowing_scores_and_test_rows_of_one_class_are_drawn(ui, tmp_path, classes):
    table = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": np.arange(len(Y)) % classes})
    ui.open(saved(tmp_path, table))
    evaluate(
        ui, holdout=Holdout(table=read_table(saved(tmp_path, table[table.y == 1], "t.csv")).table)
    )
    model = ui.frame.model
    ui.session.trainer.set_weights(replace(model, weights=np.sign(model.weights) * 1e305))
    ui.tab("evaluate")
    ui.window.grab()
    assert list(ui.find("calibration").curves) == ["training"] and len(ui.cells("worst_rows")) == 10
