"""A document's data, worked out into rows that can be drawn and learned from."""

from dataclasses import replace
from itertools import chain
from threading import Lock

import numpy as np

from logreg_gui.core.data.dataset import Coding, Dataset, Feature, Rows, class_fields
from logreg_gui.core.data.description import describe, reference_notes
from logreg_gui.core.data.preparation import prepare
from logreg_gui.core.data.roles import Columns, cell_questions
from logreg_gui.core.document import Document
from logreg_gui.core.messages import InputError, Message
from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.core.problem.problem import Problem


class PreparedData:
    """A document's table and dataset. Making one is slow on large data, and safe on any thread."""

    def __init__(
        self, document: Document, data: Dataset | None = None, problem: Problem | None = None
    ) -> None:
        """A project gives the `data` and the `problem` that its runs are on, so that they go on."""
        self.key, self.revision = document.data_key, document.revision
        self.table = self.revision.table()
        self.columns, self.holdout, self.split = document.columns, document.holdout, document.split
        self.error: Message | None = None
        """Why the columns cannot be used as chosen. `data` is then empty."""
        # Saved runs were trained on these cells as they are, so a project is not asked again.
        cells = () if problem else cell_questions(self.table, self.columns, self.holdout.table)
        self.question = next(chain(document.questions, cells), None)
        """What the user must answer before anything is trained."""
        remarks = describe(self.table, self.columns, self.holdout)
        if data is None:
            try:
                sides = self.split.sides() if self.split else None
                data = prepare(self.table, self.columns, self.holdout, sides)
            except InputError as error:
                self.error, data = error.message, _no_rows(self.columns)
            data = replace(
                data, notes=(*data.notes, *reference_notes(self.columns, data), *remarks)
            )
        self.data: Dataset = data
        self.notes = (*(note for note in data.notes if note not in remarks), *remarks)
        self.has_both_classes = bool(len(data.train) and np.ptp(data.train.y))
        self._problem = problem if problem and problem.data is self.data else None
        self._lock = Lock()

    def problem(self, settings: ModelSettings) -> Problem:
        """The problem for these settings. The last one is kept, so that runs can share it."""
        if obstacle := self.question or self.error:
            raise InputError(obstacle)
        with self._lock:
            if self._problem is None or self._problem.settings != settings:
                self._problem = Problem(self.data, settings)
            return self._problem


def _no_rows(columns: Columns) -> Dataset:
    features = tuple(Feature(name) for name in columns.features)
    rows = Rows(np.empty((0, len(features))), np.empty(0), np.empty(0, dtype=np.int64))
    return Dataset(Coding(features, columns.label, **class_fields(columns.groups)), rows)
