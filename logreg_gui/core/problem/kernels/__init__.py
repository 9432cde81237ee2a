"""The compiled loops, which release the GIL. Use them as `kernels.name`.

They load on first use, so that importing numba never delays the window. numba's cache watches
only the caller's own file, so kernels that call each other share a module.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from logreg_gui.core.arrays import Floats

if TYPE_CHECKING:
    from logreg_gui.core.problem.kernels.batch import *  # noqa: F403
    from logreg_gui.core.problem.kernels.loading import *  # noqa: F403
    from logreg_gui.core.problem.kernels.stochastic import *  # noqa: F403
    from logreg_gui.core.problem.kernels.vectors import *  # noqa: F403

BLOCK = 256
"""Rows that a pass handles at once: few enough to stay in the processor's cache."""
DECAY_STEPS = 1000
"""A decaying rate has halved after this many steps."""
ADAM_MEAN, ADAM_SQUARE, ADAM_EPSILON = 0.9, 0.999, 1e-8
_MODULES = ("batch", "loading", "vectors", "stochastic")


class SgdParameters(NamedTuple):
    """The settings of a stochastic solver, in the form that its kernel takes."""

    rate: float
    decay: bool
    book_schedule: bool
    batch_size: int
    shuffle: bool
    seed: int
    adam: bool
    largest_gradient: float
    """No row's loss has a steeper slope than this."""


class SparseRows(NamedTuple):
    """Rows of terms in the compressed form, with their classes."""

    starts: Any
    columns: Any
    """Both are unsigned, which spares a test for negative positions at every cell."""
    values: Floats
    y: Floats
    width: int


def _load(name: str) -> Any:
    if not name.startswith("_") and name not in _MODULES:
        for module in _MODULES:
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                globals()[name] = found
                return found
    raise AttributeError(name)


if not TYPE_CHECKING:  # or mypy would accept any name
    __getattr__ = _load
