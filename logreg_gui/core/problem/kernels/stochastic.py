"""Loops that go row by row: descent on a few rows at a time, and the Hessian of sparse rows.

`rows` is the signed design (see `batch`), transposed. `sparse` takes its place for several classes
or sparse terms, and numba compiles only the branches that the types of the two select.
"""

import math

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.problem.kernels import (
    ADAM_EPSILON,
    ADAM_MEAN,
    ADAM_SQUARE,
    BLOCK,
    DECAY_STEPS,
    SgdParameters,
    SparseRows,
)
from logreg_gui.core.problem.kernels.compiling import kernel, prefetch
from logreg_gui.core.problem.state import LARGEST_SQUARED_NORM, STEP, THETA

_ROWS_AHEAD = 16
_CACHE_LINE = 64
_FITS_THE_CACHE = 50_000


@kernel
def shuffle(order: Ints, seed: int, epoch: int) -> None:
    """A permutation that depends only on the seed and the epoch, so any step can be replayed."""
    counter = np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(epoch * len(order)) * (
        np.uint64(0x9E3779B97F4A7C15)
    )
    for i in range(len(order)):
        # Steele, Lea and Flood's SplitMix generator.
        counter += np.uint64(0x9E3779B97F4A7C15)
        bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        k = ((bits >> np.uint64(24)) * np.uint64(i + 1)) >> np.uint64(40)
        order[i] = order[k]
        order[k] = i


@kernel
def transpose(design: Floats, first: int, last: int, rows: Floats) -> None:
    for start in range(first, last, BLOCK):
        block = rows[start : min(start + BLOCK, last)]
        for j in range(len(design)):
            term = design[j, start : start + len(block)]
            for i in range(len(block)):
                block[i, j] = term[i]


@kernel
def rate_at(parameters: SgdParameters, step: int, epoch: int, position: int) -> float:
    if parameters.book_schedule:
        return parameters.rate / (1 + epoch + position) + 0.001
    return parameters.rate / (1 + step / DECAY_STEPS) if parameters.decay else parameters.rate


@kernel
def _adam_step(theta: Floats, gradient: Floats, memory: Floats, rate: float, step: int) -> None:
    """The memory is the running mean of the gradient, then that of its square."""
    terms = len(theta)
    mean_weight = 1.0 - math.pow(ADAM_MEAN, step + 1.0)
    square_weight = 1.0 - math.pow(ADAM_SQUARE, step + 1.0)
    for j in range(terms):
        mean = ADAM_MEAN * memory[j] + (1 - ADAM_MEAN) * gradient[j]
        square = ADAM_SQUARE * memory[terms + j] + (1 - ADAM_SQUARE) * gradient[j] ** 2
        memory[j], memory[terms + j] = mean, square
        theta[j] -= rate * (mean / mean_weight) / (math.sqrt(square / square_weight) + ADAM_EPSILON)


@kernel
def _row_errors(sparse: SparseRows, row: int, theta: Floats, errors: Floats) -> None:
    """`errors` becomes p − y for each row of θ."""
    top, own = (-math.inf if len(errors) > 1 else 0.0), int(sparse.y[row]) - (len(errors) == 1)
    for k in range(len(errors)):
        z = 0.0
        for cell in range(sparse.starts[row], sparse.starts[row + 1]):
            z += theta[k * sparse.width + sparse.columns[cell]] * sparse.values[cell]
        errors[k], top = z, max(top, z)
    # With one row of θ, class 0 has the score 0.
    total = 0.0 if len(errors) > 1 else math.exp(-top)
    for k in range(len(errors)):
        errors[k] = math.exp(errors[k] - top)
        total += errors[k]
    for k in range(len(errors)):
        errors[k] = errors[k] / total - (k == own)


@kernel
def _add_row(sparse: SparseRows, row: int, errors: Floats, factor: float, out: Floats) -> None:
    for k in range(len(errors)):
        error = factor * errors[k]
        for cell in range(sparse.starts[row], sparse.starts[row + 1]):
            out[k * sparse.width + sparse.columns[cell]] += error * sparse.values[cell]


