"""Standard errors and tests for the weights, where they are valid: at the unpenalised optimum."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Mask, is_sparse
from logreg_gui.core.data.dataset import Dataset, Rows
from logreg_gui.core.data.table import number_text, spreadsheet_text
from logreg_gui.core.evaluation.causes import rounding_cause, separating_columns
from logreg_gui.core.evaluation.metrics import Z_95
from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.messages import InputError, Message, joined
from logreg_gui.core.model.model import Model, deviations_of, log_losses
from logreg_gui.core.model.terms import Basis, parameter_names
from logreg_gui.core.problem.orthogonal import SAME, repeated_terms
from logreg_gui.core.problem.parallel import one_blas_thread
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import Status

HEADINGS = (
    "term",
    "estimate",
    "standard error",
    "z",
    "p",
    "95% low",
    "95% high",
    "odds ratio",
    "odds ratio 95% low",
    "odds ratio 95% high",
)
"""One for each field of a `Coefficient`."""

_CELLS_AT_ONCE = 1 << 17

_SEPARABLE = (
    "Standard errors hold only at the best weights, and the classes are separable, so no "
    "finite weights are best. Try fewer features or a lower degree."
)
_WHY_NOT = {
    Status.DIVERGED: "Standard errors hold only at the best weights, and this run diverged.",
    Status.STEP_LIMIT: "Standard errors hold only at the best weights, and this run reached its "
    "step limit before it converged.",
    Status.STOPPED: "Standard errors hold only at the best weights, and these weights are from "
    "before the run converged.",
}


class NotAtOptimum(InputError):
    """The statistics would be wrong for this result. The message says why."""


@dataclass(frozen=True)
class Coefficient:
    """One weight's statistics. A weight that the data does not determine has only its estimate."""

    name: str
    estimate: float
    standard_error: float | None = None
    z: float | None = None
    p: float | None = None
    low: float | None = None
    high: float | None = None
    odds_ratio: float | None = None
    odds_low: float | None = None
    odds_high: float | None = None


@dataclass(frozen=True, eq=False)
class Covariance:
    """How uncertain the cells of a model's table are, taken together."""

    directions: Floats
    """Cells × directions: how much each cell changes along each independent direction."""
    strengths: Floats
    """One over the standard error along each direction; 0 where the data says nothing."""

    @one_blas_thread
    def errors(self, contrasts: Floats | None = None) -> Floats:
        """The standard error of each cell, or of each row of contrasts × cells. NaN if unknown."""
        seen = self.strengths > 0
        # Each cell in its own unit, or the squares of a huge term's tiny errors would round to 0.
        unit = np.abs(self.directions).max(axis=1, keepdims=True).clip(1e-300)
        parts = self.directions / unit if contrasts is None else contrasts @ self.directions
        squares = np.square(parts, out=parts)
        errors = np.sqrt(squares @ (seen / np.where(seen, self.strengths, 1) ** 2))
        if not seen.all():
            errors[squares @ ~seen > 1e-12 * squares.sum(axis=1)] = np.nan
        return np.asarray(errors * unit[:, 0] if contrasts is None else errors)


@dataclass(frozen=True)
class CoefficientTable:
    coefficients: tuple[Coefficient, ...]
    """The intercept first. Of several classes, each but the first has its own, against that one."""
    rows: int
    """The cases."""
    deviance: float
    null_deviance: float
    aic: float | None
    """None for Firth's fit, which is not at the likelihood's maximum."""
    notes: tuple[Message, ...]
    free_weights: int
    covariance: Covariance = field(compare=False, repr=False)


