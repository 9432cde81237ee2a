"""Passes over the rows, and full-batch descent built from them.

`design` is terms × rows, with each row of data multiplied by its class as ±1 and the intercept's
term first. So θ·design is each row's margin: its score z, positive when on the right side.
A pass covers every `every`-th block of rows from `first` to `last`.

With several classes, `y` has each row's class, the design is not signed, and θ has a row of
parameters for each class. numba compiles only the branch that the type of `y` selects.
Likewise `counts` has the cases that each row stands for, or is None.
"""

import math
from typing import cast

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.kernels import BLOCK, SparseRows
from logreg_gui.core.problem.kernels.compiling import float_from_bits, in_order, kernel
from logreg_gui.core.problem.state import COST, LARGEST_SQUARED_NORM, STEP, THETA

Four = tuple[float, float, float, float]

# Typed, because numba compiles a callee afresh for each literal that it is given.
_FIRST, _ALL = cast(int, np.int64(0)), cast(int, np.int64(1))
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(16))
_ATANH_SERIES = tuple(2 / k for k in range(1, 32, 2))


@in_order
def _series(x: float, c: tuple[float, ...]) -> float:
    """Sixteen terms, written out: a loop here would stop the loop over rows from vectorising."""
    first = c[0] + x * (c[1] + x * (c[2] + x * c[3]))
    second = c[4] + x * (c[5] + x * (c[6] + x * c[7]))
    third = c[8] + x * (c[9] + x * (c[10] + x * c[11]))
    fourth = c[12] + x * (c[13] + x * (c[14] + x * c[15]))
    stride = (x * x) * (x * x)
    return first + stride * (second + stride * (third + stride * fourth))


@in_order
def _exp_of_minus(a: float) -> float:
    """e⁻ᵃ for a ≥ 0, to full precision. The C library's exp would not vectorise."""
    clamped = a if a < 708.0 else 708.0
    halvings = int(clamped * (1 / _LN2_HIGH) + 0.5)
    rest = (halvings * _LN2_HIGH - clamped) + halvings * _LN2_LOW
    value = _series(rest, _EXP_SERIES) * float_from_bits((1023 - halvings) << 52)
    return value if a < 708.0 else 0.0


@in_order
def _log1p(e: float) -> float:
    """log(1 + e) for e from 0 to 1, as 2·atanh(e / (2 + e))."""
    s = e / (2.0 + e)
    return s * _series(s * s, _ATANH_SERIES)


@in_order
def _log(x: float) -> float:
    """For x from 1 to 32, which is the most that the classes' powers can add up to."""
    halvings = (x >= 2.0) + (x >= 4.0) + (x >= 8.0) + (x >= 16.0)
    return _log1p(x * float_from_bits((1023 - halvings) << 52) - 1.0) + halvings * math.log(2)


@kernel
def margins(design: Floats, theta: Floats, first: int, out: Floats) -> None:
    last = first + len(out)
    for i in range(len(out)):  # a slice would take longer to compile
        out[i] = 0.0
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
def _add_products(design: Floats, first: int, values: Floats, out: Floats) -> None:
    """out[j] += design[j]·values, four terms at a time to share loads."""
    terms, last = len(out), first + len(values)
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
def _scores(
    design: Floats, sparse: SparseRows | None, theta: Floats, first: int, out: Floats
) -> None:
    if sparse is None:
        margins(design, theta, first, out)
    else:
        starts, columns, values = sparse.starts[first:], sparse.columns, sparse.values
        for i in range(len(out)):
            z = 0.0
            for cell in range(starts[i], starts[i + 1]):
                z += theta[columns[cell]] * values[cell]
            out[i] = z


@kernel
def _add_rows(
    design: Floats, sparse: SparseRows | None, first: int, shares: Floats, out: Floats
) -> None:
    if sparse is None:
        _add_products(design, first, shares, out)
    else:
        starts, columns, values = sparse.starts[first:], sparse.columns, sparse.values
        for i in range(len(shares)):
            for cell in range(starts[i], starts[i + 1]):
                out[columns[cell]] += shares[i] * values[cell]


