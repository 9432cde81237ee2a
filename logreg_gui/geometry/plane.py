"""A model seen on a plane: two of its inputs with the others held still, or any two directions."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.formula import Expression
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import Basis

Transforms = tuple[Expression, ...]
"""Those of a term's derived factors that change across the plane."""


@dataclass(frozen=True, eq=False)
class Plane:
    basis: Basis
    axes: tuple[int, ...]
    """Two positions among the inputs, or none if there are `directions`."""
    anchor: Floats
    """The inputs at the plane's origin; those on the axes are not used."""
    directions: Floats | None = None
    """2 × inputs: how the inputs change with a step across, and with a step up."""

    @cached_property
    def _frame(self) -> Floats:
        """The inputs at the origin, and their change with a step across and with a step up."""
        frame, axes = np.zeros((3, len(self.anchor))), list(self.axes)
        frame[0] = self.anchor
        if self.directions is None:
            frame[0, axes], frame[[1, 2], axes] = 0, 1
        else:
            frame[1:] = self.directions
        return frame

    @cached_property
    def _size(self) -> int:
        return 1 + max(map(len, self.basis.terms), default=0)

    @cached_property
    def _polynomials(self) -> dict[Transforms, tuple[Ints, Floats]]:
        """Some terms' positions, and what multiplies their transforms in each.

        That is a polynomial: terms × power of the vertical × power of the horizontal.
        """
        basis, frame, inputs = self.basis, self._frame, len(self.anchor)
        # A last factor of 1 pads the shorter terms.
        level = np.append(basis.factors(frame[:1]), 1)
        slopes = np.pad(frame[1:], ((0, 0), (0, len(level) - inputs)))
        if self.axes:
            level[list(self.axes)] = 0
        elif basis.spread is not None:
            slopes[:, :inputs] /= basis.spread
        derived = enumerate(basis.derived, start=inputs)
        moving = {i: one for i, one in derived if frame[1:, list(one.columns)].any()}
        level[list(moving)] = 1
        terms = np.zeros((len(basis.terms), self._size, self._size))
        terms[:, 0, 0] = 1
        for factors in zip_longest(*basis.terms, fillvalue=-1):
            at, shorter = np.array(factors)[:, None, None], terms
            terms = level[at] * shorter
            terms[:, :, 1:] += slopes[0, at] * shorter[:, :, :-1]
            terms[:, 1:] += slopes[1, at] * shorter[:, :-1]
        groups = defaultdict[Transforms, list[int]](list, {(): []})
        for position, term in enumerate(basis.terms):
            groups[tuple(moving[i] for i in term if i in moving)].append(position)
        return {key: (np.array(own, dtype=np.int64), terms[own]) for key, own in groups.items()}

    def scores(self, model: Model) -> "PlaneScores":
        with np.errstate(over="ignore", invalid="ignore"):
            coefficients = {
                transforms: np.tensordot(model.weights[..., own], polynomials, 1)
                for transforms, (own, polynomials) in self._polynomials.items()
            }
            coefficients[()][..., 0, 0] += model.intercept
        return PlaneScores(self, coefficients)

    def product(self, transforms: Transforms, across: Floats, up: Floats) -> Any:
        def column(i: int) -> Any:
            origin, *slopes = self._frame[:, i]
            return origin + sum(s * v for s, v in zip(slopes, (across, up), strict=True) if s)

        return math.prod(transform.value(column) for transform in transforms)

    def powers(self, axis: int, values: Floats) -> Floats:
        basis = self.basis
        if self.axes and basis.centre is not None and basis.spread is not None:
            values = (values - basis.centre[self.axes[axis]]) / basis.spread[self.axes[axis]]
        return np.vander(values, self._size, increasing=True)


@dataclass(frozen=True, eq=False)
class PlaneScores:
    """z on a plane, whatever the number of terms. It is NaN where a transform has no value.

    It is a polynomial in two variables, plus one more for each product of transforms.
    """

    plane: Plane
    coefficients: dict[Transforms, Floats]
    """By class if there are several, then by power of the vertical and of the horizontal."""

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """A row for each y; with several classes, such a grid for each."""
        with np.errstate(over="ignore", invalid="ignore"):
            across, up = self.plane.powers(0, xs), self.plane.powers(1, ys)
            return self._total(lambda c: up @ c @ across.T, xs, ys[:, None])

    def at(self, points: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            across, up = self.plane.powers(0, points[:, 0]), self.plane.powers(1, points[:, 1])
            return self._total(lambda c: np.einsum("...ij,ij->...i", up @ c, across), *points.T).T

    def _total(self, polynomial: Callable[[Floats], Floats], xs: Floats, ys: Floats) -> Floats:
        z = polynomial(self.coefficients[()])
        for transforms, coefficients in self.coefficients.items():
            if transforms:
                z += polynomial(coefficients) * self.plane.product(transforms, xs, ys)
        return z
