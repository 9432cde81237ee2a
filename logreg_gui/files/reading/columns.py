"""One column's cells, and whether they are numbers or text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import filterfalse, repeat

import numpy as np
from arro3 import compute
from arro3.core import Array, DataType, dictionary_dictionary, dictionary_indices

from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.data.amounts import (
    SWAP_MARKS,
    amount,
    is_accounting_negative,
    number,
    plain_spelling,
)
from logreg_gui.core.data.encoding import gap_numbers
from logreg_gui.core.data.table import Column, is_padded, number_text
from logreg_gui.core.messages import Action, Kind, Message
from logreg_gui.files.reading.cells import MISSING_MARKS, PLACEHOLDERS, are_codes, numbers, quoted
from logreg_gui.files.reading.options import ReadOptions
from logreg_gui.files.reading.stores import Scanned, as_array, concatenated

_MOST_COMPARED_LEVELS = 50
_CODE = re.compile(r"0\d|\d{16}")


class Cells:
    """A column as its file has it: the plain numbers, and the rest as words."""

    def __init__(self, source: Array | Scanned, swapped: bool, convert: bool = True) -> None:
        """`swapped` says that points and commas have changed places in `source`."""
        self.source, self.swapped = source, swapped
        self.is_text = isinstance(source, Scanned) or source.type == DataType.string()
        self.words: list[str] = []
        """Each once, with its padding."""
        self.rows = self.codes = np.empty(0, dtype=np.int64)
        """The rows that have words, and each one's position in `words`."""
        if isinstance(source, Array):
            self.values = self._sort_out(source, convert) if self.is_text else _floats(source)
            return
        self.values = source.numbers() if convert else np.full(len(source.numbers()), np.nan)
        if len(rest := np.flatnonzero(np.isnan(self.values))):
            texts, positions = source.take(rest).distinct()
            self.values[rest] = self._sort_out(texts, convert)[positions]
            codes = np.full(len(texts), -1)
            codes[self.rows] = self.codes
            is_word = (codes := codes[positions]) >= 0
            self.rows, self.codes = rest[is_word], codes[is_word]

    @cached_property
    def array(self) -> Array:
        return as_array(self.source)

    def _sort_out(self, texts: Array, convert: bool) -> Floats:
        """Keeps the words and returns the numbers."""
        values = _floats(texts) if convert else np.full(len(texts), np.nan)
        if not (is_number := np.isfinite(values)).all():
            values[~is_number] = np.nan
            self.rows = np.flatnonzero(~is_number & compute.is_not_null(texts).to_numpy())
            coded = compute.dictionary_encode(texts.take(self.rows))
            self.words = self._unswapped(dictionary_dictionary(coded))
            self.codes = dictionary_indices(coded).to_numpy()
        return values

    def texts(self, rows: Sequence[int]) -> list[str]:
        """These rows' cells, which must not be empty."""
        return self._unswapped(as_array(self.source.take(np.array(rows, dtype=np.int64))))

    def filled(self) -> Mask:
        filled = ~np.isnan(self.values)
        filled[self.rows] = np.array([bool(word.strip()) for word in self.words])[self.codes]
        return filled

    def has_codes(self) -> bool:
        """Whether reading them as numbers would lose something: 007, or 250.1 beside 250.10."""
        is_number = ~np.isnan(self.values)
        if not is_number.any() or (isinstance(self.source, Scanned) and self.source.widest() < 2):
            return False  # A single digit has one spelling.
        some = self.source if is_number.all() else self.source.take(np.flatnonzero(is_number))
        coded = compute.dictionary_encode(some if isinstance(some, Array) else some.distinct()[0])
        texts = dictionary_dictionary(coded).to_pylist()
        return len(set(map(float, texts))) < len(texts) or any(map(_CODE.match, texts))

    def with_words(self, change: Callable[[str], str]) -> Array:
        """The cells, with each word changed."""
        if not self.words:
            return self.array
        words = Array([*map(change, self.words)], DataType.string())
        positions = np.arange(len(self.array))
        positions[self.rows] = len(self.array) + self.codes
        return concatenated([self.array, words]).take(positions)

    def _unswapped(self, array: Array) -> list[str]:
        texts: list[str] = list(array.to_pylist())
        return [text.translate(SWAP_MARKS) for text in texts] if self.swapped else texts


def _floats(array: Array) -> Floats:
    numbers = array.cast(DataType.float64())
    if not numbers.null_count:
        return np.array(numbers.to_numpy())
    present, values = compute.is_not_null(numbers), np.full(len(array), np.nan)
    values[present.to_numpy()] = compute.filter(numbers, present).to_numpy()
    return values


