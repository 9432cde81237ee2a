"""The first Train after installing, when no kernel is compiled yet."""

import os
import subprocess
import sys
import tempfile
from statistics import median

from tests.benchmarks.measuring import within

TRAIN_AT_ONCE = """
import os, time
from PySide6.QtGui import QAction
from PySide6.QtCore import QTimer
from logreg_gui import launch

def begin(window, _):
    session, pressed = window.session, []

    def watch():
        if not pressed and session.editor.prepared.has_both_classes:
            pressed.append(time.perf_counter())
            session.trainer.toggle()
        elif session.timeline.step:
            print(time.perf_counter() - pressed[0], flush=True)
            os._exit(0)

    window.findChild(QAction, "generate_moons").trigger()
    QTimer(window, interval=10, timeout=watch).start()

launch._run(begin)
"""


def first_train():
    with tempfile.TemporaryDirectory() as folder:
        places = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), folder)
        environment = os.environ | places
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # installed packages have their bytecode
        command = sys.executable, "-c", TRAIN_AT_ONCE
        return float(subprocess.check_output(command, env=environment, timeout=120))


def run():
    taken = median(first_train() for _ in range(3))
    within("first Train, until the boundary moves", taken, 4, "allowed", 1)
