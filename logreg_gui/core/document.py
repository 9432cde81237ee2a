"""Everything that the user has decided, as one value. Undo swaps one document for another."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.preparation import usable_cases
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.split import Holdout, draw_sides
from logreg_gui.core.data.table import Table, points_table
from logreg_gui.core.messages import InputError, Message
from logreg_gui.core.model.settings import WATCHED, ModelSettings, SolverSettings


class Split(NamedTuple):
    """One draw of the test rows, which the documents that follow from each other share."""

    drawn_for: object
    sides: Callable[[], Any]
    """See `draw_sides`. The first call takes time in proportion to the rows."""


@dataclass(frozen=True)
class Document:
    revision: Revision
    columns: Columns
    holdout: Holdout = field(default_factory=Holdout)
    model: ModelSettings = field(default_factory=ModelSettings)
    solver: SolverSettings = WATCHED
    threshold: float = 0.5
    split: Split | None = None
    """Set here, and kept through edits. Only a new share, seed, class 1 or count draws another."""
    questions: tuple[Message, ...] = ()
    """About guesses in `columns`. Nothing is trained until the user has answered them."""

    def __post_init__(self) -> None:
        revision, columns, holdout = self.revision, self.columns, self.holdout
        named = (columns.label, columns.counts, columns.trials)
        purpose = holdout, [name and columns.file_name(name) for name in named], columns.groups[1]

        def draw() -> Any:
            table = revision.table()
            try:
                return draw_sides(table, usable_cases(table, columns)[0], holdout)
            except InputError:  # a wrong count; once it is mended, each row has a lot of its own
                return np.empty(0)

        if not (self.split and self.split.drawn_for == purpose):
            split = Split(purpose, cache(draw)) if holdout.splits else None
            object.__setattr__(self, "split", split)

    @property
    def data_key(self) -> object:
        """Equal for documents that give the same rows to learn from."""
        return self.revision, self.columns, self.holdout, self.split, self.questions


def points_document(table: Table) -> Document:
    """A document for a table whose last column is the class, as 0 and 1."""
    *features, label = table.names
    return Document(Revision(table), Columns(label, tuple(features), ("1",), ("0",)))


def blank_document(features: int = 2) -> Document:
    return points_document(points_table(np.empty((0, features)), np.empty(0)))
