"""The three solvers of Harrington's *Machine Learning in Action*, as ordinary settings."""

from dataclasses import dataclass

from logreg_gui.core.settings import SolverSettings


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
