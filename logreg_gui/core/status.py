"""How a run ends."""

from enum import StrEnum


class Status(StrEnum):
    CONVERGED = "converged"
    STEP_LIMIT = "step_limit"
    SEPARABLE = "separable"
    DIVERGED = "diverged"
    STOPPED = "stopped"
