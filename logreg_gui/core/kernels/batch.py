"""Passes over the rows, and full-batch descent built from them.

`design` is terms × rows, with each row of data multiplied by its class as ±1 and the intercept's
term first. So θ·design is each row's margin: its score z, positive when on the right side.
A pass covers every `every`-th block of rows from `first` to `last`.
"""

import math
from typing import cast

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.kernels import BLOCK
from logreg_gui.core.kernels.compiling import float_from_bits, in_order, kernel
from logreg_gui.core.state import COST, LARGEST_SQUARED_NORM, STEP, THETA

# Typed, because numba compiles a callee afresh for each literal that it is given.
_FIRST, _ALL = cast(int, np.int64(0)), cast(int, np.int64(1))
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(13, -1, -1))
_ATANH_SERIES = tuple(2 / k for k in range(33, 0, -2))


@in_order
def _exp_of_minus(a: float) -> float:
    """e⁻ᵃ for a ≥ 0, to full precision. The C library's exp would not vectorise."""
    clamped = a if a < 708.0 else 708.0
    halvings = int(clamped * (1 / _LN2_HIGH) + 0.5)
    rest = (halvings * _LN2_HIGH - clamped) + halvings * _LN2_LOW
    series = 0.0
    for coefficient in _EXP_SERIES:
        series = series * rest + coefficient
    return series * float_from_bits((1023 - halvings) << 52) if a < 708.0 else 0.0


@in_order
def _log1p(e: float) -> float:
    """log(1 + e) for e from 0 to 1, as 2·atanh(e / (2 + e))."""
    s = e / (2.0 + e)
    series = 0.0
    for coefficient in _ATANH_SERIES:
        series = series * (s * s) + coefficient
    return series * s


@kernel
def margins(design: Floats, theta: Floats, first: int, out: Floats) -> None:
    last = first + len(out)
    out[:] = 0.0
    whole = len(theta) - len(theta) % 4
    for j in range(0, whole, 4):
        a, b = design[j, first:last], design[j + 1, first:last]
        c, d = design[j + 2, first:last], design[j + 3, first:last]
        wa, wb, wc, wd = theta[j], theta[j + 1], theta[j + 2], theta[j + 3]
        for i in range(len(out)):
            out[i] += wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i]
    for j in range(whole, len(theta)):
        a, wa = design[j, first:last], theta[j]
        for i in range(len(out)):
            out[i] += wa * a[i]


@kernel
def _add_products(design: Floats, terms: int, first: int, values: Floats, out: Floats) -> None:
    """out[j] += design[j]·values for the first `terms` terms, four at a time to share loads."""
    last = first + len(values)
    for j in range(0, terms, 4):
        top = terms - 1
        a, b = design[j, first:last], design[min(j + 1, top), first:last]
        c, d = design[min(j + 2, top), first:last], design[min(j + 3, top), first:last]
        sa = sb = sc = sd = 0.0
        for i in range(len(values)):
            sa += a[i] * values[i]
            sb += b[i] * values[i]
            sc += c[i] * values[i]
            sd += d[i] * values[i]
        sums = (sa, sb, sc, sd)
        for k in range(min(4, terms - j)):
            out[j + k] += sums[k]


@kernel
def accumulate(
    design: Floats, theta: Floats, first: int, last: int, every: int, gradient: Floats
) -> float:
    """The summed loss. `gradient` becomes its gradient, unless it is empty."""
    gradient[:] = 0.0
    loss = 0.0
    scratch = np.empty(BLOCK)
    for start in range(first, last, BLOCK * every):
        values = scratch[: min(BLOCK, last - start)]
        margins(design, theta, start, values)
        for i in range(len(values)):
            margin = values[i]
            e = _exp_of_minus(abs(margin))
            loss += _log1p(e) + (0.0 if margin > 0 else -margin)
            values[i] = -(e if margin > 0 else 1.0) / (1.0 + e)
        _add_products(design, len(gradient), start, values, gradient)
    return loss


