"""Newton's move where the Hessian is too large to form, from its products with vectors."""

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.general_objective import GeneralObjective

_MOST_PRODUCTS = 400
_DAMPING = 1e-12


class ImplicitCurvature:
    """Stands in for `Curvature`."""

    def __init__(self, objective: GeneralObjective, theta: Floats) -> None:
        self._objective, self._p = objective, objective.probabilities(theta)
        # The same for every class, so that no move strays into what the classes share.
        bends = (
            objective.design**2
            @ objective.weighted((self._p * (1 - self._p)).mean(axis=1))
            / objective.cases
        )
        bends = np.tile(bends, objective.outputs)
        # A weight that the rows hardly hold would otherwise be sent far off.
        self._diagonal = bends + objective.l2 + _DAMPING + bends.mean() / 100
        self._damping, self.singular = _DAMPING, False
        """Whether the last move could not be solved for."""

    def times(self, vector: Floats) -> Floats:
        objective, p = self._objective, self._p
        change = p * objective.scores(vector)
        change -= p * change.sum(axis=1, keepdims=True)
        product = (objective.design @ objective.weighted(change.T).T).T.ravel() / objective.cases
        return np.asarray(product + (objective.l2 + self._damping) * vector)

    def solve(self, gradient: Floats, free: Mask | bool = True) -> Floats:
        """By conjugate gradients, and more exactly as the gradient gets smaller."""
        objective = self._objective
        left = (gradient if objective.l1.any() else objective.centred(gradient)) * free
        size = float(np.linalg.norm(left))
        enough = max(size * min(0.1, size**0.5), 1e-15)
        move, direction, last = np.zeros(len(left)), np.zeros(len(left)), 1.0
        for _ in range(_MOST_PRODUCTS):
            progress.report()
            self.singular = bool(np.linalg.norm(left) > enough)
            if not self.singular:
                break
            scaled = left / self._diagonal
            direction = scaled + (left @ scaled) / last * direction
            last, product = left @ scaled, self.times(direction) * free
            length = last / (direction @ product)
            move += length * direction
            left = left - length * product
        return move if objective.l1.any() else objective.centred(move)

    def lasso_move(self, gradient: Floats, theta: Floats, l1: Floats) -> Floats:
        """The weights that are free to move do so, and any that would change sign stops at 0."""
        shrunk = np.sign(gradient) * np.maximum(np.abs(gradient) - l1, 0)
        slope = np.where(theta != 0, gradient + l1 * np.sign(theta), shrunk)
        sides = np.where(theta != 0, np.sign(theta), -np.sign(slope)) * (l1 > 0)
        # L1 does not bend, so repeated terms would make the move endless.
        self._damping = max(kernels.largest(slope), _DAMPING)
        whole = -self.solve(slope, (theta != 0) | (slope != 0))
        for length in 0.5 ** np.arange(50):
            move = np.where((theta + length * whole) * sides < 0, -theta, length * whole)
            if slope @ move + move @ self.times(move) / 2 <= 0:
                break
        return move

    def proves(self, theta: Floats, gradient: Floats, gap: float) -> bool:
        """Whether θ is the best. With no penalty, the proof is that its move was solved for."""
        objective = self._objective
        if objective.l1.any() or objective.l2.any():
            return objective.duality_gap(theta, gradient) < gap
        return not self.singular

    def flat_directions(self) -> Floats:
        return np.empty((self._objective.terms, 0))
