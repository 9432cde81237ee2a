"""Cells as text: reading a number, naming cells in a message, and keeping text as text."""

import math
import re
from collections.abc import Iterable, Sequence

from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.table import Table, number_text

_MOST_LISTED = 10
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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted_list(texts: Sequence[str], joint: str = "and") -> str:
    return _listed([f"“{text}”" for text in texts[:_MOST_LISTED]], len(texts), joint)


def places(table: Table, rows: Ints) -> str:
    """Where the rows are: "lines 4 and 9" of their file, or "row 3" if they came from none."""
    lines = table.lines[rows[:_MOST_LISTED]]
    noun, numbers = ("line", lines) if lines.all() else ("row", rows[:_MOST_LISTED] + 1)
    return f"{noun}{'' if len(rows) == 1 else 's'} {_listed(list(map(str, numbers)), len(rows))}"


def _listed(shown: list[str], total: int, joint: str = "and") -> str:
    if total > len(shown):
        shown = [*shown, f"{total - len(shown):,} more"]
    return f" {joint} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