@kernel
def sparse_gram(
    sparse: SparseRows, weights: Floats, left: Ints, right: Ints, size: int, first: int, last: int
) -> Floats:
    """Σ weight·x·xᵀ. `left` and `right` give each term's place in the result, or −1 for none."""
    out = np.zeros((size, size))
    for row in range(first, last):
        start, stop = sparse.starts[row], sparse.starts[row + 1]
        for one in range(start, stop):
            j = left[sparse.columns[one]]
            if j >= 0:
                value = weights[row] * sparse.values[one]
                for other in range(start, stop):
                    k = right[sparse.columns[other]]
                    if k >= 0:
                        out[np.uint64(j), np.uint64(k)] += value * sparse.values[other]
    return out


@kernel
def descend_by_rows(
    rows: Floats | None,
    sparse: SparseRows | None,
    l2: Floats,
    parameters: SgdParameters,
    order: Ints,
    ordered_epoch: Ints,
    scratch: Floats,
    state: Floats,
    stop: int,
    stride: int,
    records: Floats,
) -> int:
    """Update until step `stop`, recording each multiple of `stride`. Returns the record count.

    `scratch` has room for θ and for a batch's errors. Costs are not set.
    """
    terms, strongest = len(l2), l2[-1]
    theta, memory = state[THETA : THETA + terms], state[THETA + terms :]
    gradient, errors = scratch[:terms], scratch[terms:]
    per_epoch = -(-len(order) // parameters.batch_size)
    step = int(state[STEP])
    epoch, position = divmod(step, per_epoch)
    until_record = stride - step % stride
    address, row_bytes, reach = np.int64(0), 8 * terms, 0
    if rows is not None:
        address = np.int64(rows.ctypes.data)
        reach = row_bytes + _CACHE_LINE - 8 if rows.size > _FITS_THE_CACHE else 0
    outputs = len(errors) // parameters.batch_size
    # Adam needs the gradient itself. Otherwise each row's share goes straight into θ. This is
    # chosen once, since naming an array in the loop would count references at every step.
    target, count = gradient if parameters.adam else theta, 0
    while step < stop:
        if parameters.shuffle and ordered_epoch[0] != epoch:
            shuffle(order, parameters.seed, epoch)
            ordered_epoch[0] = epoch
        first = position * parameters.batch_size
        size = min(parameters.batch_size, len(order) - first)
        rate = rate_at(parameters, step, epoch, position)
        factor = -1.0 / size if parameters.adam else rate / size
        squared_norm = 0.0
        if sparse is not None:
            for k in range(size):
                _row_errors(sparse, order[first + k], theta, errors[k * outputs :][:outputs])
            for j in range(terms if strongest > 0 else 0):
                squared_norm += theta[j] * theta[j]
        if rows is not None:
            for k in range(size):
                ahead = address + row_bytes * order[min(first + k + _ROWS_AHEAD, len(order) - 1)]
                for offset in range(0, reach, _CACHE_LINE):
                    prefetch(ahead + offset)
                row, margin, squared_norm = np.uint64(order[first + k]), 0.0, 0.0
                for j in range(terms):
                    margin += theta[j] * rows[row, j]
                    squared_norm += theta[j] * theta[j]
                errors[k] = factor / (1.0 + math.exp(margin))
        growth, push = 1.0 + rate * strongest, rate * parameters.largest_gradient
        if not squared_norm * growth * growth + push * push < LARGEST_SQUARED_NORM:
            break
        if parameters.adam or strongest > 0:
            for j in range(terms):
                target[j] = theta[j] * (l2[j] if parameters.adam else 1.0 - rate * l2[j])
        if sparse is not None:
            for k in range(size):
                _add_row(sparse, order[first + k], errors[k * outputs :][:outputs], -factor, target)
        if rows is not None:
            for k in range(size):
                row, error = np.uint64(order[first + k]), errors[k]
                for j in range(terms):
                    target[j] += error * rows[row, j]
        if parameters.adam:
            _adam_step(theta, gradient, memory, rate, step)
        step, position, until_record = step + 1, position + 1, until_record - 1
        state[STEP] = step
        if position == per_epoch:
            epoch, position = epoch + 1, 0
        if until_record == 0:
            for j in range(len(state)):
                records[count, j] = state[j]
            count, until_record = count + 1, stride
    return count
