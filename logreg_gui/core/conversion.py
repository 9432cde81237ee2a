"""Writing a model in other terms without changing its scores."""

from collections import defaultdict

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.basis import Basis, Term
from logreg_gui.core.model import Model


def convert(model: Model, basis: Basis) -> Model:
    """Inputs are matched by name. What `basis` has no term for is left out."""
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
