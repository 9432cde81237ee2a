import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.own_data import finish, fit, patients, report, saved


@pytest.fixture
def weights(ui, tmp_path):
    ui.open(saved(tmp_path, patients()))
    ui.tab("predict")
    assert ui.text("prediction") == "No model yet" and not ui.find("score_file").isEnabled()
    weights = fit(ui)
    ui.tab("predict")
    return weights


def probability(weights, row):
    numbers = sum(weights[name] * row[name] for name in ("age", "dose", "grade"))
    return expit(weights["intercept"] + numbers + weights.get(f"ward={row['ward']}", 0))


def test_a_typed_row(ui, weights):
    ui.choose("value_ward", "")
    for name, text in (("age", "50"), ("dose", "a lot"), ("grade", "2")):
        ui.type(f"value_{name}", text)
    assert "“a lot”" in ui.text("prediction_detail")
    assert "ward is missing" in ui.text("prediction_detail")
    ui.type("value_dose", "3.5")
    ui.choose("value_ward", "west")
    p = probability(weights, {"age": 50, "dose": 3.5, "grade": 2, "ward": "west"})
    assert ui.text("prediction") == f"Probability {p:.3f} that cured is yes"
    ui.session.trainer.seek(0)
    p = ui.frame.model.probabilities(np.array([[50, 3.5, 0, 1, 2]]))[0]
    assert f"{p:.3f}" in ui.text("prediction") and "not converged" in ui.text("prediction_detail")


def test_the_selected_row_fills_the_form(ui, weights):
    ui.session.view_state.select(np.array([3]))
    ui.press("use_selected")
    assert f"{probability(weights, patients().iloc[3]):.3f}" in ui.text("prediction")


def test_a_scored_file_keeps_every_row_and_column(ui, weights, tmp_path):
    new = patients(8, seed=2).drop(columns="cured").iloc[:, ::-1]
    new.loc[1, "ward"] = "south"
    ui.press("score_file")
    ui.pick_file(saved(tmp_path, new.to_csv(sep=";", decimal=",", index=False), "new.csv"))
    finish(ui)
    ui.pick_file(tmp_path / "out.csv")
    scored = pd.read_csv(tmp_path / "out.csv")
    pd.testing.assert_frame_equal(scored[new.columns], new)
    expected = [np.nan if i == 1 else probability(weights, row) for i, row in new.iterrows()]
    assert scored["probability"].tolist() == pytest.approx(expected, nan_ok=True)
    assert "Scored 6 of 8 rows" in ui.text("scored")


def test_scoring_refuses_missing_columns_and_its_own_input(ui, weights, tmp_path):
    ui.press("score_file")
    ui.pick_file(saved(tmp_path, patients().drop(columns="age"), "new.csv"))
    assert "lacks “age”" in report(ui)
    finish(ui, "reject")
    ui.press("score_file")
    for _ in range(2):
        ui.pick_file(tmp_path / "table.csv")
    assert "was not scored" in ui.answer()
    assert (tmp_path / "table.csv").read_text() == patients().to_csv(index=False)
