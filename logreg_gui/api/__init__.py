"""The program from Python: `fit` for the answer, `check` for a loop, and `show` for the window."""

import warnings
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from logreg_gui.api import arguments
from logreg_gui.core.arrays import Floats, is_sparse
from logreg_gui.core.data import from_python
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.data.preparation import prepare
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.data.table import Table
from logreg_gui.core.evaluation import answers
from logreg_gui.core.evaluation.effects import intervals
from logreg_gui.core.evaluation.scoring import (
    Scores,
    inputs_of,
    matrix_probabilities,
    score_table,
    scores_of,
)
from logreg_gui.core.evaluation.statistics import coefficient_table
from logreg_gui.core.evaluation.summary import Summary
from logreg_gui.core.evaluation.validation import CHOOSABLE, DEFAULT_FOLDS, validate
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.messages import InputError, Kind, Message, expect
from logreg_gui.core.model.model import named_weights
from logreg_gui.core.problem.state import Status, describe_ending
from logreg_gui.core.training.finding import Finding
from logreg_gui.core.training.presets import OPTIONS
from logreg_gui.core.training.request import FitRequest
from logreg_gui.files.exports.weights import export_model

__all__ = ["Finding", "FitResult", "FitWarning", "InputError", "check", "fit", "show"]

_DEFAULTS = FitRequest({})


class FitWarning(UserWarning):
    """Rows were dropped, or the fit did not converge."""


class FitResult(Summary):
    """A fitted model. It has its own copy of the rows, for figures that are computed when read."""

    _order: tuple[str, ...] = ()
    """The features in the order in which an array has them, if that is not the model's."""

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the probability of class 1, or of each of several classes.

        It is NaN for a row that cannot be scored.
        """
        quick = None if self._order else matrix_probabilities(self.result.model, X)
        return self._scores(X).probabilities if quick is None else quick

    def predict(self, X: Any) -> Floats:
        """Each row's class as a position in `classes`, so 1 is positive; NaN likewise."""
        return self._scores(X).classes

    def predict_interval(self, X: Any) -> tuple[Floats, Floats]:
        """The low and the high ends of the 95% interval of each of `predict_proba`'s values."""
        covariance = self.covariance or coefficient_table(self.result).covariance
        model = self.result.model
        if not self._order and matrix_probabilities(model, X) is not None:
            return intervals(model, X, covariance)
        table = self._table(X)
        scores = score_table(model, table)
        rows, ends = np.flatnonzero(~np.isnan(scores.classes)), np.array([scores.probabilities] * 2)
        ends[:, rows] = intervals(model, inputs_of(model.coding, table, rows), covariance)
        return ends[0], ends[1]

    def explain(self, X: Any) -> list[dict[str, Any]]:
        """For each row, its probability and interval, and how each feature pushes it there."""
        return answers.explanations(self.result, self._table(X), self.covariance)

    def validate(self, setting: str = "l2", folds: int = DEFAULT_FOLDS) -> list[dict[str, Any]]:
        """The cross-validated loss and the weights at each value of l2, l1 or degree."""
        expect(setting in CHOOSABLE, "The setting must be {names:or}.", names=CHOOSABLE)
        result = self.result
        path = validate(
            result.data, result.model_settings, setting, folds, result.solver_settings.seed
        )
        return answers.path_records(path, with_weights=True)

    def export(self, path: str | Path) -> None:
        """The extension picks the format: .json, .csv, .txt or .py."""
        export_model(self.result, path)

    def __repr__(self) -> str:
        size = self.weights.size
        weights = named_weights(self.result.model) if size <= MAX_TERMS else f"<{size:,} weights>"
        return f"FitResult(status='{self.status}', intercept={self.intercept}, weights={weights})"

    def _scores(self, x: Any) -> Scores:
        model = self.result.model
        if (
            is_sparse(x)
            and not self._order
            and (width := len(model.coding.features)) == len(model.coding.numeric)
        ):
            x = from_python.sparse_rows(x)
            text = "X must have {wanted:,} columns of numbers, not {given:,}."
            expect(x.shape[1] == width, text, wanted=width, given=x.shape[1])
            return scores_of(model, model.scores(x if model.basis.is_linear else x.toarray()))
        return score_table(model, self._table(x))

    def _table(self, x: Any) -> Table:
        features = self.result.model.coding.features
        names, coded = [f.name for f in features], {f.name for f in features if not f.is_number}
        given = from_python.columns_of(x, self._order or names, exact=bool(coded))
        return from_python.table_of_needed(given, names, coded)


