"""The names under which each solver's memory is saved.

When a solver's memory changes, give its layout a new name, and turn the old layout's parts into
the new ones in `join_memory`. The saved project among the tests' fixtures fails until that is done.
"""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.limits import MAX_ROWS
from logreg_gui.files.project.schema import expect

_DESCENT = "descent-1", {"gradient": 1, "velocity": 1}
_NOTHING: tuple[str, dict[str, int]] = "none", {}
_LAYOUTS = {
    "gd": _DESCENT,
    "momentum": _DESCENT,
    "sgd": _NOTHING,
    "minibatch": _NOTHING,
    "adam": ("adam-1", {"mean": 1, "square": 1}),
    "newton": (
        "newton-1",
        dict.fromkeys(("cost", "gain", "length", "every", "ending"), 0)
        | {"theta": 1, "gradient": 1, "anchor": 1},
    ),
    "lbfgs": ("lbfgs-1", {"length": 0, "stuck": 0, "gradient": 1, "pairs": 20}),
}
"""The parts in the solver's order, each so many vectors as long as θ; 0 is a single number."""
_WHOLE_NUMBERS = {"every": (1, MAX_ROWS), "ending": (0, 3), "stuck": (0, 1)}


def split_memory(solver: str, terms: int, memory: Floats) -> tuple[str, dict[str, Floats]]:
    """The layout's name and its parts, from memory × records."""
    layout, parts = _LAYOUTS[solver]
    ends = np.cumsum([vectors * terms or 1 for vectors in parts.values()], dtype=int)
    *pieces, rest = np.split(memory, ends)
    assert len(rest) == 0 and all(map(len, pieces)), f"the memory of {solver} has changed"
    return layout, dict(zip(parts, pieces, strict=True))


def join_memory(solver: str, terms: int, layout: str, saved: dict[str, Floats]) -> list[Floats]:
    own_layout, parts = _LAYOUTS[solver]
    sizes = {name: vectors * terms or 1 for name, vectors in parts.items()}
    fits = layout == own_layout and sizes == {name: len(part) for name, part in saved.items()}
    expect(
        fits,
        "The memory “{layout}” does not fit the solver “{solver}”.",
        layout=layout,
        solver=solver,
    )
    for name in saved.keys() & _WHOLE_NUMBERS:
        low, high = _WHOLE_NUMBERS[name]
        possible = np.array_equal(saved[name], np.clip(saved[name], low, high).round())
        expect(possible, "A solver's “{name}” is impossible.", name=name)
    return [saved[name] for name in parts]
