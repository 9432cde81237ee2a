"""Solving with a Hessian that may be singular, as it is when terms repeat each other."""

from functools import cache
from typing import Any

import numpy as np

from logreg_gui.core import kernels
from logreg_gui.core.arrays import Floats

_FLAT = 1e-14
"""Curvature below this share of the largest is rounding noise."""
_GRADIENT_NOISE = 1e-13


@cache
def _lapack() -> Any:
    from scipy.linalg import lapack  # slow to import, so not before it is needed

    return lapack


class Curvature:
    """A factored Hessian."""

    def __init__(self, hessian: Floats) -> None:
        self.matrix = hessian
        self._factor, failed = _lapack().dpotrf(hessian)
        self.singular = bool(failed) or kernels.smallest_pivot(self._factor.T, hessian) < 1e-11
        if self.singular:
            # Balanced, so that one heavily penalised term does not make the others look flat.
            self._unit = np.sqrt(np.maximum(hessian.diagonal(), 1.0))
            self._bends, self._axes = np.linalg.eigh(hessian / np.outer(self._unit, self._unit))
            self._floor = max(_FLAT * len(hessian) ** 0.5 * self._bends[-1], 1e-200)

    def solve(self, gradient: Floats) -> Floats:
        """H⁻¹·gradient, with no move along a direction that has neither curvature nor slope."""
        if not self.singular:
            return np.asarray(_lapack().dpotrs(self._factor, gradient)[0])
        slopes = self._axes.T @ (gradient / self._unit)
        slopes[(self._bends < self._floor) & (np.abs(slopes) < _GRADIENT_NOISE)] = 0
        return np.asarray(self._axes @ (slopes / np.maximum(self._bends, self._floor)) / self._unit)

    def flat_directions(self) -> Floats:
        """Orthonormal columns along which the cost does not bend."""
        if not self.singular:
            return np.empty((len(self.matrix), 0))
        return np.linalg.qr(self._axes[:, self._bends < self._floor] / self._unit[:, None])[0]
