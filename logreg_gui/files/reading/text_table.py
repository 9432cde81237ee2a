"""Reads a table from text: guesses from the first lines, then takes the rest block by block."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import TextIO

import numpy as np

from logreg_gui.core import limits
from logreg_gui.core.arrays import Ints
from logreg_gui.core.messages import Kind, Message, expect
from logreg_gui.core.progress import report
from logreg_gui.files.reading.cells import guess_decimal
from logreg_gui.files.reading.formats import (
    check_file_size,
    check_table_size,
    refuse_other_text_formats,
)
from logreg_gui.files.reading.grid import Grid
from logreg_gui.files.reading.layout import NO_ROWS, Layout, find_layout
from logreg_gui.files.reading.options import ReadOptions
from logreg_gui.files.reading.quotes import COMMENT, LONGEST_LINE
from logreg_gui.files.reading.records import (
    Block,
    blocks,
    cell_mark,
    count_cells,
    ragged_row,
    read_lines,
    records,
)
from logreg_gui.files.reading.separator import declared_separator, guess_separator
from logreg_gui.files.reading.stores import ScanningStore, Store

BLOCK_SIZE = 1 << 20
LARGE_SIZE = 1 << 24
"""From here on, compiled code is worth its import."""
_HEAD_LINES = 100


def read_text_grid(text: TextIO, size: int, options: ReadOptions, max_rows: int | None) -> Grid:
    """`size` is about the number of characters in `text`."""
    declared = declared_separator(read_lines(_after(text, 0), 0))
    skip = max(options.skip or 0, 1 if declared else 0)
    head = _head_lines(_after(text, skip))
    expect(skip or head, "The file is empty.")
    refuse_other_text_formats("".join(head))
    # A list of messages is full of commas and spaces, and any of them may start with "#".
    is_list = bool(head) and options.has_words(head[0].strip(' "\n'))
    separator = options.separator or declared or ("\t" if is_list else guess_separator(head))
    has_comments = not (head and options.has_words(head[0].split(separator)[0].strip(' "\n')))

    def blocks_from(line: int, size: int, padded: bool) -> Iterator[Block]:
        found = blocks(_after(text, line - 1), separator, line, size, padded)
        return (replace(block, has_comments=has_comments) for block in found)

    first_blocks = blocks_from(skip + 1, BLOCK_SIZE // 16, padded=False)
    layout = find_layout(chain.from_iterable(map(records, first_blocks)), options)
    line = layout.body[0].line
    if max_rows is None:
        _refuse_oversize(_after(text, line - 1), size * len(head) // len("".join(head)), layout)

    # Arrow converts only bare numbers with points, so the others are made so where that is easy.
    decimal = options.decimal or guess_decimal(layout.columns())
    padded = bool(re.search(rf"(?m)(?:^|{re.escape(separator)}) +[-\d]", head[-1]))
    block_size = BLOCK_SIZE * (1 + layout.span // 1000)
    swap, found = decimal == ",", blocks_from(line, block_size, padded)
    store = Store(cell_mark(separator), layout.span, swap)
    lines, notes, rows, done = [], dict[str, Message](), 0, 0
    with ThreadPoolExecutor(2) as pool:
        if size >= LARGE_SIZE and max_rows is None and separator not in "+-" + (decimal or "."):
            store = ScanningStore(store.separator, layout.span, swap, size, pool)
            found = _one_ahead(found, pool)
        for block in found:
            room = None if max_rows is None else max_rows - rows
            block_lines = _add_rows(block, layout, room, store)
            if is_list and (
                long := [n for i, n in enumerate(block.lines) if b"\n" in block.row(i)]
            ):
                wording = 'Line {line} opens a quote ("), so its text goes on to the next line.'
                block.notes.append(Message(wording, Kind.GUESS, line=int(long[0])))
            notes = {note.template: note for note in block.notes} | notes
            rows, done = rows + len(block_lines), done + len(block.data)
            check_table_size(rows, len(layout.names))
            check_file_size(done)
            lines.append(block_lines)
            if rows == max_rows:
                break
            report(0.6 * min(done / size, 1.0))
    expect(rows, NO_ROWS)
    used = replace(options, separator=separator, sheet=None)
    grid = Grid.under(layout, store.columns(), np.concatenate(lines), used, decimal)
    return replace(grid, notes=[*grid.notes, *notes.values()], swapped=swap)


def _one_ahead(found: Iterator[Block], pool: ThreadPoolExecutor) -> Iterator[Block]:
    """Prepares the next block on another core. Faults still come in their order."""
    coming = pool.submit(next, found, None)
    while block := coming.result():
        coming = pool.submit(next, found, None)
        yield block


def _after(text: TextIO, skip: int) -> TextIO:
    text.seek(0)
    while skip and read_lines(text, 0):
        skip -= 1
    return text


def _head_lines(text: TextIO) -> list[str]:
    """The first lines that are not blank."""
    head, rows, size = list[str](), 0, 0
    while rows < _HEAD_LINES and size < LONGEST_LINE // 4 and (line := read_lines(text, 0)):
        if not line.isspace():
            head.append(line)
            rows, size = rows + (not COMMENT.match(line.encode(errors="replace"))), size + len(line)
        report(0.0)
    return head


def _refuse_oversize(text: TextIO, expected_rows: int, layout: Layout) -> None:
    """Counts the rows of a table that may be past a limit, before any of it is stored."""
    width, rows = len(layout.names), 0
    # Lines stand for rows only if the first rows take one each.
    if layout.body[-1].last_line - layout.body[0].line < len(layout.body):
        while 2 * expected_rows >= min(limits.MAX_ROWS, limits.MAX_CELLS // width):
            if not (block := read_lines(text, BLOCK_SIZE)):
                return
            rows += block.strip().count("\n") + 1 - block.count("\n\n") - block.count("\n#")
            check_table_size(rows, width)
            report(0.0)


def _add_rows(block: Block, layout: Layout, room: int | None, store: Store) -> Ints:
    """Stores the block's rows of data, at most `room` of them, and returns their lines."""
    width, span, separator = len(layout.names), layout.span, block.separator
    is_comment = block.comments()
    for position in np.flatnonzero(is_comment)[:100]:
        if count_cells(block.row(position), separator) == span > 1 and separator != b" ":
            text = "Line {line} starts with “#”, so it is taken for a comment and left out."
            block.notes.insert(0, Message(text, Kind.GUESS, line=int(block.lines[position])))
    block = block.only(~is_comment)
    some = block.only(slice(room))
    if not len(some.lines) or store.add(some.joined(), len(some.lines)):
        return some.lines
    # Some rows have another width: remarks, rows with trailing separators, or faults.
    rows, lines = list[bytes](), []
    for position, line in enumerate(block.lines.tolist()):
        row = block.row(position)
        if (cells := count_cells(row, separator)) != span:
            row = row.rstrip(b" " + separator)
            filled = count_cells(row, separator)
            if not filled <= width <= cells:
                if row.lstrip(b' "').startswith(b"#"):
                    continue
                raise ragged_row(line, cells, width)
            row += separator * (span - filled)
        rows.append(row)
        lines.append(line)
        if len(rows) == room:
            break
    is_stored = not rows or store.add(b"\n".join([*rows, b""]), len(rows))
    expect(is_stored, "The rows from line {line} on cannot be read.", line=block.lines[0])
    return np.array(lines, dtype=np.int64)
