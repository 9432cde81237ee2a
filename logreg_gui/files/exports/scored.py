"""A table file with a model's answer added to every row."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from logreg_gui.core.data.table import Column, places, unique_names
from logreg_gui.core.evaluation.scoring import Scores, score_table
from logreg_gui.core.messages import InputError, Kind, Message, joined
from logreg_gui.core.model.model import Model
from logreg_gui.files.atomic import refuse_to_replace
from logreg_gui.files.exports.tables import refuse_workbook, save_columns_csv, write_columns_csv
from logreg_gui.files.reading import Reading, ReadOptions, read_table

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
    reading = read_table(source, options)
    scores = score_table(model, reading.table)
    kept = _original_columns(source, reading)
    added = _answer_columns(model, scores, reading.table.names)
    if isinstance(target, str | Path):
        save_columns_csv(target, [*kept, *added])
    else:
        write_columns_csv(target, [*kept, *added])

    rows, unscored = len(reading.table), np.array(list(scores.reasons), dtype=np.int64)
    text = "Scored {done:,} of {rows:# row|# rows}."
    outcome = Message(text, done=rows - len(unscored), rows=rows)
    if why := next(iter(scores.reasons.values()), None):
        text = "See column “{name}” for {places}. For example, {why}."
        name, where = added[-1].name, places(reading.table, unscored)
        rest = Message(text, Kind.NOTE, why.action, name=name, places=where, why=why)
        outcome = joined(outcome, rest)
    return reading.notes, outcome


def _original_columns(source: str | Path, reading: Reading) -> list[Column]:
    """Cells keep their own spelling, such as 007, except that the output has decimal points."""
    texts = read_table(source, reading.options, as_text=True).table
    if texts.names != reading.table.names or len(texts) != len(reading.table):
        raise InputError("“{source}” changed while it was being read.", source=source)
    if reading.options.decimal != ",":
        return list(texts.columns)
    return [
        read if read.levels is None and {",", "."} & set("".join(text.levels or ())) else text
        for read, text in zip(reading.table.columns, texts.columns, strict=True)
    ]


def _answer_columns(model: Model, scores: Scores, taken: tuple[str, ...]) -> list[Column]:
    names = unique_names([*taken, "probability", "prediction", "reason"])[len(taken) :]
    classes = (model.coding.class_name(0), model.coding.class_name(1))
    columns = [Column(names[0], scores.probabilities), Column(names[1], scores.classes, classes)]
    if scores.reasons:
        positions = np.full(len(scores.classes), np.nan)
        positions[list(scores.reasons)] = np.arange(len(scores.reasons))
        columns.append(Column(names[2], positions, tuple(scores.reasons.values())))
    return columns
