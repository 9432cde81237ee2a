"""Cells as text: reading a number, naming cells in a message, and keeping text as text."""

import math
import re
from collections.abc import Iterable

from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.table import Table, number_text
from logreg_gui.core.messages import MOST_LISTED, Message, listed

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_NUMBER_IN_ANY_LOCALE = re.compile(r"[+-][\d., ]*([eE][+-]?\d+)?%?", re.ASCII)
_FORMULA_STARTS = ("=", "+", "-", "@")


def parse_number(text: str) -> float:
    """NaN unless the text is a plain, finite number: `float` also takes "1_0" and "inf"."""
    text = text.strip()
    number = float(text) if _NUMBER.fullmatch(text) else math.nan
    return number if math.isfinite(number) else math.nan


def canonical(text: str) -> str:
    """The text as a table holds it, so that "1.0" and "1" are one value."""
    number = parse_number(text)
    return text.strip() if math.isnan(number) else number_text(number)


def spreadsheet_text(text: str) -> str:
    """Marks text that a spreadsheet would run as a formula. Signed numbers stay numbers."""
    bare = text.lstrip()
    if bare.startswith(_FORMULA_STARTS) and not _NUMBER_IN_ANY_LOCALE.fullmatch(bare):
        return "'" + text
    return text


def unique_names(names: Iterable[str]) -> list[str]:
    """The names in order, with " (2)", " (3)", … added to any that came before."""
    taken: dict[str, None] = {}
    for name in names:
        unique, count = name, 1
        while unique in taken:
            count += 1
            unique = f"{name} ({count})"
        taken[unique] = None
    return list(taken)


def places(table: Table, rows: Ints) -> Message:
    """Where the rows are: "lines 4 and 9" of their file, or "row 3" if they came from none."""
    lines, count = table.lines[rows[:MOST_LISTED]], len(rows)
    numbers = listed(list(map(str, lines if lines.all() else rows[:MOST_LISTED] + 1)), count)
    text = "{count:line|lines} {numbers}" if lines.all() else "{count:row|rows} {numbers}"
    return Message(text, count=count, numbers=numbers)
