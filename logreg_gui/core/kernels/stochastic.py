"""Descent on a few rows at a time. `rows` is the signed design (see `batch`), transposed."""

import math

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.kernels.compiling import kernel, prefetch
from logreg_gui.core.solvers.rule import ADAM_EPSILON, ADAM_MEAN, ADAM_SQUARE, DECAY_STEPS, Rule
from logreg_gui.core.state import LARGEST_SQUARED_NORM, STEP, THETA

_ROWS_AHEAD = 8
_CACHE_LINE = 64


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
def rate_at(rule: Rule, step: int, epoch: int, position: int) -> float:
    if rule.book_schedule:
        return rule.rate / (1 + epoch + position) + 0.001
    return rule.rate / (1 + step / DECAY_STEPS) if rule.decay else rule.rate


@kernel
def descend_by_rows(
    rows: Floats,
    l2: Floats,
    rule: Rule,
    order: Ints,
    ordered_epoch: Ints,
    state: Floats,
    stop: int,
    stride: int,
    records: Floats,
) -> int:
    """Update until step `stop`, recording each multiple of `stride`. Returns the record count.

    Adam's memory is the running mean of the gradient, then that of its square. Costs are not set.
    """
    terms = len(l2)
    theta, memory = state[THETA : THETA + terms], state[THETA + terms :]
    direction, moments = np.empty(terms), np.empty(len(memory))
    per_epoch = -(-len(order) // rule.batch_size)
    step = int(state[STEP])
    epoch, position = divmod(step, per_epoch)
    until_record = stride - step % stride
    address, row_bytes = np.int64(rows.ctypes.data), 8 * terms
    count = 0
    while step < stop:
        if rule.shuffle and ordered_epoch[0] != epoch:
            shuffle(order, rule.seed, epoch)
            ordered_epoch[0] = epoch
        first = position * rule.batch_size
        last = min(first + rule.batch_size, len(order))
        share = 1.0 / (last - first)
        for j in range(terms):
            direction[j] = l2[j] * theta[j]
        for k in range(first, last):
            ahead = address + row_bytes * order[min(k + _ROWS_AHEAD, len(order) - 1)]
            for offset in range(0, row_bytes + _CACHE_LINE - 8, _CACHE_LINE):
                prefetch(ahead + offset)
            row = np.uint64(order[k])
            margin = 0.0
            for j in range(terms):
                margin += theta[j] * rows[row, j]
            error = share / (1.0 + math.exp(margin))
            for j in range(terms):
                direction[j] -= error * rows[row, j]
        if rule.adam:
            mean_weight = 1.0 - math.pow(ADAM_MEAN, step + 1.0)
            square_weight = 1.0 - math.pow(ADAM_SQUARE, step + 1.0)
            for j in range(terms):
                mean = ADAM_MEAN * memory[j] + (1 - ADAM_MEAN) * direction[j]
                square = ADAM_SQUARE * memory[terms + j] + (1 - ADAM_SQUARE) * direction[j] ** 2
                moments[j], moments[terms + j] = mean, square
                size = math.sqrt(square / square_weight) + ADAM_EPSILON
                direction[j] = mean / mean_weight / size
        rate = rate_at(rule, step, epoch, position)
        squared_norm = 0.0
        for j in range(terms):
            direction[j] = theta[j] - rate * direction[j]
            squared_norm += direction[j] * direction[j]
        if not squared_norm < LARGEST_SQUARED_NORM:
            break
        for j in range(terms):
            theta[j] = direction[j]
        for j in range(len(memory)):
            memory[j] = moments[j]
        step += 1
        state[STEP] = step
        position += 1
        if position == per_epoch:
            epoch, position = epoch + 1, 0
        until_record -= 1
        if until_record == 0:
            for j in range(len(state)):
                records[count, j] = state[j]
            count, until_record = count + 1, stride
    return count
