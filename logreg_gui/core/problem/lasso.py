"""Newton's move under an L1 penalty: the minimum of a quadratic plus that penalty."""

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.curvature import Curvature

_ROUNDS, _SWEEPS = 500, 100
_FEWEST_NEW = 40


def working_set(gradient: Floats, theta: Floats, l1: Floats) -> Ints:
    """The parameters that may move in this step: those in use, and those that most want to be."""
    if len(theta) <= _FEWEST_NEW:
        return np.arange(len(theta))
    is_used, pull = (theta != 0) | (l1 == 0), np.abs(gradient) - l1 * (1 - 1e-6)
    waiting = np.flatnonzero(~is_used & (pull > 0))
    if len(waiting) > (room := max(_FEWEST_NEW, int(np.count_nonzero(is_used)))):
        waiting = waiting[np.argpartition(-pull[waiting], room)[:room]]
    is_used[waiting] = True
    return np.flatnonzero(is_used)


def lasso_move(hessian: Floats, gradient: Floats, theta: Floats, l1: Floats) -> Floats:
    """Coordinate descent finds which weights are zero, and an exact solve settles the others."""
    target = theta.copy()
    for _ in range(_ROUNDS):
        progress.report()
        slope = gradient + hessian @ (target - theta)
        kernels.sweep_coordinates(hessian, slope, l1, target, _SWEEPS)
        while not _solve_active(hessian, slope, l1, target):
            pass
        zero = (target == 0) & (l1 > 0)
        if (np.abs(slope[zero]) <= l1[zero] * (1 + 1e-9)).all():
            break
    return target - theta


def _solve_active(hessian: Floats, slope: Floats, l1: Floats, target: Floats) -> bool:
    """Move the non-zero weights to their best values. False if one reached zero on the way."""
    active = np.flatnonzero((target != 0) | (l1 == 0))
    now, lines = target[active], hessian[active]
    pull = slope[active] + l1[active] * np.sign(now)
    move = -Curvature(lines.take(active, axis=1)).solve(pull)
    crossing = (l1[active] > 0) & (np.sign(now + move) != np.sign(now))
    if crossing.any():
        shares = -now[crossing] / move[crossing]
        move *= shares.min()
        first = np.flatnonzero(crossing)[shares.argmin()]
        move[first] = -now[first]
    target[active] += move
    slope += move @ lines
    return not crossing.any()