@kernel
def accumulate_classes(
    design: Floats,
    sparse: SparseRows | None,
    y: Floats,
    counts: Floats | None,
    theta: Floats,
    first: int,
    last: int,
    gradient: Floats,
) -> float:
    """As `accumulate`. `sparse` takes the place of the design, which then gives only its width.

    With one row of θ, that row is class 1's, and class 0 has the score 0.
    """
    width = len(design)
    classes, loss = len(theta) // width, 0.0
    scores, top, total = np.zeros((max(classes, 2), BLOCK)), np.empty(BLOCK), np.empty(BLOCK)
    cases, fixed = np.empty(BLOCK), len(scores) - classes
    gradient[:] = 0.0
    for start in range(first, last, BLOCK):
        own = y[start : min(start + BLOCK, last)]
        top[:], total[:], cases[:], scores[:fixed] = -np.inf, 0.0, 1.0, 0.0
        if counts is not None:
            for i in range(len(own)):
                cases[i] = counts[start + i]
        for k in range(len(scores)):
            z, at = scores[k, : len(own)], (k - fixed) * width
            if k >= fixed:
                _scores(design, sparse, theta[at : at + width], start, z)
            for i in range(len(z)):
                top[i] = z[i] if z[i] > top[i] else top[i]
        for k in range(len(scores)):
            z = scores[k, : len(own)]
            for i in range(len(z)):
                behind = top[i] - z[i]
                loss += cases[i] * behind if own[i] == k else 0.0
                z[i] = _exp_of_minus(behind)
                total[i] += z[i]
        for i in range(len(own)):
            loss += cases[i] * _log(total[i])
        for k in range(fixed, len(scores) if len(gradient) else 0):
            z, at = scores[k, : len(own)], (k - fixed) * width
            for i in range(len(z)):
                z[i] = cases[i] * (z[i] / total[i] - (1.0 if own[i] == k else 0.0))
            _add_rows(design, sparse, start, z, gradient[at : at + width])
    return loss


@kernel
def accumulate(
    design: Floats,
    y: Floats | None,
    counts: Floats | None,
    theta: Floats,
    first: int,
    last: int,
    every: int,
    gradient: Floats,
) -> float:
    """The summed loss. `gradient` becomes its gradient, unless it is empty."""
    if y is not None:
        return accumulate_classes(design, None, y, counts, theta, first, last, gradient)
    for j in range(len(gradient)):
        gradient[j] = 0.0
    loss = 0.0
    scratch = np.empty(BLOCK)
    for start in range(first, last, BLOCK * every):
        values = scratch[: min(BLOCK, last - start)]
        margins(design, theta, start, values)
        for i in range(len(values)):
            margin = values[i]
            e = _exp_of_minus(abs(margin))
            count = 1.0 if counts is None else counts[start + i]
            loss += count * (_log1p(e) + (0.0 if margin > 0 else -margin))
            values[i] = -count * (e if margin > 0 else 1.0) / (1.0 + e)
        _add_products(design, start, values, gradient)
    return loss


@kernel
def _plus(sums: Four, value: float, others: Four) -> Four:
    a, b, c, d = others
    return sums[0] + value * a, sums[1] + value * b, sums[2] + value * c, sums[3] + value * d


@kernel
def _add_gram(rows: Floats, count: int, out: Floats) -> None:
    """Add to the lower triangle of rows·rowsᵀ, in tiles of 4 × 4 that fit the registers."""
    for j in range(0, len(rows), 4):
        for k in range(0, j + 4, 4):
            first = second = third = fourth = (0.0, 0.0, 0.0, 0.0)
            for i in range(count):
                others = rows[k, i], rows[k + 1, i], rows[k + 2, i], rows[k + 3, i]
                first = _plus(first, rows[j, i], others)
                second = _plus(second, rows[j + 1, i], others)
                third = _plus(third, rows[j + 2, i], others)
                fourth = _plus(fourth, rows[j + 3, i], others)
            for m in range(4):
                out[j, k + m] += first[m]
                out[j + 1, k + m] += second[m]
                out[j + 2, k + m] += third[m]
                out[j + 3, k + m] += fourth[m]


