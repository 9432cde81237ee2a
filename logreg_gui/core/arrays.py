"""Names for the array types, and a few things that are asked of any array."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Inputs: TypeAlias = Any
"""`Floats`, or one of scipy's compressed sparse arrays, whose module is slow to import."""


def is_sparse(x: object) -> bool:
    return hasattr(x, "tocsr")


def dense(x: Inputs) -> Floats:
    return np.asarray(x.toarray() if is_sparse(x) else x)


def size_in_bytes(x: Inputs) -> int:
    return int(x.data.nbytes + x.indices.nbytes if is_sparse(x) else x.nbytes)


def slices(first: int, last: int, step: int) -> Iterator[slice]:
    """From `first` to `last` in pieces, of which only the last may be shorter than `step`."""
    return (slice(at, min(at + step, last)) for at in range(first, last, step))


def median(values: Floats, counts: Floats | None = None) -> float | None:
    """Of the finite values, each repeated `counts` times."""
    known = np.isfinite(values)
    if not known.any():
        return None
    if counts is None:
        return float(np.median(values[known]))
    order = np.argsort(values := values[known])
    ends = counts[known][order].cumsum()
    return float(values[order[np.searchsorted(ends, [ends[-1] / 2, (ends[-1] + 1) / 2])]].mean())


def commonest(positions: Ints, counts: Floats | None, size: int) -> int:
    """The commonest of the positions below `size`; the first, if several are as common."""
    return int(np.bincount(positions, counts, size)[:size].argmax())
