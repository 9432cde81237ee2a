"""What the first rows say about each column, and so whether a row holds names or data."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from logreg_gui.files.reading.cells import could_be_number, is_gap, is_mistyped_number
from logreg_gui.files.reading.records import Record


@dataclass(frozen=True)
class Evidence:
    numbers: list[str]
    """The row's numbers in columns of numbers."""
    words: list[tuple[int, str]]
    """Its words in columns of numbers, with their positions."""
    repeats: int
    """How many of its cells in text columns occur in other rows too."""

    @property
    def names_only(self) -> bool:
        return (
            not self.numbers
            and len(self.words) > self.repeats
            and not all(is_mistyped_number(word) for _, word in self.words)
        )

    @property
    def data_only(self) -> bool:
        return not self.words and bool(self.numbers or self.repeats)


class ColumnProfile:
    def __init__(self, rows: Sequence[Record], width: int) -> None:
        self._rows = [row.cells[:width] for row in rows]
        self._counts = [Counter(column) for column in zip(*self._rows, strict=True)]
        self.numeric = [_mostly_numbers(counts) for counts in self._counts]

    def evidence(self, cells: list[str]) -> Evidence:
        numbers, words, repeats = [], [], 0
        # Files that were joined end to end repeat their header, which does not make it data.
        copies = self._rows.count(cells[: len(self.numeric)]) if any(self.numeric) else 1
        for position, (cell, numeric) in enumerate(zip(cells, self.numeric, strict=False)):
            if is_gap(cell):
                continue
            if not numeric:
                repeats += self._counts[position][cell] > copies
            elif could_be_number(cell):
                numbers.append(cell)
            else:
                words.append((position, cell))
        return Evidence(numbers, words, repeats)

    def stands_out(self, cells: list[str]) -> bool:
        """Some column repeats its values, and never this row's."""
        return any(
            counts[cell] == 1 and 2 * len(counts) <= counts.total() + 1
            for cell, counts in zip(cells, self._counts, strict=False)
        )

    def has_new_number(self, cells: list[str]) -> bool:
        """One of the row's numbers occurs nowhere else in its column."""
        return any(
            counts[cell] == 1 and could_be_number(cell)
            for cell, counts in zip(cells, self._counts, strict=False)
        )


def _mostly_numbers(counts: Counter[str]) -> bool:
    numbers = sum(count for cell, count in counts.items() if could_be_number(cell))
    filled = sum(count for cell, count in counts.items() if not is_gap(cell))
    return numbers > 0 and 2 * numbers >= filled - 1
