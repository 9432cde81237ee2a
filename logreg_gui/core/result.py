"""A model together with how it was reached: what is exported, printed or returned."""

from dataclasses import dataclass

from logreg_gui.core.dataset import Dataset
from logreg_gui.core.model import Model
from logreg_gui.core.settings import ModelSettings, SolverSettings
from logreg_gui.core.status import Status


@dataclass(frozen=True, eq=False)
class Result:
    model: Model
    status: Status
    """`STOPPED` for any step before the end of a run."""
    steps: int
    cost: float
    data: Dataset
    model_settings: ModelSettings
    solver_settings: SolverSettings
