"""The Train page with formulas, counts, Firth's fit and slices."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PySide6.QtWidgets import QApplication

from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.roles import propose_columns
from logreg_gui.core.document import Document
from logreg_gui.core.model.settings import WATCHED, ModelSettings
from logreg_gui.ui.canvas import point_painter
from logreg_gui.ui.canvas.sheet_plot import SheetPlot
from tests.driver import boundary_lines
from tests.end_to_end.test_portable_models import bring_in, exported, predicted
from tests.tables import table_of

DOSES = {"dose": [1, 2, 3, 4], "dead": [0, 3, 14, 9], "n": [10, 12, 20, 10]}


def show(ui, cells, model=None, solver=None, **columns):
    table = table_of(cells)
    document = Document(Revision(table), propose_columns(table, **columns)[0])
    solver = replace(WATCHED, **solver or {})
    ui.session.editor.load(
        replace(document, model=ModelSettings(**model or {}), solver=solver), "t"
    )
    ui.page("train")


def study(rows=60):
    rng = np.random.default_rng(0)
    a, b, c = rng.uniform(0.1, 5, rows), rng.normal(size=rows), rng.normal(size=rows)
    y = rng.logistic(size=rows) < np.log(a) + b + 2 * c
    groups, n = [*"uvvw" * (rows // 4)], rng.integers(1, 9, rows).tolist()
    return {"a": [*a], "b": [*b], "c": [*c], "g": groups, "n": n, "y": [*y.astype(int)]}


def table_rows(ui):
    return np.column_stack([c.values for c in ui.session.editor.prepared.table.columns]).tolist()


def test_nothing_is_drawn_or_added_where_a_transform_has_no_value(ui):
    show(ui, study(), formula="y ~ log(a)*b")
    assert [row[0] for row in ui.cells("weights")] == ["intercept", "log(a)", "b", "log(a):b"]
    ui.train()
    ui.session.view_state.update(extent=(-5, 5, -4, 4))
    assert_allclose(ui.frame.model.scores(np.vstack(boundary_lines(ui.canvas))), 0, atol=1e-8)
    picture = ui.canvas.viewport().grab().toImage()
    assert picture.pixelColor(ui.pixel(-2.7, 3.3)).lightness() >= 253
    assert picture.pixelColor(ui.pixel(4.7, 3.3)).lightness() < 240
    ui.tab("three_d")
    assert not ui.window.findChild(SheetPlot).grab().isNull()
    ui.menu("tool_point")
    before = table_rows(ui)
    ui.click(-2, 1)
    assert table_rows(ui) == before
    ui.drag(before[0][:2], (-3, before[0][1]))
    ui.settle()
    assert 0 < ui.rows.x[0, 0] <= before[0][0] and len(ui.rows) == 60


def test_trials_show_their_shares_and_are_edited_by_the_row(ui):
    show(ui, DOSES, label="dead", trials="n")
    cloud = ui.canvas.content.cloud
    assert_allclose(cloud.shares.y, [0, 0.25, 0.7, 0.9])
    assert_allclose(cloud.sizes(cloud.shares) ** 2 * cloud.usual_count, DOSES["n"], rtol=0.12)
    assert "52 cases" in ui.text("canvas_caption") and not ui.find("add_class_button").isVisible()
    for tool, place in (("flip", (2, 1)), ("erase", (3, 0)), ("point", (2.5, 0.9))):
        ui.menu(f"tool_{tool}")
        ui.click(*place)
        ui.settle()
    assert_allclose(table_rows(ui), [[1, 0, 10], [2, 9, 12], [4, 9, 10], [2.5, 1, 1]], atol=0.01)


def test_a_point_added_to_a_counted_table_is_one_case(ui):
    show(ui, study(), formula="y ~ a + b", counts="n")
    cases = ui.rows.cases
    ui.menu("tool_point")
    ui.click(2, 0)
    ui.settle()
    assert ui.rows.cases == cases + 1


def test_a_slice_says_where_it_is_and_rings_the_rows_that_it_does_not_speak_for(ui, monkeypatch):
    show(ui, cells := study(), formula="y ~ a + b + c + g")
    ui.session.view_state.update(axes=("a", "b"))
    ui.train()
    typical = f"Typical values: c = {np.median(cells['c']):.6g}, g = v"
    assert ui.text("slice_values") == typical
    ui.press("slice_at")
    assert "First select" in ui.text("banner_text") + ui.text("status")

    ringed = {}
    monkeypatch.setattr(
        point_painter,
        "mark",
        lambda _, __, points, ring: ringed.update({ring.outline: points.source}),
    )
    ui.canvas.redraw()
    ui.canvas.grab()
    held = ui.rows.x.copy()
    held[:, 2:] = np.median(cells["c"]), 1, 0
    own, shown = (ui.frame.model.scores(x) >= 0 for x in (ui.rows.x, held))
    for label, colour in enumerate(ui.canvas.theme.class_colours(ui.frame.data.coding)):
        assert [*ringed[colour]] == [*np.flatnonzero((own == label) & (shown != label))] != []

    ui.click(cells["a"][7], cells["b"][7])
    ui.press("slice_at")
    assert ui.text("slice_values") == f"As in row 8: c = {cells['c'][7]:.6g}, g = w"
    for row, start in ((0, "As in row 7: "), (6, "Typical")):
        ui.session.view_state.select(np.array([row]))
        ui.menu("delete")
        ui.settle()
        assert ui.text("slice_values").startswith(start)


@pytest.mark.parametrize(
    ("model", "solver", "counts"),
    [
        ({}, {}, "n"),
        ({"l2": 2.0}, {"summed": True}, "n"),
        ({}, {"solver": "minibatch", "batch_size": 40}, "n"),
        ({"firth": True}, {}, "n"),
        ({"firth": True}, {"solver": "lbfgs"}, None),
    ],
)
def test_the_step_adds_up_from_its_rows_and_its_script_runs(ui, model, solver, counts):
    show(ui, study(12), model, solver, formula="y ~ log(a)*b", counts=counts)
    ui.window.resize(1800, 900)
    ui.tab("step")
    ui.press("step")
    ui.settle()
    grid, rows = ui.find("step_rows"), np.array(ui.cells("step_rows"), dtype=float)
    table = dict(zip(grid.cells.headers, rows.T, strict=True))
    count, h = table.get("count", np.ones(len(rows))), table.get("h", 0)
    total = (count * table["p − y"] + h * (table["p"] - 0.5)) @ table["log(a):b"]
    _, old, gradient, *_ = ui.cells("step_update")[3]
    wanted = total + 2 * float(old) if "summed" in solver else total / count.sum()
    assert float(gradient) == pytest.approx(wanted, rel=2e-3)
    ui.press("step_copy")
    exec(QApplication.clipboard().text(), names := {})
    assert names["gradient"][3] == pytest.approx(float(gradient), rel=1e-4)
    ui.press("step")
    ui.settle()
    assert_allclose(names["w"], ui.frame.theta)


def test_a_fit_from_the_command_line_is_imported_with_its_formula_and_reference(ui, tmp_path):
    options = {"formula": "y ~ log(a)*g + b", "reference": "g=v", "firth": None}
    model = exported(tmp_path, pd.DataFrame(study()), **options)
    pd.DataFrame(study(40)).drop(columns="n").to_csv(tmp_path / "data.csv", index=False)
    ui.open(tmp_path / "data.csv")
    bring_in(ui, model)
    assert [*ui.frame.model.basis.names] == [*json.loads(model.read_text())["weights"]]
    assert_allclose(ui.frame.model.probabilities(ui.rows.x), predicted(model, tmp_path), atol=1e-12)
    assert ui.frame.problem.settings.firth and "g=u" in ui.frame.model.basis.names
