import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from logreg_gui.ui.canvas import sheet_plot
from logreg_gui.ui.plots.relief_plot import Box
from logreg_gui.ui.theme import LIGHT
from tests.driver import LEFT, wait_until
from tests.problems import overlapping


def pixels(plot):
    for _ in range(3):  # painting may change the layout, over the next turns of the event loop
        plot.grab()
        wait_until(lambda: True)
    image = plot.grab().toImage()
    return np.array(image.constBits()).reshape(image.height(), -1, 4)[:, :, 2::-1].astype(int)


def where(picture, colour):
    return np.argwhere(abs(picture - list(bytes.fromhex(colour[1:]))).max(axis=2) < 12)


def drawn(monkeypatch, plot, method):
    """The first argument of each call to one of the box's methods, during one painting."""
    calls, real = [], getattr(Box, method)
    with monkeypatch.context() as patch:
        patch.setattr(Box, method, lambda box, a, b: (calls.append(a), real(box, a, b)))
        plot.grab()
    return calls


@pytest.mark.parametrize("view", ["sheet", "bowl"])
def test_a_view_turns_by_dragging_and_follows_the_timeline(ui, view):
    ui.load(*overlapping(features=2))
    ui.train()
    ui.tab("three_d")
    ui.press(f"show_{view}")
    ui.settle()
    plot, start = ui.find(view), ui.session.view_state.view.turn
    assert plot.isVisible() and ui.session.view_state.view.bowl == (view == "bowl")
    before, middle = pixels(plot), plot.rect().center()
    QTest.mousePress(plot.viewport(), LEFT, pos=middle)
    QTest.mouseMove(plot.viewport(), middle + QPoint(100, 400))
    QTest.mouseRelease(plot.viewport(), LEFT, pos=middle)
    QTest.mouseMove(plot.viewport(), middle)
    assert ui.session.view_state.view.turn == (start[0] + 45, 85)
    assert (pixels(plot) != before).mean() > 0.1
    QTest.mouseDClick(plot.viewport(), LEFT, pos=middle)
    assert (pixels(plot) == before).all()
    ui.key(Qt.Key_Home)
    assert (pixels(plot) != before).any()


def test_points_under_the_sheet_are_faint_and_those_on_it_are_not(ui):
    y = np.arange(40) % 2
    ui.load(np.random.default_rng(0).uniform(size=(40, 2)) - np.outer(y, [0, 2]), y)
    ui.tab("three_d")
    ui.train()
    on_it = len(where(pixels(ui.find("sheet"))[40:], LIGHT.classes[0]))  # below the legend
    assert on_it > 100
    ui.session.trainer.set_weights((ui.frame.problem, np.array([9.0, 0, 0])))  # p is 1 everywhere
    ui.session.view_state.update(turn=(0, 85))
    ui.settle()
    assert len(where(pixels(ui.find("sheet"))[40:], LIGHT.classes[0])) == 0


@pytest.mark.parametrize(
    "features, rows, said",
    [
        (1, 50, "one input"),
        (2, 50, "Drag"),
        (4, 6000, "2 other inputs at typical values. A sample"),
    ],
)
def test_the_sheet_is_the_models_probability(ui, monkeypatch, features, rows, said):
    x, y = overlapping(rows=rows, features=features)
    ui.load(x, y)
    ui.train()
    ui.tab("three_d")
    plot = ui.find("sheet")
    (relief,), cloud = drawn(monkeypatch, plot, "surface"), plot.cloud
    row, axes = np.median(x, axis=0), list(cloud.projection.axes)
    row[axes] = [np.interp(0.25, [-1, 1], cloud.bounds[:2]), cloud.bounds[2]][:features]
    z = ui.frame.model.intercept + row @ ui.frame.model.weights
    assert relief.drape(np.array([[0.25, -1]]))[0, 2] == pytest.approx(1 / (1 + np.exp(-z)))
    (boundary,) = drawn(monkeypatch, plot, "line")
    assert np.nanmin(boundary[:, 2]) == pytest.approx(0.5) == np.nanmax(boundary[:, 2])
    assert sum(map(len, drawn(monkeypatch, plot, "markers"))) == min(rows, 1000)
    assert said in ui.text("relief_remark")


def test_the_bowl_has_a_path_for_each_run_that_ends_at_its_cost(ui, monkeypatch):
    ui.load(*overlapping(rows=60, features=1))
    ui.session.view_state.update(speed=0.0)
    ui.menu("race_solvers")
    ui.press("accept")
    ui.tab("three_d")
    ui.press("show_bowl")
    ui.session.trainer.seek(4)
    ui.settle()
    plot = ui.find("bowl")
    costs = plot.map.surface.costs
    ends = [costs.min() + np.ptp(costs) * path[-1, 2] for path in drawn(monkeypatch, plot, "line")]
    assert ends[::-1] == pytest.approx([f.cost for f in ui.session.timeline.frames], abs=0.01)
    assert len(ends) == 3


def test_a_hidden_view_does_no_work(ui, monkeypatch):
    ui.tab("three_d")
    ui.tab("weights")
    monkeypatch.setattr(sheet_plot, "cloud_of", lambda *_: pytest.fail("it laid out the points"))
    ui.load(*overlapping())
    ui.train()
    assert ui.find("bowl").map.surface is None and ui.find("sheet").cloud is None


@pytest.mark.parametrize("scale", [1e-200, 1, 1e100])
@pytest.mark.parametrize("turn", [(0, 5), (90, 85), (float("nan"), -1e9), (float("inf"), 0)])
def test_extreme_data_and_turns_are_drawn(ui, scale, turn):
    x, y = overlapping(rows=20, features=2)
    ui.load(x * scale, y)
    ui.type("rate", "1e6")
    for _ in range(3):
        ui.press("step")
        ui.settle()
    ui.session.view_state.update(turn=turn)
    ui.tab("three_d")
    for view in ("sheet", "bowl"):
        ui.press(f"show_{view}")
        ui.settle()
        assert (pixels(ui.find(view)) < 250).mean() > 0.02
