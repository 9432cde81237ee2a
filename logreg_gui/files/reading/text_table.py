"""Reads a table from text: guesses from the first lines, then takes the rest block by block."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TextIO

from logreg_gui.core import limits
from logreg_gui.core.messages import InputError, Unreadable
from logreg_gui.core.progress import report
from logreg_gui.files.reading.cells import guess_decimal
from logreg_gui.files.reading.formats import refuse_other_text_formats
from logreg_gui.files.reading.layout import Layout, find_layout
from logreg_gui.files.reading.options import Reading, ReadRequest
from logreg_gui.files.reading.records import is_comment, split_records, take_head
from logreg_gui.files.reading.separator import declared_separator, guess_separator
from logreg_gui.files.reading.table_builder import TableBuilder, check_table_size, columns_of

BULK_SIZE = 1 << 20
"""A smaller table is read line by line in less time than it takes to import pandas."""
BLOCK_SIZE = 1 << 21
_SMALL_BLOCK_SIZE = 1 << 16
_LONGEST_LINE = 1 << 22
_HEAD_LINES = 100


def read_text_table(text: TextIO, size: int, request: ReadRequest) -> Reading:
    """`size` is about the number of characters in `text`."""
    options = request.options
    declared = declared_separator(next(lines_after(text, 0), ""))
    skip = max(options.skip or 0, 1 if declared else 0)
    head = _head_lines(text, skip)
    if not skip and not "".join(head).strip():
        raise InputError("The file is empty.")
    refuse_other_text_formats("".join(head))
    separator = options.separator or declared or guess_separator(head)
    records = take_head(split_records(lines_after(text, skip), separator, skip + 1))
    layout = find_layout(records, options)
    if request.max_rows is None:
        _refuse_oversize(text, size * len(head) // sum(map(len, head)), layout)
    request = replace(request, options=replace(options, separator=separator, sheet=None))
    builder = TableBuilder(layout, request, guess_decimal(columns_of(layout.body)))
    _add_body(text, size, layout.body[0].line, separator, builder)
    return builder.finish()


def lines_after(text: TextIO, skip: int) -> Iterator[str]:
    text.seek(0)
    lines = _lines(text)
    for _ in zip(range(skip), lines, strict=False):
        pass
    return lines


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(_LONGEST_LINE):
        if len(line) == _LONGEST_LINE:
            wording = "A line is longer than the limit of {limit:,} characters."
            raise Unreadable(wording, limit=_LONGEST_LINE)
        yield line


def _blocks(text: TextIO, size: int) -> Iterator[str]:
    """Whole lines, each with its line end."""
    while block := text.read(size):
        block += next(_lines(text), "")
        yield block if block.endswith("\n") else block + "\n"


def _head_lines(text: TextIO, skip: int) -> list[str]:
    head = []
    rows = size = 0
    for line in lines_after(text, skip):
        head.append(line)
        rows += not (line.isspace() or is_comment(line))
        size += len(line)
        if rows == _HEAD_LINES or size > _LONGEST_LINE // 4:
            break
    return head


def _refuse_oversize(text: TextIO, expected_rows: int, layout: Layout) -> None:
    """Counts the rows of a table that may be past a limit, before any of it is stored."""
    width = len(layout.names)
    if 2 * expected_rows < min(limits.MAX_ROWS, limits.MAX_CELLS // width):
        return
    # Lines stand for rows only if the first rows take one each; the builder counts exactly.
    if layout.body[-1].last_line - layout.body[0].line >= len(layout.body):
        return
    lines_after(text, layout.body[0].line - 1)
    rows = 0
    for block in _blocks(text, BLOCK_SIZE):
        rows += block.strip().count("\n") + 1 - block.count("\n\n") - block.count("\n#")
        check_table_size(rows, width)
        report(0.0)


def _add_body(text: TextIO, size: int, line: int, separator: str, builder: TableBuilder) -> None:
    bulk = None
    if size > BULK_SIZE and builder.request.max_rows is None and separator.isascii():
        from logreg_gui.files.reading.bulk import BulkParser

        bulk = BulkParser(builder, separator)
    lines_after(text, line - 1)
    done = 0
    for block in _blocks(text, BLOCK_SIZE if bulk else _SMALL_BLOCK_SIZE):
        if "\0" in block:
            line += block.count("\n", 0, block.index("\0"))
            wording = "Line {line} holds binary data, so the file may be damaged."
            raise InputError(wording, line=line)
        count = bulk.add(block, line) if bulk else None
        if count is None:
            count = _add_line_by_line(block, text, line, separator, builder)
        if builder.is_full:
            return
        line += count
        done += len(block)
        report(min(done / size, 1.0))


def _add_line_by_line(
    block: str, text: TextIO, line: int, separator: str, builder: TableBuilder
) -> int:
    """Returns the number of lines read: more than the block's if it ends inside quotes."""
    lines = [content + "\n" for content in block[:-1].split("\n")]
    records = split_records(lines, separator, line, overflow=_lines(text))
    count = len(lines)
    while not builder.is_full and (piece := list(islice(records, 10_000))):
        builder.add_records(piece)
        count = max(count, piece[-1].last_line - line + 1)
    return count
