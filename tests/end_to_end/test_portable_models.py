import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from logreg_gui import fit
from logreg_gui.cli import main
from logreg_gui.files.exports.formulas import latex, spreadsheet_formula
from logreg_gui.files.exports.weights import export_model
from tests.problems import overlapping, parameters
from tests.tables import linear_model, result_of


def students(seed=0, courses=("day", "night", "web"), offset=0):
    rng = np.random.default_rng(seed)
    hours = rng.uniform(0, 10, 90).round(1)
    passed = np.where(3 * rng.logistic(size=90) < hours - 5, "yes", "no")
    columns = {
        "hours": hours + offset,
        "course": rng.choice(courses, 90),
        "age": rng.normal(20, 2, 90),
    }
    return pd.DataFrame({**columns, "passed": passed})


def show(ui, frame, folder):
    frame.to_csv(folder / "data.csv", index=False)
    ui.open(folder / "data.csv")


def exported(folder, frame=None, **options):
    (students() if frame is None else frame).to_csv(folder / "training.csv", index=False)
    words = [f"--{name}={value}" if value else f"--{name}" for name, value in options.items()]
    assert main(["fit", str(folder / "training.csv"), "-o", str(folder / "m.json"), *words]) == 0
    return folder / "m.json"


def predicted(model, folder):
    assert main(["predict", str(model), str(folder / "data.csv"), "-o", str(folder / "p.csv")]) == 0
    return pd.read_csv(folder / "p.csv")["probability"]


def bring_in(ui, path):
    ui.menu("import_model")
    ui.pick_file(path)


@pytest.mark.parametrize(
    "options", [{}, {"degree": 3, "l2": 1, "threshold": 0.3}, {"degree": 2, "no-scale": None}]
)
def test_a_model_gives_its_own_probabilities_on_other_data(ui, tmp_path, options):
    model = exported(tmp_path, **options)
    other = students(1, ("night", "web"), offset=2)
    other.insert(0, "extra", np.random.default_rng(0).normal(size=90))
    show(ui, other[["age", "extra", "course", "hours", "passed"]], tmp_path)
    before = ui.session.editor.document
    bring_in(ui, model)
    shown = ui.frame.model.probabilities(ui.rows.x)
    np.testing.assert_allclose(shown, predicted(model, tmp_path), atol=1e-12)
    assert ui.frame.threshold == options.get("threshold", 0.5)
    assert "Levels of “course”" in ui.text("banner_text")
    ui.menu("undo")
    assert ui.session.editor.document == before


def test_training_goes_on_from_an_imported_model_with_its_penalty(ui, tmp_path):
    model = exported(tmp_path, l1=2, solver="gd", steps=2)
    show(ui, students(), tmp_path)
    ui.choose("solver", "Adam")
    ui.open(model)
    start = ui.frame.cost
    ui.train()
    best = fit(students().drop(columns="passed"), students()["passed"], l1=2)
    assert ui.frame.run.name == "Imported from m.json" and ui.frame.run.frame(0).cost == start
    np.testing.assert_allclose(ui.frame.model.weights, best.weights, atol=1e-5)


@pytest.mark.parametrize(
    "data, said",
    [
        (students().drop(columns="age"), "lacks “age”"),
        (students(courses=("day", "post")), "“post” here, which the model has not seen"),
        (students().assign(age=["old", "young"] * 45), "reads “age” as numbers"),
    ],
)
def test_data_that_does_not_fit_is_explained_and_left_alone(ui, tmp_path, data, said):
    show(ui, data, tmp_path)
    before = ui.session.editor.document
    bring_in(ui, exported(tmp_path))
    assert said in ui.dialog(QMessageBox).text()
    ui.press("leave")
    assert ui.session.editor.document is before and ui.frame is None


def test_another_label_is_pointed_out(ui, tmp_path):
    show(ui, students().rename(columns={"passed": "happy"}), tmp_path)
    bring_in(ui, exported(tmp_path))
    assert "judged here against “happy” = yes" in ui.text("banner_text")


@pytest.mark.parametrize("command", ["import_model", "score_with_model"])
def test_a_model_scores_a_file_with_no_data_open(ui, tmp_path, command):
    model = exported(tmp_path)
    students(2).drop(columns="passed").to_csv(tmp_path / "data.csv", index=False)
    ui.menu(command)
    ui.pick_file(model)
    if command == "import_model":
        ui.press("score")
    ui.pick_file(tmp_path / "data.csv")
    ui.pick_file(tmp_path / "scored.csv")
    scored = pd.read_csv(tmp_path / "scored.csv")["probability"]
    assert scored.tolist() == predicted(model, tmp_path).tolist()


def test_the_model_is_copied_and_its_history_exported(ui, tmp_path):
    ui.menu("copy_latex")
    assert "no model yet" in ui.text("banner_text")
    ui.load(*overlapping(features=2))
    ui.train()
    ui.menu("export_history")
    ui.pick_file(tmp_path / "history.csv")
    last = np.loadtxt(tmp_path / "history.csv", delimiter=",", skiprows=1)[-1]
    assert last.tolist() == [ui.frame.step, ui.frame.cost, *parameters(ui.frame.model)]
    for form, write in (("latex", latex), ("formula", spreadsheet_formula)):
        ui.menu(f"copy_{form}")
        assert QApplication.clipboard().text() == write(ui.frame.model)
    assert "“x1” from A2, “x2” from B2" in ui.text("banner_text")
    ui.menu("copy_equation")
    assert f"{abs(ui.frame.model.intercept)!r}" in QApplication.clipboard().text()


def test_a_formula_too_long_for_a_spreadsheet_is_refused(ui, tmp_path):
    rng = np.random.default_rng(0)
    ui.load(rng.normal(size=(20, 400)), [0, 1] * 10)
    export_model(result_of(linear_model(0.0, rng.normal(size=400))), tmp_path / "wide.json")
    bring_in(ui, tmp_path / "wide.json")
    QApplication.clipboard().setText("kept")
    ui.menu("copy_formula")
    assert "8,192" in ui.text("banner_text") and QApplication.clipboard().text() == "kept"
