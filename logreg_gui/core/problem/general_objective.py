"""The same cost for several classes, and for sparse terms.

θ has one row of parameters for each class, laid end to end. With two classes it has one row,
and class 0 has the score 0. The design is not signed.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Inputs, Ints, Mask, dense, is_sparse
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.model.model import probabilities_of
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.objective import EXP_AND_LOG, Objective
from logreg_gui.core.problem.parallel import SMALL_WORK

_POWER_STEPS, _FEW_TERMS = 40, 250


@dataclass(eq=False)
class GeneralObjective(Objective):
    """`design` is an array, or a sparse matrix that is stored by rows of the data."""

    y: Floats = field(kw_only=True)

    def __post_init__(self) -> None:
        self.width, self.rows = self.design.shape
        self.terms, self.rows_used = len(self.l2), self.rows
        self.outputs = self.terms // self.width
        self.chance_cost = math.log(max(self.outputs, 2))
        self.has_hessian = self.terms <= MAX_TERMS + 1
        is_firm = self.l2[-1] > 0 and not self.l1.any()
        self.prefers_products = not self.has_hessian or (is_firm and self.terms > _FEW_TERMS)
        cells = self.design.nnz * 3 if self.is_sparse else self.design.size
        self.work = self.outputs * (cells + self.rows * EXP_AND_LOG) + self.terms
        self.small = self.work < SMALL_WORK and not self.is_sparse
        self._count_cases()
        # A sample would miss most of the rare terms of sparse rows.
        self.may_sample &= not (self.prefers_products or self.is_sparse)

    @property
    def is_sparse(self) -> bool:
        return is_sparse(self.design)

    @cached_property
    def by_row(self) -> Any:
        from scipy.sparse import csr_array

        matrix = csr_array(self.design.T)
        matrix.sort_indices()  # or scipy would later do so under the kernels' feet
        # One type for the kernels, whatever scipy has chosen.
        starts, columns = matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32)
        return kernels.SparseRows(starts, columns, matrix.data, self.y, self.width)

    @cached_property
    def shifts(self) -> Mask:
        """The terms whose weight can change equally in every class at no cost under L2."""
        return np.asarray((self.l2[: self.width] == 0) & (self.outputs > 1))

    def of_rows(self, rows: Ints | slice) -> Self:
        design = self.design[:, rows]
        design = design if self.is_sparse else np.ascontiguousarray(design)
        return replace(self, design=design, y=self.y[rows].copy(), counts=None)

    def sampled(self, every: int) -> Self:
        return replace(self.of_rows(slice(None, None, every)), every=every)

    def terms_of(self, rows: Ints) -> Floats:
        return dense(self.design[:, rows]).T

    def centred(self, theta: Floats) -> Floats:
        table = theta.reshape(self.outputs, -1)
        return np.asarray((table - table.mean(axis=0) * self.shifts).ravel())

    def steadied(self, move: Floats, theta: Floats) -> Floats:
        """Newton's move, with the exact answer for the part that all the classes share.

        Only L2 bends the cost that way, and for a huge unscaled term rounding outweighs it.
        """
        table = move.reshape(self.outputs, -1)
        shared = (table + theta.reshape(table.shape)).mean(axis=0)
        return np.asarray((table - shared * (~self.shifts & (self.outputs > 1))).ravel())

    def scores(self, theta: Floats) -> Floats:
        """Rows × outputs."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(self._by_data_row @ theta.reshape(self.outputs, -1).T)

    def margins(self, theta: Floats) -> Floats:
        z = self.scores(theta)
        if self.outputs == 1:
            return np.asarray(z[:, 0] * (2 * self.y - 1))
        own, others = self._contests
        with np.errstate(invalid="ignore"):
            return np.asarray(np.take_along_axis(z, own, 1) - np.take_along_axis(z, others, 1))

    def margins_gradient(self, shares: Floats) -> Floats:
        """The gradient of the sum of `shares` × `margins`."""
        if self.outputs == 1:
            return np.asarray(self.design @ (shares * (2 * self.y - 1)))
        (own, others), table = self._contests, np.empty((self.rows, self.outputs))
        np.put_along_axis(table, own, shares.sum(axis=1, keepdims=True), 1)
        np.put_along_axis(table, others, -shares, 1)
        return np.asarray((self.design @ table).T.ravel())

    def contests(self) -> Objective:
        """The two-class objective whose margins are these, with a row for each of them."""
        x = dense(self.design)
        if self.outputs == 1:
            return Objective(x * (2 * self.y - 1), self.l2, self.l1)
        own, others = self._contests
        signs = np.eye(self.outputs)[own] - np.eye(self.outputs)[others]
        design = np.einsum("ick,ji->kjic", signs, x).reshape(self.terms, -1)
        return Objective(np.ascontiguousarray(design), self.l2, self.l1)

    def probabilities(self, theta: Floats) -> Floats:
        """Rows × outputs."""
        z = self.scores(theta)
        return probabilities_of(z[:, 0])[:, None] if self.outputs == 1 else probabilities_of(z)

    def costs(self, thetas: Floats) -> Floats:
        if not self.is_sparse:
            return super().costs(thetas)
        unused = np.empty(self.terms)
        return np.array([self.evaluate(np.array(theta), unused) for theta in thetas])

    def hessian(self, theta: Floats) -> Floats:
        """Where nothing can change the cost, it is given a curvature, so that it can be solved."""
        p, x, count = self.probabilities(theta), self.design, self.outputs
        blocks = np.empty((count, self.width, count, self.width))
        for k, m in zip(*np.triu_indices(count), strict=True):
            progress.report()
            weights = self.weighted(p[:, k] * ((k == m) - p[:, m])) / self.cases
            blocks[k, :, m] = blocks[m, :, k] = dense((x * weights) @ x.T)
        free = np.flatnonzero(self.shifts & (self.l1[: self.width] == 0))
        blocks[:, free, :, free] += 1 / count**2
        hessian = blocks.reshape(self.terms, self.terms)
        is_absent = np.tile(np.asarray(abs(x).sum(axis=1)) == 0, count) * (self.every == 1)
        hessian[np.diag_indices(self.terms)] += self.l2 + is_absent
        return hessian

    def curvature_bound(self) -> float:
        """By the power method. Böhning's bound for several classes is twice that for two."""
        vector, size = np.random.default_rng(0).random(self.width), 0.0
        with np.errstate(all="ignore"):
            for _ in range(_POWER_STEPS):
                vector = self.design @ self.weighted(self.design.T @ vector) / self.cases
                vector /= (size := float(np.linalg.norm(vector)))
        return size / (4 if self.outputs == 1 else 2) + float(self.l2.max())

    def duality_gap(self, theta: Floats, gradient: Floats) -> float:
        """The most by which a penalised cost can be above the lowest one."""
        slope, held = gradient - self.l2 * theta, (self.l1 > 0) | (self.l2 > 0)
        # An intercept has no penalty, so its best value is only taken to be within 100.
        gap = 100 * np.abs(slope[~held]).sum()
        slope, theta, l1, l2 = slope[held], theta[held], self.l1[held], self.l2[held]
        if l2.all():
            dual = np.maximum(np.abs(slope) - l1, 0) ** 2 / (2 * l2)
            return float(gap + ((l2 * theta / 2 + slope) * theta + l1 * np.abs(theta) + dual).sum())
        share = min(1.0, float((l1 / np.maximum(np.abs(slope), 1e-300)).min()))
        return float(gap + l1 @ np.abs(theta) + share * slope @ theta + (1 - share) ** 2 * 100)

    @cached_property
    def _by_data_row(self) -> Inputs:
        return self.design.T

    @cached_property
    def _contests(self) -> tuple[Ints, Ints]:
        """Each row's own class, and its other classes."""
        own, others = self.y.astype(np.int64)[:, None], np.arange(self.outputs - 1)
        return own, others + (others >= own)

    def _loss(self, theta: Floats, first: int, last: int, gradient: Floats) -> float:
        if self.is_sparse:
            return kernels.accumulate_sparse(self.by_row, self.counts, theta, first, last, gradient)
        return super()._loss(theta, first, last, gradient)
