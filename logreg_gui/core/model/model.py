"""A fitted model, which takes inputs in the data's own units, and its change of terms."""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.model.terms import Basis, Term, term_names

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


def convert(model: Model, basis: Basis) -> Model:
    """The same scores in the terms of `basis`, matching inputs by name. Other terms are lost."""
    old_centre, old_spread = _scaling(model.basis)
    new_centre, new_spread = _scaling(basis)
    position = {name: i for i, name in enumerate(basis.coding.input_names)}
    targets = [position.get(name) for name in model.coding.input_names]

    # Each old factor is slope·(new factor) + offset; each old term extends a shorter one.
    expanded: dict[Term, dict[Term, float]] = {(): {(): 1.0}}
    total: dict[Term, float] = defaultdict(float, {(): model.intercept})
    for term, weight in zip(model.basis.terms, model.weights.tolist(), strict=True):
        old, new = term[-1], targets[term[-1]]
        product: dict[Term, float] = defaultdict(float)
        if new is not None:
            slope = float(new_spread[new]) / float(old_spread[old])
            offset = float(new_centre[new] - old_centre[old]) / float(old_spread[old])
            for shorter, coefficient in expanded[term[:-1]].items():
                product[tuple(sorted((*shorter, new)))] += coefficient * slope
                if offset:
                    product[shorter] += coefficient * offset
        expanded[term] = product
        for new_term, coefficient in product.items():
            total[new_term] += weight * coefficient
    return Model(basis, total[()], np.array([total[t] for t in basis.terms]), model.threshold)


def _scaling(basis: Basis) -> tuple[Floats, Floats]:
    if basis.centre is None or basis.spread is None:
        inputs = len(basis.coding.input_names)
        return np.zeros(inputs), np.ones(inputs)
    return basis.centre, basis.spread


def named_weights(model: Model) -> dict[str, float]:
    return dict(zip(term_names(model.basis), model.weights.tolist(), strict=True))
