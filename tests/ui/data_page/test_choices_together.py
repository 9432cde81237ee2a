"""Choices on the Data page that meet: renames, codes, gaps, reading again, saving, importing."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QMessageBox

from logreg_gui.cli import main
from tests.own_data import click_cell, finish, fit, notes, patients, rename, saved, type_over

ROLE, CATEGORY, CLASS_0, CLASS_1 = 1, 3, 2, 3
COUNTS = "exposed,n,y\n0,30,0\n0,12,1\n1,5,0\n1,21,1\n"
CODES = patients()[["dose", "grade", "cured"]].copy()
CODES.insert(0, "code", ["250.1", "250.10", "250.10", "401"] * 30)
WITH_NA = patients().dropna().assign(ward=["north", "west", "NA"] * 36)


def reopen(ui, folder):
    ui.menu("save_as")
    ui.pick_file(folder / "work.logreg")
    ui.menu("new")
    ui.open(folder / "work.logreg")
    assert not ui.dialogs()
    ui.page("data")


def choose_test_file(ui, folder, frame):
    ui.choose("test_kind", "A separate file…")
    ui.pick_file(saved(folder, frame, "test.csv"))
    ui.settle()


def read_again(ui, sheet=None):
    finish(ui, "review_reading")
    if sheet:
        ui.choose("read_sheet", sheet)
    finish(ui)
    if ui.dialogs():
        ui.answer(QMessageBox.Discard)
    ui.settle()


def import_fitted(ui, folder, *options):
    assert not main(["fit", str(folder / "table.csv"), *options, "-o", str(folder / "m.json")])
    ui.menu("import_model")
    ui.pick_file(folder / "m.json")
    ui.settle()
    assert not ui.dialogs()


def data(ui):
    ui.settle()
    return ui.session.editor.prepared.data


def code_counts(ui, rows="train"):
    assert data(ui).coding.features[0].levels == ("250.1", "250.10", "401")
    return getattr(data(ui), rows).x[:, :2].sum(axis=0).tolist()


def test_a_project_with_a_test_file_and_a_renamed_feature_opens(ui, tmp_path):
    ui.open(saved(tmp_path, patients()))
    choose_test_file(ui, tmp_path, patients(seed=1))
    rename(ui, "dose", "mg")
    before = data(ui).test.x
    reopen(ui, tmp_path)
    np.testing.assert_array_equal(data(ui).test.x, before)


def test_an_open_question_follows_a_renamed_id(ui, tmp_path):
    ui.open(saved(tmp_path, patients().rename(columns={"id": "NO"})[::-1]))
    rename(ui, "NO", "patient")
    assert "“patient”" in ui.text("question")
    finish(ui)
    assert "patient" not in data(ui).coding.input_names


def test_an_open_question_follows_a_renamed_label(ui, tmp_path):
    ui.open(saved(tmp_path, patients().assign(sex=["F", "M"] * 60)))
    rename(ui, "cured", "well")
    finish(ui)
    assert data(ui).coding.label == "well" and not ui.text("question")


def test_renamed_counts_stay_when_the_file_is_read_again(ui, tmp_path):
    ui.open(saved(tmp_path, COUNTS))
    rename(ui, "n", "people")
    finish(ui)
    assert ui.rows.cases == 68
    read_again(ui)
    assert ui.rows.cases == 68 and not ui.text("question")
    assert np.exp(fit(ui)["exposed"]) == pytest.approx(10.5)


def test_a_saved_question_keeps_its_answers(ui, tmp_path):
    ui.open(saved(tmp_path, COUNTS))
    reopen(ui, tmp_path)
    finish(ui)
    assert ui.rows.cases == 68


def test_an_answer_that_still_holds_is_not_asked_for_again(ui, tmp_path):
    ui.open(saved(tmp_path, patients().rename(columns={"id": "NO"})[::-1]))
    finish(ui)
    read_again(ui)
    assert not ui.text("question") and "NO" not in data(ui).coding.input_names


def test_a_new_label_value_in_another_sheet_is_asked_about(ui, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        patients().to_excel(book, sheet_name="A", index=False)
        third = patients().assign(cured=["yes", "no", "relapsed"] * 40)
        third.to_excel(book, sheet_name="B", index=False)
    ui.open(tmp_path / "book.xlsx")
    read_again(ui, "B")
    assert "has 3 values" in ui.text("question")


def test_reading_again_keeps_the_choices_after_a_rename(ui, tmp_path):
    ui.open(saved(tmp_path, WITH_NA))
    click_cell(ui, "features", "grade", ROLE)
    click_cell(ui, "classes", "no", CLASS_1)
    ui.choose("test_kind", "A share of each class")
    rename(ui, "dose", "mg")
    ui.type("not_missing", "NA")
    ui.settle()
    ui.answer(QMessageBox.Discard)
    found = data(ui)
    assert [feature.name for feature in found.coding.features] == ["age", "mg", "ward"]
    assert found.coding.positive == ("no",) and ui.text("not_missing") == "NA"
    assert (len(found.train), len(found.test)) == (81, 27)


@pytest.mark.parametrize("between", ["reopening", "a changed file", "reading again"])
def test_codes_stay_apart(ui, tmp_path, between):
    ui.open(saved(tmp_path, CODES))
    if between == "reopening":
        reopen(ui, tmp_path)
    elif between == "a changed file":
        saved(tmp_path, CODES[::-1])
    click_cell(ui, "features", "code", CATEGORY)
    assert ui.session.editor.undo_stack.count() == 1
    if between == "reading again":
        read_again(ui)
    assert code_counts(ui) == [60, 30]
    assert [row[2] for row in ui.cells("data_table")[:4]] == CODES["code"].tolist()[:4]


@pytest.mark.parametrize("tick_first", [False, True])
def test_codes_stay_apart_in_a_test_file_that_has_only_some(ui, tmp_path, tick_first):
    ui.open(saved(tmp_path, CODES))
    if tick_first:
        click_cell(ui, "features", "code", CATEGORY)
    choose_test_file(ui, tmp_path, CODES[CODES["code"] != "250.1"])
    if not tick_first:
        click_cell(ui, "features", "code", CATEGORY)
    assert code_counts(ui, "test") == [60, 30]


def test_codes_follow_edited_and_counted_rows(ui, tmp_path):
    text = "code,n,y\n007,2,0\n007,3,1\n08,5,0\n08,7,1\n401,11,0\n401,0,1\n"
    ui.open(saved(tmp_path, text))
    finish(ui)
    type_over(ui, "data_table", 2, 2, "401")
    reopen(ui, tmp_path)
    click_cell(ui, "features", "code", CATEGORY)
    assert data(ui).coding.features[0].levels == ("007", "08", "401")
    assert (ui.rows.counts @ ui.rows.x).tolist() == [7, 16]


def test_an_imported_model_finds_its_codes(ui, tmp_path):
    ui.open(saved(tmp_path, CODES))
    import_fitted(ui, tmp_path, "--categorical", "code")
    assert code_counts(ui) == [60, 30]


def test_an_imported_model_finds_renamed_columns(ui, tmp_path):
    ui.open(saved(tmp_path, patients()))
    rename(ui, "cured", "well")
    rename(ui, "dose", "mg")
    import_fitted(ui, tmp_path, "--positive", "no")
    coding = data(ui).coding
    assert (coding.label, coding.positive, coding.input_names[1]) == ("well", ("no",), "mg")


@pytest.mark.parametrize("obstacle", ["project", "test file", "cancel"])
def test_a_mark_that_cannot_be_kept_changes_nothing(ui, tmp_path, obstacle):
    ui.open(saved(tmp_path, WITH_NA))
    rename(ui, "dose", "mg")
    if obstacle == "project":
        reopen(ui, tmp_path)
    elif obstacle == "test file":
        choose_test_file(ui, tmp_path, WITH_NA)
    before = ui.session.editor.document
    ui.type("not_missing", "NA")
    ui.settle()
    if obstacle == "cancel":
        ui.answer(QMessageBox.Cancel)
    else:
        assert ui.text("banner_text").startswith("Nothing was changed")
    assert not any("Kept" in note for note in notes(ui))
    assert ui.session.editor.document is before and ui.text("not_missing") == ""


def test_a_kept_mark_is_real_when_typed_and_in_a_test_file(ui, tmp_path):
    ui.open(saved(tmp_path, WITH_NA))
    ui.type("not_missing", "NA")
    ui.settle()
    choose_test_file(ui, tmp_path, WITH_NA)
    type_over(ui, "data_table", 0, 5, "NA")
    assert ui.cells("data_table")[0][5] == "NA"
    assert len(data(ui).train) == len(data(ui).test) == 108


def test_a_class_with_no_values_or_very_many_reads_well(ui, tmp_path):
    ui.open(saved(tmp_path, patients()))
    click_cell(ui, "classes", "no", CLASS_0)
    ui.page("train")
    ui.train()
    assert "Choose a value of the label" in ui.text("banner_text")
    ui.page("data")
    ui.choose("label", "dose")
    ui.settle()
    assert " more from " in ui.text("headline") and len(ui.text("headline")) < 100