@kernel
def curvature(design: Floats, theta: Floats, first: int, last: int, every: int) -> Floats:
    """The Hessian of the summed loss."""
    terms = len(theta)
    hessian = np.zeros((terms, terms))
    scratch = np.empty((2, BLOCK))
    for start in range(first, last, BLOCK * every):
        count = min(BLOCK, last - start)
        variance, weighted = scratch[0, :count], scratch[1, :count]
        margins(design, theta, start, variance)
        for i in range(count):
            e = _exp_of_minus(abs(variance[i]))
            variance[i] = e / ((1.0 + e) * (1.0 + e))
        for j in range(terms):
            term = design[j, start : start + count]
            for i in range(count):
                weighted[i] = variance[i] * term[i]
            _add_products(design, j + 1, start, weighted, hessian[j])
    for j in range(terms):
        for k in range(j):
            hessian[k, j] = hessian[j, k]
    return hessian


@kernel
def losses(design: Floats, thetas: Floats, first: int, last: int) -> Floats:
    """The summed loss at each of many θ."""
    out = np.empty(len(thetas))
    no_gradient = np.empty(0)
    for k in range(len(thetas)):
        out[k] = accumulate(design, thetas[k], first, last, _ALL, no_gradient)
    return out


@kernel
def penalise(
    loss: float, gradient: Floats, rows: int, theta: Floats, l2: Floats, l1: Floats
) -> float:
    """Turn a summed loss into the cost, and its gradient into that of the cost's smooth part."""
    cost = loss / rows
    for j in range(len(theta)):
        cost += (0.5 * l2[j] * abs(theta[j]) + l1[j]) * abs(theta[j])
        gradient[j] = gradient[j] / rows + l2[j] * theta[j]
    return cost


@kernel
def penalise_each(losses: Floats, rows: int, thetas: Floats, l2: Floats, l1: Floats) -> None:
    unused = np.zeros(len(l2))
    for k in range(len(losses)):
        losses[k] = penalise(losses[k], unused, rows, thetas[k], l2, l1)


@kernel
def penalise_curvature(hessian: Floats, rows: int, l2: Floats) -> None:
    for j in range(len(l2)):
        for k in range(len(l2)):
            hessian[j, k] /= rows
        hessian[j, j] += l2[j]


@kernel
def update(state: Floats, rate: float, momentum: float, l1: Floats) -> bool:
    """One simultaneous update. The memory is the gradient at θ, then the velocity."""
    terms = len(l1)
    gradient, velocity = THETA + terms, THETA + 2 * terms
    squared_norm = 0.0
    for j in range(terms):
        moved = state[THETA + j] - rate * (momentum * state[velocity + j] + state[gradient + j])
        squared_norm += moved * moved
    if not squared_norm < LARGEST_SQUARED_NORM:
        return False
    for j in range(terms):
        state[velocity + j] = momentum * state[velocity + j] + state[gradient + j]
        moved = state[THETA + j] - rate * state[velocity + j]
        shrunk = abs(moved) - rate * l1[j]
        state[THETA + j] = math.copysign(shrunk, moved) if shrunk > 0 else 0.0
    state[STEP] += 1
    return True


@kernel
def descend(
    design: Floats,
    l2: Floats,
    l1: Floats,
    rate: float,
    momentum: float,
    state: Floats,
    stop: int,
    stride: int,
    records: Floats,
) -> int:
    """Update until step `stop`, recording each multiple of `stride`. Returns the record count."""
    terms, rows = design.shape
    theta, gradient = state[THETA : THETA + terms], state[THETA + terms : THETA + 2 * terms]
    count = 0
    while state[STEP] < stop and update(state, rate, momentum, l1):
        loss = accumulate(design, theta, _FIRST, rows, _ALL, gradient)
        state[COST] = penalise(loss, gradient, rows, theta, l2, l1)
        if int(state[STEP]) % stride == 0:
            for k in range(len(state)):
                records[count, k] = state[k]
            count += 1
    return count
