"""The Data page's questions, its list of notes, and its controls."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from logreg_gui.app.tables.column_facts import column_facts
from logreg_gui.geometry.projection import ProjectionKind
from logreg_gui.ui.export.captions import caption
from tests.own_data import click_cell, finish, fit, notes, patients, rename, report, saved
from tests.problems import overlapping

ROLE, CATEGORY, CLASS_0, CLASS_1 = 1, 3, 2, 3


@pytest.fixture
def opened(ui, tmp_path):
    ui.open(saved(tmp_path, patients()))
    return ui.session.editor


def remark(ui, name):
    return next(row[-1] for row in ui.cells("features") if row[0] == name)


def reopened(ui, tmp_path):
    ui.menu("save_as")
    ui.pick_file(tmp_path / "work.logreg")
    ui.menu("new")
    ui.settle()
    ui.open(tmp_path / "work.logreg")


def test_a_wide_table_opens_on_the_page_and_points_on_the_canvas(ui, opened, tmp_path):
    assert ui.text("headline") == "Predicting cured = yes from 4 columns, on 108 of 120 rows"
    assert not ui.canvas.isVisible() and not ui.text("question")
    ui.train()
    assert ui.canvas.isVisible() and "Converged" in ui.text("status")
    ui.page("data")
    ui.open(saved(tmp_path, "1\t2\t0\n3\t1\t1\n2.5\t7\t1\n", "points.txt"))
    assert ui.canvas.isVisible() and not ui.text("banner_text")


def test_many_inputs_are_a_slice_until_there_are_scores(ui):
    ui.load(*overlapping(features=9))
    assert ui.canvas.content.kind is ProjectionKind.PLANE
    ui.train()
    assert ui.canvas.content.kind is ProjectionKind.SCORE


def test_each_choice_acts_at_once_and_is_one_step_of_undo(ui, opened):
    before = opened.document
    assert remark(ui, "id") == "It looks like an id"
    click_cell(ui, "features", "grade", CATEGORY)
    assert remark(ui, "grade") == "3 levels, reference “1”"
    click_cell(ui, "features", "ward", ROLE)
    ui.press("fill_missing")
    assert f"gaps become {patients()['age'].median():g}" in remark(ui, "age")
    click_cell(ui, "classes", "no", CLASS_1)
    assert ui.text("headline") == "Predicting cured = no from 3 columns, on 120 rows"
    assert opened.prepared.data.coding.input_names == ("age", "dose", "grade=2", "grade=3")
    assert ui.rows.y.tolist() == (patients()["cured"] == "no").tolist()
    for _ in range(4):
        ui.menu("undo")
    assert opened.document is before and not opened.undo_stack.canUndo()


def test_each_note_has_the_control_that_changes_it(ui, opened):
    starts = [note[:24] for note in notes(ui)]
    assert starts == [
        "Dropped 12 rows with a g",
        "Left out “id”: it looks ",
        "Guessed that “cured” is ",
    ]
    finish(ui, "note_fill_gaps")
    assert len(ui.rows) == 120 and notes(ui)[0].startswith("Filled the gaps in “age”")
    finish(ui, "note_choose_features")
    assert opened.document.columns.features[0] == "id" and len(notes(ui)) == 2
    ui.press("note_choose_label")
    assert ui.find("label").hasFocus()
    click_cell(ui, "data_table", 3, 3)
    ui.press("delete_rows")
    assert notes(ui)[-1] == "The data differs from its file: 1 row deleted."
    finish(ui, "note_edited")
    assert len(ui.rows) == 120 and len(notes(ui)) == 2


def test_a_guess_about_the_file_is_listed_and_can_be_changed(ui, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        for seed, sheet in enumerate(("May", "June")):
            patients(seed=seed).to_excel(book, sheet_name=sheet, index=False)
    ui.open(tmp_path / "book.xlsx")
    click_cell(ui, "features", "ward", ROLE)
    assert "“May” is read" in notes(ui)[0]
    finish(ui, "note_choose_sheet")
    assert not ui.find("read_encoding").isVisible()
    ui.choose("read_sheet", "June")
    finish(ui)
    assert ui.rows.x.tolist() == patients(seed=1).dropna()[["age", "dose", "grade"]].values.tolist()


def test_the_histogram_has_each_classs_shares(opened):
    frame, prepared = patients(), opened.prepared
    shares = pd.crosstab(frame["cured"], frame["ward"], normalize="index").to_numpy()
    assert column_facts(prepared.table, prepared.columns, "ward").histogram == pytest.approx(shares)
    yes = frame["dose"][frame["cured"] == "yes"]
    counts = np.histogram(yes, 20, (frame["dose"].min(), frame["dose"].max()))[0]
    found = column_facts(prepared.table, prepared.columns, "dose").histogram[1]
    assert found == pytest.approx(counts / len(yes))


def test_nothing_is_trained_until_the_question_is_answered(ui, tmp_path):
    frame = patients().assign(sex=["F", "M"] * 60)
    ui.open(saved(tmp_path, frame))
    assert "“cured” or “sex”" in ui.text("question")
    ui.key(Qt.Key_Space)
    reopened(ui, tmp_path)
    ui.page("train")
    ui.train()
    assert ui.frame is None and "Choose the label" in ui.text("banner_text")
    ui.press("review_columns")
    ui.key(Qt.Key_Return)
    assert not ui.text("question")
    ui.train()
    assert ui.frame.data.coding.label == "cured"


def test_another_answer_swaps_the_label_and_the_feature(ui, tmp_path):
    ui.open(saved(tmp_path, patients().assign(insured=[0, 1] * 60)))
    ui.choose("answer", "Predict “cured”")
    finish(ui)
    columns = ui.session.editor.document.columns
    assert (columns.label, columns.positive) == ("cured", ("yes",))
    assert columns.features == ("age", "dose", "ward", "grade", "insured")


def test_a_label_with_many_values_can_be_made_two_classes(ui, opened):
    ui.choose("label", "ward")
    assert "(3 classes)" in ui.text("headline")
    finish(ui, "softmax")
    click_cell(ui, "classes", "north", CLASS_0)
    wards = patients().dropna()["ward"]
    assert ui.rows.y.tolist() == (wards[wards != "north"] == "west").tolist()
    assert not ui.text("question")


def test_a_table_of_counts_gives_the_odds_ratio_of_its_cases(ui, tmp_path):
    ui.open(saved(tmp_path, "exposed,outcome,n\n0,0,30\n0,1,12\n1,0,5\n1,1,21\n2,1,0\n"))
    finish(ui)
    assert "“n” may count" in ui.text("question")
    finish(ui)
    assert ui.rows.cases == 68
    assert np.exp(fit(ui)["exposed"]) == pytest.approx(21 / 5 / (12 / 30))


@pytest.mark.parametrize(
    "cell, answer", [(-999, None), ("lots", None), (-999, "-999 is a real value")]
)
def test_a_doubtful_cell_is_asked_about(ui, tmp_path, cell, answer):
    frame = patients()[["dose", "cured"]].astype({"dose": object})
    frame.loc[8, "dose"] = cell
    ui.open(saved(tmp_path, frame))
    assert str(cell) in ui.text("question") and "line 10" in ui.text("question")
    if answer:
        ui.choose("answer", answer)
    finish(ui)
    assert any(str(cell) in note for note in notes(ui))
    frame = frame if answer else frame.drop(8)
    peer = sm.Logit(frame["cured"] == "yes", sm.add_constant(frame["dose"].astype(float)))
    assert fit(ui)["dose"] == pytest.approx(peer.fit(disp=0).params["dose"], rel=1e-6)


def test_gaps_can_be_named(ui, opened):
    ui.type("missing", "west, 3")
    frame = patients().dropna()
    assert len(ui.rows) == ((frame.ward != "west") & (frame.grade != 3) & (frame.dose != 3)).sum()


def test_a_table_with_a_gap_in_every_row_offers_to_fill(ui, tmp_path):
    ui.open(saved(tmp_path, "a,b,y\n1,,0\n,2,1\n3.5,,1\n,7,0\n"))
    assert "would cost 4 of the 4 rows" in ui.text("question")
    finish(ui)
    assert ui.rows.x.tolist() == [[1, 4.5], [2.25, 2], [3.5, 4.5], [2.25, 7]]


def test_several_columns_change_together_but_one_feature_stays(ui, opened):
    click_cell(ui, "features", "age", 5)
    ui.key(Qt.Key_Down, Qt.ShiftModifier)
    ui.key(Qt.Key_Space)
    assert opened.document.columns.features == ("ward", "grade")
    click_cell(ui, "features", "dose", 5)
    ui.press("features_only")
    click_cell(ui, "features", "dose", ROLE)
    assert opened.document.columns.features == ("dose",)
    assert "At least one column" in ui.text("banner_text")


def test_new_names_keep_the_model_and_the_split_and_score_the_old_file(ui, opened, tmp_path):
    ui.choose("test_kind", "A share of each class")
    weights, held = list(fit(ui).values()), opened.prepared.data.test.source.tolist()
    ui.page("data")
    rename(ui, "dose", "mg a day")
    rename(ui, "cured", "outcome")
    rename(ui, "age", "dose")
    assert "Another column is called “dose”" in ui.text("banner_text")
    ui.type("class_name_1", "well")
    reopened(ui, tmp_path)
    assert ui.text("headline").startswith("Predicting outcome = well from")
    model = ui.frame.model
    assert model.basis.names[:2] == ("age", "mg a day")
    assert [model.intercept, *model.weights] == pytest.approx(weights)
    assert opened.prepared.data.test.source.tolist() == held
    ui.tab("predict")
    ui.press("score_file")
    ui.pick_file(tmp_path / "table.csv")
    ui.pick_file(tmp_path / "scored.csv")
    scored = pd.read_csv(tmp_path / "scored.csv").iloc[ui.rows.source]
    assert scored["probability"].tolist() == pytest.approx(model.probabilities(ui.rows.x))
    assert set(scored["prediction"]) == {"well", "no"}


def test_captions_reports_and_exports_say_what_was_done(ui, opened, tmp_path):
    ui.choose("test_kind", "A share of each class")
    ui.type("test_seed", "41")
    click_cell(ui, "data_table", 3, 3)
    ui.press("delete_rows")
    reopened(ui, tmp_path)
    listed = notes(ui)
    assert "drawn with seed 41" in listed[-2] and "1 row deleted" in listed[-1]
    fit(ui)
    assert "(edited)" in caption(ui.session, ("canvas",))[1] and "(edited)" in ui.text(
        "canvas_caption"
    )
    ui.menu("export_report")
    ui.pick_file(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(f"<li>{note}</li>" in page for note in listed)
    for suffix in (".json", ".csv", ".txt", ".py"):
        ui.menu("export_weights")
        ui.pick_file(tmp_path / f"weights{suffix}")
        assert listed[-1] in (tmp_path / f"weights{suffix}").read_text("utf-8")
    assert json.loads((tmp_path / "weights.json").read_text("utf-8"))["label"] == "cured"


def test_pasted_data_is_unsaved_work(ui):
    QGuiApplication.clipboard().setText(patients().to_csv(sep="\t", index=False))
    ui.menu("paste")
    ui.settle()
    ui.window.saver.autosave.save_now()
    ui.settle()
    assert list(ui.window.saver.autosave.home.glob("*/work.logreg"))
    ui.window.close()
    assert "Save your work?" in ui.answer(QMessageBox.Cancel)


def test_a_share_is_stratified_seeded_and_drops_the_model_that_saw_it(ui, opened):
    positives = ui.rows.y.sum()
    ui.train()
    ui.menu("test_set")
    ui.choose("test_kind", "A share of each class")
    ui.type("test_share", "50")
    held = []
    for seed in ("1", "2", "1"):
        ui.type("test_seed", seed)
        test = opened.prepared.data.test
        assert test.y.sum() == round(positives / 2) and ui.frame is None
        held.append(test.source.tolist())
    assert held[0] == held[2] != held[1]
    ui.choose("test_kind", "None")
    assert opened.prepared.data.test is None and not ui.find("test_seed").isVisible()


def test_a_test_file_is_checked_and_its_classes_are_asked_about(ui, opened, tmp_path):
    ui.choose("test_kind", "A separate file…")
    ui.pick_file(saved(tmp_path, patients().drop(columns="dose"), "lacking.csv"))
    assert "lacks “dose”" in report(ui)
    finish(ui, "reject")
    other = patients(20, seed=1).iloc[:, ::-1]
    dotted = other.assign(cured=other["cured"] + ".")
    ui.choose("test_kind", "A separate file…")
    ui.pick_file(saved(tmp_path, dotted.to_csv(sep=";", decimal=",", index=False), "test.csv"))
    assert "decimal" in report(ui)
    finish(ui)
    assert "“no.” and “yes.”" in ui.text("question")
    finish(ui)
    test, other = opened.prepared.data.test, other.dropna()
    assert test.x[:, 1].tolist() == other["dose"].tolist()
    assert test.y.tolist() == (other["cured"] == "yes").tolist()
    assert any(note.startswith("Test file: ") for note in notes(ui))


def test_the_page_fits_a_small_window(ui, opened):
    needed = ui.window.pages.currentWidget().minimumSizeHint()
    assert needed.width() <= 960 and needed.height() <= 480


def test_a_category_keeps_codes_that_are_one_number(ui, tmp_path):
    frame = (
        patients()[["dose", "age", "cured"]].dropna().assign(code=["250.1", "250.10", "007"] * 36)
    )
    ui.open(saved(tmp_path, frame))
    click_cell(ui, "data_table", 0, 3)
    ui.press("delete_rows")
    click_cell(ui, "features", "code", CATEGORY)
    column = ui.session.editor.prepared.table.column("code")
    assert [column.text(row) for row in range(107)] == frame["code"].tolist()[1:]
    assert ui.session.editor.prepared.data.coding.input_names[-2:] == ("code=250.1", "code=250.10")


def test_the_text_na_is_a_gap_beside_yes_and_no_and_can_be_kept(ui, tmp_path):
    ui.open(saved(tmp_path, patients().dropna().assign(ward=["YES", "NO", "NA"] * 36)))
    ui.choose("label", "cured")
    assert len(ui.rows) == 72 and not ui.text("question")
    ui.type("not_missing", "NA")
    ui.settle()
    assert len(ui.rows) == 108 and not ui.text("question")