def fit(
    X: Any,
    y: Any = None,
    *,
    formula: str | None = None,
    reference: Mapping[str, object] | None = None,
    counts: Any = None,
    trials: Any = None,
    features: str | Iterable[str] | None = None,
    categorical: str | Iterable[str] | None = None,
    positive: object = None,
    negative: object = None,
    fill_missing: bool = False,
    missing: object = None,
    not_missing: object = None,
    softmax: bool = False,
    text: str | Iterable[str] | None = None,
    test: tuple[Any, Any] | None = None,
    test_fraction: float = 0.0,
    threshold: float = 0.5,
    **options: Any,
) -> FitResult:
    """Fits a logistic regression, with no penalty unless one is asked for.

    `X` is rows × features, as an array, a sparse matrix, a list, a data frame or a dictionary.
    `y` is the labels, or the name of X's label column. `test` is another such pair.
    With a `formula` that names the label, `y` may be left out. `counts` and `trials` are
    columns of X by name, or a number for each row.
    The `options` are those of `logreg fit`: solver, preset, rate, steps, epochs, init, seed,
    summed, shuffle, schedule, batch_size, momentum, scale, degree, l2, l1, firth, cv and profile.
    Raises `InputError`, a `ValueError`, if the input cannot be used. Warns with `FitWarning`
    if rows are dropped, or if the fit ends short of the best weights before any given limit.
    """
    if unknown := options.keys() - OPTIONS:
        raise TypeError(f"fit() got an unexpected keyword argument {min(unknown)!r}")
    request = FitRequest(options) if options else _DEFAULTS
    positive, negative = arguments.texts_of(positive), arguments.texts_of(negative)
    choices = arguments.choices_of(
        features, categorical, positive, negative, missing, not_missing, softmax, text
    )
    is_named = from_python.has_names(X)
    text_of_counts = "With a test set, counts and trials must be columns of both, given by name."
    expect(test is None or all(isinstance(c, str | None) for c in (counts, trials)), text_of_counts)
    is_said = any(given is not None for given in (formula, reference, counts, trials))
    fault = "A sparse matrix has only numbers, so it takes no option that chooses columns or gaps."
    expect(not (is_said and is_sparse(X)), fault)
    if is_said or y is None:
        X, y, said = arguments.model_choices(X, y, formula, reference, counts, trials)
        choices |= said
    if test is not None and not (isinstance(test, tuple | list) and len(test) == 2):
        raise InputError("The test set must be a pair: its X and its y.")
    if test is not None and test_fraction:
        raise InputError("Give a test set or a test fraction, not both.")

    def train(data: Dataset, notes: tuple[Message, ...] = ()) -> FitResult:
        return request.fit(data, threshold, notes, FitResult)

    if is_sparse(X):
        unfit = (choices[name] for name in ("features", "categorical", "text", "missing"))
        expect(not (fill_missing or any(unfit)), fault)
        data = arguments.sparse_dataset(
            X, y, test, Holdout(test_fraction, request.solver.seed), choices
        )
        return _with_warnings(train(data))

    is_plain = features is None and categorical is None and test is None and not text
    is_plain = is_plain and not (fill_missing or test_fraction or choices["missing"] or is_said)
    # Powers need to know which columns are 0/1.
    is_plain = is_plain and request.model.degree == 1 and "degree" not in request.automatic
    if is_plain and (in_place := arguments.array_dataset(X, y, positive, negative, softmax)):
        try:
            fitted = train(in_place)
            fitted.result, has_nines = arguments.detached(fitted.result)
            if not has_nines:
                return _with_warnings(fitted)
        except InputError:
            # The solver's own first pass finds any gap, so clean data is never searched.
            if not np.isnan(X).any():
                raise

    table, columns, column_notes = arguments.chosen_columns(
        X, y, fill_missing=fill_missing, **choices
    )
    test_table = None if test is None else arguments.test_table_of(*test, X, table, columns)
    if test_table is not None:
        choices |= {"label": columns.label, "features": columns.features, "test": test_table}
        columns, _ = arguments.asking(
            table, **choices | {"categorical": columns.categorical, "text": columns.text}
        )
        columns = replace(columns, fill_missing=fill_missing)
    holdout = Holdout(test_fraction, request.solver.seed, test_table)
    data = prepare(table, columns, holdout, may_be_sparse=request.may_be_sparse)
    if any(note.kind is Kind.DROPPED for note in data.notes):
        arguments.refuse_most_dropped(data, columns, table, test_table, bool(positive and negative))
    fitted = train(data, column_notes)
    # Only `features=` with names of the caller's own says that arrays will come in another order.
    in_x = tuple(sorted(columns.features, key=table.names.index))
    if in_x != columns.features and not (features and is_named and not formula):
        fitted._order = in_x
    return _with_warnings(fitted)


