"""Every solver in this folder, by name."""

from logreg_gui.core.messages import InputError, listed
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.solvers.base import Solver
from logreg_gui.discovery import discover

SOLVERS: dict[str, type[Solver]] = discover("logreg_gui.core.solvers", Solver)


def check_supported(model_settings: ModelSettings, settings: SolverSettings) -> None:
    if (solver := SOLVERS.get(settings.solver)) is None:
        text = "There is no solver “{name}”. The solvers are: {solvers:list}."
        raise InputError(text, name=settings.solver, solvers=SOLVERS)
    if model_settings.l1 > 0 and not solver.supports_l1:
        able = [f"{one.title} ({one.name})" for one in SOLVERS.values() if one.supports_l1]
        text = "{title} cannot use an L1 penalty. Use {able}."
        raise InputError(text, title=solver.title, able=listed(able, len(able), "or"))
    if model_settings.firth and solver.stochastic:
        text = "{title} cannot do Firth's fit, which needs all the rows in each step."
        raise InputError(text, title=solver.title)


def build_solver(problem: Problem, settings: SolverSettings) -> Solver:
    check_supported(problem.settings, settings)
    return SOLVERS[settings.solver](problem, settings)
