"""The presets of a textbook and a course, and the settings that the options of `fit` amount to."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.messages import InputError, Message
from logreg_gui.core.model.settings import SOLVER_OPTIONS, ModelSettings, SolverSettings
from logreg_gui.core.solvers.catalogue import SOLVERS, check_supported

_MODEL_OPTIONS = frozenset(field.name for field in fields(ModelSettings))
OPTIONS = (_MODEL_OPTIONS | vars(SolverSettings()).keys() | {"preset", "cv", "profile"}) - {
    "only_rows",
    "speed_up",
}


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
    "course": Preset("Ng's course", SolverSettings("newton", init="zeros")),
}
TEXTBOOK = ("book-batch", "book-sgd", "book-improved-sgd")


def preset_for(model: ModelSettings, solver: SolverSettings) -> str | None:
    """The preset that these settings amount to, whatever the seed."""
    settings = replace(solver, seed=0), model.scale
    return next((name for name, p in PRESETS.items() if (p.solver, p.scale) == settings), None)


def with_usual_penalty(
    model: ModelSettings, options: Mapping[str, Any], coding: Coding
) -> ModelSettings:
    """Words nearly always separate the classes, so they get a penalty unless one is given."""
    return replace(model, l2=1.0) if coding.has_words and options.get("l2") is None else model


def resolve_options(
    options: Mapping[str, Any],
) -> tuple[ModelSettings, SolverSettings, tuple[Message, ...]]:
    """The settings, with given options overriding the preset, and notes on unused options."""
    given = {name: value for name, value in options.items() if value is not None}
    preset = given.pop("preset", None)
    for_model = {name: given.pop(name) for name in _MODEL_OPTIONS & given.keys()}
    if preset is None:
        # The answer is what is wanted here, not the descent.
        given.setdefault("solver", "newton")
        solver = SolverSettings(**given)
    elif preset in PRESETS:
        for_model.setdefault("scale", PRESETS[preset].scale)
        # The preset's step limit would win over the user's epochs.
        if "epochs" in given:
            given.setdefault("steps", None)
        solver = replace(PRESETS[preset].solver, **given)
    else:
        text = "There is no preset “{preset}”. The presets are: {presets:list}."
        raise InputError(text, preset=preset, presets=PRESETS)
    model = ModelSettings(**for_model)
    check_supported(model, solver)
    unused = {option.name for option in {*SOLVER_OPTIONS} - {*SOLVERS[solver.solver].options}}
    names = (name.replace("_", " ") for name in given if name in unused)
    text = "The solver {solver} does not use the {option} option."
    return model, solver, tuple(Message(text, solver=solver.solver, option=name) for name in names)
