from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from logreg_gui.app.storage import projects
from logreg_gui.app.storage.saved_state import SavedState
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.files.project.archive import load_project, save_project
from logreg_gui.ui.export.captions import caption
from tests.driver import LEFT
from tests.problems import overlapping


def train(ui, l2):
    editor = ui.session.editor
    settings = {"model": ModelSettings(l2=l2), "solver": SolverSettings("newton")}
    editor.change("Settings", replace(editor.document, **settings))
    ui.train()


def names(ui):
    return [row[1] for row in ui.cells("runs")]


def click(ui, row, column, how=QTest.mouseClick):
    grid = ui.find("runs")
    how(grid.viewport(), LEFT, pos=grid.visualRect(grid.model().index(row, column)).center())
    ui.settle()


def rename(ui, row, text):
    click(ui, row, 1)
    click(ui, row, 1, QTest.mouseDClick)
    ui.key(Qt.Key_Delete)
    QTest.keyClicks(QApplication.focusWidget(), text)
    ui.key(Qt.Key_Return)
    ui.settle()


@pytest.fixture
def two(ui):
    ui.load(*overlapping(rows=40, features=2))
    ui.tab("runs")
    train(ui, 1)
    train(ui, 100)
    return ui


def test_every_view_names_runs_by_what_differs(two):
    assert names(two) == ["λ = 1", "λ = 100"]
    assert caption(two.session, ["cost"])[0].startswith("λ = 100 · ")
    click(two, 0, 0)
    assert two.text("status").startswith("λ = 100 · ")
    assert [text.split(" (")[0] for _, text in two.find("cost").legend_entries()] == [
        "λ = 100",
        "λ = 1",
    ]
    two.press("remove_run")
    assert names(two) == ["Newton, λ = 1"]


def test_a_typed_name_is_a_change_that_a_project_keeps(two, tmp_path):
    saved, path = SavedState(two.session), tmp_path / "runs.logreg"
    saved.mark_saved(saved.stamp(), path)
    rename(two, 1, "<b>too  much</b>")
    assert names(two) == ["λ = 1", "<b>too much</b>"] and saved.modified
    save_project(path, projects.snapshot(two.session))
    projects.restore(two.session, load_project(path))
    two.settle()
    two.press("remove_run")
    assert names(two) == ["Newton, λ = 1"]
    projects.restore(two.session, load_project(path))
    two.settle()
    train(two, 5)
    assert names(two) == ["λ = 1", "<b>too much</b>", "λ = 5"]
    rename(two, 1, "")
    assert names(two) == ["λ = 1", "λ = 100", "λ = 5"]


def test_undoing_an_edit_keeps_a_name_that_was_typed_since(two):
    two.click(0, 0)
    two.settle()
    rename(two, 1, "Mine")
    two.menu("undo")
    two.settle()
    assert names(two) == ["λ = 1", "Mine"] and len(two.frame.run.segments) == 1


def test_keys_still_move_the_cursor_after_a_click_on_a_name(two):
    click(two, 1, 1)
    step = two.frame.step
    two.key(Qt.Key_Comma)
    assert two.frame.step == step - 1


def test_a_long_name_takes_more_lines_and_is_never_cut(two):
    for l2 in range(2, 8):
        train(two, l2)
    rename(two, 7, "Gradient descent, degree 6, with a great deal more to say")
    grid = two.find("runs")
    for width in range(1200, 1400, 7):
        two.window.resize(width, 560)
        for _ in range(4):
            two.settle()
        pictures = []
        for mode in (Qt.ElideRight, Qt.ElideNone):
            grid.setTextElideMode(mode)
            pictures.append(grid.grab().toImage())
        assert pictures[0] == pictures[1] and grid.rowHeight(7) > grid.rowHeight(0)
