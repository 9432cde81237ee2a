"""Which character stands between the cells."""

import re
from collections import Counter

from logreg_gui.files.reading.cells import could_be_number, is_gap
from logreg_gui.files.reading.options import WHITESPACE
from logreg_gui.files.reading.records import is_comment, split_unquoted

_CANDIDATES = ("\t", ";", ",", "|", "，", WHITESPACE)
_QUOTED_CELL = re.compile(r'(?<![^\s,;|，])"(?:[^"]|"")*+"')
_SAMPLE_LINES = 40


def declared_separator(first_line: str) -> str | None:
    """From the line `sep=;` that Excel understands."""
    found = re.fullmatch(r'"?sep=([^\w"\n])"?[,;\s]*', first_line, re.IGNORECASE)
    return found[1] if found else None


def guess_separator(head: list[str]) -> str:
    text = "".join(line for line in head if not is_comment(line))
    # Quoted cells can hold any separator, and titles come first, so neither is looked at.
    lines = [line for line in _QUOTED_CELL.sub("q", text).split("\n") if line.strip(" \t,;")]
    lines = lines[-_SAMPLE_LINES:]
    regular = {candidate: _regular_lines(lines, candidate) for candidate in _CANDIDATES}
    most = max(regular.values())
    if not most or (2 * most <= len(lines) and most < 2 < len(lines)):
        return ","  # One column.
    # One ragged row must be reported, not avoided by taking another separator.
    rivals = [candidate for candidate, count in regular.items() if 2 * count >= most]
    tidy = {candidate: _tidy_share(lines, candidate) for candidate in rivals}
    rivals = [candidate for candidate in rivals if tidy[candidate] == max(tidy.values())]
    if rivals == ["\t", WHITESPACE] and tidy["\t"] == 1:
        return WHITESPACE if _aligned_with_tabs(lines, regular) else "\t"
    if len(rivals) > 1 and WHITESPACE in rivals:
        rivals.remove(WHITESPACE)
    return rivals[0] if len(rivals) == 1 else _detect(lines, rivals)


def _regular_lines(lines: list[str], separator: str) -> int:
    """How many lines the separator splits into the same number of cells."""
    widths = Counter(len(split_unquoted(line, separator)) for line in lines)
    return max((count for width, count in widths.items() if width > 1), default=0)


def _tidy_share(lines: list[str], separator: str) -> float:
    """The share of columns that are mostly numbers; a wrong separator leaves them in lumps."""
    rows = [[cell.strip() for cell in split_unquoted(line, separator)] for line in lines]
    width = Counter(map(len, rows)).most_common(1)[0][0]
    columns = zip(*(row for row in rows if len(row) == width), strict=True)
    tidy = sum(
        2 * sum(is_gap(cell) or could_be_number(cell) for cell in column) >= len(column)
        for column in columns
    )
    return tidy / width


def _aligned_with_tabs(lines: list[str], regular: dict[str, int]) -> bool:
    return regular[WHITESPACE] == len(lines) > regular["\t"]


def _detect(lines: list[str], rivals: list[str]) -> str:
    import clevercsv

    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=rivals)
    return str(dialect.delimiter) if dialect and dialect.delimiter in rivals else rivals[0]
