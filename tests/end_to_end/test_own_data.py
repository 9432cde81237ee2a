"""From real files to models and predictions, through the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication

from logreg_gui.geometry.projection import ProjectionKind
from tests.own_data import click_cell, finish, fit, saved
from tests.problems import overlapping


def test_horse_colic_has_19_of_67_test_errors(ui, real_file):
    ui.open(real_file("horseColicTraining.txt"))
    ui.tab("evaluate")
    ui.press("hold_out")
    ui.choose("test_kind", "A separate file…")
    ui.pick_file(real_file("horseColicTest.txt"))
    ui.train()
    ui.tab("evaluate")
    assert "test errors: 19 of 67" in ui.text("status")
    assert int(ui.text("false_positives")) + int(ui.text("false_negatives")) == 19
    assert ui.text("accuracy") == "71.6%"


def test_the_titanic_model_keeps_all_418_rows(ui, real_file, tmp_path):
    ui.open(real_file("titanic_train.csv"))
    assert fit(ui)["intercept"] == pytest.approx(5.6374, abs=1e-4)
    ui.tab("predict")
    ui.press("score_file")
    ui.pick_file(real_file("titanic_test.csv"))
    ui.pick_file(tmp_path / "scored.csv")
    given, scored = pd.read_csv(real_file("titanic_test.csv")), pd.read_csv(tmp_path / "scored.csv")
    assert len(scored) == 418
    pd.testing.assert_frame_equal(scored[given.columns], given)
    gaps = given["Age"].isna() | given["Fare"].isna()
    assert scored["prediction"].isna().equals(gaps) and scored["reason"].notna().equals(gaps)
    assert "Scored 331 of 418 rows" in ui.text("scored")


def test_the_course_predicts_0_776(ui, real_file):
    ui.open(real_file("ex2data1.txt"))
    ui.train()
    ui.tab("predict")
    ui.type("value_x1", "45")
    ui.type("value_x2", "85")
    assert "0.776" in ui.text("prediction")


def test_names_with_spaces_and_quoted_thousands(ui, tmp_path):
    text = 'City Tier,Net Sales,Bought\n1," 67,311,748 ",1\n3," 1,204 ",0\n2," 980 ",1\n'
    ui.open(saved(tmp_path, text))
    assert not ui.dialogs()
    assert ui.session.editor.document.columns.features == ("City Tier", "Net Sales")
    assert ui.rows.x.tolist() == [[1, 67_311_748], [3, 1204], [2, 980]]


ASKING = {
    "Default.xlsx",
    "breast-cancer-wisconsin.data",
    "challenger_data.csv",
    "winequality-red.csv",
    "titanic_test.csv",
}
"""Files that raise a question."""


@pytest.mark.parametrize(
    "name, rows, intercept",
    [
        ("testSet.txt", 100, 14.752147),
        ("ex2data2.txt", 118, None),
        ("binary.csv", 400, -3.449548),
        ("Default.xlsx", 10_000, -10.869045),
        ("challenger_data.csv", 23, 15.042902),
        ("breast-cancer-wisconsin.data", 683, -10.103942),
        ("iris.csv", 100, -42.637804),
        ("titanic_test.csv", 331, None),
        ("Aktienkauf.csv", 700, -1.667913),
        ("watermelon3_0a.csv", 17, -4.42886),
        ("watermelon3_0_gbk.csv", 17, None),
        ("sonar.csv", 208, None),
        ("ionosphere.csv", 351, None),
        ("bank.csv", 4521, None),
        ("winequality-red.csv", 1599, None),
        ("drawdata.csv", None, None),
    ],
)
def test_a_real_file_opens_trains_and_shows_in_every_tab(ui, real_file, name, rows, intercept):
    ui.open(real_file(name))
    assert bool(ui.session.editor.prepared.question) == (name in ASKING)
    if name == "iris.csv":
        click_cell(ui, "class_list", "Iris-setosa", 2)
    while ui.session.editor.prepared.question:
        finish(ui)
    assert len(ui.rows) == (rows or len(pd.read_csv(real_file(name))))
    weights = fit(ui)
    assert ui.frame.status.value in ("converged", "separable")
    if intercept:
        assert weights["intercept"] == pytest.approx(intercept, abs=1e-5)
    ui.page("data")
    ui.window.grab()
    for tab in ("predict", "evaluate"):
        ui.tab(tab)
        ui.window.grab()
    z = ui.frame.model.scores(ui.rows.x)
    right = np.mean((z >= 0 if z.ndim == 1 else z.argmax(axis=1)) == ui.rows.y)
    shown = ui.text("accuracy") if z.ndim == 1 else ui.text("class_summary").split()[1]
    assert shown == f"{right:.1%}"


def test_libsvm_is_refused_by_name(ui, real_file):
    ui.open(real_file("heart_scale"))
    assert "LIBSVM" in ui.answer()


def test_the_admissions_table_is_the_published_one(ui, real_file):
    ui.open(real_file("binary.csv"))
    click_cell(ui, "features", "rank", 3)
    ui.tab("coefficients")
    ui.session.view_state.update(speed=0)
    ui.press("train_first")
    ui.settle()
    assert "gpa\t2.23 (1.17 to 4.28)\t0.015" in ui.find("coefficients").accessibleDescription()
    assert "AIC 470.52" in ui.text("chart_notes")


def resavings(frame, header):
    def text(**options):
        return frame.to_csv(**{"index": False, "header": header, **options})

    plain = text()
    yield from (text(sep=mark) for mark in "\t; ")
    yield frame.to_string(index=False, header=header, float_format="%.6f")
    yield text(sep=";", decimal=",")
    yield text(quoting=1)
    yield from (plain.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n"))
    yield from (start + plain for start in ("A title\n\n", "# a comment\n", "sep=,\n"))
    yield from (plain.encode(name) for name in ("utf-8-sig", "utf-16"))
    yield ("# 录取数据，来自课本\n" + plain).encode("gbk")
    yield ("# Données de l'été\n" + plain).encode("cp1252")
    numbered = frame.set_axis(range(1, len(frame) + 1))
    yield from (numbered.to_csv(), numbered.to_csv(index_label=False))


@pytest.mark.parametrize("name, header", [("testSet.txt", False), ("binary.csv", True)])
def test_a_file_saved_in_any_way_gives_the_same_weights(ui, real_file, tmp_path, name, header):
    layout = {} if header else {"sep": "\t", "names": ["a", "b", "y"]}
    frame = pd.read_csv(real_file(name), **layout)
    ui.open(real_file(name))
    expected = list(fit(ui).values())
    frame.to_excel(tmp_path / "book.xlsx", index=False, header=header)
    paths = [saved(tmp_path, text, f"{i}.txt") for i, text in enumerate(resavings(frame, header))]
    for path in [*paths, tmp_path / "book.xlsx", None]:
        if path:
            ui.window.opener.open(path)
        else:
            QGuiApplication.clipboard().setText(frame.to_csv(sep="\t", index=False, header=header))
            ui.menu("paste")
        ui.settle()
        assert ui.frame is None
        assert list(fit(ui).values()) == pytest.approx(expected, rel=1e-9), path


def test_one_feature_is_an_s_curve_that_takes_clicks(ui, tmp_path):
    ui.open(saved(tmp_path, "hours,passed\n1,no\n2.5,no\n3,yes\n4,no\n5,yes\n6.5,yes\n"))
    assert ui.canvas.content.kind is ProjectionKind.CURVE
    ui.press("tool_point_button")
    ui.click(2, 0.9)
    ui.click(6, 0.1)
    assert ui.rows.y[-2:].tolist() == [1, 0]
    assert ui.rows.x[-2:, 0] == pytest.approx([2, 6], abs=0.05)
    ui.page("data")
    assert [row[-1] for row in ui.cells("data_table")[-2:]] == ["yes", "no"]


def test_many_features_show_as_a_slice_or_along_the_score(ui):
    x, y = overlapping(features=5)
    ui.load(x, y)
    assert "slice" in ui.text("canvas_caption")
    ui.choose("axis_x", "x4")
    assert np.sort(ui.canvas.content.points.x) == pytest.approx(np.sort(x[:, 3]))
    ui.press("view_score")
    ui.train()
    for step in (ui.frame.step, 1):
        ui.session.trainer.seek(step)
        ui.settle()
        z = x @ ui.frame.model.weights + ui.frame.model.intercept
        assert np.sort(ui.canvas.content.points.x) == pytest.approx(np.sort(z))
