"""How fast the steps go by."""

import math

from logreg_gui.core.run import Run
from logreg_gui.core.solvers.catalogue import SOLVERS

FLAT_OUT = 0.0


def steps_per_second(speed: float | None, runs: list[Run], steps_so_far: float) -> float:
    """The automatic pace shows the first steps one by one, and is flat out after four seconds."""
    if speed is not None:
        return math.inf if speed == FLAT_OUT else speed
    steps = max(steps_so_far, 0.0)
    if not any("rate" in SOLVERS[run.leg.settings.solver].settings for run in runs):
        # Each step of these solvers is a leap worth seeing, and there are few.
        return 2 + steps**2 / 40
    return 4 + 0.6 * steps + math.pow(steps, 1.5) / 15