def number_column(
    name: str, cells: Cells, decimal: str, options: ReadOptions
) -> tuple[Column, list[Message]] | None:
    """The column and notes on it, if all its words are numbers in another spelling, or gaps."""
    words, gaps = cells.words, _missing_numbers(options, decimal)
    padded = [*filter(is_padded, options.gaps_of(name))]
    if not (words or gaps or padded):
        return Column(name, cells.values), []
    marks = MISSING_MARKS.union(options.missing)
    if any(w[:1].isalpha() and "$" not in w[:3] and w.strip() not in marks for w in words[:100]):
        return None
    values, units, notes = cells.values.copy(), set(), dict[str, Message]()
    found = np.array(numbers(words, decimal))

    def note(text: str, action: Action | None = None) -> None:
        if text not in notes:
            notes[text] = Message(text, Kind.GUESS, action, name=name, cell=quoted(word))

    if any((np.isfinite(some) & ~np.isin(some, gaps)).any() for some in (values, found)):
        units.add("")
    for position in np.flatnonzero(~np.isfinite(found)).tolist():
        if (word := words[position].strip()) in marks:
            continue
        if word in PLACEHOLDERS and word not in options.not_missing:
            note("In “{name}”, {cell} is read as a missing value.", Action.CHOOSE_MISSING)
            continue
        found[position], unit = amount(word, decimal)
        if np.isnan(found[position]):
            return None
        units.add(unit)
        if is_accounting_negative(word):
            note("In “{name}”, {cell} is read as a negative number.")
        if unit == "%":
            note("In “{name}”, percentages are read as fractions: 50% is 0.5.")
    # Two currencies are not one scale, and a bare 12 beside 12% could be 12 or 0.12.
    if (notes and not units) or len(units - {""}) > 1 or units == {"", "%"}:
        return None
    values[cells.rows] = found[cells.codes]
    values[np.isin(values, gaps)] = np.nan
    for code in padded:
        rows = np.flatnonzero(values == float(code))
        if cells.is_text:
            rows = rows[[text.strip() == code for text in cells.texts(rows.tolist())]]
        values[rows] = np.nan
    return Column(name, values), list(notes.values())


def text_column(
    name: str, cells: Cells, decimal: str, options: ReadOptions, order: Sequence[str] = ()
) -> tuple[Column, list[Message]]:
    """The column and notes on it. Levels are in the file's `order`, or sorted; numbers by value."""
    if not np.isnan(cells.values).all():
        cells = Cells(cells.source, cells.swapped, convert=False)
    texts = [*map(str.strip if "".join(cells.words).isascii() else _level, cells.words)]
    gaps = {*MISSING_MARKS.difference(options.not_missing), *options.missing, ""}
    # Among EU and US, NA may be North America. That is asked about if the column is used.
    may_keep = "NA" in texts and "NA" not in options.missing
    if may_keep and (others := set(texts) - gaps) and are_codes(others):
        gaps.discard("NA")
    if name in options.numbers:
        gaps.update(options.gaps_of(name))
        amounts = [np.nan if text in gaps else amount(text, decimal)[0] for text in texts]
        gaps |= PLACEHOLDERS
        texts = [t if np.isnan(v) else number_text(v) for t, v in zip(texts, amounts, strict=True)]
    elif name not in options.text and (decimal == "," or not _start_with_letters(texts)):
        # One stray word must not hide that the other cells are numbers.
        texts = [t if t in gaps else _with_point(t, decimal) for t in texts]
    if missing := _missing_numbers(options, decimal):
        gaps.update(text for text in texts if number(text, ".") in missing)
    levels = sorted(dict.fromkeys(filterfalse(gaps.__contains__, texts)))
    if order:
        ranks = {_level(level): rank for rank, level in enumerate(order)}
        levels.sort(key=lambda level: ranks.get(level, 0))
    elif not any(number(level, ".") is None for level in levels):
        levels.sort(key=lambda level: number(level, ".") or 0)
    positions = dict(zip(levels, range(len(levels)), strict=True))
    values = np.full(len(cells.values), np.nan)
    values[cells.rows] = np.fromiter(map(positions.get, texts, repeat(np.nan)), float)[cells.codes]
    return Column(name, values, tuple(levels) or None), _lookalike_notes(name, levels)


def _missing_numbers(options: ReadOptions, decimal: str) -> list[float]:
    texts = (plain_spelling(text, decimal) if "," in text else text for text in options.missing)
    return gap_numbers(plain_spelling(text or "", ".") or "" for text in texts)


def _start_with_letters(texts: list[str]) -> bool:
    return all(map(str.isalpha, {text[:1] for text in texts}))


def _with_point(text: str, decimal: str) -> str:
    if plain := plain_spelling(text, decimal):
        return plain
    is_amount = decimal == "," and not np.isnan(amount(text, decimal)[0])
    return text.translate(SWAP_MARKS) if is_amount else text


def _level(word: str) -> str:
    """What looks the same is one level, however its accents and spaces are stored."""
    return unicodedata.normalize("NFC", word).replace("\u00a0", " ").strip()


def _lookalike_notes(name: str, levels: Sequence[str]) -> list[Message]:
    seen: dict[str | float, str] = {}
    for level in levels if len(levels) <= _MOST_COMPARED_LEVELS else ():
        key = number(level, ".") or unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        if (first := seen.setdefault(key, level)) != level and len(level + first) > 2:
            text = "In “{name}”, {one} and {other} are different values."
            return [Message(text, Kind.GUESS, name=name, one=quoted(first), other=quoted(level))]
    return []
