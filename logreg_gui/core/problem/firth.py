"""Firth's cost: the mean log-loss minus half the log-determinant of the information, per case.

The extra part is measured from its value at θ = 0, so it is the same in any coordinates.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.model.model import deviations_of, sigmoid
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.objective import Objective

_EXACT_WORK, _IN_THE_CACHE = 100_000_000, 1 << 15
_SMALL_STUDY = 100
"""In cases for each term."""


@dataclass(eq=False)
class FirthObjective(Objective):
    span: Floats = field(kw_only=True)
    """See `span_of`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.small, self.may_sample, self.is_penalised = False, False, True
        self.work *= 1 + self.terms // 2
        self._is_small_study = self.cases < _SMALL_STUDY * self.terms
        """Otherwise Firth's part is only a slight correction."""

    @property
    def prefers_products(self) -> bool:
        return False

    def other_starts(self, theta: Floats) -> list[Floats]:
        # In a small study, one far row can make a second minimum at much smaller or larger weights.
        is_small = self._is_small_study and kernels.largest(theta) < 1e4
        return [theta / 8, theta * 3, theta * 20] if is_small else []

    def evaluate(self, theta: Floats, gradient: Floats) -> float:
        cost = super().evaluate(theta, gradient)
        if (found := self.leverages(theta)) is None:
            return math.inf
        log_determinant, p, _, leverages = found
        gradient -= self.design @ (leverages * (0.5 - p)) / self.cases
        return cost - log_determinant / (2 * self.cases)

    def costs(self, thetas: Floats) -> Floats:
        unused = np.empty(self.terms)
        return np.array([self.evaluate(np.array(theta), unused) for theta in thetas])

    def hessian(self, theta: Floats) -> Floats:
        """In a small study it is exact, if that is quick and bends upwards."""
        plain = super().hessian(theta)
        if not self._is_small_study or (found := self.leverages(theta)) is None:
            return plain
        (_, p, inverse, leverages), x = found, self.design / math.sqrt(self.cases)
        if self.rows * self.terms**3 < _EXACT_WORK:
            q = inverse @ (self.span * (2 * np.sqrt(p * (1 - p))))
            exact = plain - (x * (leverages * (0.5 - 3 * p * (1 - p)))) @ x.T
            for line in q:
                part = (q * (line * (1 - 2 * p))) @ x.T
                exact += part.T @ part / 2
            if np.linalg.eigvalsh(exact)[-len(q)] > 0:
                return np.asarray(exact)
        return np.asarray(plain + (x * (leverages * p * (1 - p))) @ x.T)

    def curvature_bound(self) -> float:
        # A row's leverage is at most 1, and the row furthest out may have all of that.
        furthest = (self.design**2).sum(axis=0).max()
        return super().curvature_bound() + float(furthest) / (4 * self.cases)

    def leverages(self, theta: Floats) -> tuple[float, Floats, Floats, Floats] | None:
        """The log-determinant, each row's p of its class, the root's inverse, and leverages."""
        progress.report()
        margins = self.margins(theta)
        deviations, step = 2 * deviations_of(margins, None), _IN_THE_CACHE // self.terms + 1

        def blocks() -> Iterator[Floats]:
            for first in range(0, self.rows, step):
                yield self.span[:, first : first + step] * deviations[first : first + step]

        try:
            factor = np.linalg.cholesky(sum(block @ block.T for block in blocks()))
        except np.linalg.LinAlgError:  # nearly every p has rounded to 0 or 1
            return None
        inverse = np.linalg.inv(factor)
        roots = (inverse @ block for block in blocks())
        leverages = np.concatenate([np.einsum("ij,ij->j", root, root) for root in roots])
        return 2 * float(np.log(factor.diagonal()).sum()), sigmoid(margins), inverse, leverages


def span_of(design: Floats, counts: Floats | None) -> Floats:
    """Orthonormal lines that span the terms, with each row weighted by the root of its count."""
    weighted = design if counts is None else design * np.sqrt(counts)
    bends, axes = np.linalg.eigh(weighted @ weighted.T)
    if bends[0] > 1e-5 * bends[-1]:  # otherwise this quick way loses too many digits
        return np.asarray((axes / np.sqrt(bends)).T @ weighted)
    _, sizes, lines = np.linalg.svd(weighted, full_matrices=False)
    return np.asarray(lines[sizes > 1e-10 * sizes[0]])
