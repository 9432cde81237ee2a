"""Text to rows of cells. Arrow's parser cuts them; this module keeps track of their lines."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple, TextIO

import numpy as np
from arro3.core import Array, DataType, Field, Schema
from arro3.io import read_csv
from numpy.typing import NDArray

from logreg_gui.core.arrays import Ints, Mask
from logreg_gui.core.messages import Action, InputError, Message, Unreadable, joined
from logreg_gui.files.reading.options import WHITESPACE
from logreg_gui.files.reading.quotes import COMMENT, LONGEST_LINE, NEWLINE, QUOTE, standard_quotes

Bytes = NDArray[np.uint8]
Offsets = NDArray[np.uint32]

_STAND_IN = b"\x1f"
"""For a separator of more than one byte."""
_ROWS_AT_ONCE = 256
_SWAP_MARKS = bytes.maketrans(b".,", b",.")


class Record(NamedTuple):
    line: int
    last_line: int
    """Later than `line` if a quoted cell holds line breaks."""
    cells: list[str]
    is_comment: bool = False

    def fits(self, width: int) -> bool:
        """Empty cells past the last column come from a trailing separator."""
        return len(self.cells) >= width and not any(self.cells[width:])

    def is_remark(self, width: int) -> bool:
        """Without a space after it, "#" also starts cells: #N/A, #ff0000, #1."""
        return self.is_comment or (self.cells[0].startswith("#") and not self.fits(width))


@dataclass(frozen=True)
class Block:
    """Whole rows in UTF-8, with standard quotes and a separator of one byte."""

    data: bytes
    separator: bytes
    starts: Ints
    ends: Ints
    lines: Ints
    notes: list[Message]
    has_comments: bool = True

    def row(self, position: int) -> bytes:
        return self.data[self.starts[position] : self.ends[position]]

    def only(self, rows: Mask | slice) -> "Block":
        if not isinstance(rows, slice) and rows.all():
            return self
        return replace(self, starts=self.starts[rows], ends=self.ends[rows], lines=self.lines[rows])

    def matching(self, pattern: re.Pattern[bytes], candidates: Mask) -> Mask:
        starts = self.starts[candidates].tolist()
        found = np.zeros(len(self.lines), dtype=bool)
        found[candidates] = [bool(pattern.match(self.data, start)) for start in starts]
        return found

    def has_at(self, positions: Ints, characters: bytes) -> Mask:
        wanted = np.zeros(256, dtype=bool)
        wanted[list(characters)] = True
        return wanted[np.frombuffer(self.data, dtype=np.uint8).take(positions, mode="clip")]

    def comments(self) -> Mask:
        if not any(mark in self.data for mark in b"#`\x1a"):  # far quicker than visiting each row
            return np.zeros(len(self.lines), dtype=bool)
        return self.matching(COMMENT, self.has_at(self.starts, b" #`\x1a") & self.has_comments)

    def joined(self) -> bytes:
        if (self.ends - self.starts + 1).sum() == len(self.data):
            return self.data
        edges = np.concatenate([[True], self.starts[1:] > self.ends[:-1] + 1, [True]])
        runs = zip(self.starts[edges[:-1]], self.ends[edges[1:]], strict=True)
        return b"".join(self.data[start : end + 1] for start, end in runs)


def parse(data: bytes, separator: bytes, rows: int, width: int, swap: bool) -> list[Array] | None:
    """The columns, or None if a row has another width. `swap` exchanges points and commas."""
    if swap:
        data, separator = data.translate(_SWAP_MARKS), separator.translate(_SWAP_MARKS)
    schema = Schema([Field("", DataType.string())] * width)
    reader = read_csv(data, schema, has_header=False, batch_size=rows, delimiter=separator.decode())
    try:
        return reader.read_next_batch().columns
    except Exception:  # The library has no class of its own for this.
        return None


def count_cells(row: bytes, separator: bytes) -> int:
    return b"".join(row.split(b'"')[::2]).count(separator) + 1


def records(block: Block) -> Iterator[Record]:
    """The rows one by one, for the first ones, which may differ in width."""
    mark, comments = block.separator, block.comments().tolist()
    for first in range(0, len(comments), _ROWS_AT_ONCE):
        some = range(first, min(first + _ROWS_AT_ONCE, len(comments)))
        rows = [block.row(i).lstrip(b"# ") if comments[i] else block.row(i) for i in some]
        widths = [count_cells(row, mark) for row in rows]
        # The parser wants one width, so each cell is given a line of its own.
        turned = _changed(mark.join(rows) + mark, 0, lambda part: part.replace(mark, mark + b"\n"))
        columns = parse(turned, mark, sum(widths), 2, swap=False)
        texts = iter(columns[0].to_pylist() if columns else ())
        for i, row, width in zip(some, rows, widths, strict=True):
            cells, line = (
                [(text or "").strip() for text in islice(texts, width)],
                int(block.lines[i]),
            )
            if any(cells):
                yield Record(line, line + row.count(b"\n"), cells, comments[i])


