"""Finding the rows that a boundary can put on their own side while it harms no other row.

If there are any, the unpenalised cost has no minimum: scaling that boundary up always lowers it.
"""

from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.objective import Objective

_CONTESTED_MARGIN = 5.0
_ROUNDING = 1e-9
_MOST_CELLS_UNAIDED = 200_000


def separable_rows(objective: Objective, theta: Floats) -> Mask:
    """`theta` must be where the cost has stopped falling."""
    margins = objective.margins(theta)
    separable: Mask = margins > 0
    if separable.all():
        return separable
    # A row that still has loss here cannot be helped, so a separating direction leaves its
    # score alone. That usually leaves no direction at all, and never many.
    free = _null_space(objective.design[:, margins < _CONTESTED_MARGIN])
    effects = free.T @ objective.design
    sizes = np.linalg.norm(effects, axis=0)
    lengths = np.sqrt(np.einsum("ij,ij->j", objective.design, objective.design))
    separable[:] = (margins >= _CONTESTED_MARGIN) & (sizes > _ROUNDING * lengths)
    directions = (effects[:, separable] / sizes[separable]).T
    if not (directions @ (free.T @ theta) > _ROUNDING * np.linalg.norm(theta)).all():
        separable[separable] = _can_be_positive(directions)
    return separable


def separable_rows_unaided(objective: Objective) -> Mask:
    """For when the cost never stopped falling. Too large a problem is left undecided."""
    if objective.design.size > _MOST_CELLS_UNAIDED:
        return np.zeros(objective.rows, dtype=bool)
    # The same question in orthonormal terms, which the programme solves far more surely.
    rows, sizes, _ = np.linalg.svd(objective.design.T, full_matrices=False)
    rows = rows[:, sizes > 1e-11 * sizes[0]]
    return _can_be_positive(rows / np.linalg.norm(rows, axis=1, keepdims=True))


def _null_space(design: Floats) -> Floats:
    _, sizes, axes = np.linalg.svd(np.linalg.qr(design.T, mode="r"))
    return axes[np.count_nonzero(sizes > 1e-12 * sizes[0]) :].T


def _can_be_positive(rows: Floats) -> Mask:
    """Which of rows·d can be above 0 while none is below: max Σt with 0 ≤ t ≤ 1, t ≤ rows·d."""
    from scipy import sparse
    from scipy.optimize import linprog

    distinct, position = np.unique(rows.round(12), axis=0, return_inverse=True)
    count, width = distinct.shape
    constraints: Any = sparse.hstack([sparse.csr_array(-distinct), sparse.eye_array(count)])
    answer = linprog(
        np.concatenate([np.zeros(width), -np.ones(count)]),
        A_ub=constraints,
        b_ub=np.zeros(count),
        bounds=[(-1e7, 1e7)] * width + [(0, 1)] * count,
        # The simplex method can take minutes on these. Without an answer, nothing is claimed.
        method="highs-ipm",
        options={"maxiter": 2000},
    )
    if answer.x is None or not answer.success:
        return np.zeros(len(rows), dtype=bool)
    return np.asarray(answer.x[width:] > 0.5)[position]
