"""The terms as orthogonal polynomials, to tell which of them really repeat each other.

High powers can agree to every digit and still differ. Arnoldi's method never forms a power: it
multiplies the last orthogonal polynomial by one input, so its losses do not add up.
"""

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.data.dataset import Coding, Feature
from logreg_gui.core.model.terms import Basis, Term

SAME = 1e-11
"""A term repeats the others if they explain all but this share of it."""
_CLEAR = 1e-6
"""A repeat with a smaller share of its own is left as zeros, so that noise proves nothing."""


def repeated_terms(basis: Basis, x: Floats, rows: Mask) -> Floats:
    """The scores that are 0 in all of `rows`, by their values in the other rows.

    It has one line for each term that repeats earlier terms in `rows`. Each value is scaled by a
    positive number that belongs to its row.
    """
    if basis.coding.terms:  # they are no polynomials, so each is taken as an input
        x, basis = basis.expand(x), Basis(Coding(tuple(map(Feature, basis.names))))
    inputs = (np.concatenate([x[rows], x[~rows]]) - np.median(x[rows], axis=0)).T.copy()
    inputs /= usual_sizes(inputs)[:, None]
    # A far row can drown the others, or be lost when it is weighted down. Both only hide
    # differences, so the try that finds the fewest repeats is right.
    reach = np.abs(inputs).max(axis=0, initial=1)
    first = _arnoldi(basis, inputs, reach**-basis.degree, int(rows.sum()))
    if not len(first):
        return first
    return min(first, _arnoldi(basis, inputs, np.ones(len(x)), int(rows.sum())), key=len)


def usual_sizes(lines: Floats) -> Floats:
    """For each line, the median size of its values other than 0."""
    return np.array([np.median(np.abs(line[line != 0])) if line.any() else 1.0 for line in lines])


def _arnoldi(basis: Basis, inputs: Floats, weights: Floats, count: int) -> Floats:
    """Makes terms orthonormal over the first `count` rows, and their repeats over the others."""
    kept, repeats = np.zeros((2, 1 + len(basis.terms), len(weights)))
    kept[0], rank = weights / np.linalg.norm(weights[:count]), 1
    made: dict[Term, Floats] = {(): kept[0]}
    # Level marks come last, because the model has no product of a mark and a number.
    terms = sorted(basis.terms, key=lambda term: term[0] not in basis.coding.numeric)
    for done, term in enumerate(terms, start=1):
        progress.report()
        values = made[term] = made[term[:-1]] * inputs[term[-1]]
        size, rest = _project_out(kept[:rank], values, slice(count))
        if rest > SAME * size:
            values /= rest
            kept[rank], rank = values, rank + 1
            continue
        values[:count] = 0
        values[np.abs(values) < SAME * size * np.abs(kept[:rank]).sum(axis=0)] = 0
        size, rest = _project_out(repeats[: done - rank], values, slice(count, None))
        values *= 1 / rest if rest > _CLEAR * size else 0
        repeats[done - rank] = values
    return repeats[: len(kept) - rank, count:]


def _project_out(lines: Floats, values: Floats, rows: slice) -> tuple[float, float]:
    """Makes `values` orthogonal to `lines` over `rows`. Returns its length before and after."""
    before = float(np.linalg.norm(values[rows]))
    for _ in range(2 if before else 0):  # the second pass removes the rounding of the first
        values -= (lines[:, rows] @ values[rows]) @ lines
    return before, float(np.linalg.norm(values[rows]))
