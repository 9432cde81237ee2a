"""A model seen on two of its inputs, with the others held still."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import Basis


@dataclass(frozen=True, eq=False)
class Plane:
    basis: Basis
    axes: tuple[int, int]
    """Positions among the inputs."""
    anchor: Floats
    """A value for each input; those on the axes are not used."""

    @cached_property
    def _layout(self) -> tuple[Ints, Floats]:
        """Each term's place in the grid of powers, and the value of its other factors."""
        across, up = self.axes
        places = [t.count(up) * (self.basis.degree + 1) + t.count(across) for t in self.basis.terms]
        held = self.anchor.copy()
        held[[across, up]] = 0
        factors = self.basis.factors(held).copy()
        factors[[across, up]] = 1
        with np.errstate(over="ignore", invalid="ignore"):
            return np.array(places), np.array([factors[list(t)].prod() for t in self.basis.terms])

    def scores(self, model: Model) -> "PlaneScores":
        places, others = self._layout
        size = self.basis.degree + 1
        with np.errstate(over="ignore", invalid="ignore"):
            coefficients = np.bincount(places, model.weights * others, size * size)
            coefficients[0] += model.intercept
        return PlaneScores(self, coefficients.reshape(size, size).astype(float))

    def powers(self, axis: int, values: Floats) -> Floats:
        basis, position = self.basis, self.axes[axis]
        if basis.centre is not None and basis.spread is not None:
            values = (values - basis.centre[position]) / basis.spread[position]
        return np.vander(values, basis.degree + 1, increasing=True)


@dataclass(frozen=True, eq=False)
class PlaneScores:
    """z on a plane, as a polynomial in two variables whatever the number of terms."""

    plane: Plane
    coefficients: Floats
    """By power of the vertical input, then of the horizontal one."""

    def grid(self, xs: Floats, ys: Floats) -> Floats:
        """A row for each y."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.plane.powers(1, ys) @ self.coefficients @ self.plane.powers(0, xs).T

    def at(self, points: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            across = self.plane.powers(0, points[:, 0]) @ self.coefficients.T
            return np.asarray(np.einsum("ij,ij->i", across, self.plane.powers(1, points[:, 1])))
