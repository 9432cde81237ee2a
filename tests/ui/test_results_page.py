import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QWidget

from logreg_gui.ui.pages import RESULT_TITLES
from logreg_gui.ui.results_page import RESULTS


@pytest.fixture
def points(ui):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(60, 2))
    ui.load(x, (x[:, 0] + rng.normal(size=60) > 0).astype(float))
    ui.session.view_state.update(speed=0)


def test_the_empty_page_trains_and_stays_in_sight(ui, points):
    ui.page("results")
    assert "no model yet" in ui.text("no_model")
    ui.press("train_first")
    ui.settle()
    assert ui.frame.status == "converged" and ui.find("results_page").isVisible()
    assert not ui.text("no_model")
    for name in ("canvas", "train", "reset", "status"):
        assert len(ui.window.findChildren(QWidget, name)) == 1


def test_advice_that_came_before_the_page_can_be_taken_on_it(ui):
    ui.load([0, 1, 2, 3], [0, 0, 1, 1])
    ui.train()
    ui.page("results")
    if ui.text("fine_print"):
        ui.press("fine_print")
    ui.press("fix")
    ui.settle()
    assert ui.frame.status == "converged" and ui.find("results_page").isVisible()


def test_the_menu_has_every_result_and_a_key_for_it(ui):
    assert {name: tab.title for name, tab in RESULTS.items()}.items() <= RESULT_TITLES.items()
    keys = ui.window.findChild(QAction, "tab_evaluate").shortcut()[0]
    ui.key(keys.key(), Qt.ControlModifier)
    assert ui.find("results").current.name == "evaluate" and ui.find("results").isVisible()


def test_an_older_projects_tab_becomes_the_open_result(ui):
    ui.session.view_state.update(tab="predict")
    assert ui.find("tabs").current.name == "weights"
    ui.page("results")
    assert ui.find("results").current.name == "predict"


def test_pictures_are_of_the_plots_in_sight(ui, points):
    ui.train()
    ui.tab("evaluate")
    QGuiApplication.clipboard().clear()
    ui.menu("copy_picture")
    ui.settle()
    assert not QGuiApplication.clipboard().image().isNull()
    ui.menu("export_picture")
    assert ui.find("picture_roc").isChecked() and not ui.find("picture_canvas").isChecked()
    ui.press("picture_cancel")


def test_the_window_opens_without_the_results():
    code = "import sys, logreg_gui.ui.window; sys.exit(any('ui.results' in m for m in sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
