"""The runs that are kept for comparison, within a fixed amount of memory."""

from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from logreg_gui.core.arrays import is_sparse, size_in_bytes
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.segment import Segment

MAX_RUNS = 10
MAX_BYTES = 256 << 20
MAX_SEGMENTS = 500


@dataclass(frozen=True)
class History:
    """The kept runs, which of them are shown, and the cursor. Runs are named by their numbers."""

    runs: tuple[Run, ...] = ()
    current: int | None = None
    overlaid: frozenset[int] = frozenset()
    """The runs that are drawn together, whichever of them is the current one."""
    step: int = 0

    @property
    def run(self) -> Run | None:
        return next((run for run in self.runs if run.number == self.current), None)

    def snapshot(self) -> "History":
        """A copy for another thread to read while training goes on."""
        return replace(self, runs=tuple(run.snapshot() for run in self.runs))

    def with_run(self, new: Run) -> "History":
        """The history with `new` in place of the run that has its number."""
        return replace(self, runs=tuple(new if r.number == new.number else r for r in self.runs))

    def without(self, old: Run) -> "History":
        runs = tuple(run for run in self.runs if run.number != old.number)
        current = None if self.current == old.number else self.current
        return History(runs, current, self.overlaid - {old.number}, self.step)

    def trimmed(self) -> "History":
        """The history within its limits. Old runs go, hidden ones first, and then old segments."""
        history = self
        while history.runs:
            spare = [run for run in history.runs if run.number != self.current]
            longest = max(history.runs, key=lambda run: len(run.segments))
            too_big = history.nbytes > MAX_BYTES
            if spare and (too_big or len(history.runs) > MAX_RUNS):
                history = history.without(min(spare, key=lambda run: run.number in self.overlaid))
            elif len(longest.segments) > (1 if too_big else MAX_SEGMENTS):
                history = history.with_run(longest.without_first_segment())
            else:
                break
        return history

    @property
    def nbytes(self) -> int:
        """The memory of the records, and of the data and designs that nothing else holds."""
        segments = [segment for run in self.runs for segment in run.segments]
        present = (self.run or self.runs[-1]).segment.problem
        problems = {segment.problem for segment in segments} - {present}
        data = {problem.data for problem in problems} - {present.data}
        held = sum(problem.nbytes for problem in problems) + sum(
            size_in_bytes(one.train.x) for one in data
        )
        return sum(segment.trace.nbytes for segment in segments) + held


def difference(one: Segment, other: Segment) -> str | None:
    """Why the costs of two segments cannot be compared, if they cannot."""
    if not _same_rows(one.problem.data, other.problem.data):
        return "other data"
    a, b = one.problem.settings, other.problem.settings
    if (a.l1, a.l2, a.firth) != (b.l1, b.l2, b.firth) or (a.penalised and a.scale != b.scale):
        return "other penalty"
    return None


_compared: WeakKeyDictionary[Dataset, WeakKeyDictionary[Dataset, bool]] = WeakKeyDictionary()
"""Views ask at every frame, and the answer takes a pass over the rows."""


def _same_rows(one: Dataset, other: Dataset) -> bool:
    known = _compared.setdefault(one, WeakKeyDictionary())
    if one is not other and other not in known:
        a, b = one.train, other.train
        pairs: Any = (a.y, b.y), (a.counts, b.counts)
        if len({(data.coding.input_names, data.coding.terms) for data in (one, other)}) > 1:
            pairs += ((a.source, b.source),)  # two models of the same cases
        elif a.x.size < 200_000 and not (is_sparse(a.x) or is_sparse(b.x)):
            pairs += ((a.x, b.x),)  # Undo rebuilds equal rows
        else:
            return a is b  # comparing so many cells would stall the window
        known[other] = all(np.array_equal(*pair) for pair in pairs)
    return known.get(other, True)
