"""The runs that are kept for comparison, within a fixed amount of memory."""

import numpy as np

from logreg_gui.core.data.dataset import Rows
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.segment import Segment

MAX_RUNS = 10
MAX_BYTES = 256 << 20
MAX_SEGMENTS = 500


def trim(runs: list[Run], in_use: list[Run]) -> bool:
    """Forget the oldest runs, hidden ones first, then the oldest segments. True if any went."""
    trimmed = False
    while True:
        spare = sorted((run for run in runs if run not in in_use), key=lambda run: run.shown)
        longest = max(runs, key=lambda run: len(run.segments), default=None)
        too_big = history_bytes(runs, in_use) > MAX_BYTES
        if spare and (too_big or len(runs) > MAX_RUNS):
            runs.remove(spare[0])
        elif longest and len(longest.segments) > (1 if too_big else MAX_SEGMENTS):
            longest.forget_first_segment()
        else:
            return trimmed
        trimmed = True


def history_bytes(runs: list[Run], in_use: list[Run]) -> int:
    """The records, and the data and designs that only history still holds."""
    segments = [segment for run in runs for segment in run.segments]
    present = {run.segment.problem for run in in_use or runs[-1:]}
    problems = {segment.problem for segment in segments} - present
    data = {problem.data for problem in problems} - {problem.data for problem in present}
    held = sum(problem.nbytes for problem in problems) + sum(one.train.x.nbytes for one in data)
    return sum(segment.trace.nbytes for segment in segments) + held


def difference(one: Segment, other: Segment) -> str | None:
    """Why the costs of two segments cannot be compared, if they cannot."""
    if not _same_rows(one.problem.data.train, other.problem.data.train):
        return "other data"
    a, b = one.problem.settings, other.problem.settings
    if (a.l1, a.l2) != (b.l1, b.l2) or (a.penalised and a.scale != b.scale):
        return "other penalty"
    return None


def _same_rows(a: Rows, b: Rows) -> bool:
    # Undo rebuilds equal rows. Comparing large ones would stall the window, so they must be one.
    small = a.x.size < 200_000
    return a is b or (small and np.array_equal(a.x, b.x) and np.array_equal(a.y, b.y))
