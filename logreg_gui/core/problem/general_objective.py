"""The same cost for several classes, and for sparse terms.

θ has one row of parameters for each class, laid end to end. With two classes it has one row,
and class 0 has the score 0. The design is not signed.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import combinations_with_replacement
from typing import Any, Self

import numpy as np

from logreg_gui.core.arrays import Floats, Inputs, Ints, Mask, dense, is_sparse, slices
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.objective import EXP_AND_LOG, Objective
from logreg_gui.core.problem.parallel import SMALL_WORK, over_rows

_FEW_TERMS, _IN_THE_CACHE = 150, 1 << 15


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
        cells = self.design.nnz * 3 if self.is_sparse else self.design.size
        self.work = self.outputs * (cells + self.rows * EXP_AND_LOG) + self.terms
        self.small = self.work < SMALL_WORK and not self.is_sparse
        self._count_cases()
        # A sample would miss most of the rare terms of sparse rows.
        self.may_sample &= not (self.prefers_products or self.is_sparse)

    @property
    def prefers_products(self) -> bool:
        return not self.has_hessian or (self.is_penalised and self.terms > _FEW_TERMS)

    @property
    def is_sparse(self) -> bool:
        return is_sparse(self.design)

    @cached_property
    def by_row(self) -> Any:
        from scipy.sparse import csr_array

        matrix = csr_array(self.design.T)
        matrix.sort_indices()  # or scipy would later do so under the kernels' feet
        # One type for the kernels, whatever scipy has chosen.
        starts, columns = (
            matrix.indptr.astype(np.uint64),
            np.asarray(matrix.indices, np.int32).view(np.uint32),
        )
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

    def costs(self, thetas: Floats) -> Floats:
        if not self.is_sparse:
            return super().costs(thetas)
        unused = np.empty(self.terms)
        return np.array([self.evaluate(np.array(theta), unused) for theta in thetas])

    def hessian(self, theta: Floats) -> Floats:
        return self.hessian_among(theta, np.arange(self.terms))

    def hessian_among(self, theta: Floats, some: Ints) -> Floats:
        """Where nothing can change the cost, it is given a curvature, so that it can be solved."""
        p, (classes, terms) = self.probabilities(theta), divmod(some, self.width)
        ends = np.searchsorted(classes, np.arange(self.outputs + 1)).tolist()
        places = [*map(slice, ends, ends[1:])]
        if self.is_sparse:
            hessian = self._sparse_hessian(p, terms, places) / self.cases
        else:
            piece = partial(self._dense_hessian, p, classes, terms, places)
            hessian = over_rows(piece, self.rows, len(some) * (len(some) / 8 + 4)) / self.cases
        free = (self.shifts & (self.l1[: self.width] == 0))[terms]
        hessian += (free & (terms == terms[:, None])) / self.outputs**2
        hessian.flat[:: len(some) + 1] += self.l2[some] + self._is_absent[terms]
        return hessian

    def _dense_hessian(
        self, p: Floats, classes: Ints, terms: Ints, places: list[slice], first: int, last: int
    ) -> Floats:
        """Between two classes it is −Σ p·p′·x·xᵀ, which one product gives for every pair."""
        total, step = np.zeros((len(terms),) * 2), max(_IN_THE_CACHE // len(terms), 256)
        for rows in slices(first, last, step):
            x, own = self.design[terms, rows], p[classes, rows]
            x = x if self.counts is None else x * np.sqrt(self.counts[rows])
            own *= x
            part = own @ own.T
            x -= own
            for place in places:
                part[place, place] = -own[place] @ x[place].T
            total -= part
        return total

    def _sparse_hessian(self, p: Floats, terms: Ints, places: list[slice]) -> Floats:
        total, positions = np.empty((len(terms),) * 2), np.full((self.outputs, self.width), -1)
        for own, place in zip(positions, places, strict=True):
            own[terms[place]] = np.arange(place.stop - place.start)
        size, work = int(positions.max()) + 1, 2 * (self.design.nnz / self.rows) ** 2
        for k, m in combinations_with_replacement(range(self.outputs), 2):
            weights = self.weighted(p[k] * ((k == m) - p[m]))
            left, right = positions[k], positions[m]
            piece = partial(kernels.sparse_gram, self.by_row, weights, left, right, size)
            block = over_rows(piece, self.rows, work)[
                : len(terms[places[k]]), : len(terms[places[m]])
            ]
            total[places[k], places[m]], total[places[m], places[k]] = block, block.T
        return total

    @cached_property
    def _is_absent(self) -> Mask:
        return np.asarray((abs(self.design) @ np.ones(self.rows) == 0) & (self.every == 1))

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
            rows = np.empty((self.width, 0)), self.by_row, self.y, self.counts
            return kernels.accumulate_classes(*rows, theta, first, last, gradient)
        return super()._loss(theta, first, last, gradient)
