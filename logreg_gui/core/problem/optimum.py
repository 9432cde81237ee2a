"""The best that any solver could do. Endings, advice and the reference line compare with it."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.problem.newton_method import NewtonMethod
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.separation import separable_rows_unaided
from logreg_gui.core.problem.state import Status


@dataclass(frozen=True, eq=False)
class Optimum:
    theta: Floats
    """In standard coordinates. With separable rows, a point far along the way."""
    cost: float
    """With separable rows, the limit that the cost falls towards."""
    exists: bool
    separable: Mask | None
    flat: Floats
    """Orthonormal columns along which θ can move without changing any score."""


def find_optimum(objective: Objective) -> Optimum:
    method = NewtonMethod(objective)
    memory = method.solve(np.zeros(objective.terms))
    ending = method.ending(memory)
    separable = method.separable if ending is Status.SEPARABLE else None
    if ending is None and not method.penalised:
        separable = rows if (rows := separable_rows_unaided(objective)).any() else None
    return Optimum(
        theta=method.vectors(memory)[0],
        cost=0.0 if separable is not None and separable.all() else method.cost(memory),
        exists=ending is Status.CONVERGED,
        separable=separable,
        flat=method.curvature(memory).flat_directions(),
    )
