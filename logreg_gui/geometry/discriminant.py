"""The plane on which the classes of wide data lie furthest apart: Fisher's discriminant."""

from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Rows

_SAMPLE_CELLS = 2_000_000
_SHRINKAGE = 0.01
"""Added to each variance, so that repeated columns, or more columns than rows, do no harm."""
_TIE_BREAK = 1e-6


@dataclass(frozen=True, eq=False)
class Discriminant:
    centre: Floats
    weights: Floats
    """Inputs × 2: what each input adds to a row's place on the plane."""
    directions: Floats
    """2 × inputs: the way back from a place to the typical row there, by least squares."""

    def places(self, x: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            return np.asarray(x @ self.weights - self.centre @ self.weights)


def discriminant(rows: Rows) -> Discriminant:
    """Two classes differ in only one direction. The other is then that of the widest spread."""
    x, y, inputs = rows.x, rows.y, rows.x.shape[1]
    counts = np.ones(len(y)) if rows.counts is None else rows.counts
    if len(y) < 2:
        return Discriminant(np.zeros(inputs), np.zeros((inputs, 2)), np.zeros((2, inputs)))
    if x.size > _SAMPLE_CELLS:
        sample = np.random.default_rng(0).choice(len(y), _SAMPLE_CELLS // inputs, replace=False)
        x, y, counts = x[sample], y[sample], counts[sample]
    size = np.abs(x).max(axis=0).clip(1e-290)  # so that no square overflows
    x, shares = x / size, counts / counts.sum()
    centre, varies, roots = shares @ x, np.ptp(x, axis=0) > 0, np.sqrt(shares)
    spread = np.where(varies, np.sqrt(shares @ (x - centre) ** 2), 1)
    standard = (x - centre) * varies / spread * roots[:, None]
    _, singular, components = np.linalg.svd(standard, full_matrices=False)
    variances = singular**2
    whitening = components.T / np.sqrt(variances + _SHRINKAGE)
    members = y == np.unique(y)[:, None]
    means = (members * roots) @ standard @ whitening / np.sqrt(members @ shares)[:, None]
    between = means.T @ means + np.diag(_TIE_BREAK * variances / inputs)
    weights = whitening @ np.linalg.eigh(between)[1][:, :-3:-1]
    # An eigenvector's sign is arbitrary, and a small edit must not mirror the picture.
    weights *= np.where((weights**3).sum(axis=0) < 0, -1, 1) * varies[:, None]
    back = np.linalg.lstsq(standard @ weights, standard, rcond=1e-9)[0]
    return Discriminant(centre * size, weights / (size * spread)[:, None], back * size * spread)
