"""The threshold lesson's numbers, against scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression


def peer(student, threshold):
    x, y = student.rows.x, student.rows.y
    p = LogisticRegression(C=np.inf, tol=1e-10).fit(x, y).predict_proba(x)[:, 1]
    return y, p, p >= threshold


def test_dragging_trades_one_error_for_the_other(student):
    student.study("threshold")
    assert not student.done
    for threshold in (0.1, 0.3, 0.9):
        student.click(threshold, 0.2, plot=student.find("people_plot"))
        y, _, called = peer(student, threshold)
        (_, alarms), (misses, _) = metrics.confusion_matrix(y, called)
        assert student.bold == [misses, alarms]
    assert student.done == set(student.view.page.tasks)


def test_only_a_better_model_moves_the_roc_curve(student):
    student.study("threshold", 2)
    auc = student.bold[2]
    student.notch("threshold", 9)
    assert student.bold[2] == auc and student.done == {"high_recall"}
    student.slide("gap", 1)
    y, p, called = peer(student, 0.1)
    recalls = 100 * metrics.recall_score(y, called, average=None)[::-1]
    assert student.bold == pytest.approx([*recalls, metrics.roc_auc_score(y, p)], abs=6e-4)
    student.notch("threshold", 49)
    assert student.done == set(student.view.page.tasks)


def test_a_rare_class_spoils_precision_but_not_the_roc_curve(student):
    student.study("threshold", 3)
    before = student.find("roc").curves["training"]
    student.slide("ill", 0)
    assert student.bold[1] == 98 and student.bold[2] < 20 and student.done == {"rare"}
    after = student.find("precision-recall").curves["training"]
    assert after.auc == pytest.approx(before.auc, abs=0.01) and after.average_precision < 0.3
    student.slide("threshold", 0)
    y, _, called = peer(student, 0.01)
    assert student.bold[3] == pytest.approx(100 * metrics.precision_score(y, called), abs=0.06)
    assert student.done == set(student.view.page.tasks)
