"""Newton's move without the Hessian, from its products with vectors.

Single precision and a rough preconditioner only make the move a little worse. The gradient, and so
the answer, keeps every digit.
"""

import math
from functools import partial

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Mask, is_sparse
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.curvature import linear_algebra
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.parallel import over_rows

GAP = 1e-9
"""Without a Hessian, a duality gap below this is the proof of convergence."""
_MOST_PRODUCTS, _MOST_BEFORE_A_HESSIAN = 400, 150
_DAMPING = 1e-12
_TERMS_IN_A_PRODUCT = 10
_QUICKER = 2
"""Than a pass for the gradient, is a product."""
_ROWS_FOR_A_TERM = 24
_FIRM_PIVOT = 1e-3
"""Below this, single precision cannot tell a term from a mix of the others."""


class Preconditioner:
    """One class's Hessian, from a sample of the rows, or else only its diagonal."""

    def __init__(self, objective: Objective, p: Floats) -> None:
        # The same for every class, so that no move strays into what the classes share.
        self.bends = objective.weighted((p * (1 - p)).mean(axis=0)) / objective.cases
        x, l2 = objective.rough_design, objective.l2[: objective.width] + _DAMPING
        self.factor, most = None, max(1, objective.rows // (_ROWS_FOR_A_TERM * len(l2)))
        is_tall = not (is_sparse(x) or objective.l1.any()) and objective.rows > len(l2)
        # A sample may miss a rare level, and then all the rows are needed.
        for every in dict.fromkeys((most, 1)) if is_tall else ():
            gram = over_rows(
                partial(self._gram, x, every), objective.rows, len(l2) ** 2 / 32, every
            )
            gram[np.diag_indices(len(gram))] += l2.clip(max=1e30)
            diagonal = gram.diagonal().copy()
            factor, failed = linear_algebra("potrf", gram)(gram.T, overwrite_a=True, clean=False)
            if not failed and (factor.diagonal() ** 2 > _FIRM_PIVOT * diagonal).all():
                self.factor, self.every = factor, every
                return
        # Dense terms are standardised, so they all bend about alike.
        own = (
            objective.squared_design @ self.bends
            if is_sparse(x)
            else np.full(len(l2), self.bends.sum())
        )
        # Under L2, rare terms all bend alike, which too much rescaling would spoil. Without it,
        # a weight that the rows hardly hold would be sent far off.
        own = own / 16 if objective.l2[-1] else own + own.mean() / 4
        self._diagonal = np.tile(own + l2, objective.outputs)

    def _gram(self, x: Floats, every: int, first: int, last: int) -> Floats:
        rows = slice(first, last, every)
        weighted = x[:, rows] * np.sqrt(self.bends[rows] * every).astype(x.dtype)
        return np.asarray(weighted @ weighted.T)

    def solve(self, vector: Floats) -> Floats:
        if (factor := self.factor) is None:
            return np.asarray(vector / self._diagonal)
        table = vector.reshape(-1, len(factor)).astype(factor.dtype)
        if len(table) > 1:
            return np.asarray(linear_algebra("potrs", factor)(factor, table.T)[0].T.ravel(), float)
        triangle = linear_algebra("trsv", factor)
        return np.asarray(triangle(factor, triangle(factor, table[0], trans=1)), float)


class ImplicitCurvature:
    """Stands in for `Curvature`."""

    def __init__(self, objective: Objective, p: Floats, guide: Preconditioner) -> None:
        self._objective, self._guide, x = objective, guide, objective.rough_design
        p = p.clip(1e-15, 1 - 1e-15)
        bends = objective.weighted(p * (1 - p) if objective.outputs == 1 else p) / objective.cases
        self._p, self._bends = p.astype(x.dtype), bends.astype(x.dtype)
        self._damping, self.singular = objective.l2 + _DAMPING, False
        """Whether the last move could not be solved for."""
        self._products = 0

    @property
    def has_outgrown_its_guide(self) -> bool:
        """Whether the products so far took longer than a new preconditioner would."""
        return (
            self._products * self._objective.outputs * _TERMS_IN_A_PRODUCT > self._objective.width
        )

    def times(self, vector: Floats) -> Floats:
        self._products += 1
        outputs, size = self._objective.outputs, kernels.largest(vector) or 1
        table = (vector / size).astype(self._p.dtype).reshape(outputs, -1)
        work = self._objective.work / self._objective.rows / _QUICKER
        product = over_rows(partial(self._part, table), self._objective.rows, work)
        return np.asarray(product.ravel() * np.float64(size) + self._damping * vector)

    def _part(self, table: Floats, first: int, last: int) -> Floats:
        (x, by_row), rows = self._objective.rough_part(first, last), slice(first, last)
        # scipy is quickest with one vector at a time, and BLAS with all of them.
        change = np.array([by_row @ line for line in table]) if is_sparse(x) else table @ x
        if len(table) > 1:
            change -= np.einsum("ki,ki->i", self._p[:, rows], change)
        change *= self._bends[:, rows]
        return np.array([x @ line for line in change]) if is_sparse(x) else (x @ change.T.copy()).T

    def solve(self, gradient: Floats, free: Mask | None = None) -> Floats:
        """By conjugate gradients, and more exactly as the gradient gets smaller."""
        objective = self._objective
        left = objective.centred(gradient) if free is None else gradient * free
        size = math.sqrt(left @ left)
        enough = max(size * min(0.2, size**0.5), min(0.2 * size, 1e-11), 1e-15)
        move, direction, last = np.zeros(len(left)), np.zeros(len(left)), 1.0
        for _ in range(_MOST_BEFORE_A_HESSIAN if objective.has_hessian else _MOST_PRODUCTS):
            progress.report()
            self.singular = not left @ left <= enough * enough
            if not self.singular:
                break
            scaled = self._guide.solve(left)
            direction = scaled + (slope := float(left @ scaled)) / last * direction
            last, product = slope, self.times(direction)
            product = product if free is None else product * free
            length = last / (direction @ product)
            move += length * direction
            left = left - length * product
        return objective.centred(move) if free is None else move

    def lasso_move(self, gradient: Floats, theta: Floats, l1: Floats) -> Floats:
        """The weights that are free to move do so, and any that would change sign stops at 0."""
        shrunk = np.sign(gradient) * np.maximum(np.abs(gradient) - l1, 0)
        slope = np.where(theta != 0, gradient + l1 * np.sign(theta), shrunk)
        sides = np.where(theta != 0, np.sign(theta), -np.sign(slope)) * (l1 > 0)
        # L1 does not bend, so repeated terms would make the move endless.
        self._damping = self._damping + kernels.largest(slope)
        whole = -self.solve(slope, (theta != 0) | (slope != 0))
        for length in 0.5 ** np.arange(50):
            move = np.where((theta + length * whole) * sides < 0, -theta, length * whole)
            if slope @ move + move @ self.times(move) / 2 <= 0:
                break
        return move

    def proves(self, theta: Floats, gradient: Floats) -> bool:
        """Whether θ is the best."""
        objective, guide = self._objective, self._guide
        if objective.is_penalised:
            return objective.duality_gap(theta, gradient) < GAP
        if guide.factor is None or objective.outputs > 1:
            return not (self.singular or objective.has_hessian)  # the move was solved for
        # The Hessian is at least `share` of the guide, which bounds the exact move. If that changes
        # no score by ½, it solves the dual problem, and the gap is at most its gain.
        p = objective.probabilities(theta, rough=True)[0]
        bends = objective.weighted(p * (1 - p)) / objective.cases
        share = (bends / guide.bends.clip(1e-300))[:: guide.every].min() / guide.every
        gain = gradient @ guide.solve(gradient) / max(share, 1e-300)
        return bool(gain < min(GAP, bends.min() / 4))

    def flat_directions(self) -> Floats:
        return np.empty((self._objective.terms, 0))
