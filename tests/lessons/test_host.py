"""Getting into, around and out of the lessons, with the user's work kept safe."""

import random
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QMessageBox, QScrollArea, QSlider, QWidget

from logreg_gui import launch
from logreg_gui.app.training.player import FLAT_OUT
from logreg_gui.lessons.pages import LESSONS, pages
from logreg_gui.ui.plots.plot import Plot
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.window import MainWindow
from tests.driver import LEFT, RIGHT, wait_until


def start_work(ui):
    for x, y, button in ((-2, -2, LEFT), (1, 2, LEFT), (2, 2, RIGHT), (-1, 0, RIGHT)):
        ui.click(x, y, button)
    for _ in range(3):
        ui.press("step")
        ui.settle()


def state(ui):
    session = ui.session
    return (
        session.editor.document,
        session.editor.undo_stack.index(),
        session.timeline.frame,
        session.view_state.view,
        session.trainer.online,
        len(session.view_state.selection),
        ui.canvas.tool,
    )


def test_no_shortcut_reaches_the_hidden_work(ui, student):
    start_work(ui)
    before = state(ui)
    exits = {"new", "open", "quit", "presentation", "leave_lesson", "shortcuts", "export_picture"}
    actions = [a for a in ui.window.findChildren(QAction) if a.objectName() not in exits]
    shortcuts = [keys[0] for action in actions for keys in action.shortcuts() if keys.count()]
    assert len(shortcuts) > 20
    student.study("gradient", 2)
    for keys in shortcuts:
        student.key(keys.key(), keys.keyboardModifiers())
    assert not ui.dialogs() and student.view
    student.press("lesson_leave")
    wait_until(lambda: not ui.window.findChildren(QWidget, "lesson"))
    assert state(ui) == before
    assert ui.window.findChild(QWidget, "canvas") is ui.canvas and ui.canvas.isVisible()
    assert ui.window.findChild(QWidget, "status").text().startswith("Paused at step 3")
    ui.key(Qt.Key_Z, Qt.ControlModifier)
    assert len(ui.rows) == 3


def test_the_keys_act_on_the_lesson(ui, student):
    ui.menu("generate_circle")
    ui.settle()
    ui.session.view_state.update(speed=1)
    ui.press("train")
    student.study("log-loss")
    assert not ui.session.trainer.playing

    student.key(Qt.Key_Period)
    student.settle()
    assert student.frame.step == 1
    student.key(Qt.Key_Space)
    assert student.session.trainer.playing and not ui.session.trainer.playing
    student.key(Qt.Key_R)
    student.settle()
    assert student.frame.step == 0
    student.click(0, 0.9)
    assert len(student.rows) == 17
    student.key(Qt.Key_Z, Qt.ControlModifier)
    assert len(student.rows) == 16
    student.key(Qt.Key_F5)
    assert appearance().presenting
    student.key(Qt.Key_PageUp)
    assert student.text("lesson_title") == "Lesson 4 of 11: The Boundary  ·  3/3"
    student.key(Qt.Key_W, Qt.ControlModifier)
    assert ui.canvas.isVisible()


def test_start_over_puts_the_page_back(student):
    student.study("why-not-a-line")
    student.slide("outlier", 1)
    assert student.done == {"wrong"} and "1 of 2 done" in student.text("lesson_progress")
    student.press("lesson_again")
    assert student.bold[0] == 41.15 and not student.done


def test_the_empty_canvas_invites_the_first_lesson_even_in_a_small_window(ui, student):
    ui.window.resize(960, 540)
    ui.settle()
    link, sample = ui.find("offer_lesson"), ui.find("offer_sample_testset")
    assert link.visibleRegion().boundingRect().width() >= link.sizeHint().width()
    assert link.geometry().bottom() < sample.geometry().top()
    ui.press("offer_lesson")
    assert student.view.page is pages()[0]
    student.press("lesson_leave")
    ui.click(1, 3)
    ui.settle()
    assert not link.isVisible()


def test_opening_or_dropping_data_leaves_the_lesson(ui, student, tmp_path):
    student.study("sigmoid")
    ui.menu("sample_testset")
    assert student.view is None
    ui.settle()
    assert len(ui.rows) == 100

    student.study("sigmoid")
    (tmp_path / "few.txt").write_text("1 2 0\n3 4 1\n5 1 0\n")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(tmp_path / "few.txt")])
    ui.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.CopyAction, data, LEFT, Qt.NoModifier))
    assert student.view is None
    ui.settle()
    assert len(ui.rows) == 3

    student.study("sigmoid")
    student.key(Qt.Key_N, Qt.ControlModifier)
    assert student.view is None


