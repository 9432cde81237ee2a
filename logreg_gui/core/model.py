"""A fitted model. It owns its transform and takes inputs in the data's own units."""

import math
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.basis import Basis
from logreg_gui.core.dataset import Coding

_CELLS_AT_ONCE = 1 << 19


@dataclass(frozen=True, eq=False)
class Model:
    basis: Basis
    intercept: float
    weights: Floats
    """One for each of `basis.names`."""
    threshold: float = 0.5

    @property
    def coding(self) -> Coding:
        return self.basis.coding

    @property
    def cut(self) -> float:
        """The score at which the probability equals the threshold."""
        return logit(self.threshold)

    def scores(self, x: Floats) -> Floats:
        """z for each row of inputs."""
        z = np.empty(len(x))
        rows = max(1, _CELLS_AT_ONCE // max(1, len(self.weights)))
        with np.errstate(over="ignore", invalid="ignore"):
            for first in range(0, len(x), rows):
                z[first : first + rows] = self.basis.expand(x[first : first + rows]) @ self.weights
            z += self.intercept
        return z

    def probabilities(self, x: Floats) -> Floats:
        return sigmoid(self.scores(x))


def sigmoid(z: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-z)))


def logit(p: float) -> float:
    return math.log(p / (1 - p))


def log_losses(z: Floats, y: Floats) -> Floats:
    """Each row's loss, from z, so that it is exact where p rounds to 0 or 1."""
    return np.logaddexp(0, np.where(y > 0, -z, z))
