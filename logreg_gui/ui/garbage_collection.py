"""Garbage collection on the window's thread only: elsewhere it could destroy a Qt object."""

import gc
from functools import cache

from PySide6.QtCore import QCoreApplication, QTimer


@cache
def collect_on_this_thread() -> QTimer:
    gc.disable()
    timer = QTimer(QCoreApplication.instance(), interval=250)
    timer.timeout.connect(_collect_if_due)
    timer.start()
    return timer


def _collect_if_due() -> None:
    counts, thresholds = gc.get_count(), gc.get_threshold()
    if counts[0] > thresholds[0]:
        gc.collect(max(age for age in range(3) if counts[age] > thresholds[age]))
