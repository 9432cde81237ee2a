import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn import metrics

from tests.driver import LEFT
from tests.problems import overlapping

COUNTS = "true_negatives", "false_positives", "false_negatives", "true_positives"


@pytest.fixture
def evaluating(ui):
    ui.load(*overlapping(features=2))
    ui.tab("evaluate")


def train(ui):
    ui.page("train")
    ui.train()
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
    train(ui)
    check_against_scikit_learn(ui, ui.frame.data.test, "test")
    ui.press("evaluate_training")
    check_against_scikit_learn(ui, ui.rows, "training")
    ui.session.trainer.seek(0)
    check_against_scikit_learn(ui, ui.rows, "training")
    ui.session.trainer.reset()
    assert ui.text("accuracy") == "–" and not ui.find("roc").curves


def test_a_drag_of_the_threshold_is_live_and_one_undo_entry(ui, evaluating):
    train(ui)
    slider, stack = ui.find("threshold"), ui.session.editor.undo_stack
    before = ui.find("roc").grab().toImage()
    QTest.mousePress(slider, LEFT, pos=slider.rect().center())
    for tenths in (6, 7, 8):
        QTest.mouseMove(slider, QPoint(slider.width() * tenths // 10, 5))
    threshold = ui.frame.model.threshold
    assert threshold == pytest.approx(0.8, abs=0.03) and ui.find("roc").grab().toImage() != before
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
