"""The dialogs for columns and for the test set."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.own_data import click_cell, finish, patients, report, saved


@pytest.fixture
def opened(ui, tmp_path):
    ui.open(saved(tmp_path, patients()))
    return ui.session.editor


def remark(ui, name):
    return next(row[3] for row in ui.cells("features") if row[0] == name)


def test_columns_report_live_and_make_one_undo_entry(ui, opened):
    before = opened.document
    ui.menu("columns")
    assert "108 of 120 rows" in report(ui)
    assert ", ".join(map(str, range(7, 121, 10))) in report(ui)
    assert remark(ui, "id") == "Left out: it looks like an id"
    click_cell(ui, "features", "grade", 2)
    assert remark(ui, "grade") == "3 levels, reference “1”"
    click_cell(ui, "features", "ward", 0)
    ui.press("fill_missing")
    assert "120 of 120 rows" in report(ui)
    assert f"gaps become {patients()['age'].median():g}" in remark(ui, "age")
    click_cell(ui, "classes", "no", 2)
    assert opened.document is before
    finish(ui)
    assert opened.prepared.data.coding.input_names == ("age", "dose", "grade=2", "grade=3")
    assert ui.rows.y.tolist() == (patients()["cured"] == "no").tolist()
    ui.menu("undo")
    assert opened.document is before and not opened.undo_stack.canUndo()


def test_applying_no_change_is_no_undo_entry(ui, opened):
    ui.menu("columns")
    finish(ui)
    assert not opened.undo_stack.canUndo()


@pytest.mark.parametrize("command", ["columns", "test_set"])
def test_other_data_closes_the_dialog(ui, opened, command):
    ui.menu(command)
    assert ui.dialog()
    ui.load([1, 2], [0, 1])
    assert not ui.dialogs()


def test_incomplete_choices_cannot_be_applied(ui, opened):
    ui.menu("columns")
    ui.choose("label", "ward")
    assert "that are positive" in report(ui) and not ui.find("accept").isEnabled()
    click_cell(ui, "classes", "west", 2)
    click_cell(ui, "classes", "north", 3)
    ui.press("features_none")
    assert "at least one feature" in report(ui) and not ui.find("accept").isEnabled()
    click_cell(ui, "features", "dose", 0)
    finish(ui)
    wards = patients()["ward"]
    assert ui.rows.y.tolist() == (wards[wards != "north"] == "west").tolist()


def test_space_ticks_every_selected_row(ui, opened):
    ui.menu("columns")
    grid = ui.find("features")
    grid.setCurrentIndex(grid.model().index(1, 0))
    QTest.keyClick(grid, Qt.Key_Down, Qt.ShiftModifier)
    QTest.keyClick(grid, Qt.Key_Space)
    finish(ui)
    assert opened.document.columns.features == ("ward", "grade")


def test_a_stray_word_needs_a_decision(ui, tmp_path):
    frame = patients().astype({"dose": object})
    frame.loc[8, "dose"] = "lots"
    ui.open(saved(tmp_path, frame))
    assert "line 10 has “lots”" in report(ui) and not ui.find("accept").isEnabled()
    click_cell(ui, "features", "dose", 0)
    finish(ui)
    assert ui.session.editor.document.columns.features == ("age", "ward", "grade")


def test_a_table_with_a_gap_in_every_row_offers_to_fill(ui, tmp_path):
    ui.open(saved(tmp_path, "a,b,y\n1,,0\n,2,1\n3.5,,1\n,7,0\n"))
    assert "Every row has a gap" in ui.text("question") and not ui.find("accept").isEnabled()
    ui.press("fill_missing")
    finish(ui)
    assert ui.rows.x.tolist() == [[1, 4.5], [2.25, 2], [3.5, 4.5], [2.25, 7]]


def test_a_share_is_stratified_seeded_and_drops_the_model_that_saw_it(ui, opened):
    positives = ui.rows.y.sum()
    ui.train()
    held = []
    for seed in ("1", "2", "1"):
        ui.menu("test_set")
        ui.type("test_share", "50", enter=False)
        ui.type("test_seed", seed, enter=False)
        finish(ui)
        test = opened.prepared.data.test
        assert test.y.sum() == round(positives / 2) and ui.frame is None
        held.append(test.source.tolist())
    assert held[0] == held[2] != held[1]
    ui.menu("test_set")
    ui.choose("test_kind", "None")
    finish(ui)
    assert opened.prepared.data.test is None and opened.undo_stack.count() == 4


def test_a_test_file_goes_through_the_import_dialog(ui, opened, tmp_path):
    ui.menu("test_set")
    ui.choose("test_kind", "A separate file")
    assert not ui.find("accept").isEnabled()
    ui.press("test_file")
    ui.pick_file(saved(tmp_path, patients().drop(columns="dose"), "lacking.csv"))
    assert "lacks “dose”" in report(ui)
    finish(ui, "reject")
    other = patients(20, seed=1).iloc[:, ::-1]
    ui.press("test_file")
    ui.pick_file(saved(tmp_path, other.to_csv(sep=";", decimal=",", index=False), "test.csv"))
    finish(ui)
    assert "Test: 18 rows" in report(ui)
    finish(ui)
    assert opened.prepared.data.test.x[:, 1].tolist() == other.dropna()["dose"].tolist()