def read_lines(text: TextIO, size: int) -> str:
    """About `size` characters, in whole lines."""
    lines, last = text.read(size), text.readline(LONGEST_LINE)
    if len(last) == LONGEST_LINE:
        wording = "A line is longer than the limit of {limit:,} characters."
        raise Unreadable(wording, limit=LONGEST_LINE)
    lines += last
    return lines + "\n" if lines and not lines.endswith("\n") else lines


def cell_mark(separator: str) -> bytes:
    return separator.encode() if separator.isascii() else _STAND_IN


def blocks(text: TextIO, separator: str, line: int, size: int, padded: bool) -> Iterator[Block]:
    """The rows that are not empty. `padded` asks to remove the spaces around cells."""
    mark = cell_mark(separator)
    blanks = [mark, *(blank.encode() for blank in ' \t"\f\u00a0\u3000')]
    filler = b"".join(blanks) + b"\n"
    empty = re.compile(b"(?:%s)*+\n" % b"|".join(map(re.escape, blanks)))
    rest, coming = b"", read_lines(text, size)
    while coming:
        data = rest + coming.replace(separator, mark.decode()).encode(errors="replace")
        coming = read_lines(text, size)
        if (binary := data.find(b"\0")) >= 0:
            wording = "Line {line} holds binary data, so the file may be damaged."
            raise InputError(wording, line=line + data.count(b"\n", 0, binary))
        data = data.replace(b"\t", b" ") if separator == WHITESPACE else data
        data, notes = standard_quotes(data, mark, line, is_last=not coming)
        if separator == WHITESPACE or padded:
            data = _changed(data, 0, lambda part: _without_padding(part, mark))
        if mark == _STAND_IN:
            data = _changed(data, 1, lambda part: part.replace(mark, separator.encode()))
        codes = np.frombuffer(data, dtype=np.uint8)
        ends = np.flatnonzero(codes == NEWLINE)
        last_lines = np.arange(line, line + len(ends))
        if QUOTE in data:
            outside = np.flatnonzero(codes == QUOTE).searchsorted(ends) % 2 == 0
            ends, last_lines = ends[outside], last_lines[outside]
        starts, lines = np.append(0, ends + 1), np.append(line, last_lines + 1)
        rest, line = data[starts[-1] :], int(lines[-1])
        block = Block(data, mark, starts[:-1], ends, lines[:-1], notes)
        block = block.only(block.starts < ends)
        doubtful = block.has_at(block.starts, filler) & block.has_at(block.starts + 1, filler)
        yield block.only(~block.matching(empty, doubtful))


def _changed(data: bytes, inside: int, change: Callable[[bytes], bytes]) -> bytes:
    """Changes only what is outside quotes (0), or only what is inside (1)."""
    parts = data.split(b'"') if QUOTE in data else [data]
    if len(parts) > inside:
        parts[inside::2] = change(b'"'.join(parts[inside::2])).split(b'"')
    return b'"'.join(parts)


def _without_padding(data: bytes, separator: bytes) -> bytes:
    """Removes the spaces at the edges of cells. If spaces separate, one of each run stays."""
    codes = np.frombuffer(data, dtype=np.uint8)
    is_edge = (codes <= ord(" ")) | (codes == separator[0])
    if not (is_edge[:1].any() or (is_edge[1:] & is_edge[:-1]).any()):
        return data
    is_space = np.concatenate([[False], codes == ord(" "), [False]])
    starts, ends = np.flatnonzero(np.diff(is_space)).reshape(-1, 2).T
    # The data starts at a line, and may end at a quote that the next block closes.
    around = np.append(codes, np.frombuffer(b'"\n', dtype=np.uint8))[np.array([starts - 1, ends])]
    at_edge = ((around == NEWLINE) | (around == separator[0])).any(axis=0)
    changes = np.zeros(len(codes) + 1, dtype=np.int8)
    if separator == b" ":
        starts, at_edge = starts + ~at_edge, np.ones_like(at_edge)
    changes[starts[at_edge]] = 1
    changes[ends[at_edge]] -= 1
    return bytes(codes[changes.cumsum(dtype=np.int8)[:-1] == 0])


def ragged_row(line: int, cells: int, width: int, advice: Message | None = None) -> InputError:
    if not advice and cells > width:
        advice = Message("A cell that holds the separator must be in quotes.")
    text = "Line {line} has {cells:# cell|# cells}, but the table has {width:# column|# columns}."
    fault = joined(Message(text, line=line, cells=cells, width=width), advice)
    return InputError(fault, fault.action or Action.CHOOSE_SEPARATOR)
