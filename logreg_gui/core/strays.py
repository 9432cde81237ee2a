"""Refusing a value so far off that, once standardised, the others all round to one number."""

import numpy as np

from logreg_gui.core import kernels
from logreg_gui.core.arrays import Floats
from logreg_gui.core.dataset import Dataset
from logreg_gui.core.errors import InputError

_GAP = 1e9


def refuse_strays(data: Dataset, deviation: Floats) -> None:
    """`deviation` is each input's. Such values are nearly always a code for "missing"."""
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
                f"“{data.coding.input_names[j]}” is {x[row, j]:g} in row "
                f"{data.train.source[row] + 1}, over a billion times further out than its other "
                "values, which would be lost beside it. If it means “missing”, blank it."
            )
