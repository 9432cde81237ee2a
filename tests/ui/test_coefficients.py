import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QTextDocument
from PySide6.QtTest import QTest

from logreg_gui.app.storage.projects import snapshot
from logreg_gui.cli import main
from logreg_gui.core.data.formula import parse_formula
from logreg_gui.core.evaluation.odds_table import ratio_text
from logreg_gui.core.evaluation.statistics import Coefficient
from logreg_gui.files.project.archive import save_project
from tests.ui.export.test_writers import words
from tests.ui.tabs.test_many_classes import document_of, points, texts


def study(levels=("a", "b", "c"), rows=400):
    rng = np.random.default_rng(3)
    age, smoke = rng.normal(40, 10, rows), rng.integers(0, 2, rows)
    group = np.arange(rows) % len(levels)
    z = 0.1 * (age - 40) + 0.8 * smoke + 0.3 * (group == 1) - 0.5
    ill = (rng.logistic(size=rows) < z).astype(int)
    return pd.DataFrame({"group": np.take(levels, group), "smoke": smoke, "age": age, "ill": ill})


def fit(ui, frame, formula=None, **options):
    document = document_of(frame, **{"solver": "newton", **options})
    if formula:
        columns = replace(document.columns, terms=parse_formula(formula).terms)
        document = replace(document, columns=columns)
    ui.session.editor.load(document, "study")
    ui.session.view_state.update(speed=0)
    ui.tab("coefficients")
    press(ui, "results_train")


def press(ui, *names):
    for name in names:
        ui.press(name)
        ui.settle()


def copied(ui, button="copy_table"):
    """Each line's cells, by its first."""
    ui.press(button)
    lines = (line.split("\t") for line in QGuiApplication.clipboard().text().splitlines())
    table = {}
    for name, *cells in lines:
        table.setdefault(name, cells)
    return table


def figures(text):
    return [float(part) for part in text.replace("(", "").replace(")", "").split() if part != "to"]


@pytest.mark.parametrize(
    ("ratios", "text"),
    [
        ((3.5712, 1.2705, 10.04), "3.57 (1.27 to 10.0)"),
        ((0.9999961, 0.999962, 1.00003), "0.999996 (0.999962 to 1.000030)"),
        ((2.0, 1.003, 9.996), "2.00 (1.003 to 10.0)"),
        ((3.5712, 3.5701, 3.5723), "3.5712 (3.5701 to 3.5723)"),
        ((1500, 2e-7, math.inf), "1,500 (2.00e−07 to ∞)"),
    ],
)
def test_a_ratio_has_the_digits_that_tell_something(ratios, text):
    weight, low, high = map(math.log, ratios)
    assert ratio_text(Coefficient("", weight, low=low, high=high)) == text


def test_the_table_with_an_interaction_is_that_of_statsmodels(ui):
    fit(ui, data := study(), "ill ~ age + group*smoke")
    peer, table = smf.logit("ill ~ age + group*smoke", data).fit(disp=0), copied(ui)
    assert table["group=a"][0] == "1 (reference)"
    names = {"age": "age", "group=c": "group[T.c]", "group=b:smoke": "group[T.b]:smoke"}
    for own, theirs in names.items():
        expected = np.exp([peer.params[theirs], *peer.conf_int().loc[theirs]])
        assert figures(table[own][0]) == pytest.approx(expected, rel=5e-3)
    assert table["group=c"][1] == f"{peer.pvalues['group[T.c]']:.3f}"
    assert f"AIC {peer.aic:.2f}" in ui.text("chart_notes")
    exact = [*map(float, copied(ui, "copy_digits")["age"][:2])]
    assert exact == pytest.approx([peer.params["age"], peer.bse["age"]], rel=1e-7)


def test_profile_intervals_tests_and_the_order_of_influence(ui):
    fit(ui, data := study())
    press(ui, "profile", "term_tests", "by_influence")
    full, table = smf.logit("ill ~ age + smoke + group", data).fit(disp=0), copied(ui)
    chi2 = 2 * (full.llf - smf.logit("ill ~ age + smoke", data).fit(disp=0).llf)
    assert table["group"][2].startswith(f"χ²(2) = {chi2:.2f}")
    assert [*table][1:4] == ["age", "smoke", "group"] and "profile" in table["Term"][0]
    high = float(copied(ui, "copy_digits")["smoke"][5])
    held = smf.logit("ill ~ age + group", data, offset=high * data.smoke).fit(disp=0)
    assert 2 * (full.llf - held.llf) == pytest.approx(3.841459, abs=1e-3)


def test_users_text_stays_text_on_the_clipboard(ui):
    fit(ui, study(("<b>x", "=1+1", "z")).rename(columns={"age": "@age"}))
    assert {"'@age", "group==1+1"} <= {*copied(ui)}
    page = QTextDocument()
    page.setHtml(QGuiApplication.clipboard().mimeData().html())
    assert {"<b>x", "\u2060=1+1", "1 (reference)"} <= {*page.toPlainText().splitlines()}


