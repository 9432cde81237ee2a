"""Building the matrix that solvers read (see `Objective.design`) from rows of inputs."""

import numpy as np

from logreg_gui.core.arrays import Floats, Inputs
from logreg_gui.core.data.dataset import Dataset, Rows
from logreg_gui.core.messages import InputError, Message, expect, joined
from logreg_gui.core.model.terms import Basis
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.parallel import over_rows

_SAMPLE = 32
_CELLS_AT_ONCE = 1 << 20
_GAP = 1e9


def shifted_design(basis: Basis, rows: Rows, centre: Floats, spread: Floats) -> Floats:
    """The design with each term as (term − centre) / spread."""
    return _load(basis, rows, centre, 1 / spread)[0]


def standard_design(basis: Basis, rows: Rows) -> tuple[Floats, Floats, Floats]:
    """The standardised design, each term's mean, and its deviation (0 if it is constant)."""
    # Measuring from a row of the data, in a unit near its range, keeps the variance exact
    # at any offset and scale.
    sample = np.array(basis.expand(rows.x[:: len(rows) // _SAMPLE + 1]), order="C")
    origin, factor = sample[0], kernels.inverse_ranges(sample)
    design, sums = _load(basis, rows, origin, factor)
    mean, deviation = np.empty(len(origin)), np.empty(len(origin))
    if (term := kernels.moments(sums, len(rows), mean, deviation)) >= 0:
        raise InputError(_not_finite(basis, rows, term))
    if rows.counts is not None:
        terms = (design[1:] * design[0]).T
        mean = rows.mean(terms)
        deviation = np.sqrt(rows.mean((terms - mean) ** 2))
    over_rows(
        lambda first, last: kernels.standardise(design, mean, deviation, first, last),
        len(rows),
        len(design),
    )
    return design, origin + mean / factor, deviation / factor


def sparse_scaling(basis: Basis, train: Rows) -> tuple[Floats, Floats]:
    """Each term's centre and deviation. Words are not scaled, and only full columns are centred."""
    x, rows, width = train.x, train.cases, train.x.shape[1]
    each = np.ones(x.nnz) if train.counts is None else np.repeat(train.counts, np.diff(x.indptr))
    with np.errstate(over="ignore", invalid="ignore"):
        filled, mean = (np.bincount(x.indices, w, width) for w in (each, each * x.data / rows))
        squares = np.bincount(x.indices, each * (x.data - mean[x.indices]) ** 2, width)
        deviation = np.sqrt((squares + (rows - filled) * mean**2) / rows)
    expect(np.isfinite(deviation).all(), "The values are too large to compute with.")
    deviation[deviation <= 1e-14 * np.abs(mean)] = 0
    is_word = basis.coding.is_word
    return np.where(~is_word & (2 * filled > rows), mean, 0), np.where(is_word, 1, deviation)


def sparse_design(x: Inputs, centre: Floats, factor: Floats) -> Inputs:
    """The intercept's term and (term − centre) × factor, as terms × rows."""
    from scipy import sparse

    ones = sparse.csr_array(np.ones((x.shape[0], 1)))
    x = x - ones @ sparse.csr_array(centre[None]) if centre.any() else x
    design = sparse.hstack([ones, x], format="csr")
    if (factor != 1).any():
        design.data *= np.append(1, factor)[design.indices]
    return design.T


def _load(basis: Basis, rows: Rows, origin: Floats, factor: Floats) -> tuple[Floats, Floats]:
    design = np.empty((1 + len(origin), len(rows)))
    at_once = max(1, _CELLS_AT_ONCE // len(design))
    y = np.ones(len(rows)) if basis.coding.classes else rows.y  # only two classes have signs

    def load(first: int, last: int) -> Floats:
        sums = np.zeros((2, len(origin)))
        for start in range(first, last, at_once):
            piece = slice(start, min(start + at_once, last))
            terms = _read_only(basis.expand(rows.x[piece]))
            kernels.load(terms, _read_only(y[piece]), origin, factor, design, start, sums)
        return sums

    return design, over_rows(load, len(rows), 4 * len(design))


def _read_only(values: Floats) -> Floats:
    """One array type, whatever the caller passed, so that the kernel is compiled once."""
    view = np.ascontiguousarray(values).view()
    view.flags.writeable = False
    return view


def _not_finite(basis: Basis, rows: Rows, term: int) -> Message:
    bad_rows, bad_inputs = np.nonzero(~np.isfinite(rows.x))
    if len(bad_rows):
        name, row = basis.coding.input_names[bad_inputs[0]], rows.source[bad_rows[0]] + 1
        return Message("“{name}” is missing or infinite in row {row}.", name=name, row=row)
    fault = Message("The values of “{name}” are too large to compute with.", name=basis.names[term])
    advice = Message("Turn scaling on or lower the degree.")
    return joined(fault, advice if basis.degree > 1 else None)


def refuse_extreme_values(data: Dataset, deviation: Floats) -> None:
    """Refuses a value so far off that the rest of its input would round to one number."""
    if not kernels.largest(deviation) > _GAP / 1e4:
        return
    x = data.train.x
    sample = x[:: len(x) // 100 + 1]
    centres = np.median(sample, axis=0)
    usual = np.median(np.abs(sample - centres), axis=0)
    for j in np.flatnonzero((usual > 0) & (deviation / 1e4 > usual)):
        distances = np.abs(x[:, j] - centres[j])
        far = distances / 1e6 > usual[j]
        if far.any() and distances[far].min() / _GAP > distances[~far].max():
            row = int(far.argmax())
            raise InputError(
                "“{name}” is {value:g} in row {row}, over a billion times further out than its "
                "other values, which would be lost beside it. If it means “missing”, blank it.",
                name=data.coding.input_names[j],
                value=x[row, j],
                row=data.train.source[row] + 1,
            )
