"""Pictures, animations and reports, made from the window."""

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu

from logreg_gui.ui.export.renderer import OffscreenRenderer
from tests.driver import wait_until
from tests.problems import overlapping


@pytest.fixture(autouse=True)
def leave_the_clipboard_empty(qapp):
    yield
    QGuiApplication.clipboard().clear()


@pytest.fixture
def trained(ui):
    ui.load(*overlapping(rows=60, features=2))
    ui.train()
    return ui


def right_click(plot):
    at = QPoint(100, 60)
    event = QContextMenuEvent(QContextMenuEvent.Mouse, at, plot.viewport().mapToGlobal(at))
    QApplication.sendEvent(plot.viewport(), event)
    return QApplication.activePopupWidget()


def begin_animation(ui, path):
    ui.menu("export_animation")
    ui.type("picture_seconds", "1", enter=False)
    ui.press("picture_save")
    dialog = ui.dialog(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    wait_until(lambda: any(job.fraction for job in ui.session.jobs.labelled().values()))


def test_a_picture_is_previewed_and_saved_at_the_chosen_resolution(trained, tmp_path):
    ui = trained
    ui.menu("export_picture")
    wait_until(lambda: not ui.find("picture_preview").pixmap().isNull())
    ui.press("picture_cost")
    ui.type("picture_dpi", "300", enter=False)
    assert ui.text("picture_outcome").startswith("3,000 × 1,438 pixels")
    ui.press("picture_save")
    ui.pick_file(tmp_path / "figure")
    with Image.open(tmp_path / "figure.png") as image:
        assert image.size == (3000, 1438)
    assert ui.text("banner_text") == "Saved figure.png."


def test_impossible_choices_are_explained_before_a_file_is_asked_for(trained):
    ui = trained
    ui.menu("export_picture")
    ui.type("picture_width", "4000", enter=False)
    ui.type("picture_dpi", "1200", enter=False)
    assert "over the limit" in ui.text("picture_preview")
    assert not ui.find("picture_save").isEnabled()
    ui.choose("picture_format", "SVG drawing")
    assert ui.find("picture_save").isEnabled()
    ui.press("picture_canvas")
    assert ui.text("picture_preview") == "Tick at least one plot."


def test_a_right_click_copies_a_plot_but_leaves_the_canvas_alone(trained):
    ui = trained
    assert right_click(ui.canvas) is None
    menu = right_click(ui.find("cost"))
    assert isinstance(menu, QMenu)
    QTest.keyClick(menu, Qt.Key_C)
    ui.settle()
    assert QGuiApplication.clipboard().image().size().toTuple() == (1280, 1040)


@pytest.mark.parametrize("tab, plot", [("weights", "weights_plot"), ("surface", "surface")])
def test_a_right_click_offers_to_save_that_plot(trained, tab, plot):
    ui = trained
    ui.tab(tab)
    QTest.keyClick(right_click(ui.find(plot)), Qt.Key_S)
    assert ui.find(f"picture_{tab}").isChecked() and not ui.find("picture_canvas").isChecked()


@pytest.mark.parametrize("view", ["sheet", "bowl"])
def test_a_right_click_offers_to_save_a_3d_view(trained, view):
    trained.tab("three_d")
    trained.press(f"show_{view}")
    QTest.keyClick(right_click(trained.find(view)), Qt.Key_S)
    assert trained.find(f"picture_{view}").isChecked()


def test_an_animation_leaves_the_cursor_to_the_user(trained, tmp_path):
    ui, seen = trained, []
    ui.session.timeline.frameChanged.connect(lambda: seen.append(ui.frame.step))
    begin_animation(ui, tmp_path / "run.gif")
    ui.session.trainer.seek(2)
    ui.settle()
    assert seen == [2]
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames > 10 and gif.size == (960, 460)


@pytest.mark.parametrize("how", ["cancel", "close"])
def test_an_abandoned_animation_leaves_nothing(trained, tmp_path, how):
    ui, folder = trained, tmp_path / "out"
    folder.mkdir()
    begin_animation(ui, folder / "run.gif")
    wait_until(ui.find("cancel").isVisible)
    ui.press("cancel") if how == "cancel" else ui.window.close_unasked()
    wait_until(
        lambda: not list(folder.iterdir()) and not ui.session.jobs.findChildren(OffscreenRenderer)
    )
    assert ui.session.at_rest and not list(folder.iterdir())


def test_a_report_holds_every_plot(trained, tmp_path):
    trained.menu("export_report")
    trained.pick_file(tmp_path / "report.html")
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("<img ") == 9


def test_what_is_missing_is_said(ui):
    ui.menu("copy_picture")
    assert "no data" in ui.text("banner_text")
    ui.load(*overlapping())
    for command, missing in (("export_animation", "no steps"), ("export_report", "no model")):
        ui.menu(command)
        assert missing in ui.text("banner_text") and not ui.dialogs()
