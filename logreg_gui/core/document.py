"""Everything that the user has decided, as one value. Undo swaps one document for another."""

from dataclasses import dataclass, field

import numpy as np

from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.preparation import Holdout
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.table import Table, points_table
from logreg_gui.core.model.settings import ModelSettings, SolverSettings


@dataclass(frozen=True)
class Document:
    revision: Revision
    columns: Columns
    holdout: Holdout = field(default_factory=Holdout)
    model: ModelSettings = field(default_factory=ModelSettings)
    solver: SolverSettings = field(default_factory=SolverSettings)
    threshold: float = 0.5

    def same_data(self, other: "Document") -> bool:
        own = self.revision, self.columns, self.holdout
        return own == (other.revision, other.columns, other.holdout)


def points_document(table: Table) -> Document:
    """For a table whose last column is the class, as 0 and 1."""
    *features, label = table.names
    return Document(Revision(table), Columns(label, tuple(features), ("1",), ("0",)))


def blank_document(features: int = 2) -> Document:
    return points_document(points_table(np.empty((0, features)), np.empty(0)))
