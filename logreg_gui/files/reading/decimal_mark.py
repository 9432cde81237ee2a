"""Whether a table writes one and a half as 1.5 or as 1,5."""

from collections import Counter
from collections.abc import Iterable

from logreg_gui.files.reading.cells import is_gap, readings


def guess_decimal(columns: Iterable[Iterable[str]]) -> str | None:
    """The mark that most cells need, or None if every cell can be read with either."""
    votes: Counter[str] = Counter()
    for column in columns:
        cells = [readings(text) for text in column if not is_gap(text)]
        # What looks like a number in a column of addresses or codes says nothing.
        if 2 * cells.count((None, None)) <= len(cells):
            votes["."] += sum(point is not None and comma is None for point, comma in cells)
            votes[","] += sum(comma is not None and point is None for point, comma in cells)
    return max(".,", key=votes.__getitem__) if votes.total() else None


def is_ambiguous(text: str) -> bool:
    """Like 1,234: a number with either mark, but not the same one."""
    point, comma = readings(text)
    return point is not None and comma is not None and point != comma
