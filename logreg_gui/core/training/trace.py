"""The recorded states of a run, thinned so that any length fits a fixed amount of memory."""

import copy

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.state import STEP

_BYTES_FOR_A_TRACE = 24 << 20


class Trace:
    """Each record is a state (see `core.state`) followed by its test cost, NaN without one.

    The newest record may be off the recording schedule; the next ones then replace it.
    """

    def __init__(self, records: Floats) -> None:
        # Stored by column, because plots read whole columns every frame.
        self._columns = np.array(records.T, order="C")
        self._count = len(records)
        self._shared = False

    @property
    def columns(self) -> Floats:
        return self._columns[:, : self._count]

    @property
    def last_step(self) -> int:
        return int(self._columns[STEP, self._count - 1])

    @property
    def nbytes(self) -> int:
        return self._columns.nbytes

    def snapshot(self) -> "Trace":
        """The records so far. Nothing is copied until one of the two is extended."""
        self._shared = True
        return copy.copy(self)

    def extend(self, records: Floats, replace_newest: bool) -> None:
        first = self._count - replace_newest
        count = first + len(records)
        if self._shared or count > self._columns.shape[1]:
            grown = np.empty((len(self._columns), count + count // 4))
            grown[:, :first] = self._columns[:, :first]
            self._columns, self._shared = grown, False
        self._columns[:, first:count] = records.T
        self._count = count

    def at_or_before(self, step: int) -> Floats:
        columns = self.columns
        return columns[:, np.searchsorted(columns[STEP], step, side="right") - 1].copy()


def affordable_density(steps: int, width: int, most: int) -> int:
    """The largest `dense` (see `Runner.advance`) whose records of `steps` steps fit the budget."""
    dense = 1 << max(most.bit_length() - 1, 1)
    while dense > 2:
        doublings = max(0, steps.bit_length() - dense.bit_length() + 1)
        if (min(steps, dense) + doublings * dense // 2) * width * 8 <= _BYTES_FOR_A_TRACE:
            break
        dense //= 2
    return dense