def test_closing_in_a_lesson_shows_the_unsaved_work_and_asks(ui, student):
    start_work(ui)
    student.study("stochastic")
    student.press("train")
    ui.window.close()
    assert ui.canvas.isVisible()
    ui.answer(QMessageBox.Cancel)
    assert ui.window.isVisible() and len(ui.rows) == 4


@pytest.mark.parametrize(
    ("scheme", "presenting", "size"),
    [("light", False, (1280, 720)), ("dark", True, (1280, 720)), ("light", True, (1920, 1080))],
)
def test_every_page_fits_and_names_its_controls(ui, student, scheme, presenting, size):
    appearance().choose(scheme, presenting)
    ui.window.showNormal()  # the screen of the tests has only one size
    ui.window.resize(*size)
    student.study(next(iter(LESSONS)))
    assert not student.find("lesson_previous").isEnabled()
    for page in pages():
        assert student.view.page is page and "Working it out" not in student.finding
        assert not student.done, page.heading
        assert ui.window.size().toTuple() == size
        for area in student.view.findChildren(QScrollArea):
            assert area.verticalScrollBar().maximum() == 0, page.heading
        for label in student.view.findChildren(QLabel):
            if label.isVisible() and label.wordWrap():
                assert label.height() >= label.heightForWidth(label.width()), label.text()
        for kind in (QAbstractButton, QSlider):
            for control in filter(QWidget.isVisible, student.view.findChildren(kind)):
                assert control.objectName() and control.accessibleName() and control.toolTip()
                assert control.focusPolicy() & Qt.TabFocus
                assert control.width() >= control.minimumSizeHint().width()
        assert not student.view.grab().isNull()
        student.press("lesson_next")
    assert student.view is None


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.exhibit)
def test_a_page_survives_aimless_play(student, page):
    rng = random.Random(page.exhibit)
    student.lessons.turn_to(page)
    exhibit = student.view.exhibit
    controls = [w for kind in (QAbstractButton, QSlider, Plot) for w in exhibit.findChildren(kind)]
    for _ in range(60):
        target = rng.choice(controls)
        target = target.viewport() if isinstance(target, Plot) else target
        ends = [
            QPointF(rng.random() * target.width(), rng.random() * target.height()) for _ in "ab"
        ]
        start, end = ends[0].toPoint(), rng.choice(ends).toPoint()
        QTest.mousePress(target, LEFT, pos=start)
        QTest.mouseMove(target, end)
        QTest.mouseRelease(target, LEFT, pos=end)
        if rng.random() < 0.2:
            student.key(rng.choice([Qt.Key_Z, Qt.Key_Y]), Qt.ControlModifier)
        if rng.random() < 0.3:
            student.key(rng.choice([Qt.Key_Space, Qt.Key_R, Qt.Key_Home, Qt.Key_Period, Qt.Key_F]))
        wait_until(lambda: rng.random() < 0.3)
    student.session.view_state.update(speed=FLAT_OUT)
    assert "nan" not in student.finding.split() and exhibit.finding() is not None


def test_the_command_line_opens_a_lesson(qapp, preferences_folder, capsys):
    headings = []

    def look_and_close():
        (window,) = (
            w for w in qapp.topLevelWidgets() if isinstance(w, MainWindow) and w.isVisible()
        )
        headings.append(window.findChild(QWidget, "lesson_title").text())
        window.close()

    QTimer.singleShot(0, look_and_close)
    assert launch.main(["--lesson", "likelihood"]) == 0
    assert headings == ["Lesson 6 of 11: Likelihood  ·  1/2"]

    with pytest.raises(SystemExit):
        launch.main(["--lesson", "nonsense"])
    assert "why-not-a-line" in capsys.readouterr().err


def test_the_window_loads_no_lesson_until_one_is_opened():
    program = "import sys, logreg_gui.lessons.host; print(*sorted(sys.modules))"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    lessons = [name.rpartition(".")[2] for name in loaded.split() if ".lessons." in name]
    assert lessons == ["host", "pages"]
