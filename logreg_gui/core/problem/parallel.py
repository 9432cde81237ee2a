"""Splitting a pass over many rows between the processor's cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator
from functools import cache
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.kernels import BLOCK

Total = TypeVar("Total", bound=Floats | None)

SMALL_WORK = 1_500_000
"""Below this many multiplications, waking a thread costs more than it saves."""
_WORK_IN_A_PIECE = 12_000_000
_THREADS = min(os.cpu_count() or 1, 8)


def over_rows(
    work: Callable[[int, int], Total], rows: int, work_per_row: float, every: int = 1
) -> Total:
    """The sum of `work(first, last)` over pieces of the rows, with a chance to cancel between.

    The pieces do not depend on the number of cores, so neither does the rounding of their sum.
    """
    size = rows * work_per_row / every
    if size < SMALL_WORK:
        return work(0, rows)
    pieces = 2 * int(size / (2 * _WORK_IN_A_PIECE) + 1)
    length = -(-rows // (pieces * BLOCK * every)) * BLOCK * every
    ranges = [(first, min(first + length, rows)) for first in range(0, rows, length)]
    total: Any = None
    for start in range(0, len(ranges), _THREADS):
        progress.report()
        own, *others = ranges[start : start + _THREADS]
        futures = [_pool(os.getpid()).submit(work, *piece) for piece in others]
        with np.errstate(over="ignore", invalid="ignore"):
            for part in (work(*own), *(future.result() for future in futures)):
                total = part if total is None else total + part
    return cast(Total, total)


class _OneBlasThread(ContextDecorator):
    """While any fit is inside this, BLAS stays on the thread that calls it.

    Its own threads spin while they wait. numpy's, scipy's and ours would fight over the cores, and
    on a busy machine a fit would take twenty times as long.
    """

    _lock, _inside = Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            self._inside += 1
            if self._inside == 1:
                self._before = [(library, library.num_threads) for library in _blas()]
                for library, _ in self._before:
                    library.set_num_threads(1)

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            for library, threads in () if self._inside else self._before:
                library.set_num_threads(threads)


one_blas_thread = _OneBlasThread()


@cache
def _blas() -> list[Any]:
    import scipy.linalg  # noqa: F401  (it has a BLAS of its own, which must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One for each process: a forked child inherits a pool without its threads."""
    return ThreadPoolExecutor(_THREADS, thread_name_prefix="rows")
