"""Where a text table's rows are kept: as columns of text, or as scanned bytes if they are many."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np
from arro3 import compute
from arro3.core import Array, ChunkedArray
from numpy.typing import NDArray

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.files.reading.formats import check_file_size
from logreg_gui.files.reading.quotes import NEWLINE, QUOTE
from logreg_gui.files.reading.records import Bytes, Offsets, parse

_Item = TypeVar("_Item", bound=np.generic)


class Store:
    """Has Arrow cut each block into columns of text."""

    def __init__(self, separator: bytes, width: int, swap: bool) -> None:
        self.separator, self.width, self.swap = separator, width, swap
        self._pieces: list[list[Array]] = []

    def add(self, data: bytes, rows: int) -> bool:
        """Takes whole lines, unless one has another width."""
        if columns := parse(data, self.separator, rows, self.width, self.swap):
            self._pieces.append(columns)
        return bool(columns)

    def columns(self) -> Sequence["Array | Scanned"]:
        # Each column's pieces are let go in turn, so that the text is never in memory twice.
        return [concatenated([p.pop() for p in self._pieces]) for _ in range(self.width)][::-1]


class ScanningStore(Store):
    """Converts bare numbers as they come, and leaves the text uncut until it is asked for."""

    def __init__(self, separator: bytes, width: int, swap: bool, size: int, pool: Executor) -> None:
        """`size` is about the number of bytes to come."""
        super().__init__(separator, width, swap)
        self._size, self._pool, self._rows, self.has_quotes = size, pool, 0, False
        self.data, self.values = np.empty(0, np.uint8), np.empty((width, 0))
        self.edges = np.zeros((width + 1, 1), np.uint32)
        """Where each column's cells start in `data`, and lastly where the next line does."""

    def add(self, data: bytes, rows: int) -> bool:
        from logreg_gui.files.reading.scanning import scan

        data = data.removeprefix(BOM_UTF8)  # as Arrow does
        first, start = self._rows, int(self.edges[0, self._rows])
        last, end = first + rows, start + len(data)
        check_file_size(end)  # which also keeps the edges within 32 bits
        growth = max(1.1 * self._size / end, 1.5)
        self.data = _with_room(self.data, start, end, growth)
        self.values = _with_room(self.values, first, last, growth)
        self.edges = _with_room(self.edges, first + 1, last + 1, growth)
        self.data[start:end] = np.frombuffer(data, np.uint8)
        point = ord("," if self.swap else ".")
        scan_rows = partial(scan, self.data, self.separator[0], point, self.edges, self.values)
        if has_quotes := QUOTE in data:
            fits = scan_rows(first, last)
        else:
            # Every line is a row, so another core can take the last ones.
            cut = start + data.find(b"\n", len(data) * 3 // 5) + 1
            middle = last - int(np.count_nonzero(self.data[cut:end] == NEWLINE))
            self.edges[0, middle] = cut
            rest = self._pool.submit(scan_rows, middle, last)
            fits = scan_rows(first, middle) & rest.result()
        if fits:
            self._rows, self.has_quotes = last, self.has_quotes or has_quotes
        return fits

    def continued(self, starts: Offsets, ends: Offsets, more: memoryview) -> memoryview:
        """These lines, which have no quotes, with commas, and each with a line of `more` added."""
        lines = self.data[starts[0] : ends[-1] + 1]
        both = np.concatenate([lines, np.frombuffer(more, np.uint8)])
        if self.separator != b",":
            both[: len(lines)][lines == self.separator[0]] = ord(",")
        both[ends - starts[0]] = ord(",")
        cuts = np.append(0, np.flatnonzero(both[len(lines) :] == NEWLINE) + 1) + len(lines)
        pairs = (starts - starts[0], cuts[:-1]), (ends + 1 - starts[0], cuts[1:])
        firsts, lasts = (np.column_stack(pair).astype(np.uint32).ravel() for pair in pairs)
        return _gathered(both, firsts, lasts, b"")

    def columns(self) -> Sequence["Scanned"]:
        return [Scanned(self, position, slice(self._rows)) for position in range(self.width)]


@dataclass(frozen=True)
class Scanned:
    """Some rows of one column."""

    store: ScanningStore
    position: int
    rows: Ints | slice

    def numbers(self) -> Floats:
        """NaN where the text must decide."""
        return self.store.values[self.position, self.rows]

    def take(self, rows: Ints) -> "Scanned":
        return replace(self, rows=rows if isinstance(self.rows, slice) else self.rows[rows])

    def spans(self) -> tuple[Offsets, Offsets]:
        starts, nexts = (self.store.edges[self.position + i, self.rows] for i in (0, 1))
        return starts, nexts - np.uint32(1)

    def widest(self) -> int:
        starts, ends = self.spans()
        return int((ends - starts).max())

    def distinct(self) -> tuple[Array, Ints]:
        """Each text once, in the file's order, and every row's position among them."""
        from logreg_gui.files.reading.scanning import match

        starts, ends = self.spans()
        firsts, slots = np.empty_like(starts), np.zeros(2 << len(starts).bit_length(), np.uint32)
        match(self.store.data, starts, ends, slots, firsts)
        rows = np.flatnonzero(firsts == np.arange(len(firsts), dtype=np.uint32))
        positions = np.empty(len(firsts), np.int64)
        positions[rows] = np.arange(len(rows))
        return as_array(self.take(rows)), positions.take(firsts)


def as_array(column: Array | Scanned) -> Array:
    if isinstance(column, Array):
        return column
    (starts, ends), mark = column.spans(), column.store.separator
    # A first row keeps the parser from taking the start of a cell for a byte-order mark.
    lines = mark + b"\n" + _gathered(column.store.data, starts, ends, mark + b"\n")
    columns = parse(lines, mark, len(starts) + 1, 2, column.store.swap)
    assert columns
    return columns[0].slice(1)


def _gathered(data: Bytes, starts: Offsets, ends: Offsets, ending: bytes) -> memoryview:
    from logreg_gui.files.reading.scanning import gather

    out = np.empty(int((ends - starts).sum()) + len(starts) * len(ending), np.uint8)
    gather(data, starts, ends, np.frombuffer(ending, np.uint8), out)
    return out.data


def concatenated(pieces: Sequence[Array]) -> Array:
    if len(pieces) == 1:
        return pieces[0]
    whole: Array = compute.concat(ChunkedArray(pieces))  # type: ignore[attr-defined]
    return whole


def _with_room(array: NDArray[_Item], used: int, needed: int, growth: float) -> NDArray[_Item]:
    if needed <= array.shape[-1]:
        return array
    larger = np.empty((*array.shape[:-1], int(needed * growth)), array.dtype)
    larger[..., :used] = array[..., :used]
    return larger
