"""Where the table starts, how wide it is, and whether its first row holds names."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from logreg_gui.core.messages import InputError, Kind, Message, joined
from logreg_gui.files.reading.cells import PLACEHOLDERS, could_be_number, is_gap, quoted
from logreg_gui.files.reading.header_evidence import ColumnProfile
from logreg_gui.files.reading.options import ReadOptions
from logreg_gui.files.reading.records import Record, ragged_row

NO_ROWS = "There are no rows of data."
_SKIP_ADVICE = Message("If it is not part of the table, give the number of lines to skip.")
_NO_NUMBERS = {
    True: "The table has no numbers, so it is a guess that line {line} holds the column names.",
    False: "The table has no numbers, so it is a guess that line {line} holds data.",
}
_COUNTS_UP = (
    "The first row's numbers count up, so it is a guess that line {line} holds the column names."
)
_MOST_TITLES = 50
_FRACTION_DIGITS = re.compile(r"0\d+")
ROW_NAMES = "row"


@dataclass(frozen=True)
class Layout:
    names: tuple[str, ...]
    has_header: bool
    skip: int
    body: list[Record]
    """The first rows of data; never empty."""
    notes: list[Message]


def find_layout(head: list[Record], options: ReadOptions) -> Layout:
    return _Finder(head, options).layout()


class _Finder:
    def __init__(self, head: list[Record], options: ReadOptions) -> None:
        self._head = head
        self._options = options
        self._width = _table_width(head)
        self._rows = [row for row in head if not row.is_remark(self._width)]
        self._kinds = ColumnProfile(
            [row for row in self._rows if row.fits(self._width)], self._width
        )
        self._notes: list[Message] = []

    def layout(self) -> Layout:
        start = self._start() if self._options.skip is None else 0
        first, body = self._rows[start], self._rows[start:]
        if start:
            self._notes.append(_titles_note(self._rows[:start]))
        header = None
        if self._options.header is not False:
            header = self._commented_header(first)
            if header is None and (self._options.header or self._is_header(first)):
                header, body = first, self._without_units(body[1:])
        if not body:
            text = "Line {line} holds the column names. There are no rows of data."
            raise InputError(text, line=first.line)
        names, notes = column_names(self._names(header, body) if header else [""] * self._width)
        skip = (header or first).line - 1 if self._options.skip is None else self._options.skip
        return Layout(names, header is not None, skip, body, self._notes + notes)

    def _start(self) -> int:
        """The position of the first row after the titles."""
        rows = self._rows[:_MOST_TITLES]
        data = next((i for i, row in enumerate(rows) if self._is_whole_data_row(row)), len(rows))
        headers = [i for i in range(data) if self._could_be_header(rows[i])]
        if headers:
            # The fullest one: above it are titles and group names, below it units.
            return max(headers, key=lambda i: (self._header_rank(i), -i))
        return next((i for i, row in enumerate(rows) if not self._is_title(row)), 0)

    def _is_whole_data_row(self, row: Record) -> bool:
        return (
            row.fits(self._width)
            and all(row.cells[: self._width])
            and self._kinds.evidence(row.cells).data_only
        )

    def _could_be_header(self, row: Record) -> bool:
        if not (row.fits(self._width) or len(row.cells) == self._width - 1):
            return False
        return not self._is_title(row) and self._kinds.evidence(self._aligned(row)).names_only

    def _header_rank(self, position: int) -> tuple[int, bool]:
        row, below = self._rows[position], self._rows[position + 1 : position + 2]
        filled = 1 + sum(map(bool, self._aligned(row)[1:]))
        return filled - (not row.fits(self._width)), all(b.line == row.last_line + 1 for b in below)

    def _is_title(self, row: Record) -> bool:
        """One cell of words, or words that stand apart and are not as wide as the table."""
        filled = [cell for cell in row.cells if cell]
        if all(could_be_number(cell) or is_gap(cell) for cell in filled):
            return False
        if len(filled) == 1 and row.cells[0] and self._width > 1:
            return not (row.fits(self._width) and self._kinds.evidence(row.cells).repeats)
        below = next((other for other in self._rows if other.line > row.line), row)
        apart = below.line > row.last_line + 1
        return apart and not row.fits(self._width) and len(row.cells) != self._width - 1

    def _aligned(self, row: Record) -> list[str]:
        """R writes no name for its column of row names."""
        return ["", *row.cells] if len(row.cells) == self._width - 1 else row.cells[: self._width]

    def _is_header(self, row: Record) -> bool:
        cells = self._aligned(row)
        if len(cells) != self._width or (
            len(row.cells) > self._width and not row.fits(self._width)
        ):
            if any(map(could_be_number, row.cells)):
                raise ragged_row(row, self._width, _SKIP_ADVICE)
            return True  # Of the wrong length, which is reported with the names.
        evidence = self._kinds.evidence(cells)
        if not any(self._kinds.numeric):
            is_header = not evidence.repeats
            if not (is_header and self._kinds.stands_out(cells)):
                self._note(_NO_NUMBERS[is_header], line=row.line)
            return is_header
        if _counts_up(evidence.numbers, bool(evidence.words)) and (
            self._kinds.has_new_number(cells) if evidence.words else self._kinds.stands_out(cells)
        ):
            self._note(_COUNTS_UP, line=row.line)
            return True
        if evidence.words and not evidence.names_only:
            position, word = evidence.words[0]
            text = (
                "Line {line}: {text} in column {column} is not a number, but the rest of the line "
                "looks like data. Correct it or, if the line holds the column names, say that "
                "there is a header."
            )
            raise InputError(text, line=row.line, text=quoted(word), column=position + 1)
        return evidence.names_only

    def _note(self, text: str, **values: object) -> None:
        self._notes.append(Message(text, Kind.GUESS, **values))

    def _commented_header(self, first: Record) -> Record | None:
        """numpy and gnuplot write the names as a comment just above the data."""
        above = next((row for row in self._head if row.line == first.line - 1), None)
        if not (
            above
            and above.is_comment
            and above.fits(self._width)
            and self._width > 1
            and self._kinds.evidence(above.cells).names_only
            and self._kinds.evidence(first.cells).data_only
        ):
            return None
        if self._options.header is None:
            text = "The column names are taken from the comment on line {line}."
            self._note(text, line=above.line)
        return above

    def _without_units(self, body: list[Record]) -> list[Record]:
        if len(body) < 3 or not body[0].fits(self._width) or sum(self._kinds.numeric) < 2:
            return body
        cells = body[0].cells[: self._width]
        evidence = self._kinds.evidence(cells)
        if not (
            (evidence.names_only and not evidence.repeats)
            or all(cell in PLACEHOLDERS for cell in cells if cell)
        ):
            return body
        self._note("Line {line} is taken for the columns' units and left out.", line=body[0].line)
        return body[1:]

    def _names(self, header: Record, body: list[Record]) -> list[str]:
        cells = self._aligned(header)
        if not header.fits(self._width):
            if len(header.cells) != self._width - 1 or not _starts_with_row_names(body):
                text = (
                    "Line {line}: the header has {names:# name|# names}, "
                    "but the rows have {width} cells."
                )
                fault = Message(text, line=header.line, names=len(header.cells), width=self._width)
                raise InputError(joined(fault, _SKIP_ADVICE))
            self._note("The header is one name short, so the first column is taken for row names.")
        if not cells[0] and ROW_NAMES not in cells and any(row.cells[0] for row in body):
            return [ROW_NAMES, *cells[1:]]
        return cells


def _table_width(head: list[Record]) -> int:
    """The commonest number of cells, less the columns that only a trailing separator makes."""
    rows = [row for row in head if not row.is_comment]
    rows = [row for row in rows if not row.cells[0].startswith("#")] or rows
    if not rows:
        raise InputError(NO_ROWS)
    lengths = Counter(len(row.cells) for row in rows)
    # In a tie the first row that is more than a title sets the width.
    common = max(lengths, key=lambda length: (lengths[length], length > 1))
    used = (max(i for i, cell in enumerate(row.cells, start=1) if cell) for row in rows)
    return max((length for length in used if length <= common), default=common)


def _counts_up(numbers: list[str], beside_words: bool) -> bool:
    """Like the names 0, 1, 2 that pandas writes, or years beside other names."""
    if not all(text.isdecimal() and len(text) <= 4 for text in numbers):
        return False
    values = [int(text) for text in numbers]
    if not values or any(after != before + 1 for before, after in pairwise(values)):
        return False
    if beside_words and len(values) >= 2 and (values[0] == 0 or 1900 <= values[0] <= 2100):
        return True
    return len(values) >= 3 and values[0] in ((0, 1) if beside_words else (0,))


def _starts_with_row_names(body: list[Record]) -> bool:
    """All different, and words or whole numbers: not measurements that lost their name."""
    others = [cell for row in body for cell in row.cells[1:]]
    # A decimal comma without quotes also makes one cell more: 1,05 becomes 1 and 05.
    if not any("." in cell for cell in others) and any(map(_FRACTION_DIGITS.fullmatch, others)):
        return False
    names = [row.cells[0] for row in body]
    return len(set(names)) == len(names) and all(
        name.isdecimal() or not could_be_number(name) for name in names
    )


def _titles_note(titles: list[Record]) -> Message:
    first, last = titles[0], titles[-1]
    text = "Lines {line} to {last} ({title}, …) are taken for titles and left out."
    if first is last:
        text = "Line {line} ({title}) is taken for a title and left out."
    title = quoted(" ".join(first.cells))
    return Message(text, Kind.GUESS, line=first.line, last=last.last_line, title=title)


def column_names(header: list[str]) -> tuple[tuple[str, ...], list[Message]]:
    """Blank names become x1, x2, … by position. Also returns notes about repeated names."""
    given = [unicodedata.normalize("NFC", " ".join(name.split())) for name in header]
    reserved = set(given)
    names: dict[str, None] = {}
    renamed = []
    for position, name in enumerate(given, start=1):
        unique = stem = name or f"x{position}"
        copy = 1
        while unique in names or (unique != name and unique in reserved):
            copy += 1
            unique = f"{stem}_{copy}"
        names[unique] = None
        if name and unique != name:
            text = "column {position} is called “{name}”"
            renamed.append(Message(text, position=position, name=unique))
    text = "The header repeats names, so {renamed:list}."
    if len(renamed) > 3:
        text = "The header repeats names, so {renamed:list}, and so on."
    return tuple(names), [Message(text, Kind.GUESS, renamed=renamed[:3])] if renamed else []
