"""A table file with a model's answer added to every row."""

from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np
from arro3.core import Array

from logreg_gui.core.data.amounts import plain_spelling, split_unit
from logreg_gui.core.data.table import Column, places, spreadsheet_text, unique_names
from logreg_gui.core.evaluation.scoring import Scores, score_table
from logreg_gui.core.messages import InputError, Kind, Message, Question, Unreadable, joined
from logreg_gui.core.model.model import Model, class_keys
from logreg_gui.files.atomic import atomic_write, refuse_to_replace
from logreg_gui.files.exports.tables import csv_cells, refuse_workbook, write_csv_cells
from logreg_gui.files.reading import Reading, ReadOptions
from logreg_gui.files.reading.columns import Cells
from logreg_gui.files.reading.reader import first_lines, read_with_cells
from logreg_gui.files.reading.stores import Scanned

_GUESS_ALL = ReadOptions()


def score_file(
    model: Model,
    source: str | Path,
    target: str | Path | BinaryIO,
    options: ReadOptions = _GUESS_ALL,
) -> tuple[tuple[Message, ...], Message]:
    """Writes CSV to a path or a file, and returns the reader's notes and how the scoring went."""
    if isinstance(target, str | Path):
        refuse_workbook(target)
        refuse_to_replace(source, target)
    try:
        reading, written = read_with_cells(source, options.knowing(model.coding.features))
        scores = score_table(model, reading.table)
    except InputError as error:
        first, *others = model.coding.features
        if others or first.words is None or isinstance(error, Question | Unreadable):
            raise
        if all(first.name in line for line in first_lines(source, options, 1)):
            raise
        text = "If the file is a list of messages, put “{name}” on its first line."
        raise InputError(joined(error.message, Message(text, name=first.name))) from None
    added = _answer_columns(model, scores, tuple(written))
    names = [*written, *(column.name for column in added)]
    before = _as_they_are(reading, written, added)
    columns = [*([] if before else _original_columns(reading, written)), *map(csv_cells, added)]
    words = [names, *(cells.words for cells in written.values()), *(c.levels for c in added)]
    is_ascii = all("".join(texts or ()).isascii() for texts in words)
    with atomic_write(target) if isinstance(target, str | Path) else nullcontext(target) as file:
        write_csv_cells(file, names, columns, is_ascii, before)

    rows, unscored = len(reading.table), np.array(list(scores.reasons), dtype=np.int64)
    text = "Scored {done:,} of {rows:# row|# rows}."
    outcome = Message(text, done=rows - len(unscored), rows=rows)
    if why := next(iter(scores.reasons.values()), None):
        text = "See column “{name}” for {places}. For example, {why}."
        name, where = added[-1].name, places(reading.table, unscored)
        rest = Message(text, Kind.NOTE, why.action, name=name, places=where, why=why)
        outcome = joined(outcome, rest)
    return reading.notes, outcome


def _as_they_are(reading: Reading, written: dict[str, Cells], added: list[Column]) -> list[Scanned]:
    """The columns of a large file whose lines can be copied, as no cell changes; or else none."""
    columns = [cells.source for cells in written.values() if isinstance(cells.source, Scanned)]
    if not columns or columns[0].store.has_quotes or reading.options.decimal == ",":
        return []
    words = chain.from_iterable(cells.words for cells in written.values())
    is_plain = all("," not in word and spreadsheet_text(word) == word for word in words)
    has_breaks = any("\n" in level for column in added for level in column.levels or ())
    has_holes = columns[-1].position >= len(columns)
    return columns if is_plain and not (has_breaks or has_holes) else []


def _original_columns(reading: Reading, written: dict[str, Cells]) -> Iterator[Array]:
    """Cells keep their own spelling, such as 007, except that the output has decimal points."""
    numeric = {column.name for column in reading.table.columns if column.levels is None}
    for name, cells in written.items():
        if not cells.is_text:
            yield csv_cells(Column(name, cells.values))
        elif reading.options.decimal == "," and name in numeric:
            yield cells.with_words(_with_point)
        else:
            yield cells.with_words(spreadsheet_text)


def _with_point(word: str) -> str:
    bare, unit = split_unit(word.strip())
    plain = plain_spelling(bare, ",")
    return spreadsheet_text(word) if plain is None else plain + unit


def _answer_columns(model: Model, scores: Scores, taken: tuple[str, ...]) -> list[Column]:
    coding = model.coding
    wanted = [f"probability_{k}" for k in class_keys(coding)] if coding.classes else ["probability"]
    names = unique_names([*taken, *wanted, "prediction", "reason"])[len(taken) :]
    classes = tuple(map(coding.class_name, range(len(coding.groups))))
    columns = [*map(Column, names, np.atleast_2d(scores.probabilities.T))]
    columns.append(Column(names[-2], scores.classes, classes))
    if scores.reasons:
        positions = np.full(len(scores.classes), np.nan)
        seen: dict[str, int] = {}
        found = [seen.setdefault(reason, len(seen)) for reason in scores.reasons.values()]
        positions[list(scores.reasons)] = found
        columns.append(Column(names[-1], positions, tuple(seen)))
    return columns
