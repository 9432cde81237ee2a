"""Many rows on the canvas, and many columns in a small window."""

import numpy as np
import pandas as pd
import pytest

from logreg_gui.ui.canvas import point_painter
from tests.core.test_effects import study
from tests.problems import overlapping
from tests.ui.tabs.test_many_classes import load


@pytest.mark.parametrize("along_score", [False, True])
def test_the_worst_rows_have_halos_in_a_density_and_in_a_sample(ui, monkeypatch, along_score):
    ui.load(*overlapping(0, 9000, 2 + along_score))
    ui.session.view_state.update(along_score=along_score)
    ui.train()
    ui.tab("evaluate")
    ui.press("worst_on_canvas")
    ui.settle()
    marked, chosen = [], ui.session.view_state.selection
    assert len(ui.canvas.content.points.among(chosen)) < len(chosen) == 10
    monkeypatch.setattr(point_painter, "mark", lambda _, __, points, ___: marked.append(points))
    ui.canvas.grab()
    across = ui.frame.model.scores(ui.rows.x) if along_score else ui.rows.x[:, 0]
    assert marked[-1].x == pytest.approx(across[chosen])
    assert ui.canvas.extent[0] <= marked[-1].x.min() and marked[-1].x.max() <= ui.canvas.extent[1]


def test_no_page_makes_a_small_window_grow(ui):
    ui.window.resize(960, 540)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 9))).add_prefix("n")
    load(ui, noise.join(study()), solver="newton")
    ui.train()
    ui.page("data")
    for tab in ("weights", "step", "runs", "coefficients", "effects", "evaluate", "predict"):
        ui.tab(tab)
        ui.window.grab()
        assert ui.window.size().toTuple() == (960, 540), tab
    ui.window.resize(1280, 720)
    ui.tab("weights")
    ui.window.grab()
    ui.settle()
    assert ui.window.minimumSizeHint().height() <= 540
