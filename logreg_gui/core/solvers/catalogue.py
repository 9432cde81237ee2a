"""The one table of solvers, read by the panel, the command line and the file formats."""

from dataclasses import dataclass

from logreg_gui.core.messages import InputError
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.solvers.base import Solver
from logreg_gui.core.solvers.gradient_descent import GradientDescent, Momentum
from logreg_gui.core.solvers.lbfgs import Lbfgs
from logreg_gui.core.solvers.newton import Newton
from logreg_gui.core.solvers.stochastic import Adam, MiniBatch, Stochastic


@dataclass(frozen=True)
class SolverKind:
    title: str
    summary: str
    build: type[Solver]
    settings: tuple[str, ...]
    """The fields of `SolverSettings` that it reads, besides the limit, start and seed."""
    supports_l1: bool = False
    default_init: str = "random"

    @property
    def stochastic(self) -> bool:
        return "shuffle" in self.settings


_BY_ROWS = ("rate", "shuffle", "schedule")
SOLVERS = {
    "gd": SolverKind(
        "Gradient descent",
        "Each step looks at every row and moves downhill.",
        GradientDescent,
        ("rate", "summed"),
        supports_l1=True,
    ),
    "sgd": SolverKind(
        "Stochastic descent", "Each step looks at one row: cheap and noisy.", Stochastic, _BY_ROWS
    ),
    "minibatch": SolverKind(
        "Mini-batch", "Each step looks at a few rows.", MiniBatch, (*_BY_ROWS, "batch_size")
    ),
    "momentum": SolverKind(
        "Momentum",
        "Gradient descent that keeps part of its last move, like a rolling ball.",
        Momentum,
        ("rate", "summed", "momentum"),
    ),
    "adam": SolverKind(
        "Adam",
        "Mini-batches, with a step size of its own for each weight.",
        Adam,
        (*_BY_ROWS, "batch_size"),
    ),
    "newton": SolverKind(
        "Newton",
        "Uses the cost's curvature, and arrives in a few steps.",
        Newton,
        (),
        supports_l1=True,
        default_init="zeros",
    ),
    "lbfgs": SolverKind(
        "L-BFGS",
        "Like Newton, with the curvature estimated from recent steps.",
        Lbfgs,
        (),
        default_init="zeros",
    ),
}


def check_supported(model_settings: ModelSettings, settings: SolverSettings) -> None:
    if settings.solver not in SOLVERS:
        text = "There is no solver “{solver}”. The solvers are: {solvers:list}."
        raise InputError(text, solver=settings.solver, solvers=SOLVERS)
    if model_settings.l1 > 0 and not SOLVERS[settings.solver].supports_l1:
        able = " or ".join(f"{k.title} ({name})" for name, k in SOLVERS.items() if k.supports_l1)
        text = "{title} cannot use an L1 penalty. Use {able}."
        raise InputError(text, title=SOLVERS[settings.solver].title, able=able)


def build_solver(problem: Problem, settings: SolverSettings) -> Solver:
    check_supported(problem.settings, settings)
    return SOLVERS[settings.solver].build(problem, settings)
