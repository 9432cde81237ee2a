"""Free text as words, and the words of a vocabulary as sparse 0/1 inputs."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, count
from unicodedata import normalize
from weakref import WeakKeyDictionary

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Inputs, Ints, Mask
from logreg_gui.core.data.column_traits import value_texts
from logreg_gui.core.data.table import Column
from logreg_gui.core.limits import check_sparse_size

_UNSPACED = (
    r"\u3041-\u3096\u30a1-\u30fa\u30fc\uff66-\uff9d"  # kana
    r"\u3005\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
)
WORD = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W{_UNSPACED}]{{2,}})")
"""Two neighbouring Chinese or Japanese characters, or two or more other word characters."""
_WORD_BYTES = re.sub(rb"[^\w\0\x80-\xff]", b" ", bytes(range(256)).lower())
"""A table that lowers ASCII letters, and turns what stands between ASCII words into spaces."""
_TEXTS_AT_ONCE = 2000
_FEWEST_ROWS = 2
_SPLIT = WeakKeyDictionary[Column, tuple[Inputs, dict[str, int]]]()
"""Splitting takes most of a fit's time, so each column is split once."""


def words_in(text: str) -> set[str]:
    return {pair or run for pair, run in WORD.findall(normalize("NFC", text).lower())}


def word_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each word starts and stops in the text, and the word in lower case."""
    for found in WORD.finditer(text):
        group = found.lastindex or 0
        yield *found.span(group), found[group].lower()


def holds_sentences(column: Column) -> bool:
    """Whether its cells have several words each, unlike a category's."""
    sample = (column.levels or ())[:: len(column.levels or ()) // 200 + 1]
    return len(sample) > 4 and 2 * sum(len(words_in(text)) >= 3 for text in sample) > len(sample)


def vocabulary(column: Column, rows: Ints, counts: Floats | None = None) -> tuple[str, ...]:
    """The words that occur in two or more of these rows, sorted."""
    marks, words = _all_words(column)
    common = is_common(marks[rows], counts)[[*words.values()]]
    return tuple(sorted(compress(words, common.tolist())))


def is_common(marks: Inputs, counts: Floats | None) -> Mask:
    """For each word of rows × words, whether enough rows have it."""
    counts = np.ones(marks.shape[0]) if counts is None else counts
    return np.asarray(counts @ marks >= _FEWEST_ROWS)


def word_marks(column: Column, rows: Ints, words: Sequence[str]) -> Inputs:
    """Rows × words, with 1 where the row has the word. A gap is a text with no words."""
    marks, position = _all_words(column)
    absent = marks.shape[1] - 1
    return marks[rows][:, [position.get(word, absent) for word in words]].sorted_indices()


def _all_words(column: Column) -> tuple[Inputs, dict[str, int]]:
    """Rows × every word of the column and one that never occurs, and each word's position."""
    from scipy.sparse import csr_array

    if (known := _SPLIT.get(column)) is None:
        values, places = np.unique(column.values, return_inverse=True)
        texts = value_texts(column, values[~np.isnan(values)])
        position = defaultdict[str, int](count().__next__)
        found, end = array("i"), position["\0"]
        for first in range(0, len(texts), _TEXTS_AT_ONCE):
            progress.report()
            found.extend(map(position.__getitem__, _split(texts[first : first + _TEXTS_AT_ONCE])))
        words = {word: at for word, at in position.items() if len(word) > 1}
        is_word = np.bincount([*words.values(), len(position)])[:-1].astype(bool)
        tokens = np.array(found)
        # A last row with no words stands for the gaps.
        starts = np.append(0, is_word[tokens].cumsum()[tokens == end])[[*range(len(texts) + 1), -1]]
        tokens = tokens[is_word[tokens]]
        marks = csr_array(
            (np.ones(len(tokens)), tokens, starts), (len(texts) + 1, len(position) + 1)
        )
        marks.sum_duplicates()
        marks.data[:] = 1
        check_sparse_size(0, 0, int(np.diff(marks.indptr)[places].sum()), 1)
        known = _SPLIT[column] = marks[places], words
    return known


def _split(texts: Sequence[str]) -> list[str]:
    """The `words_in` each text, with repeats and single letters, and a zero after each."""
    plain = (t if t.isascii() and "\0" not in t else " ".join(words_in(t)) for t in texts)
    return " \0 ".join([*plain, ""]).encode().translate(_WORD_BYTES).decode().split()
