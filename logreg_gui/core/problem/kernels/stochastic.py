"""Descent on a few rows at a time. `rows` is the signed design (see `batch`), transposed."""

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
def descend_by_rows(
    rows: Floats,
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

    `scratch` has room for θ and for a batch. Costs are not set.
    """
    terms, strongest = len(l2), l2[-1]
    theta, memory = state[THETA : THETA + terms], state[THETA + terms :]
    gradient, errors = scratch[:terms], scratch[terms:]
    per_epoch = -(-len(order) // parameters.batch_size)
    step = int(state[STEP])
    epoch, position = divmod(step, per_epoch)
    until_record = stride - step % stride
    address, row_bytes = np.int64(rows.ctypes.data), 8 * terms
    reach = row_bytes + _CACHE_LINE - 8 if rows.size > _FITS_THE_CACHE else 0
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
