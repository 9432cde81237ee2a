"""A document's data, worked out into rows that can be drawn and learned from."""

from threading import Lock

import numpy as np

from logreg_gui.core.data.dataset import Coding, Dataset, Feature, Rows
from logreg_gui.core.data.preparation import prepare
from logreg_gui.core.document import Document
from logreg_gui.core.messages import InputError, Message
from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.core.problem.problem import Problem


class PreparedData:
    """Takes time in proportion to the data. Safe on any thread."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.table = document.revision.table()
        self.error: Message | None = None
        """Why the columns cannot be used as chosen. `data` is then empty."""
        try:
            self.data = prepare(self.table, document.columns, document.holdout)
        except InputError as error:
            self.error, self.data = error.message, _no_rows(document)
        self.has_both_classes = bool(0 < self.data.train.y.sum() < len(self.data.train))
        self._problems: dict[ModelSettings, Problem] = {}
        self._lock = Lock()

    def problem(self, settings: ModelSettings) -> Problem:
        """The last one is kept, so that runs of different solvers share it."""
        if self.error:
            raise InputError(self.error)
        with self._lock:
            if settings not in self._problems:
                self._problems = {settings: Problem(self.data, settings)}
            return self._problems[settings]


def _no_rows(document: Document) -> Dataset:
    columns = document.columns
    features = tuple(Feature(name) for name in columns.features)
    rows = Rows(np.empty((0, len(features))), np.empty(0), np.empty(0, dtype=np.int64))
    return Dataset(Coding(features, columns.label, columns.positive, columns.negative), rows)
