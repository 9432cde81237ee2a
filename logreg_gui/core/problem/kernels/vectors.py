"""Small loops over the parameters, where numpy's overhead would outweigh the work."""

import math

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.kernels.compiling import kernel


@kernel
def largest(values: Floats) -> float:
    size = 0.0
    for value in values:
        size = max(size, abs(value))
    return size


@kernel
def negligible(change: Floats, theta: Floats) -> bool:
    """Whether `change` leaves six digits of each standardised parameter as they are."""
    floor = 1e-9 * max(1.0, largest(theta))
    settled = True
    for j in range(len(theta)):
        settled &= abs(change[j]) <= 5e-7 * abs(theta[j]) + floor
    return settled


@kernel
def to_data_units(theta: Floats, centre: Floats, spread: Floats, out: Floats) -> None:
    for first in range(0, len(theta), len(centre) + 1):
        out[first] = theta[first]
        for j in range(len(centre)):
            out[first + j + 1] = theta[first + j + 1] / spread[j]
            out[first] -= out[first + j + 1] * centre[j]


@kernel
def smallest_pivot(factor: Floats, matrix: Floats) -> float:
    """From a Cholesky factor, the least share of a term that the terms before it do not explain."""
    smallest = 1.0
    for j in range(len(matrix)):
        smallest = min(smallest, factor[j, j] * factor[j, j] / matrix[j, j])
    return smallest


@kernel
def sweep_coordinates(
    hessian: Floats, slope: Floats, l1: Floats, theta: Floats, sweeps: int
) -> None:
    """Coordinate descent on a quadratic plus L1. `slope` follows its gradient at θ.

    It stops early once the sweeps hardly gain any more.
    """
    total = 0.0
    for _ in range(sweeps):
        gain = 0.0
        for j in range(len(theta)):
            bend = max(hessian[j, j], 1e-12)
            pull = theta[j] * bend - slope[j]
            best = math.copysign((abs(pull) - l1[j]) / bend, pull) if abs(pull) > l1[j] else 0.0
            change = best - theta[j]
            if change != 0.0:
                theta[j], gain = best, gain + bend * change * change
                for k in range(len(theta)):
                    slope[k] += change * hessian[j, k]
        total += gain
        if gain <= 1e-5 * total:
            return
