"""The Effects and Predict tabs in the real window, against statsmodels and scikit-learn."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest
from scipy.special import expit

from logreg_gui.app import effects
from logreg_gui.core.data.formula import parse_formula
from logreg_gui.ui.export.renderer import Snapshot
from logreg_gui.ui.theme import LIGHT
from tests.core.test_effects import study
from tests.driver import LEFT
from tests.ui.tabs.test_many_classes import document_of, load, texts, train_on_words

approx = pytest.approx


@pytest.fixture
def peer(ui):
    document, terms = document_of(study(), solver="newton"), parse_formula("a * g + log(b)").terms
    ui.session.editor.load(replace(document, columns=replace(document.columns, terms=terms)))
    ui.tab("effects")
    ui.session.view_state.update(speed=0)
    ui.press("results_train")
    ui.settle()
    return smf.logit("y ~ a * g + np.log(b)", study()).fit(disp=0)


def panels(ui):
    ui.settle()
    return {effect.feature.name: effect for effect in ui.find("effects").found.panels}


def has_colour(image, colour):
    image = image.convertToFormat(image.Format.Format_RGB32)
    return (np.frombuffer(image.constBits(), np.uint32) == QColor(colour).rgb()).sum() > 200


def test_effects_follow_the_timeline_and_have_bands_only_at_the_end(ui, peer):
    ui.tab("effects")
    curve = panels(ui)["g"].curves[0]
    expected = [peer.predict(study().assign(g=level)).mean() for level in "pqr"]
    assert curve.probabilities == approx(expected, rel=1e-5) and (curve.low < expected).all()
    assert has_colour(ui.find("effects").grab().toImage(), LIGHT.classes[1])
    ui.session.trainer.seek(1)
    curve = panels(ui)["g"].curves[0]
    assert curve.low is None and curve.probabilities != approx(expected, rel=1e-3)
    assert "before the run converged" in ui.text("no_intervals")
    ui.menu("reset_run")
    ui.settle()
    assert ui.find("effects").found is None and not ui.find("effect_by").isVisible()


def test_a_click_enlarges_a_panel_and_the_picture_shows_the_choice(ui, peer):
    ui.tab("effects")
    ui.choose("effect_by", "g")
    assert [*panels(ui)] == ["a", "b"]
    plot = ui.find("effects")
    QTest.mouseClick(plot.viewport(), LEFT, pos=plot.cells()[1][1].center().toPoint())
    assert [*panels(ui)] == ["b"] and ui.find("effect").currentText() == "b"
    assert [curve.group for curve in panels(ui)["b"].curves] == [*"pqr"]
    ui.menu("copy_picture")
    ui.settle()
    assert has_colour(QGuiApplication.clipboard().image(), LIGHT.series[2])
    ui.choose("effect", "g")  # it cannot be split by itself
    assert len(panels(ui)["g"].curves) == 1 and ui.find("effect_by").currentText() == "Nothing"


def test_too_many_rows_are_sampled_and_the_page_says_so(ui, peer, monkeypatch):
    monkeypatch.setattr(effects, "_WORK_AT_REST", 1)
    ui.session.trainer.seek(2)
    ui.settle()
    assert "sample of 100 cases" in ui.text("chart_notes")
    assert panels(ui)["g"].curves[0].observed.cases.sum() == 400


def test_one_of_several_classes_can_be_split(ui):
    load(ui, study(classes=3), solver="newton")
    ui.train()
    ui.tab("effects")
    assert sum(curve.probabilities for curve in panels(ui)["a"].curves) == approx(1)
    assert not ui.find("effect_by").isVisible()
    ui.choose("effect_class", "2")
    ui.settle()
    ui.choose("effect_by", "g")
    assert [(c.label, c.group) for c in panels(ui)["a"].curves] == [(2, g) for g in "pqr"]


def test_the_strongest_words_have_effects_and_typed_words_have_pushes(ui):
    counter, peer = train_on_words(ui, texts())
    ui.tab("effects")
    order = np.argsort(-abs(peer.coef_[0]))[:3]
    words = counter.get_feature_names_out()[order]
    assert [*panels(ui)][:3] == [f"text~{word}" for word in words]
    ui.tab("predict")
    ui.find("value_text").insertPlainText(" ".join(words[::-1]))
    steps = ui.find("waterfall").steps(9)
    assert dict(steps) == approx(dict(zip(words, peer.coef_[0, order], strict=True)), abs=1e-3)


def test_the_form_starts_typical_and_loads_a_row_by_its_number(ui, peer):
    def check(row):
        p, (low, high) = peer.predict(row).item(), peer.get_prediction(row).conf_int()[0]
        assert ui.text("prediction") == f"Probability {p:.3f} that y is 1"
        assert ui.text("prediction_detail").startswith(f"95% interval {low:.3f} to {high:.3f}")
        plot = ui.find("waterfall")
        assert len(steps := plot.steps(2)) == 2 and steps[1][0] == "3 others"
        assert expit(plot.told.start + steps[0][1] + steps[1][1]) == approx(p, rel=1e-5)

    frame = study()
    typical = frame[:1].assign(a=frame["a"].median(), b=frame["b"].median(), g=frame["g"].mode())
    ui.tab("predict")
    check(typical)
    ui.type("row_number", "12")
    check(frame[11:12])
    ui.type("value_b", "2.5")
    check(frame[11:12].assign(b=2.5))
    assert ui.find("row_number").value() == 0
    ui.menu("copy_picture")
    ui.settle()
    assert has_colour(QGuiApplication.clipboard().image(), LIGHT.classes[1])
    ui.type("value_b", "-1")
    assert ui.text("prediction") == "No prediction" and ui.find("waterfall").told is None
    ui.press("use_typical")
    check(typical)
    ui.session.trainer.seek(1)
    assert "interval" not in ui.text("prediction_detail") and "converged" in ui.text("no_intervals")


def test_new_data_forgets_the_typed_row(ui, peer):
    ui.tab("predict")
    ui.type("value_a", "77")
    load(ui, study(51))
    ui.tab("predict")
    assert float(ui.text("value_a")) == study(51)["a"].median()


@pytest.mark.parametrize("tab", ["effects", "predict"])
def test_a_diverged_run_is_drawn_without_intervals(ui, tab):
    document = document_of(study().assign(b=1.0), solver="gd", rate=1e300, steps=20)
    ui.session.editor.load(document)
    ui.page("train")
    ui.train()
    ui.tab(tab)
    ui.window.grab()
    assert "no 95% intervals" in ui.text("no_intervals")


@pytest.mark.parametrize("tab", ["effects", "predict"])
def test_the_line_about_missing_intervals_has_a_button_that_gets_them(ui, tab):
    load(ui, study(), solver="newton")
    editor = ui.session.editor
    editor.change("L2", replace(editor.document, model=replace(editor.document.model, l2=5.0)))
    ui.settle()
    ui.train()
    ui.session.view_state.update(unpenalised=True)  # the second fit is only for Coefficients
    ui.tab(tab)
    assert "without a penalty" in ui.text("no_intervals")
    ui.press("get_there")
    ui.settle()
    assert editor.document.model.l2 == 0 and not ui.text("no_intervals")
    ui.session.trainer.seek(1)
    ui.settle()
    ui.press("get_there")
    ui.settle()
    assert ui.frame.step > 1 and not ui.text("no_intervals") and not ui.text("get_there")


def test_one_strong_effect_does_not_flatten_the_other_panels(ui):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(3000, 6)), columns=[*"abcdef"])
    load(ui, frame.assign(y=1 * (rng.random(3000) < expit(3 * frame.a - 4.5))), solver="newton")
    ui.train()
    ui.tab("effects")
    scales = dict(ui.find("effects").scales)
    assert scales.pop("a") == (0, 1) and {*scales.values()} == {(0, 0.2)}
    assert "scales differ" in ui.text("chart_notes")
    assert Snapshot.of(ui.session).size_for(["effects"]) == (1000, 520)
