from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import logreg_gui
from logreg_gui.app.storage.projects import snapshot
from logreg_gui.cli import main
from logreg_gui.core import progress
from logreg_gui.files.project.archive import save_project
from tests.driver import wait_until
from tests.ui.export.test_writers import words
from tests.ui.tabs.test_many_classes import document_of, points, texts


def show(ui, frame, **options):
    ui.session.editor.load(document_of(frame, **options), "points")
    ui.session.view_state.update(speed=0)
    ui.tab("validate")
    return ui.find("validation")


def test_the_best_is_what_auto_chooses_and_needs_no_run(ui):
    show(ui, frame := points(2, rows=60))
    ui.choose("folds", "3")
    ui.settle()
    best = logreg_gui.fit(frame[["a", "b"]], frame["kind"], l2="auto", cv=3).chosen["l2"]
    assert ui.text("picked_value") == f"λ = {best:g}, the best" and not ui.session.timeline.runs


def test_a_drag_and_the_keys_show_that_model(ui):
    plot = show(ui, points(2, rows=60))
    height = np.mean(plot.extent[2:])
    ui.drag((-1, height), (1, height), plot=plot)
    ui.key(Qt.Key_Right)
    assert ui.text("picked_value").startswith("λ = 20")
    x = ui.rows.x / ui.rows.x.std(axis=0)
    peer = LogisticRegression(C=1 / 20, tol=1e-10).fit(x, ui.rows.y)
    shown = {name: float(weight) for name, weight in ui.cells("picked_weights")}
    expected = peer.coef_[0] / ui.rows.x.std(axis=0)
    assert [shown["a"], shown["b"]] == pytest.approx(expected, rel=1e-3)
    loss = log_loss(ui.rows.y, peer.predict_proba(x))
    assert f"Training loss {loss:.4g}" in ui.text("picked_figures")
    assert ui.find("picked_model").isVisible()


def test_using_a_value_trains_it_with_an_able_solver_in_one_undo_step(ui):
    plot = show(ui, points(2, rows=60), solver="sgd")
    before = ui.session.editor.document
    ui.choose("validated", "L1 penalty λ")
    ui.settle()
    ui.click(0, np.mean(plot.extent[2:]), plot=plot)
    shown = dict(ui.cells("picked_weights"))
    ui.press("use_value")
    ui.settle()
    assert ui.frame.status == "converged" and ui.frame.problem.settings.l1 == 1
    assert ui.frame.model.weights == pytest.approx([float(shown[n]) for n in "ab"], rel=1e-3)
    ui.menu("undo")
    assert ui.session.editor.document == before


def test_it_can_be_cancelled_and_started_again(ui, monkeypatch):
    def for_ever(*_):
        while True:
            progress.report()

    ui.session.editor.load(document_of(points(2, rows=60)), "points")
    with monkeypatch.context() as patch:
        patch.setattr("logreg_gui.app.validator.validate", for_ever)
        ui.menu("tab_validate")
        wait_until(ui.find("cancel").isVisible)
        ui.press("cancel")
        wait_until(lambda: ui.text("validate_again"))
    ui.press("validate_again")
    ui.settle()
    assert "the best" in ui.text("picked_value") and not ui.text("validate_again")


def test_it_follows_the_document_and_offers_only_what_applies(ui):
    plot = show(ui, points(2, rows=60))
    editor = ui.session.editor
    editor.change("", replace(editor.document, model=replace(editor.document.model, firth=True)))
    ui.settle()
    assert ui.text("picked_value").startswith("degree") and ui.find("validated").count() == 1
    plot = show(ui, texts(3, rows=90), text=("text",), l2=1.0)
    assert (
        ui.find("validated").findText("Degree") < 0
        and ": text~" in ui.cells("picked_weights")[0][0]
    )
    ui.load([0, 1, 2], [0, 0, 1])
    ui.tab("validate")
    assert "2 or more" in plot.validator.why and not ui.text("use_value")


def test_a_saved_choice_is_exported_without_a_run(ui, tmp_path):
    plot = show(ui, points(3, rows=90))
    ui.choose("validated", "Degree")
    ui.settle()
    ui.click(2, np.mean(plot.extent[2:]), plot=plot)
    save_project(tmp_path / "a.logreg", snapshot(ui.session))
    picture = tmp_path / "a.svg"
    main(["render", str(tmp_path / "a.logreg"), "-o", str(picture), "--plot", "validation,paths"])
    assert {"degree 2", "held-out rows", "Paths of the weights"} <= {*words(picture)}