@one_blas_thread
def coefficient_table(result: Result) -> CoefficientTable:
    """Wald statistics, from the curvature of the likelihood at its maximum.

    Separable rows add nothing to it in the limit, so the other rows give the other terms' errors.
    """
    if result.model_settings.penalised:
        raise NotAtOptimum(
            "Standard errors hold only without a penalty, because it pulls the weights towards 0."
        )
    if result.ending is Status.ROUNDING:
        raise NotAtOptimum(rounding_cause(result))
    if result.ending in _WHY_NOT:
        raise NotAtOptimum(_WHY_NOT[result.ending])
    model, train = result.model, result.data.train
    z = model.scores(train.x)
    notes = []
    unknown_text = (
        "The data does not determine {unknown:and}: a term is constant, or can be computed "
        "from other terms."
    )
    names, estimates = parameter_names(model.basis), model.table.ravel().tolist()
    is_constant, first = np.zeros(len(names), dtype=bool), 0
    if model.coding.classes or is_sparse(train.x):
        covariance, rank, is_constant = _general_covariance(result)
        if model.coding.classes:
            text, first = "Each weight compares its class with “{reference}”.", model.table.shape[1]
            notes.append(Message(text, reference=model.coding.class_name(0)))
    elif result.ending is Status.SEPARABLE:
        notes = separating_columns(result.data)
        rest = _contested_rows(result, z, notes)
        covariance = _covariance(model, train.take(rest), z[rest])
        rank = len(names) - len(repeated_terms(model.basis, train.x, np.ones_like(rest)))
        unknown_text = (
            "Some rows can be predicted perfectly, and the other rows do not determine "
            "{unknown:and}. There is no best weight and no standard error for such a term."
        )
    else:
        covariance = _covariance(model, train, z)
        rank = int(np.count_nonzero(covariance.strengths))
    errors = np.where(is_constant, np.nan, covariance.errors()).tolist()
    coefficients = tuple(map(_coefficient, names[first:], estimates[first:], errors[first:]))
    if unknown := [c.name for c in coefficients if c.standard_error is None]:
        notes.append(Message(unknown_text, unknown=unknown))
    cases, sizes = train.cases, np.bincount(train.y.astype(np.int64), train.counts).tolist()
    deviance = 2 * cases * float(train.mean(log_losses(z, train.y)))
    null_deviance = -2 * sum(n * math.log(n / cases) for n in sizes if n)
    aic = None if result.model_settings.firth else deviance + 2 * rank
    fit = cases, deviance, null_deviance, aic
    return CoefficientTable(coefficients, *fit, tuple(notes), rank, covariance)


def _general_covariance(result: Result) -> tuple[Covariance, int, Mask]:
    """For several classes or sparse terms, with the free weights and which cells are constant."""
    if result.ending is Status.SEPARABLE:
        raise NotAtOptimum(joined(Message(_SEPARABLE), *separating_columns(result.data)))
    problem = Problem(result.data, result.model_settings)
    if not problem.standard.has_hessian:
        text = "Standard errors need the Hessian, which is not formed for over {most:,} weights."
        raise NotAtOptimum(text, most=MAX_TERMS)
    theta = problem.to_standard(problem.theta(result.model))
    bends, axes = np.linalg.eigh(problem.standard.hessian(theta) * problem.standard.cases)
    strengths = np.sqrt(np.where(bends > 1e-12 * bends[-1], bends, 0))
    is_constant = np.tile(np.append(False, problem.constant), problem.outputs)
    directions = problem.weights_matrix() @ axes * ~is_constant[:, None]
    rank = max(problem.outputs - 1, 1) * (problem.width - int(problem.constant.sum()))
    return Covariance(directions, strengths), rank - int((strengths == 0).sum()), is_constant


def _contested_rows(result: Result, z: Floats, causes: list[Message]) -> Mask:
    """The rows that are not separable, if there are some and the weights are the best for them."""
    train = result.data.train
    losses = log_losses(z, train.y)
    text = _SEPARABLE
    if losses.max() >= math.log(2):
        separable = Problem(result.data, result.model_settings).optimum.separable
        if separable is not None and not separable.all():
            rest = ~separable
            rows = train.take(rest)
            best = Problem(Dataset(result.data.coding, rows), result.model_settings).optimum
            # Within this loss, every weight is within a thousandth of its error from the best.
            if best.exists and rows.mean(losses[rest]) <= best.cost + 5e-7 / rows.cases:
                return rest
            text = (
                "Some rows are separable, and this run stopped before it found the best weights "
                "for the other rows. Standard errors hold only there."
            )
    raise NotAtOptimum(joined(Message(text), *causes, Message("Firth's fit has finite weights.")))


