"""How fast the steps go by."""

import math

from logreg_gui.core.run import Run
from logreg_gui.core.solvers.catalogue import SOLVERS

FLAT_OUT = 0.0


def steps_per_second(speed: float | None, runs: list[Run], steps_so_far: float) -> float:
    """The automatic pace lingers on the first steps, and is flat out after five seconds."""
    if speed is not None:
        return math.inf if speed == FLAT_OUT else speed
    steps = max(steps_so_far, 0.0)
    if not any("rate" in SOLVERS[run.leg.settings.solver].settings for run in runs):
        # Each step of these solvers is a leap worth seeing, and there are few.
        return 1.6 + steps**2 / 20
    return 1.3 * steps + math.pow(steps, 1.5) / 10 if steps else 2.0
