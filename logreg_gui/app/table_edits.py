"""What gestures on the canvas, and typing into the table, do to a document."""

import math
from dataclasses import replace
from itertools import count, islice

import numpy as np

from logreg_gui.app.editor import edited
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.column_traits import distinct
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.edits import AddRows, ChangeCells, DeleteRows, Edit, Revision, cell_number
from logreg_gui.core.data.encoding import classes_in
from logreg_gui.core.data.roles import Columns, as_numbers
from logreg_gui.core.data.table import Column, Table, number_text, parse_number
from logreg_gui.core.document import Document
from logreg_gui.core.messages import expect
from logreg_gui.files.reading.cells import MISSING_MARKS, amount, is_ambiguous


def can_add(coding: Coding) -> bool:
    """A click gives two coordinates at most, so it must give every feature."""
    features = coding.features
    numbers_only = all(feature.is_number for feature in features)
    return len(features) <= 2 and numbers_only and all(coding.groups)


def other_class(label: int) -> int:
    """The class before this one, or class 1 for class 0."""
    return abs(label - 1)


def with_points(document: Document, coordinates: dict[str, Floats], label: int) -> Document:
    """In a table with counts or trials, each new row is one case."""
    document = _with_class(document, label)
    cells = dict.fromkeys(document.columns.counting, "1") | _class_cell(document, label)
    return edited(document, AddRows(len(next(iter(coordinates.values()))), coordinates | cells))


def with_moved(document: Document, rows: Ints, coordinates: dict[str, Floats]) -> Document:
    return edited(document, ChangeCells(rows, coordinates))


def without(document: Document, rows: Ints) -> Document:
    return edited(document, DeleteRows(rows)) if len(rows) else document


def with_flipped(document: Document, table: Table, rows: Ints, label: int = 0) -> Document:
    """These rows of the document's `table` go to class `label`, or from it to the other class."""
    if not (len(rows) and all(document.columns.groups)):
        return document
    if (columns := document.columns).trials:
        return edited(document, *_swapped(table, columns.label, columns.trials, columns, rows))
    document = _with_class(document, label)
    column = table.column(document.columns.label)
    classes = classes_in(replace(column, values=column.values[rows]), document.columns.groups)
    moves = {label: (classes != label) & (classes >= 0), other_class(label): classes == label}
    flips = (ChangeCells(rows[pick], _class_cell(document, new)) for new, pick in moves.items())
    return edited(document, *flips)


def _swapped(table: Table, label: str, trials: str, columns: Columns, rows: Ints) -> list[Edit]:
    """The rows' failures become their successes."""
    total, successes = (columns.read(table, name).values[rows] for name in (trials, label))
    rows, failures = rows[total >= successes], (total - successes)[total >= successes]
    if table.column(label).levels is None:
        return [ChangeCells(rows, {label: failures})]
    return [ChangeCells(rows[failures == n], {label: number_text(n)}) for n in distinct(failures)]


def cleared(document: Document, table: Table) -> Document:
    columns = tuple(replace(column, values=np.empty(0)) for column in table.columns)
    empty = replace(
        table, columns=columns, lines=table.lines[:0], deleted=np.arange(table.ids_used)
    )
    return replace(document, revision=Revision(empty))


def _with_class(document: Document, label: int) -> Document:
    """With classes up to `label`. A new one's value is in no row, so no other row joins it."""
    columns = document.columns
    if label < len(columns.groups) or columns.trials:
        return document
    column, groups = document.revision.table().column(columns.label), columns.groups
    taken = {*columns.class_values, *columns.feature(columns.label).missing, *(column.levels or ())}
    numbers = {*map(parse_number, taken), *(() if column.levels else distinct(column.values))}
    form = "class {}" if any(map(_is_word, columns.class_values)) else "{}"
    free = (form.format(n) for n in count(len(groups)) if n not in numbers)
    values = [*islice((value for value in free if value not in taken), label + 1 - len(groups))]
    names = columns.class_names and (*columns.class_names, *values)
    columns = columns.with_groups((*groups, *((value,) for value in values)))
    return replace(document, columns=replace(columns, class_names=names))


def _class_cell(document: Document, label: int) -> dict[str, str]:
    columns = document.columns
    return {columns.label: str(min(label, 1)) if columns.trials else columns.groups[label][0]}


def typed_cell(column: Column, text: str, not_missing: tuple[str, ...] = ()) -> str:
    """The text as `ChangeCells` takes it. Numbers are read as in a file, and no word is one."""
    real = (*column.levels, *not_missing) if column.levels else ()
    text = "" if text.strip() in MISSING_MARKS.difference(real) else text.strip()
    if column.levels is None and text:
        wording = "“{text}” could have a decimal comma or a thousands mark. Type it with no comma."
        expect(not ("," in text and is_ambiguous(text)), wording, text=text)
        values = (amount(text, mark)[0] for mark in ".,")
        text = next((number_text(value) for value in values if not math.isnan(value)), text)
        cell_number(column, text)
    return text


def with_cell(document: Document, row: int, name: str, text: str) -> Document:
    return edited(document, ChangeCells(np.array([row]), {name: text}))


def removes_a_word(column: Column, row: int, text: str) -> bool:
    return _is_word(column.text(row)) and not _is_word(text)


def with_numbers_restored(document: Document, name: str) -> Document:
    """Once its last word is gone a column holds numbers, or each would become a category.

    Takes time in proportion to the rows.
    """
    table = document.revision.table()
    column = table.column(name)
    if (numbers := as_numbers(column)) is column:
        return document
    columns = tuple(numbers if c is column else c for c in table.columns)
    return replace(document, revision=Revision(replace(table, columns=columns)))


def _is_word(text: str) -> bool:
    return bool(text) and math.isnan(parse_number(text))
