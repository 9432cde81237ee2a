"""What typing into the data table does to a document."""

import math
from dataclasses import replace

import numpy as np

from logreg_gui.app.workspace import edited
from logreg_gui.core.cell_text import parse_number
from logreg_gui.core.dataset import Feature
from logreg_gui.core.document import Document
from logreg_gui.core.edits import ChangeCells, cell_number
from logreg_gui.core.encoding import read_cells
from logreg_gui.core.revision import Revision
from logreg_gui.core.table import Column
from logreg_gui.files.reading.cells import MISSING_MARKS


def typed_cell(column: Column, text: str) -> str:
    """The text as `ChangeCells` takes it. A word is refused among numbers."""
    text = "" if text.strip() in MISSING_MARKS else text.strip()
    if column.levels is None:
        text = text.replace("−", "-")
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
    cells = read_cells(Feature(name), column)
    if not (cells.usable.any() and (cells.usable | np.isnan(column.values)).all()):
        return document
    columns = tuple(Column(name, cells.values) if c is column else c for c in table.columns)
    return replace(document, revision=Revision(replace(table, columns=columns)))


def _is_word(text: str) -> bool:
    return bool(text) and math.isnan(parse_number(text))
