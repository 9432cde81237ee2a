"""Filling the signed design matrix (see `batch`) from rows of terms."""

import math

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.kernels import BLOCK
from logreg_gui.core.problem.kernels.compiling import in_order, kernel


@in_order
def _shifted(value: float, origin: float, factor: float) -> float:
    return (value - origin) * factor


@kernel
def inverse_ranges(sample: Floats) -> Floats:
    """For each column, one over its greatest distance from its first value."""
    out = np.empty(sample.shape[1])
    for j in range(len(out)):
        reach = 0.0
        for i in range(len(sample)):
            reach = max(reach, abs(sample[i, j] - sample[0, j]))
        out[j] = 1.0 / (reach if 1e-300 < reach < 1e300 else 1.0)
    return out


@kernel
def load(
    terms: Floats,
    y: Floats,
    origin: Floats,
    factor: Floats,
    design: Floats,
    first: int,
    sums: Floats,
) -> None:
    """Write (term − origin)·factor from row `first` on, adding to their sums and squares."""
    rows, width = terms.shape
    for start in range(0, rows, BLOCK):
        stop = min(start + BLOCK, rows)
        sign, classes = design[0, first + start : first + stop], y[start:stop]
        for i in range(len(sign)):
            sign[i] = 2.0 * classes[i] - 1.0
        block = terms[start:stop]
        for j in range(width):
            out = design[j + 1, first + start : first + stop]
            term_origin, term_factor = origin[j], factor[j]
            total = squares = 0.0
            for i in range(len(out)):
                value = _shifted(block[i, j], term_origin, term_factor)
                total += value
                squares += value * value
                out[i] = value * sign[i]
            sums[0, j] += total
            sums[1, j] += squares


@kernel
def moments(sums: Floats, rows: int, mean: Floats, deviation: Floats) -> int:
    """Fill in each term's mean and deviation. Returns the first that is not finite, or −1."""
    for j in range(len(mean)):
        if not sums[1, j] < math.inf:
            return j
        mean[j] = sums[0, j] / rows
        deviation[j] = math.sqrt(max(sums[1, j] / rows - mean[j] * mean[j], 0.0))
    return -1


@kernel
def standardise(design: Floats, mean: Floats, deviation: Floats, first: int, last: int) -> None:
    sign = design[0, first:last]
    for j in range(len(mean)):
        term, term_mean = design[j + 1, first:last], mean[j]
        factor = 1.0 / deviation[j] if deviation[j] > 0 else 0.0
        for i in range(len(term)):
            term[i] = _shifted(term[i], term_mean * sign[i], factor)
