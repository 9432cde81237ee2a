from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from sklearn import metrics

from tests.driver import LEFT
from tests.own_data import fit
from tests.problems import overlapping

COUNTS = "true_negatives", "false_positives", "false_negatives", "true_positives"


@pytest.fixture
def evaluating(ui):
    ui.load(*overlapping(features=2))
    ui.tab("evaluate")


def check_against_scikit_learn(ui, rows, curve, threshold=0.5):
    p = ui.frame.model.probabilities(rows.x)
    called = p >= threshold
    counts = metrics.confusion_matrix(rows.y, called).ravel().tolist()
    assert [int(ui.text(name)) for name in COUNTS] == counts
    assert ui.text("precision") == f"{metrics.precision_score(rows.y, called):.1%}"
    assert ui.text("recall") == f"{metrics.recall_score(rows.y, called):.1%}"
    assert ui.text("f1") == f"{metrics.f1_score(rows.y, called):.3f}"
    assert ui.text("baseline") == f"{max(rows.y.mean(), 1 - rows.y.mean()):.1%}"
    assert ui.find("roc").curves[curve].auc == pytest.approx(metrics.roc_auc_score(rows.y, p))


def test_metrics_for_training_and_test_rows(ui, evaluating):
    assert ui.text("accuracy") == "–"
    ui.press("evaluate_test")  # there are no test rows yet, so it offers to hold some out
    ui.choose("test_kind", "A share of each class")
    ui.page("train")
    ui.train()
    ui.tab("evaluate")
    check_against_scikit_learn(ui, ui.frame.data.test, "test")
    ui.press("evaluate_training")
    check_against_scikit_learn(ui, ui.rows, "training")
    ui.session.trainer.seek(0)
    check_against_scikit_learn(ui, ui.rows, "training")
    ui.press("reset")
    assert ui.text("accuracy") == "–" and not ui.find("roc").curves


def test_a_drag_of_the_threshold_is_live_and_one_undo_entry(ui, evaluating):
    ui.train()
    slider, stack = ui.find("threshold"), ui.session.editor.undo_stack
    before = ui.canvas.grab().toImage()
    QTest.mousePress(slider, LEFT, pos=slider.rect().center())
    for tenths in (6, 7, 8):
        QTest.mouseMove(slider, QPoint(slider.width() * tenths // 10, 5))
    threshold = ui.frame.model.threshold
    assert threshold == pytest.approx(0.8, abs=0.03) and ui.canvas.grab().toImage() != before
    check_against_scikit_learn(ui, ui.rows, "training", threshold)
    QTest.mouseRelease(slider, LEFT)
    assert stack.count() == 1
    ui.menu("undo")
    assert ui.frame.model.threshold == 0.5 and slider.value() == 50
    QTest.keyClick(slider, Qt.Key_Right)
    assert ui.session.editor.document.threshold == 0.51


def test_a_typed_threshold_is_exact_and_checked(ui, evaluating):
    ui.type("threshold_value", "0.004")
    ui.type("threshold_value", "1")
    assert "between 0 and 1" in ui.text("banner_text")
    assert ui.session.editor.document.threshold == 0.004


def test_coefficients_are_refused_with_a_penalty_and_then_reached(ui, evaluating):
    editor = ui.session.editor
    penalised = replace(editor.document.model, l2=3)
    editor.change("Penalty", replace(editor.document, model=penalised))
    ui.train()
    ui.press("coefficients")
    ui.settle()
    assert "without a penalty" in ui.text("coefficients_why") and not ui.find("copy").isEnabled()
    ui.press("get_there")
    ui.settle()
    ui.press("copy")
    copied = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    peer = sm.Logit(ui.rows.y, sm.add_constant(ui.rows.x)).fit(disp=0)
    expected = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues])
    assert np.array(copied[1:4])[:, 1:5].astype(float) == pytest.approx(expected, rel=1e-4)
    shown = np.array(ui.cells("coefficient_table"))[:, 1:5].astype(float)
    assert shown == pytest.approx(expected, rel=6e-3)
    assert f"AIC {peer.aic:.2f}" in ui.text("coefficients_summary")
    assert editor.document.model == penalised and "no penalty" in ui.text("coefficients_summary")


def test_the_table_does_not_undo_the_penalty_that_cured_separation(ui, evaluating):
    ui.load([0, 1, 2, 3], [0, 0, 1, 1])
    ui.train()
    ui.session.trainer.apply(ui.session.analysis.advice.fix)
    ui.settle()
    ui.press("coefficients")
    ui.settle()
    ui.press("get_there")
    ui.settle()
    assert "“x1” is above 1" in ui.text("coefficients_why") and not ui.text("get_there")
    assert ui.session.editor.document.model.penalised and ui.frame.status == "converged"


def test_an_earlier_step_offers_the_last_one(ui, evaluating):
    ui.train()
    ui.session.trainer.seek(1)
    ui.press("coefficients")
    ui.settle()
    assert ui.text("get_there") == "Go to the last step"
    ui.press("get_there")
    ui.settle()
    assert ui.find("coefficient_table").isVisible() and len(ui.session.timeline.runs) == 1


def test_separable_classes_get_a_reason_and_no_table(ui, evaluating):
    ui.load([0, 1, 2, 3], [0, 0, 1, 1])
    fit(ui)
    ui.press("coefficients")
    ui.settle()
    assert "separable" in ui.text("coefficients_why") and not ui.text("get_there")