@kernel
def _weigh(design: Floats, first: int, weights: Floats, out: Floats) -> None:
    for j in range(len(design)):
        term = design[j, first : first + len(weights)]
        for i in range(len(weights)):
            out[j, i] = weights[i] * term[i]


@kernel
def curvature(
    design: Floats, counts: Floats | None, theta: Floats, every: int, first: int, last: int
) -> Floats:
    """The Hessian of the summed loss."""
    terms = len(theta)
    padded = -(-terms // 4) * 4
    lower, scratch = np.zeros((padded, padded)), np.empty(BLOCK)
    # The odd width keeps the rows from competing for the same lines of the cache.
    weighted = np.zeros((padded, min(BLOCK, last - first) // 8 * 8 + 8))
    for start in range(first, last, BLOCK * every):
        deviation = scratch[: min(BLOCK, last - start)]
        margins(design, theta, start, deviation)
        for i in range(len(deviation)):
            root = _exp_of_minus(0.5 * abs(deviation[i]))
            deviation[i] = root / (1.0 + root * root)  # √(p(1 − p))
            if counts is not None:
                deviation[i] *= math.sqrt(counts[start + i])
        _weigh(design, start, deviation, weighted)
        _add_gram(weighted, len(deviation), lower)
    hessian = np.empty((terms, terms))
    for j in range(terms):
        for k in range(j + 1):
            hessian[j, k] = hessian[k, j] = lower[j, k]
    return hessian


@kernel
def losses(
    design: Floats, y: Floats | None, counts: Floats | None, thetas: Floats, first: int, last: int
) -> Floats:
    """The summed loss at each of many θ."""
    out = np.empty(len(thetas))
    no_gradient = np.empty(0)
    for k in range(len(thetas)):
        out[k] = accumulate(design, y, counts, thetas[k], first, last, _ALL, no_gradient)
    return out


@kernel
def penalise(
    loss: float, gradient: Floats, cases: float, theta: Floats, l2: Floats, l1: Floats
) -> float:
    """Turn a summed loss into the cost, and its gradient into that of the cost's smooth part."""
    cost = loss / cases
    for j in range(len(theta)):
        cost += (0.5 * l2[j] * abs(theta[j]) + l1[j]) * abs(theta[j])
        gradient[j] = gradient[j] / cases + l2[j] * theta[j]
    return cost


@kernel
def penalise_each(losses: Floats, cases: float, thetas: Floats, l2: Floats, l1: Floats) -> None:
    unused = np.zeros(len(l2))
    for k in range(len(losses)):
        losses[k] = penalise(losses[k], unused, cases, thetas[k], l2, l1)


@kernel
def penalise_curvature(hessian: Floats, cases: float, l2: Floats) -> None:
    for j in range(len(l2)):
        for k in range(len(l2)):
            hessian[j, k] /= cases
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
    y: Floats | None,
    counts: Floats | None,
    cases: float,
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
    terms, rows = len(l2), design.shape[1]
    theta, gradient = state[THETA : THETA + terms], state[THETA + terms : THETA + 2 * terms]
    count = 0
    while state[STEP] < stop and update(state, rate, momentum, l1):
        loss = accumulate(design, y, counts, theta, _FIRST, rows, _ALL, gradient)
        state[COST] = penalise(loss, gradient, cases, theta, l2, l1)
        if int(state[STEP]) % stride == 0:
            for k in range(len(state)):
                records[count, k] = state[k]
            count += 1
    return count
