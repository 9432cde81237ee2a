"""Lines of text to rows of cells, each knowing where in the file it stands."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from logreg_gui.core.messages import InputError, Message, joined
from logreg_gui.files.reading.options import WHITESPACE

# Also the fence around a table copied from a chat, and the end mark of old Windows programs.
COMMENT_START = r" *(?:# |```|\x1a$)"
_COMMENT = re.compile(COMMENT_START)
_HEAD_ROWS = 200
_HEAD_CELLS = 20_000
_FEWEST_HEAD_ROWS = 10


class Record(NamedTuple):
    line: int
    last_line: int
    """Later than `line` if a quoted cell holds line breaks."""
    cells: list[str]
    is_comment: bool = False

    def fits(self, width: int) -> bool:
        """Empty cells past the last column come from a trailing separator."""
        extra = len(self.cells) - width
        return extra == 0 or (extra > 0 and not has_content(self.cells[width:]))

    def is_remark(self, width: int) -> bool:
        """Without a space after it, "#" also starts cells: #N/A, #ff0000, #1."""
        return self.is_comment or (self.cells[0].startswith("#") and not self.fits(width))


def has_content(cells: list[str]) -> bool:
    return bool("".join(cells).strip())


def is_comment(line: str) -> bool:
    return _COMMENT.match(line) is not None


def split_records(
    lines: Iterable[str], separator: str, first_line: int, overflow: Iterable[str] = ()
) -> Iterator[Record]:
    """The rows that are not empty. A quote left open by `lines` goes on in `overflow`."""
    remaining = iter(lines)
    last_line = first_line - 1
    for text in remaining:
        line = last_line = last_line + 1
        comment = is_comment(text)
        if comment:
            text = text.lstrip("# ")
        if '"' in text and not comment:
            cells, count = _split_quoted(chain([text], remaining, overflow), separator, line)
            last_line += count - 1
        else:
            cells = split_unquoted(text, separator)
        if has_content(cells):
            yield Record(line, last_line, cells, comment)


def split_unquoted(line: str, separator: str) -> list[str]:
    if separator == WHITESPACE:
        return [cell for cell in _single_blank_kind(line).split(" ") if cell]
    return line.removesuffix("\n").split(separator)


def has_padded_quote(text: str, separator: str) -> bool:
    """Spaces before an opening quote are layout. Elsewhere they may be the cell's own."""
    return ' "' in text and bool(re.search(rf'(?m)(?:^|{re.escape(separator)}) +"', text))


def _single_blank_kind(line: str) -> str:
    return line.replace("\t", " ").strip(" \n")


def _split_quoted(lines: Iterator[str], separator: str, line: int) -> tuple[list[str], int]:
    """The cells of the first row in `lines`, and how many lines it takes."""
    taken: list[str] = []

    def take() -> Iterator[str]:
        # The empty last line makes a quote that is open at the end of the file span lines.
        for text in chain(lines, [""]):
            taken.append(_single_blank_kind(text) + "\n" if separator == WHITESPACE else text)
            yield taken[-1]

    source = take()
    first = next(source)
    padded = separator == WHITESPACE or has_padded_quote(first, separator)
    try:
        cells = next(
            csv.reader(chain([first], source), delimiter=separator, skipinitialspace=padded)
        )
        if len(taken) > 1:
            # An unmatched quote would otherwise swallow the rows up to the next one.
            next(csv.reader(taken, delimiter=separator, skipinitialspace=padded, strict=True))
    except csv.Error:
        wording = 'Line {line}: a quote (") is opened and not properly closed.'
        raise InputError(wording, line=line) from None
    return cells, len(taken)


def take_head(records: Iterator[Record]) -> list[Record]:
    """Enough of the first rows to guess from, without the padding around their cells."""
    head: list[Record] = []
    rows = cells = 0
    for record in islice(records, 50 * _HEAD_ROWS):
        head.append(record._replace(cells=[cell.strip() for cell in record.cells]))
        if not record.is_comment:
            rows, cells = rows + 1, cells + len(record.cells)
        if rows >= _HEAD_ROWS or (rows >= _FEWEST_HEAD_ROWS and cells >= _HEAD_CELLS):
            break
    return head


def ragged_row(record: Record, width: int, advice: Message | None = None) -> InputError:
    line, cells = record.line, len(record.cells)
    if not advice and cells > width:
        advice = Message("A cell that holds the separator must be in quotes.")
    text = "Line {line} has {cells:# cell|# cells}, but the table has {width:# column|# columns}."
    return InputError(joined(Message(text, line=line, cells=cells, width=width), advice))
