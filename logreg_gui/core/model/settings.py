"""What the user chooses about a model and about how it is trained."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from logreg_gui.core.limits import MAX_DEGREE
from logreg_gui.core.messages import InputError, expect

STARTS = {"far": "Far off", "random": "Random", "zeros": "Zeros", "ones": "Ones"}
SCHEDULES = {"decay": "Decaying", "constant": "Constant", "book": "Textbook"}
MAX_STEPS = 10**12


@dataclass(frozen=True)
class ModelSettings:
    """Everything that decides which weights are the best ones."""

    degree: int = 1
    l2: float = 0.0
    l1: float = 0.0
    scale: bool = True
    firth: bool = False

    def __post_init__(self) -> None:
        _check_whole("degree", self.degree, 1, MAX_DEGREE)
        _check_switch("scale", self.scale)
        for name, strength in (("L2", self.l2), ("L1", self.l1)):
            if not (_is_number(strength) and 0 <= strength < math.inf):
                text = "The {name} penalty must be 0 or more, not {strength}."
                raise InputError(text, name=name, strength=strength)
        _check_switch("firth", self.firth)
        expect(
            not (self.firth and self.penalised), "Firth's fit cannot have an L1 or L2 penalty too."
        )

    @property
    def penalised(self) -> bool:
        return self.l1 > 0 or self.l2 > 0


@dataclass(frozen=True)
class SolverSettings:
    """Everything that decides the path to the best weights. `None` means automatic."""

    solver: str = "gd"
    rate: float | None = None
    steps: int | None = None
    epochs: int | None = None
    """A limit counted in passes over the rows; `steps` wins if both are given."""
    init: str | None = None
    seed: int = 0
    summed: bool = False
    """The rate multiplies the summed gradient, not the mean."""
    shuffle: bool = True
    schedule: str = "decay"
    batch_size: int = 32
    momentum: float = 0.9
    only_rows: tuple[int, ...] = ()
    """Online learning: a stochastic solver visits just these training rows, in this order."""
    speed_up: tuple[int, float] | None = None
    """The step from which gradient descent takes a higher rate, and that rate."""

    def __post_init__(self) -> None:
        if self.rate is not None and not (_is_number(self.rate) and 0 < self.rate < math.inf):
            raise InputError("The rate must be a number above 0, not {rate}.", rate=self.rate)
        expect(not self.speed_up or 0 < self.speed_up[1] < math.inf, "The later rate is not sound.")
        if self.steps is not None:
            _check_whole("step limit", self.steps, 0, MAX_STEPS)
        if self.epochs is not None:
            _check_whole("epoch limit", self.epochs, 0, MAX_STEPS)
        _check_switch("summed", self.summed)
        _check_switch("shuffle", self.shuffle)
        _check_whole("seed", self.seed, 0, 2**32 - 1)
        _check_whole("batch size", self.batch_size, 1, MAX_STEPS)
        text = "The momentum must be from 0 to below 1, not {momentum}."
        expect(_is_number(self.momentum) and 0 <= self.momentum < 1, text, momentum=self.momentum)
        if self.init is not None and self.init not in tuple(STARTS):
            text = "The start must be one of {starts:list}, not “{init}”."
            raise InputError(text, starts=STARTS, init=self.init)
        if self.schedule not in tuple(SCHEDULES):
            text = "The schedule must be one of {schedules:list}, not “{schedule}”."
            raise InputError(text, schedules=SCHEDULES, schedule=self.schedule)


@dataclass(frozen=True, eq=False)
class Option:
    """A field of `SolverSettings` that only some solvers read, and the words that present it."""

    name: str
    title: str
    tip: str
    help: str
    """For the command line."""
    choices: Mapping[str, str] | None = None
    """Each value with its title."""
    heading: str = ""
    """For the report, where the title would not be clear by itself."""
    changed: str = ""
    """What a folded panel says if it is not at its default; `{value}` is the value."""

    @property
    def default(self) -> object:
        return getattr(SolverSettings, self.name)


RATE = Option(
    "rate",
    "Rate",
    "The size of each step. Empty means automatic",
    help="the learning rate (default automatic)",
)
SCHEDULE = Option(
    "schedule",
    "Schedule",
    "Decaying: rate / (1 + step / 1000).\nTextbook: rate / (1 + epoch + update in it) + 0.001.",
    help="how a stochastic solver's rate changes",
    choices=SCHEDULES,
    heading="Rate schedule",
    changed="{value} rate",
)
BATCH_SIZE = Option("batch_size", "Batch size", "The rows in each step", "the rows in a mini-batch")
MOMENTUM = Option(
    "momentum",
    "Momentum",
    "The share of the last move that is kept",
    "the share of the last move that is kept",
)
SHUFFLE = Option(
    "shuffle",
    "Shuffle each epoch",
    "Otherwise in file order",
    help="visit the rows in random order",
    heading="Shuffled rows",
    changed="in order",
)
SUMMED = Option(
    "summed",
    "Sum the gradient",
    "The rate multiplies the sum over rows, not the mean",
    help="use the summed gradient, not the mean",
    heading="Rate multiplies the summed gradient",
    changed="summed gradient",
)
SOLVER_OPTIONS = (RATE, SCHEDULE, BATCH_SIZE, MOMENTUM, SHUFFLE, SUMMED)


def check_threshold(threshold: float) -> float:
    text = "The threshold must be between 0 and 1, not {threshold}."
    expect(_is_number(threshold) and 0 < threshold < 1, text, threshold=threshold)
    return threshold


def _is_number(value: object) -> bool:
    return hasattr(value, "__float__")


def _check_switch(name: str, value: bool) -> None:
    if value not in (True, False):
        text = "The option {name} must be True or False, not {value}."
        raise InputError(text, name=name, value=repr(value))


def _check_whole(name: str, value: int, low: int, high: int) -> None:
    if not (hasattr(value, "__index__") and low <= value <= high):
        text = "The {name} must be a whole number from {low} to {high:,}, not {value}."
        raise InputError(text, name=name, low=low, high=high, value=value)


WATCHED = SolverSettings(init="far")
"""The window's own settings, which make a run that is worth watching."""
