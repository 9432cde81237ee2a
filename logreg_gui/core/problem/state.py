"""A solver's state is one flat array: step, cost, the parameters θ, then the solver's memory.

It holds everything that the next step depends on, so a recorded state is also a checkpoint.
θ[0] is the intercept.
"""

from enum import StrEnum

STEP = 0
COST = 1
THETA = 2
LARGEST_SQUARED_NORM = 1e300
"""A step that would take θ past this is not taken."""


class Status(StrEnum):
    CONVERGED = "converged"
    STEP_LIMIT = "step_limit"
    SEPARABLE = "separable"
    DIVERGED = "diverged"
    STOPPED = "stopped"


def describe_ending(status: Status, steps: int) -> str:
    count = f"{steps:,} step{'' if steps == 1 else 's'}"
    return {
        Status.CONVERGED: f"Converged in {count}",
        Status.STEP_LIMIT: f"Reached the limit of {count}",
        Status.SEPARABLE: f"Separable classes, so no single best model; stopped after {count}",
        Status.DIVERGED: f"Diverged after {count}: the rate is too high",
        Status.STOPPED: f"Stopped unfinished after {count}",
    }[status]
