"""Collects one column piece by piece, and decides at the end whether it is numbers or text."""

import unicodedata
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.table import Column, number_text
from logreg_gui.core.messages import Kind, Message
from logreg_gui.files.reading.cells import (
    MISSING_MARKS,
    PLACEHOLDERS,
    is_accounting_negative,
    number,
    plain_number,
    quoted,
    split_unit,
)

_MOST_COMPARED_LEVELS = 50


class ColumnBuilder:
    """Collects a column. Numbers are stored at once, and other cells wait for `finish`."""

    def __init__(self, name: str, decimal: str, decimal_is_known: bool, as_text: bool) -> None:
        self.name = name
        self.words: dict[str, int] = {}
        """Each with its position in this dictionary."""
        self._decimal = decimal
        # While the mark is only assumed, 1,234 must wait to be judged with the whole table.
        self._number = number if decimal_is_known else plain_number
        self._as_text = as_text
        self._numbers: list[Floats] = []
        self._word_numbers: dict[int, Ints] = {}
        """For each piece that has words, each row's word, or -1."""

    def add_numbers(self, values: Floats) -> None:
        self._numbers.append(values)

    def add_cells(self, cells: Sequence[str]) -> None:
        distinct: dict[str, int] = {}
        codes = [distinct.setdefault(cell, len(distinct)) for cell in cells]
        self.add_coded(list(distinct), np.array(codes, dtype=np.int64))

    def add_coded(self, distinct: list[str], codes: Ints) -> None:
        """Row i holds `distinct[codes[i]]`; the code -1 is a missing cell."""
        numbers = [np.nan] * (len(distinct) + 1)
        words = [-1] * (len(distinct) + 1)
        for position, cell in enumerate(distinct):
            if not self._as_text:
                cell = cell.strip()
                if cell in MISSING_MARKS:
                    continue
                if (value := self._number(cell, self._decimal)) is not None:
                    numbers[position] = value
                    continue
            if cell:
                words[position] = self.words.setdefault(cell, len(self.words))
        if max(words) >= 0:
            self._word_numbers[len(self._numbers)] = np.array(words)[codes]
        self._numbers.append(np.array(numbers)[codes])

    def first_row(self, word: str) -> int:
        return int(np.argmax(self._row_words() == self.words[word]))

    def word_only_in_last_row(self) -> str | None:
        last = self._word_numbers.get(len(self._numbers) - 1)
        if last is None or last[-1] < 0:
            return None
        count = sum(np.count_nonzero(piece == last[-1]) for piece in self._word_numbers.values())
        return list(self.words)[last[-1]] if count == 1 else None

    def drop_last_row(self) -> None:
        if (word := self.word_only_in_last_row()) is not None:
            dropped = self.words.pop(word)
            self.words = {word: position for position, word in enumerate(self.words)}
            for piece in self._word_numbers.values():
                piece -= piece > dropped
        last = len(self._numbers) - 1
        self._numbers[last] = self._numbers[last][:-1]
        if last in self._word_numbers:
            self._word_numbers[last] = self._word_numbers[last][:-1]

    def finish(self) -> tuple[Column, list[Message]]:
        """The column, and notes on how it was read."""
        values = np.concatenate(self._numbers)
        if not self.words:
            return Column(self.name, values), []
        row_words = self._row_words()
        is_number = ~np.isnan(values)
        if not self._as_text and (found := self._words_as_numbers(bool(is_number.any()))):
            is_word = row_words >= 0
            values[is_word] = np.array(found[0])[row_words[is_word]]
            return Column(self.name, values), found[1]

        numbers, number_codes = np.unique(values[is_number], return_inverse=True)
        texts = list(self.words) if self._as_text else [self._level(word) for word in self.words]
        texts += map(number_text, numbers.tolist())
        levels = sorted(dict.fromkeys(texts))
        positions = dict(zip(levels, range(len(levels)), strict=True))
        ranks = np.array([positions[text] for text in texts] + [np.nan])
        np.take(ranks, row_words, out=values, mode="wrap")
        values[is_number] = ranks[len(self.words) + number_codes]
        return Column(self.name, values, tuple(levels)), self._lookalike_notes(levels)

    def _note(self, text: str, **values: str) -> Message:
        return Message(text, Kind.GUESS, name=self.name, **values)

    def _row_words(self) -> Ints:
        return np.concatenate(
            [
                self._word_numbers[piece] if piece in self._word_numbers else np.full(len(rows), -1)
                for piece, rows in enumerate(self._numbers)
            ]
        )

    def _level(self, word: str) -> str:
        if (value := number(word, self._decimal)) is not None:
            return number_text(value)
        # What looks the same is one level, however its accents and spaces are stored.
        return unicodedata.normalize("NFC", word).replace("\u00a0", " ")

    def _lookalike_notes(self, levels: list[str]) -> list[Message]:
        if self._as_text or len(levels) > _MOST_COMPARED_LEVELS:
            return []
        seen: dict[str, str] = {}
        for level in levels:
            first = seen.setdefault(
                unicodedata.normalize("NFKC", level).casefold().rstrip("."), level
            )
            if first != level and len(level) > 1:
                text = "In “{name}”, {one} and {other} are different values."
                return [self._note(text, one=quoted(first), other=quoted(level))]
        return []

    def _words_as_numbers(self, has_numbers: bool) -> tuple[list[float], list[Message]] | None:
        """Each word's value with notes, if all are numbers in another spelling, or gaps."""
        values, gaps = [], []
        units = {""} if has_numbers else set()
        for word in self.words:
            if word in PLACEHOLDERS:
                gaps.append(word)
                values.append(np.nan)
                continue
            bare, unit = split_unit(word)
            if (value := number(bare, self._decimal)) is None:
                return None
            units.add(unit)
            values.append(float(Decimal(repr(value)).scaleb(-2)) if unit == "%" else value)
        # Two currencies are not one scale, and a bare 12 beside 12% could be 12 or 0.12.
        if not units or len(units - {""}) > 1 or units == {"", "%"}:
            return None
        text = "In “{name}”, {cell} is read as a missing value."
        notes = [self._note(text, cell=quoted(gap)) for gap in gaps[:1]]
        if negative := next(filter(is_accounting_negative, self.words), None):
            text = "In “{name}”, {cell} is read as a negative number."
            notes.append(self._note(text, cell=quoted(negative)))
        if "%" in units:
            notes.append(self._note("In “{name}”, percentages are read as fractions: 50% is 0.5."))
        return values, notes
