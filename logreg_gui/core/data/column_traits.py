"""What a column looks like: an outcome, an id, free text, or numbers with a few words."""

import re

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.table import Column, number_text, parse_number
from logreg_gui.core.messages import Message

FEW_ROWS = 8
"""With fewer, a run such as 1, 2, 3 is as likely to be a measurement as a count."""

_OUTCOME_PAIRS = (
    ("1", "0"),
    ("1", "-1"),
    ("yes", "no"),
    ("true", "false"),
    ("y", "n"),
    ("positive", "negative"),
    ("ja", "nein"),
    ("oui", "non"),
    ("是", "否"),
)
_ID_NAME = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|row([\W_]?names?)?|index|no\.?|nr\.?|#|unnamed: 0)"
    r"|.*[a-z]I[dD]|.*[编序]号"
)
_MOST_LEVELS = 100
_GLANCE = 256
"""So many rows settle most questions about a column without a pass over all of it."""


def distinct(values: Floats) -> Floats:
    """The values that occur, ascending, without NaN."""
    if len(values) > _GLANCE:
        likely = distinct(values[:_GLANCE])
        if len(likely) <= 4:
            # Labels have few values, and comparing with each is quicker than sorting.
            values = np.concatenate([likely, values[~np.isin(values, likely)]])
    ordered = np.sort(values[~np.isnan(values)])
    first = np.ones(len(ordered), dtype=bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return ordered[first]


def value_texts(column: Column, values: Floats) -> tuple[str, ...]:
    if column.levels is None:
        return tuple(map(number_text, values.tolist()))
    return tuple(column.levels[int(value)] for value in values.tolist())


def label_values(column: Column) -> tuple[str, ...]:
    """The values that occur in the column, in sorted order: numbers by size."""
    return value_texts(column, distinct(column.values))


def few_values(column: Column, most: int) -> tuple[str, ...] | None:
    """The column's values, or None if there are more than `most`."""
    if len(distinct(column.values[:_GLANCE])) > most:
        return None
    values = distinct(column.values)
    return value_texts(column, values) if len(values) <= most else None


def outcome_pair(values: tuple[str, ...]) -> tuple[str, str] | None:
    """The yes and the no that all the values spell, in lower case, if there are such."""
    words = {value.casefold() for value in values}
    return next((pair for pair in _OUTCOME_PAIRS if words <= set(pair)), None)


def has_id_name(column: Column) -> bool:
    return _ID_NAME.fullmatch(column.name) is not None


def reason_left_out(column: Column) -> Message | None:
    """Why the column is not a feature by default. Its value `count` is the number of columns."""
    levels = 0
    if (values := few_values(column, 1)) == ():
        text = "{count:it|each} is empty"
    elif values:
        text = "{count:it|each} has the same value in every row"
    elif _is_id(column):
        text = "{count:it|each} looks like an id"
    elif column.levels is None and _counts_rows(column.values):
        text = "{count:it|each} numbers the rows"
    elif column.levels is None or len(words_among_numbers(column)):
        return None
    elif (levels := len(distinct(column.values))) > max(4, np.isfinite(column.values).sum() / 2):
        text = "{count:it|each} is free text, different in most rows"
    elif levels > _MOST_LEVELS:
        text = "{count:it|each} is text with {levels:,} different values"
    else:
        return None
    return Message(text, count=1, levels=levels)


def words_among_numbers(column: Column) -> Ints:
    """The rows that hold words, if the column is otherwise one of numbers."""
    none = np.empty(0, dtype=np.int64)
    if column.levels is None:
        return none
    is_word = np.isnan([parse_number(level) for level in column.levels])
    if is_word.all():
        return none
    rows = np.flatnonzero(~np.isnan(column.values))
    codes = column.values[rows].astype(np.int64)
    word_rows = rows[is_word[codes]]
    used = np.bincount(codes, minlength=len(is_word)) > 0
    words, numbers = np.count_nonzero(used & is_word), np.count_nonzero(used & ~is_word)
    rare = len(word_rows) <= len(rows) / 10
    few_kinds = words <= 5 and (len(word_rows) <= len(rows) / 2 or numbers >= 10)
    return word_rows if rare or few_kinds else none


def _is_id(column: Column) -> bool:
    values = column.values
    if not (has_id_name(column) or _is_unnamed_serial(column)):
        return False
    kinds = distinct(values)
    return bool((kinds == np.floor(kinds)).all()) and len(kinds) > len(values) / 2


def _is_unnamed_serial(column: Column) -> bool:
    """Long numbers that mostly rise, in the first column of a file with no header."""
    values = column.values[:_GLANCE]
    return (
        column.name == "x1"
        and len(values) >= 50
        and bool(values.min() >= 10_000)
        and bool(np.mean(values[1:] >= values[:-1]) > 0.75)
    )


def _counts_rows(values: Floats) -> bool:
    if (
        len(values) < FEW_ROWS
        or values[0] not in (0, 1)
        or values[-1] != values[0] + len(values) - 1
    ):
        return False
    return bool((values[1:] == values[:-1] + 1).all())
