import numpy as np
import pandas as pd

from logreg_gui.core.model.model import named_weights
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.training.run import Run
from logreg_gui.files.exports.run_history import export_history
from tests.problems import overlapping, problem
from tests.projects import random_project, stepped


def read(run, path):
    rows = export_history(run, path)
    history = pd.read_csv(path)
    assert len(history) == rows
    return history


def test_each_rows_weights_give_its_cost_on_the_raw_data(tmp_path):
    x, y = overlapping(features=2)
    history = read(Run(1, "", (stepped(problem(x, y), SolverSettings(), 9),)), tmp_path / "h.csv")
    assert list(history) == ["step", "cost", "intercept", "x1", "x2"]
    assert history["step"].tolist() == list(range(10))
    z = x @ history[["x1", "x2"]].to_numpy().T + history["intercept"].to_numpy()
    costs = (np.logaddexp(0, z) - y[:, None] * z).mean(axis=0)
    np.testing.assert_allclose(history["cost"], costs, rtol=1e-12)


def test_segments_test_costs_and_standardised_terms_have_their_columns(tmp_path):
    runs = (random_project(seed).history.run for seed in range(0, 90, 3))
    run = next(run for run in runs if run.segment.problem.basis.centre is not None)
    history, frame = read(run, tmp_path / "h.csv"), run.frame(run.last_step)
    assert list(history)[:5] == ["step", "cost", "test_cost", "leg", "intercept"]
    assert history["leg"].tolist() == [1] * 6 + [2] * 5 + [3] * 5
    assert history["mean(=1+1)"].nunique() > 1
    last = history.iloc[-1]
    assert (last["step"], last["test_cost"]) == (13, frame.test_cost)
    assert last["u(=1+1)^2"] == named_weights(frame.model)["u(=1+1)^2"]