def test_an_earlier_step_has_estimates_and_no_intervals(ui):
    fit(ui, study())
    ui.session.trainer.seek(1)
    ui.settle()
    expected = math.exp(ui.frame.model.weights[2])
    assert [*map(float, copied(ui)["smoke"])] == pytest.approx([expected], rel=5e-3)
    assert ui.text("get_there") == "Go to the last step" and not ui.text("profile")
    press(ui, "get_there")
    assert " to " in copied(ui)["smoke"][0] and len(ui.session.timeline.runs) == 1


def test_a_penalised_model_gets_intervals_only_from_a_second_fit(ui):
    fit(ui, data := study(), l2=30.0)
    assert "without a penalty" in ui.text("no_intervals") and not ui.text("copy_digits")
    press(ui, "get_there")
    peer = smf.logit("ill ~ age + smoke + group", data).fit(disp=0)
    assert float(copied(ui, "copy_digits")["smoke"][0]) == pytest.approx(peer.params["smoke"])
    assert "no penalty" in ui.text("chart_notes") and ui.frame.problem.settings.l2 == 30
    press(ui, "get_there")
    assert " to " not in copied(ui)["smoke"][0]


def test_separable_classes_are_offered_firths_fit(ui):
    fit(ui, pd.DataFrame({"x": [0.0, 1, 2, 3], "y": [0, 0, 1, 1]}))
    assert "separable" in ui.text("no_intervals") and " to " not in copied(ui)["x"][0]
    press(ui, "get_there", "profile")
    assert "Firth" in ui.text("chart_notes") and " to " in copied(ui)["x"][0]


def test_every_line_can_be_scrolled_to_and_is_exported(ui, tmp_path):
    levels = [f"level{k:02}" for k in range(45)]
    fit(ui, study(levels, rows=1500))
    press(ui, "profile")
    plot, seen = ui.find("coefficients"), set()
    for _ in range(4):
        plot.grab()
        seen |= {line.label for line in plot.drawn.values()}
        assert len(plot.drawn) < 45
        QTest.keyClick(ui.find("coefficient_scroll"), Qt.Key_PageDown)
    assert {*levels, "age"} <= seen
    save_project(tmp_path / "a.logreg", snapshot(ui.session))
    picture = tmp_path / "a.svg"
    main(["render", str(tmp_path / "a.logreg"), "-o", str(picture), "--plot", "coefficients"])
    table = copied(ui)
    assert {*levels, table["Term"][0], table["age"][0]} <= {*words(picture)}


def test_several_classes_are_each_compared_with_the_first(ui):
    fit(ui, points(), l2=1.0)
    weights, table = ui.frame.model.weights, copied(ui)
    assert {"k01 against k00", "k02 against k00"} <= {*table}
    assert float(table["a"][0]) == pytest.approx(math.exp(weights[1, 0] - weights[0, 0]), rel=5e-3)


def test_words_show_only_the_strongest(ui):
    fit(ui, texts(2, rows=300), text=("text",), l2=1.0)
    model = ui.frame.model
    strongest = {model.basis.names[i] for i in np.argsort(-np.abs(model.weights))[:30]}
    assert len(model.weights) > 30 and {name for name in copied(ui) if "~" in name} == strongest


def test_counted_rows_give_the_table_of_the_repeated_rows(ui):
    data = study()[["group", "smoke", "ill"]]
    fit(ui, data)
    press(ui, "by_influence", "profile", "term_tests")
    repeated = copied(ui)
    grouped = data.value_counts().reset_index()[["group", "smoke", "count", "ill"]]
    document = document_of(grouped, solver="newton")
    columns = replace(document.columns, features=("group", "smoke"), counts="count")
    ui.session.editor.load(replace(document, columns=columns), "counted")
    ui.tab("coefficients")
    press(ui, "train_first")
    assert len(ui.rows) == 12 and copied(ui) == repeated


def test_a_diverged_run_is_drawn_and_offered_newton(ui):
    fit(ui, study(), solver="gd", rate=1e300, steps=20)
    press(ui, "by_influence", "with_weights")
    ui.find("coefficients").grab()
    assert ui.text("get_there") == "Fit with Newton" and " to " not in copied(ui)["age"][0]
    press(ui, "get_there")
    assert " to " in copied(ui)["age"][0]


def test_the_plot_has_a_menu_and_can_be_animated(ui, tmp_path):
    fit(ui, study())
    viewport = ui.find("coefficients").viewport()
    at = viewport.rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Mouse, at, viewport.mapToGlobal(at))
    QGuiApplication.sendEvent(viewport, event)
    assert ui.find("plot_menu").isVisible()
    ui.find("plot_menu").close()
    ui.press("export_result")
    menu = ui.find("export_menu")
    entry = next(one for one in menu.actions() if one.objectName() == "export_animation")
    QTest.mouseClick(menu, Qt.LeftButton, pos=menu.actionGeometry(entry).center())
    ui.press("picture_save")
    ui.pick_file(tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames > 2 and animation.width == 880
