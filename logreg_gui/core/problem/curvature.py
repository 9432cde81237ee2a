"""Solving with a Hessian that may be singular, as it is when terms repeat each other."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem import kernels

_FLAT, _FLAT_IF_REFINED = 1e-14, 1e-23
"""Curvature below this share of the largest is rounding noise."""


def linear_algebra(name: str, matrix: Floats) -> Any:
    """LAPACK's or BLAS's routine for the precision of the matrix."""
    return _routine(("s" if matrix.itemsize == 4 else "d") + name)


@cache
def _routine(name: str) -> Any:
    from scipy.linalg import blas, lapack  # slow to import, so not before it is needed

    return getattr(lapack, name, None) or getattr(blas, name)


class Curvature:
    """A factored Hessian."""

    def __init__(self, hessian: Floats, along: Callable[[Floats], Floats] | None = None) -> None:
        """`along(W)` is W·H·Wᵀ from the data. It recovers digits that forming H has lost."""
        self.matrix, self._along = hessian, along
        self._singular: bool | None = None
        self._is_decomposed = False

    @property
    def singular(self) -> bool:
        """Asking this makes the Cholesky factor."""
        if self._singular is None:
            self._factor, failed = _routine("dpotrf")(self.matrix.T, clean=False)
            self._singular = failed or kernels.smallest_pivot(self._factor.T, self.matrix) < 1e-9
        return bool(self._singular)

    def _decompose(self) -> None:
        if self._is_decomposed:
            return
        hessian, along = self.matrix, self._along
        # Balanced, so that one heavily penalised term does not make the others look flat.
        self._unit = np.sqrt(np.maximum(hessian.diagonal(), 1.0))
        self._bends, self._axes = np.linalg.eigh(hessian / np.outer(self._unit, self._unit))
        largest = self._bends[-1] * len(hessian) ** 0.5
        self._floor, self._noise = max(_FLAT * largest, 1e-200), 1e-13
        if along:
            self._refine(along)
            self._floor, self._noise = max(_FLAT_IF_REFINED * largest, 1e-200), 1e-10
        self._is_decomposed = True

    def solve(self, gradient: Floats) -> Floats:
        """H⁻¹·gradient, with no move along a direction that has neither curvature nor slope."""
        if not self.singular:
            return np.asarray(_routine("dpotrs")(self._factor, gradient)[0])
        self._decompose()
        slopes = self._axes.T @ (gradient / self._unit)
        slopes[(self._bends < self._floor) & (np.abs(slopes) < self._noise)] = 0
        return np.asarray(self._axes @ (slopes / np.maximum(self._bends, self._floor)) / self._unit)

    def flat_directions(self) -> Floats:
        """Orthonormal columns along which the cost does not bend."""
        if not self.singular:
            return np.empty((len(self.matrix), 0))
        self._decompose()
        return np.linalg.qr(self._axes[:, self._bends < self._floor] / self._unit[:, None])[0]

    def _refine(self, along: Callable[[Floats], Floats]) -> None:
        """Measure again with the weak directions stretched, and decompose H's square root."""
        sizes = np.sqrt(np.maximum(self._bends, self._floor))
        bends, axes = np.linalg.eigh(along((self._axes / sizes).T / self._unit))
        root = (axes * np.sqrt(np.maximum(bends, 0))).T @ (self._axes * sizes).T
        _, strengths, directions = np.linalg.svd(root)
        self._bends, self._axes = strengths**2, directions.T
