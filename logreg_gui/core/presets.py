"""The three solvers of Harrington's *Machine Learning in Action*, as ordinary settings."""

from dataclasses import dataclass, replace

from logreg_gui.core.settings import ModelSettings, SolverSettings


@dataclass(frozen=True)
class Preset:
    title: str
    solver: SolverSettings
    scale: bool = False


PRESETS = {
    "book-batch": Preset(
        "Textbook batch", SolverSettings("gd", rate=0.001, steps=500, init="ones", summed=True)
    ),
    "book-sgd": Preset(
        "Textbook stochastic",
        SolverSettings("sgd", rate=0.01, epochs=1, init="ones", shuffle=False, schedule="constant"),
    ),
    "book-improved-sgd": Preset(
        "Textbook improved",
        SolverSettings("sgd", rate=4.0, epochs=150, init="ones", schedule="book"),
    ),
}


def preset_for(model: ModelSettings, solver: SolverSettings) -> str | None:
    """The preset that these settings amount to, whatever the seed."""
    settings = replace(solver, seed=0), model.scale
    return next((name for name, p in PRESETS.items() if (p.solver, p.scale) == settings), None)
