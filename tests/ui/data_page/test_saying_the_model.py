"""Formulas, references, counts, trials and Firth's fit, as a user chooses them in the window."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from PySide6.QtCore import Qt

import logreg_gui
from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.tables.column_facts import column_facts
from logreg_gui.core.data.roles import Columns
from tests.own_data import click_cell, finish, fit, notes, patients, rename, saved, type_over
from tests.tables import table_of
from tests.ui.data_page.test_choices_together import choose_test_file, read_again, reopen

ROLE, CATEGORY, WORDS = 1, 3, 4
PEOPLE = patients(300).dropna().drop(columns="id")
DOSES = pd.DataFrame(
    {"dose": [0.5, 1.5, 2.5, 4.0], "total": [20, 25, 30, 9], "dead": [0, 8, 21, 9]}
)
TRIALS = "Trials: “dead” counts the successes out of this many"


def select(ui, *names):
    for place, name in enumerate(names):
        click_cell(ui, "features", name, 0, Qt.ControlModifier if place else Qt.NoModifier)


def say(ui, formula):
    ui.type("formula", formula)
    ui.settle()


def columns(ui):
    return ui.session.editor.document.columns


def offered(ui, name):
    choice = ui.find(name)
    return [choice.itemText(i) for i in range(choice.count())] * choice.isVisible()


@pytest.fixture
def people(ui, tmp_path):
    ui.open(saved(tmp_path, PEOPLE))
    return ui


def test_clicks_make_the_model_that_statsmodels_fits(people):
    ui = people
    select(ui, "ward")
    ui.choose("reference", "west")
    select(ui, "age", "ward")
    ui.press("interaction")
    select(ui, "age")
    ui.choose("transform", "Use log(age)")
    select(ui, "dose")
    ui.choose("transform", "Add the square of dose")
    ui.choose("remove_term", "grade")
    assert ui.text("formula") == "cured ~ log(age) + dose + ward + I(dose^2) + log(age):ward"
    assert ui.session.editor.undo_stack.count() == 5
    found = fit(ui)
    assert "log(age):ward=east" in found and not ui.find("degree").isVisibleTo(
        ui.find("l2").parent()
    )
    frame = PEOPLE.assign(y=(PEOPLE["cured"] == "yes") * 1)
    peer = smf.logit("y ~ np.log(age) * C(ward, Treatment('west')) + dose + I(dose**2)", frame)
    assert sorted(found.values()) == pytest.approx(sorted(peer.fit(disp=0).params), rel=1e-6)


def test_a_transform_can_be_changed_and_taken_back(people):
    select(people, "age")
    for choice in ("Use log(age)", "Add the square of log(age)", "Use sqrt(age)"):
        people.choose("transform", choice)
    assert people.text("formula").endswith("~ sqrt(age) + dose + ward + grade + I(sqrt(age)^2)")
    people.choose("remove_term", "I(sqrt(age)^2)")
    people.choose("transform", "Use age")
    assert columns(people).terms == ()


def test_only_transforms_with_a_value_in_every_row_are_offered(ui, tmp_path):
    ui.open(saved(tmp_path, PEOPLE.assign(grade=PEOPLE["grade"] - 1, age=-PEOPLE["age"] + 900.5)))
    select(ui, "grade")
    assert "Use log(grade + 1)" in offered(ui, "transform")
    assert "Use log(grade)" not in offered(ui, "transform")
    select(ui, "age")
    assert "Use exp(age)" not in offered(ui, "transform") and not offered(ui, "role")


@pytest.mark.parametrize(
    "typed, said",
    [
        ("cured ~ age +", "ends too soon"),
        ("cured ~ agee", "agee"),
        ("cured ~ log(ward)", "needs numbers"),
        ("cured ~ cured + age", "is the label"),
        ("cured ~ 1", "at least one term"),
        ("cured ~ print(age)", "no function"),
    ],
)
def test_a_mistake_is_explained_and_loses_nothing(people, typed, said):
    before, shown = people.session.editor.document, people.text("formula")
    say(people, typed)
    assert said in people.text("formula_remark") and people.text("formula") == typed
    assert people.session.editor.document is before
    people.key(Qt.Key_Escape)
    assert (people.text("formula"), people.text("formula_remark")) == (shown, "")


def test_a_typed_formula_is_one_step_and_sets_the_degree(people):
    ui = people
    ui.page("train")
    ui.find("degree").setValue(2)
    ui.page("data")
    assert "degree is 2" in ui.text("formula_remark")
    before = ui.session.editor.document
    say(ui, "ward ~ C(grade) * dose")
    assert ui.text("formula") == "ward ~ C(grade) + dose + C(grade):dose"
    assert ui.session.editor.document.model.degree == 1 and len(columns(ui).classes) == 3
    ui.menu("undo")
    assert ui.session.editor.document == before
    say(ui, "cured ~ . - dose")
    assert ui.text("formula") == "cured ~ age + ward + grade"


def test_the_model_survives_other_changes(people, tmp_path):
    ui = people
    say(ui, "cured ~ log(age) * ward + dose")
    select(ui, "ward")
    ui.choose("reference", "north")
    before = [*fit(ui).values()]
    ui.page("data")
    rename(ui, "age", "age (years)")
    rename(ui, "ward", "log")
    formula = "cured ~ log(`age (years)`) + log + dose + log(`age (years)`):log"
    assert ui.text("formula") == formula
    assert [ui.frame.model.intercept, *ui.frame.model.weights] == pytest.approx(before)
    click_cell(ui, "features", "age (years)", CATEGORY)
    assert "needs numbers" in ui.text("banner_text")
    read_again(ui)
    choose_test_file(ui, tmp_path, PEOPLE[:30])
    reopen(ui, tmp_path)
    assert ui.text("formula") == formula and len(ui.session.editor.prepared.data.test) == 30
    assert [*fit(ui).values()] == pytest.approx(before)
    ui.page("data")
    ui.choose("label", "log")
    assert ui.text("formula") == "log ~ log(`age (years)`) + dose + cured"


def test_words_wait_until_the_formula_is_plain(ui, tmp_path):
    ui.open(saved(tmp_path, PEOPLE.assign(note=[f"good day w{i % 9}" for i in range(len(PEOPLE))])))
    say(ui, "cured ~ age * dose")
    click_cell(ui, "features", "note", WORDS)
    assert "words cannot have" in ui.text("banner_text") and not columns(ui).text
    ui.choose("remove_term", "age:dose")
    click_cell(ui, "features", "note", WORDS)
    assert ui.session.editor.prepared.data.coding.has_words


def test_a_reference_with_no_rows_left_is_noted(ui, tmp_path):
    ui.open(saved(tmp_path, PEOPLE.assign(ward=["attic", *PEOPLE["ward"][1:]])))
    select(ui, "ward")
    ui.choose("reference", "attic")
    type_over(ui, "data_table", 0, 4, "west")
    assert "No training row has “attic” in “ward”, so the reference is “east”." in notes(ui)


def test_another_formula_gets_a_run_of_its_own_but_an_edit_carries_on(people):
    ui = people
    fit(ui)
    ui.page("data")
    say(ui, "cured ~ age * dose + ward + grade")
    before = fit(ui)
    assert [len(run.segments) for run in ui.session.timeline.runs] == [1, 1]
    ui.page("data")
    type_over(ui, "data_table", 0, 2, "50")
    assert len(ui.frame.run.segments) == 2
    assert ui.frame.model.weights == pytest.approx([*before.values()][1:])


def binomial(frame):
    outcomes = np.column_stack([frame["dead"], frame["total"] - frame["dead"]])
    return [*sm.GLM(outcomes, sm.add_constant(frame["dose"]), sm.families.Binomial()).fit().params]


def test_trials_are_offered_and_survive_edits(ui, tmp_path):
    ui.open(saved(tmp_path, DOSES))
    assert offered(ui, "answer")[0] == "Predict “dead” out of “total”"
    reopen(ui, tmp_path)
    finish(ui)
    assert not ui.text("question") and ui.text("data_count") == "4 rows"
    assert [row[:2] for row in ui.cells("classes")] == [["no", "46"], ["yes", "38"]]
    assert [*fit(ui).values()] == pytest.approx(binomial(DOSES))
    assert "of 84 cases right" in ui.text("status")
    ui.page("data")
    type_over(ui, "data_table", 0, 4, "21")
    assert "more successes" in ui.text("question")
    type_over(ui, "data_table", 0, 4, "2")
    assert [*fit(ui).values()] == pytest.approx(binomial(DOSES.assign(dead=[2, 8, 21, 9])))


def test_trials_as_a_role_under_any_name(ui, tmp_path):
    ui.open(saved(tmp_path, DOSES.rename(columns={"total": "beetles"})))
    select(ui, "beetles")
    ui.choose("role", TRIALS)
    assert not ui.text("question") and ui.cells("features")[1][ROLE] == "Trials"
    rename(ui, "beetles", "all")
    read_again(ui)
    assert (ui.text("formula"), ui.rows.cases) == ("dead ~ dose", 84)
    say(ui, "dead ~ dose + all")
    assert "counts the cases" in ui.text("formula_remark")
    select(ui, "all")
    ui.choose("role", "Feature")
    assert ui.text("formula") == "dead ~ dose + all" and ui.rows.counts is None
    assert "has 4 values" in ui.text("question")


def test_a_wrong_count_stops_neither_the_save_nor_its_mending(people, tmp_path):
    ui = people
    select(ui, "grade")
    ui.choose("role", "Counts: each row stands for this many cases")
    type_over(ui, "data_table", 0, 5, "-1")
    ui.choose("test_kind", "A share of each class")
    assert "whole numbers from 0" in ui.text("question")
    type_over(ui, "data_table", 0, 5, "2")
    test = ui.session.editor.prepared.data.test
    assert ui.rows.cases + test.cases == PEOPLE["grade"][1:].sum() + 2
    reopen(ui, tmp_path)
    again = PreparedData(ui.session.editor.document).data.test
    assert again.counts.tolist() == test.counts.tolist()


def test_histograms_and_class_counts_are_those_of_the_repeated_rows():
    frame = PEOPLE.assign(age=[None, *PEOPLE["age"][1:]])
    repeated = frame.loc[frame.index.repeat(frame["grade"])]
    tables = [table_of(one.to_dict("list")) for one in (frame, repeated)]
    chosen = [Columns("cured", ("age",), ("yes",), ("no",), counts=c) for c in ("grade", None)]
    for name in ("age", "ward", "cured"):
        counted, plain = map(column_facts, tables, chosen, [name] * 2)
        assert counted.counts == plain.counts
        assert counted.histogram == pytest.approx(plain.histogram)


def test_firth_gives_way_to_what_rules_it_out(people):
    ui = people
    ui.page("train")
    ui.press("model_section")
    ui.type("l2", "2")
    ui.press("firth")
    assert not ui.find("l2").isVisible()
    fit(ui)
    assert ui.frame.problem.settings.firth and not ui.frame.problem.settings.l2
    ui.choose("solver", "Mini-batch")
    assert "Firth's fit is now off" in ui.text("banner_text") and not ui.find("firth").isVisible()
    ui.menu("undo")
    assert ui.find("firth").isChecked()
    ui.page("data")
    ui.choose("label", "ward")
    fit(ui)
    assert ui.frame.status == "converged" and ui.frame.model.coding.classes
    ui.session.trainer.select(ui.session.timeline.runs[0])
    assert not ui.session.editor.document.model.firth


@pytest.mark.parametrize("name, cases", [("menarche.csv", 3918), ("ucb_admissions.csv", 4526)])
def test_real_tables_of_counts_need_only_their_likeliest_answers(ui, real_file, name, cases):
    ui.open(real_file(name))
    for _ in range(2):
        if ui.text("question"):
            finish(ui)
    fit(ui)
    assert f"of {cases:,} cases right" in ui.text("status")


def test_a_count_edited_during_a_run_of_firths_fit_moves_only_its_goal(people):
    ui, trainer = people, people.session.trainer
    select(ui, "grade")
    ui.choose("role", "Counts: each row stands for this many cases")
    say(ui, "cured ~ log(age) * dose")
    ui.page("train")
    ui.press("model_section")
    ui.press("firth")
    trainer.step()
    ui.settle()
    ui.page("data")
    before = ui.frame.model.weights
    type_over(ui, "data_table", 0, 5, "40")
    assert len(ui.frame.run.segments) == 2 and ui.frame.model.weights == pytest.approx(before)
    ui.page("train")
    ui.choose("solver", "Newton")
    trainer.step()
    ui.settle()
    assert ui.session.timeline.run.frame(0).model.weights == pytest.approx(before)
    found = fit(ui)
    frame = PEOPLE.assign(grade=[40, *PEOPLE["grade"][1:]])
    repeated = frame.loc[frame.index.repeat(frame["grade"])]
    peer = logreg_gui.fit(repeated, formula="cured ~ log(age) * dose", firth=True)
    assert [*found.values()] == pytest.approx([peer.intercept, *peer.weights], rel=1e-6)
