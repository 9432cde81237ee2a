"""The figures by which a result is reported, each computed when it is first asked for."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Rows
from logreg_gui.core.evaluation import answers
from logreg_gui.core.evaluation.causes import rounding_cause, separating_columns
from logreg_gui.core.evaluation.likelihood import Likelihood, compare
from logreg_gui.core.evaluation.metrics import Confusion, confusion, roc
from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.evaluation.statistics import (
    CoefficientTable,
    Covariance,
    NotAtOptimum,
    coefficient_table,
)
from logreg_gui.core.evaluation.validation import Validation
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import by_class, class_keys, named_weights
from logreg_gui.core.model.terms import INTERCEPT, standardisation, term_names
from logreg_gui.core.problem.state import Status


class Summary:
    cv_loss: float | None = None
    chosen: Mapping[str, float] = {}
    """The settings that cross-validation chose, along `path`."""
    path: Validation | None = None
    wants_profile = False

    def __init__(self, result: Result, notes: tuple[Message, ...] = ()) -> None:
        self.result = result
        self.status: Status = result.status
        self.steps: int = result.steps
        self.cost: float = result.cost
        self.intercept = result.model.intercept
        self.weights: Floats = result.model.weights
        self._input_notes = notes + result.data.notes

    @cached_property
    def notes(self) -> tuple[Message, ...]:
        return self._input_notes + self.ending_notes + self.profile_notes

    @cached_property
    def profile_notes(self) -> tuple[Message, ...]:
        """Why the profile that was asked for is not given."""
        try:
            if self.wants_profile:
                _ = self.likelihood
        except NotAtOptimum as error:
            return (Message("There are no profile intervals. {why}", why=error.message),)
        return ()

    @property
    def profiled(self) -> bool:
        """Whether reports give profile intervals and the tests of terms."""
        return self.wants_profile and not self.profile_notes

    @property
    def ending_notes(self) -> tuple[Message, ...]:
        """What in the data kept the fit from converging, where that is known."""
        if self.result.ending is Status.ROUNDING:
            return (rounding_cause(self.result),)
        if self.result.ending is not Status.SEPARABLE:
            return ()
        table = self.statistics
        return table.notes if table else tuple(separating_columns(self.result.data))

    @property
    def names(self) -> list[str]:
        """One for each weight."""
        return term_names(self.result.model.basis)

    @property
    def rows(self) -> int:
        return self.result.data.train.cases

    @property
    def positive(self) -> str | None:
        """Class 1, if there are two classes."""
        coding = self.result.model.coding
        return None if coding.classes else coding.class_name(1)

    @property
    def classes(self) -> list[str]:
        return class_keys(self.result.model.coding)

    @cached_property
    def confusion(self) -> Confusion:
        return self._confusion(self.result.data.train)

    @cached_property
    def test_confusion(self) -> Confusion | None:
        test = self.result.data.test
        return None if test is None else self._confusion(test)

    @property
    def accuracy(self) -> float | None:
        return self.confusion.accuracy

    @property
    def test_accuracy(self) -> float | None:
        return self.test_confusion.accuracy if self.test_confusion else None

    @cached_property
    def statistics(self) -> CoefficientTable | None:
        """The coefficient table, or None away from the unpenalised optimum."""
        try:
            return coefficient_table(self.result)
        except NotAtOptimum:
            return None

    @property
    def standard_errors(self) -> dict[str, Any] | None:
        """By term; with several classes, first by each class but the reference."""
        table = self.statistics
        return self._by_term([c.standard_error for c in table.coefficients]) if table else None

    @cached_property
    def likelihood(self) -> Likelihood:
        """Raises `NotAtOptimum`, which says why, where its statistics are not valid."""
        return Likelihood(self.result, self.statistics or coefficient_table(self.result))

    @property
    def profile_intervals(self) -> dict[str, Any]:
        """The 95% ends, arranged like `standard_errors`."""
        ends = [None if c.low is None else [c.low, c.high] for c in self.likelihood.profile]
        return self._by_term(ends)

    @property
    def term_tests(self) -> dict[str, dict[str, float]]:
        return {name: test._asdict() for name, test in self.likelihood.term_tests.items()}

    @cached_property
    def auc(self) -> float | None:
        """Of the training rows, for two classes."""
        model, rows = self.result.model, self.result.data.train
        curve = None if model.coding.classes else roc(model.scores(rows.x), rows.y, rows.counts)
        return curve.auc if curve else None

    @property
    def covariance(self) -> Covariance | None:
        return self.statistics.covariance if self.statistics else None

    @cached_property
    def evaluation(self) -> dict[str, Any]:
        return answers.evaluation(self.result)

    def effects(self, feature: str, by: str | None = None) -> dict[str, Any]:
        return answers.effect_records(self.result, feature, by, self.covariance)

    def compare(self, other: "Summary | None" = None) -> dict[str, float]:
        """The likelihood-ratio test against a nested model, or else against the intercept alone."""
        return compare(self.result, other.result if other else None)._asdict()

    @property
    def aic(self) -> float | None:
        return self.statistics.aic if self.statistics else None

    def to_json(self) -> dict[str, Any]:
        model, coding = self.result.model, self.result.model.coding
        several = bool(coding.classes)
        scales = {
            name: {"mean": mean, "deviation": deviation}
            for name, (mean, deviation) in standardisation(model.basis).items()
        }
        always = {
            "status": self.status.value,
            "steps": self.steps,
            "rows": self.rows,
            "label": model.coding.label,
            **({"classes": self.classes} if several else {"positive": self.positive}),
            "intercept": by_class(coding, self.intercept.tolist()) if several else self.intercept,
            "weights": named_weights(model),
            "cost": self.cost,
            "accuracy": self.accuracy,
            "notes": list(self.notes),
        }
        optional = {
            "standardisation": scales or None,
            "test_accuracy": self.test_accuracy,
            "standard_errors": self.standard_errors,
            "aic": self.aic,
            "auc": self.auc,
            "cv_loss": self.cv_loss,
            "chosen": self.chosen or None,
            "validation": self.path and answers.path_records(self.path, with_weights=False),
            "profile_intervals": self.profile_intervals if self.profiled else None,
            "term_tests": self.term_tests if self.profiled else None,
        }
        present = {key: value for key, value in optional.items() if value is not None}
        return {key: finite(value) for key, value in (always | present).items()}

    def _by_term(self, values: Sequence[object]) -> dict[str, Any]:
        names = [INTERCEPT, *self.names]
        rows = [
            dict(zip(names, values[i:], strict=False)) for i in range(0, len(values), len(names))
        ]
        return (
            rows[0] if self.positive is not None else dict(zip(self.classes[1:], rows, strict=True))
        )

    def _confusion(self, rows: Rows) -> Confusion:
        model = self.result.model
        return confusion(model.scores(rows.x), rows.y, model.cut, rows.counts)


def finite(value: object) -> object:
    """The value with None for infinity, which JSON lacks and a diverged run can reach."""
    if isinstance(value, dict):
        return {key: finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [*map(finite, value)]
    return None if isinstance(value, float) and not math.isfinite(value) else value