def check(
    X: Any, y: Any, history: Any, *, rate: float | None = None, degree: int = 1, **columns: Any
) -> Finding:
    """Judges a training loop of your own by its weights, and names its fault if it has one.

    `X` and `y` are what the loop trained on, and `history` has its weights, one row for each step,
    or is the path of a file of them. With the loop's `rate`, the result also says whether the
    gradient was summed. The other keywords choose the `columns`, as for `fit`.
    """
    from logreg_gui.core.checking.verdict import Check

    fill_missing = columns.pop("fill_missing", False)
    table, chosen, _ = arguments.chosen_columns(
        X, y, fill_missing=fill_missing, **arguments.choices_of(**columns)
    )
    data = prepare(table, chosen, Holdout())
    for note in (note for note in data.notes if note.kind is Kind.DROPPED):
        warnings.warn(note, FitWarning, stacklevel=2)
    return Check(data, arguments.weights_of(history), rate, degree).finding


def show(
    X: Any,
    y: Any = None,
    *,
    formula: str | None = None,
    reference: Mapping[str, object] | None = None,
    counts: Any = None,
    trials: Any = None,
    history: Any = None,
    features: str | Iterable[str] | None = None,
    categorical: str | Iterable[str] | None = None,
    positive: object = None,
    negative: object = None,
    fill_missing: bool = False,
    missing: object = None,
    not_missing: object = None,
    softmax: bool = False,
    text: str | Iterable[str] | None = None,
) -> None:
    """Opens the window on this data. The arguments are as for `fit` and `check`."""
    fault = "The window cannot show a sparse matrix. Give it the texts themselves, or use fit()."
    expect(not is_sparse(X), fault)
    choices = arguments.choices_of(
        features, categorical, positive, negative, missing, not_missing, softmax, text
    )
    X, y, said = arguments.model_choices(X, y, formula, reference, counts, trials)
    table, columns, _ = arguments.chosen_columns(X, y, fill_missing=fill_missing, **choices, **said)
    from logreg_gui.launch import show_table

    # The window may outlive this call, and the caller's arrays may change.
    show_table(deepcopy(table), columns, None if history is None else arguments.weights_of(history))


def _with_warnings(fitted: FitResult) -> FitResult:
    faults = [note for note in fitted.result.data.notes if note.kind is Kind.DROPPED]
    settings = fitted.result.solver_settings
    limit = settings.epochs if settings.steps is None else settings.steps
    as_asked = (
        fitted.result.ending is Status.STEP_LIMIT and limit is not None and fitted.steps >= limit
    )
    if not (fitted.status is Status.CONVERGED or as_asked):
        ending = describe_ending(fitted.result.ending, fitted.steps)
        faults.append(Message("The fit did not converge. {ending}.", ending=ending))
    for fault in faults:
        warnings.warn(fault, FitWarning, stacklevel=3)
    return fitted
