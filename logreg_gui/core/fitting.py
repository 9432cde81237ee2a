"""Training to the end in one call, with no history."""

from logreg_gui.core import progress
from logreg_gui.core.dataset import Dataset
from logreg_gui.core.problem import Problem
from logreg_gui.core.result import Result
from logreg_gui.core.runner import Runner
from logreg_gui.core.settings import ModelSettings, SolverSettings, check_threshold
from logreg_gui.core.solvers.catalogue import check_supported
from logreg_gui.core.state import COST


def fit_dataset(
    data: Dataset,
    model_settings: ModelSettings,
    solver_settings: SolverSettings,
    threshold: float = 0.5,
) -> Result:
    check_threshold(threshold)
    check_supported(model_settings, solver_settings)
    runner = Runner(Problem(data, model_settings), solver_settings)
    while runner.status is None:
        progress.report(runner.step / max(runner.limit, 1))
        runner.advance()
    model = runner.problem.model(runner.solver.theta(runner.state), threshold)
    cost = float(runner.state[COST])
    return Result(model, runner.status, runner.step, cost, data, model_settings, solver_settings)
