"""Time on the window's thread with a million points, against the same with a hundred."""

import time
from itertools import cycle
from statistics import median

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.benchmarks.measuring import correlated, duration, seconds, within
from tests.benchmarks.windows import painted, start_an_endless_run, training_frames, window_with
from tests.driver import MIDDLE


def stall(ui, change):
    """The longest stretch without input until the change and all its jobs are on the screen."""
    longest = painted(change)
    while not ui.session.at_rest:
        time.sleep(0.002)
        longest = max(longest, painted(bool))
    return longest


def measure(rows):
    with window_with(*correlated(rows, 2)) as ui:
        start_an_endless_run(ui)
        frames = training_frames(ui, 150, busy=True)[0]
        pause = painted(ui.session.trainer.pause)
        ui.settle()
        viewport, centre = ui.canvas.viewport(), ui.pixel(0, 0)
        places = cycle([centre + QPoint(3 * i, 2 * i) for i in range(10)])
        notches = cycle([1, 1, -1, -1])

        def repeated(change):
            return median(stall(ui, change) for _ in range(21))

        times = {
            "frame": median(frames),
            "hover": repeated(lambda: QTest.mouseMove(viewport, next(places))),
            "add a point": repeated(lambda: ui.click(0, 0)),
            "zoom": repeated(lambda: ui.wheel(0, 0, next(notches))),
        }
        QTest.mousePress(viewport, MIDDLE, pos=centre)
        times["pan"] = repeated(lambda: QTest.mouseMove(viewport, next(places)))
        QTest.mouseRelease(viewport, MIDDLE, pos=centre)
        shown = seconds(lambda: stall(ui, lambda: ui.click(0, 0)))
        print(
            f"{rows:,} points: 99% of frames in {duration(np.quantile(frames, 0.99))}, Pause in "
            f"{duration(pause)}, a new point in every view after {duration(shown)}"
        )
        return times


def run():
    small, large = measure(100), measure(1_000_000)
    for what in small:
        target = 4 if what in ("pan", "zoom") else 2
        within(f"{what}, 1,000,000 points", large[what], small[what], "100 points", target)