def statistics_text(
    table: CoefficientTable,
    remarks: Sequence[str] = (),
    tests: Mapping[str, Sequence[float]] | None = None,
) -> str:
    """Every digit, to paste into a spreadsheet. `tests` are the terms' likelihood-ratio tests."""
    rows = [
        HEADINGS,
        *map(astuple, table.coefficients),
        (),
        ("rows", table.rows),
        ("deviance", table.deviance),
        ("null deviance", table.null_deviance),
        ("AIC", table.aic),
        *((note,) for note in (*remarks, *table.notes)),
    ]
    if tests:
        rows += [(), ("term", "chi2", "df", "p"), *((name, *test) for name, test in tests.items())]
    return tab_separated(rows)


def tab_separated(rows: Sequence[Sequence[object]]) -> str:
    return "".join("\t".join(map(_cell, row)) + "\n" for row in rows)


def _cell(value: object) -> str:
    if isinstance(value, str):
        text = spreadsheet_text(" ".join(value.split()))
        # A spreadsheet strips the quotes from a pasted cell that starts with one.
        return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text
    return number_text(value) if isinstance(value, int | float) else ""


def _coefficient(name: str, estimate: float, error: float) -> Coefficient:
    if math.isnan(error):
        return Coefficient(name, estimate)
    z = estimate / error
    tested = Coefficient(name, estimate, error, z, math.erfc(abs(z) / math.sqrt(2)))
    return with_interval(tested, estimate - Z_95 * error, estimate + Z_95 * error)


def with_interval(one: Coefficient, low: float, high: float) -> Coefficient:
    ratio, least, most = (math.inf if w > 709 else math.exp(w) for w in (one.estimate, low, high))
    return replace(one, low=low, high=high, odds_ratio=ratio, odds_low=least, odds_high=most)


def _covariance(model: Model, rows: Rows, z: Floats) -> Covariance:
    """For two classes and dense terms."""
    x = rows.x
    # Centred and scaled terms keep an offset or a unit of measure from looking like collinearity.
    # The centre is the row that counts most, because a far row would drag a mean away.
    centre = model.basis.expand(x[np.abs(z).argmin()][None])[0]
    reaches = [np.abs(terms - centre[:, None]).max(axis=1) for _, terms in _blocks(model.basis, x)]
    reach = np.max(reaches, axis=0)
    constant = reach == 0
    reach[constant] = 1
    root = _information_root(model.basis, rows, z, centre, reach)
    lengths = np.linalg.norm(root, axis=0)
    lengths[lengths == 0] = 1
    _, singular, directions = np.linalg.svd(root / lengths)

    # Each row gives one of the model's weights, times its reach, from the weights of that problem.
    contrasts = np.eye(len(lengths))
    # A constant term with no weight is simply absent, and takes nothing from the intercept.
    contrasts[0, 1:] = np.where(constant & (model.weights == 0), 0, -centre / reach)
    parts = (contrasts / lengths) @ directions.T
    strengths = np.where(singular > SAME * singular[0], singular, 0)
    return Covariance(parts / np.append(1, reach)[:, None], strengths)


def _information_root(
    basis: Basis, train: Rows, z: Floats, centre: Floats, reach: Floats
) -> Floats:
    """A square R for which RᵀR = XᵀWX, with X the intercept and the centred, scaled terms."""
    x, deviations = train.x, deviations_of(z, train.counts)

    def weighted() -> Iterator[Floats]:
        for rows, terms in _blocks(basis, x):
            terms -= centre[:, None]
            terms /= reach[:, None]
            terms *= deviations[rows]
            yield np.vstack([deviations[rows], terms])

    size = len(centre) + 1
    information = sum((block @ block.T for block in weighted()), np.zeros((size, size)))
    lengths = np.sqrt(information.diagonal())
    if lengths.all() and np.linalg.eigvalsh(information / np.outer(lengths, lengths))[0] > 1e-7:
        return np.asarray(np.linalg.cholesky(information).T, dtype=np.float64)
    # The product has squared a poor condition number. QR is slower, and does not.
    root = np.zeros((size, size))
    for block in weighted():
        root = np.asarray(np.linalg.qr(np.vstack([root, block.T]), mode="r"))
    return root


def _blocks(basis: Basis, x: Floats) -> Iterator[tuple[slice, Floats]]:
    """Fresh terms × rows arrays that cover x."""
    step = max(_CELLS_AT_ONCE // (len(basis.terms) + 1), 2 * len(basis.terms))
    for first in range(0, len(x), step):
        progress.report()
        rows = slice(first, first + step)
        yield rows, basis.expand(x[rows]).T.copy()
