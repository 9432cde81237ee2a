"""What gestures on the canvas do to a document."""

from dataclasses import replace

import numpy as np

from logreg_gui.app.workspace import edited
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.dataset import Coding
from logreg_gui.core.document import Document
from logreg_gui.core.edits import AddRows, ChangeCells, DeleteRows
from logreg_gui.core.encoding import classes_in
from logreg_gui.core.revision import Revision
from logreg_gui.core.table import Table


def can_add(coding: Coding) -> bool:
    """A click gives two coordinates at most, so it must give every feature."""
    features = coding.features
    numbers_only = all(feature.levels is None for feature in features)
    return len(features) <= 2 and numbers_only and bool(coding.positive and coding.negative)


def with_points(document: Document, coordinates: dict[str, Floats], label: int) -> Document:
    count = len(next(iter(coordinates.values())))
    return edited(document, AddRows(count, {**coordinates, **_class_cell(document, label)}))


def with_moved(document: Document, rows: Ints, coordinates: dict[str, Floats]) -> Document:
    return edited(document, ChangeCells(rows, coordinates))


def without(document: Document, rows: Ints) -> Document:
    return edited(document, DeleteRows(rows)) if len(rows) else document


def with_flipped(document: Document, table: Table, rows: Ints) -> Document:
    """`table` is the document's."""
    columns = document.columns
    if not (len(rows) and columns.positive and columns.negative):
        return document
    label = table.column(columns.label)
    classes = classes_in(
        replace(label, values=label.values[rows]), columns.positive, columns.negative
    )
    flips = (ChangeCells(rows[classes == old], _class_cell(document, 1 - old)) for old in (0, 1))
    return edited(document, *flips)


def cleared(document: Document, table: Table) -> Document:
    columns = tuple(replace(column, values=np.empty(0)) for column in table.columns)
    return replace(document, revision=Revision(Table(columns, table.lines[:0], table.has_header)))


def _class_cell(document: Document, label: int) -> dict[str, str]:
    columns = document.columns
    return {columns.label: (columns.positive if label else columns.negative)[0]}
