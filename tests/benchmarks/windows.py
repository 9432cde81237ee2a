"""A real window to time."""

import gc
import sys
import tempfile
import time
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QCoreApplication, QSettings
from PySide6.QtWidgets import QApplication

from tests.benchmarks.measuring import seconds
from tests.driver import Driver


@contextmanager
def window_with(x, y):
    app = QApplication.instance() or QApplication([])
    from logreg_gui.launch import SWITCH_INTERVAL
    from logreg_gui.ui.window import MainWindow

    sys.setswitchinterval(SWITCH_INTERVAL)
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setPath(QSettings.IniFormat, QSettings.UserScope, folder)
        ui = Driver(MainWindow())
        ui.window.show()
        ui.load(x, y)
        gc.freeze()  # as the program does once it has started
        yield ui
        ui.window.close_unasked()
        app.processEvents()


def painted(change):
    """The time from a change until its picture is complete."""

    def work():
        change()
        for _ in range(3):  # the scene's update, the view's, and the paint
            QCoreApplication.processEvents()

    return seconds(work)


def training_frames(ui, count, busy):
    """Frames of a flat-out run. Unless `busy`, the worker waits while each one is drawn.

    The first row is time on the clock. The second is the processor time of the window's thread,
    which other programs disturb less.
    """
    player = ui.session.trainer.player
    worker, times = player._worker, []
    player._timer.setInterval(10**6)
    aim, worker.aim = worker.aim, lambda step: None
    while len(times) < count:
        assert ui.session.trainer.computing, "the run ended too early"
        aim(10**12)
        time.sleep(0.012)
        if not busy:
            aim(0)
            mail, patience = len(worker._mailbox), time.monotonic() + 0.1
            # The worker may have finished its slice already, and then no more mail comes.
            while len(worker._mailbox) == mail and time.monotonic() < patience:
                time.sleep(0.0005)
        step, start = ui.frame.step, time.thread_time()
        taken = painted(player._tick), time.thread_time() - start
        if ui.frame.step != step:  # otherwise there was nothing to draw
            times.append(taken)
    del worker.aim
    return np.transpose(times)


def start_an_endless_run(ui):
    ui.type("rate", "1e-7")
    ui.find("advanced_section").setChecked(True)
    ui.type("steps", "1e12")
    ui.session.view_state.update(speed=0.0)
    ui.press("train")
    while not (ui.frame and ui.frame.step > 20 and ui.session.analysis.optimum):
        painted(lambda: time.sleep(0.005))
