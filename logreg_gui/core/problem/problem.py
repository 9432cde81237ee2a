"""Data and model settings made ready for a solver, and the maps between its coordinates.

There are three. A `Model` has weights in the data's units. *Standard* θ applies to standardised
terms. The *solver's* θ is the standard one when scaling is on, and the model's when it is off.
With several classes, θ has one row of parameters for each class, laid end to end.
"""

import copy
import math
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock

import numpy as np

from logreg_gui.core.arrays import Floats, Inputs, Mask, is_sparse, size_in_bytes
from logreg_gui.core.data.dataset import Dataset, Rows
from logreg_gui.core.limits import check_size, check_sparse_size
from logreg_gui.core.messages import InputError, expect
from logreg_gui.core.model.model import Model, convert
from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.core.model.terms import INTERCEPT, Basis, count_terms, parameter_names
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.careful_newton import CarefulNewton
from logreg_gui.core.problem.design import (
    refuse_extreme_values,
    shifted_design,
    sparse_design,
    sparse_scaling,
    standard_design,
)
from logreg_gui.core.problem.firth import FirthObjective, span_of
from logreg_gui.core.problem.general_objective import GeneralObjective
from logreg_gui.core.problem.newton_method import NewtonMethod
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.separation import separable_rows_unaided
from logreg_gui.core.problem.state import Status


@dataclass(frozen=True, eq=False)
class Optimum:
    """The best that any solver could do. Endings, advice and the reference line compare with it."""

    theta: Floats
    """In standard coordinates. With separable rows, a point far along the way."""
    cost: float
    """With separable rows, the limit that the cost falls towards."""
    exists: bool
    separable: Mask | None
    """Which of `Objective.margins` can grow without end."""
    flat: Floats
    """Orthonormal columns along which θ can move without changing any score."""

    @property
    def is_known(self) -> bool:
        """If not, rounding hid the answer, and `theta` and `cost` are only the best found."""
        return self.exists or self.separable is not None


class Problem:
    def __init__(self, data: Dataset, settings: ModelSettings) -> None:
        check_trainable(data, settings)
        self.data, self.settings = data, settings
        self.basis = _basis(data, settings)
        self.is_sparse = is_sparse(data.train.x)
        self.outputs = data.coding.outputs
        if self.is_sparse:
            self.centre, deviation = sparse_scaling(self.basis, data.train)
            factor = (deviation > 0) / (deviation + (deviation == 0))
            design = sparse_design(data.train.x, self.centre, factor)
        else:
            design, self.centre, deviation = standard_design(self.basis, data.train)
            if self.basis.is_linear:
                refuse_extreme_values(data, deviation)
        self.width = 1 + len(deviation)
        self.terms = self.outputs * self.width
        """The number of parameters, with the intercepts."""
        self.constant = deviation == 0
        self.spread = deviation + self.constant
        self._span = span_of(design, data.train.counts) if settings.firth else None
        self._penalise(design)

    def with_penalty(self, l2: float, l1: float) -> "Problem":
        """The same problem under another penalty. It shares this one's design, so it is quick."""
        other = copy.copy(self)
        vars(other).pop("objective", None)
        other.settings = replace(self.settings, l2=l2, l1=l1)
        other._penalise(self.standard.design)
        return other

    def _penalise(self, design: Inputs) -> None:
        self.standard = self._penalised(design, None if self.settings.scale else self.spread)
        self.known_optimum: Optimum | None = None
        """None until `optimum` has been asked for."""
        self._lock = Lock()

    @cached_property
    def parameter_names(self) -> tuple[str, ...]:
        return (
            tuple(parameter_names(self.basis))
            if self.outputs > 1
            else (INTERCEPT, *self.basis.names)
        )

    @property
    def is_scaled(self) -> bool:
        """Whether the solver's terms differ from the data's. Words are never scaled."""
        return self.settings.scale and any(f.words is None for f in self.data.coding.features)

    @cached_property
    def objective(self) -> Objective:
        """The cost in the solver's coordinates."""
        if self.settings.scale:
            return self.standard
        return self._penalised(self._design(self.data.train), None)

    @cached_property
    def test_objective(self) -> Objective | None:
        """The mean log-loss of the test rows, in the solver's coordinates."""
        if not self.data.test:
            return None
        none = np.zeros(self.width)
        return self._objective_of(self._design(self.data.test), self.data.test, none, none)

    @property
    def optimum(self) -> Optimum:
        # Not a cached_property: in Python 3.11 that holds one lock for all problems.
        with self._lock:
            self.known_optimum = self.known_optimum or self._find_optimum()
            return self.known_optimum

    def newton(self) -> NewtonMethod:
        rows = self.data.train
        if type(self.standard) is not Objective:
            return NewtonMethod(self.standard, fragile=self.is_fragile)
        careful = CarefulNewton(self.standard, self.basis, rows, self.centre, self.spread)
        return NewtonMethod(self.standard, careful)

    def lowest_from(self, theta: Floats, enough_gain: float) -> Floats:
        """The standard θ at which Newton's method ends, or gains too little, from this one."""
        method = self.newton()
        return self._standard_theta(method, method.solve(theta, enough_gain))

    @property
    def nbytes(self) -> int:
        """The memory taken by the designs that have been built so far."""
        objectives = {self.standard, vars(self).get("objective", self.standard)}
        return sum(size_in_bytes(o.design) * (1 + ("by_row" in vars(o))) for o in objectives)

    def curvature_bound(self) -> float:
        return _finite(self.objective.curvature_bound())

    def term_sizes(self) -> Floats:
        """The root mean square of each term as the solver sees it, the intercept's first."""
        if self.is_sparse:
            return np.asarray(
                np.sqrt(
                    self.objective.design**2
                    @ self.objective.weighted(np.ones(len(self.data.train)))
                    / self.objective.cases
                )
            )
        if self.settings.scale:
            return np.ones(self.width)
        return np.concatenate([[1.0], np.hypot(self.centre, self.spread * ~self.constant)])

    def row_curvature(self) -> float:
        """L for an average row on its own."""
        with np.errstate(over="ignore"):
            squares = _finite(float(np.sum(self.term_sizes() ** 2)))
        return float(squares / (4 if self.outputs == 1 else 2) + self.objective.l2[-1])

    def to_standard(self, theta: Floats) -> Floats:
        return theta if self.settings.scale else self._standardised(theta)

    def from_standard(self, theta: Floats) -> Floats:
        return theta if self.settings.scale else self._in_data_units(theta)

    def model(self, theta: Floats, threshold: float = 0.5) -> Model:
        raw = self._in_data_units(theta) if self.settings.scale else theta.copy()
        if self.outputs > 1:
            # Only differences between classes matter, so R's and scikit-learn's choices are made.
            raw = raw.reshape(self.outputs, -1)
            if self.settings.penalised:
                raw[:, 0] -= raw[:, 0].mean()
            else:
                raw = raw - raw[0]
        return Model.of_table(self.basis, raw, threshold)

    def theta(self, model: Model) -> Floats:
        """The solver's θ with the same scores as `model`, as far as this problem has its terms."""
        table = convert(model, self.basis).table
        if self.outputs > 1 and not self.settings.l1:
            table = table - table.mean(axis=0)
        return self.from_weights(table.ravel())

    def weights_matrix(self) -> Floats:
        """The matrix that turns a standard θ into the table of a model that has no penalty."""
        own, classes = np.diag(1 / np.append(1, self.spread)), np.eye(self.outputs)
        own[0, 1:] = -self.centre / self.spread * ~self.constant
        return np.asarray(
            np.kron(classes - classes[0] if self.outputs > 1 else classes, own), dtype=float
        )

    def from_weights(self, raw: Floats) -> Floats:
        """The solver's θ for the cells of a model's table."""
        return self._standardised(raw) if self.settings.scale else raw

    @cached_property
    def is_fragile(self) -> bool:
        """Whether a far value squeezes an input's other rows together, which powers make worse."""
        x = self.data.train.x
        if self.standard.is_penalised:
            return False
        if self.is_sparse:  # the usual size of a filled cell is taken as the geometric mean
            if not self.data.coding.numeric:
                return False
            sizes = np.log(np.abs(x.data) / self.spread[x.indices] + 1e-300) - math.log(1e-6)
            return bool((np.bincount(x.indices, sizes * (x.data != 0)) < 0).any())
        if self.data.coding.terms:  # standardised, the other rows may have rounded to one number
            sample = self.basis.expand(x[:: len(x) // 200 + 1]).T / self.spread[:, None]
        else:
            sample = self.standard.design[: 1 + x.shape[1], :: len(x) // 200 + 1]
            sample = sample[1:] * sample[0]
        middle = np.diff(np.quantile(sample, [0.25, 0.75], axis=1), axis=0)[0]
        return bool(((middle > 0) & (middle**self.settings.degree < 1e-6)).any())

    def _find_optimum(self) -> Optimum:
        method = self.newton()
        method.trusts_the_gap = False  # other solvers are compared with every digit
        memory = method.solve(np.zeros(self.terms))
        theta, ending = self._standard_theta(method, memory), method.ending(memory)
        separable = method.separable if ending is Status.SEPARABLE else None
        if not (ending or method.is_careful(memory) or method.penalised or method.fragile):
            separable = rows if (rows := separable_rows_unaided(self.standard)).any() else None
        return Optimum(
            theta=theta,
            cost=0.0 if separable is not None and separable.all() else method.cost(memory),
            exists=ending is Status.CONVERGED,
            separable=separable,
            flat=method.flat_directions(memory),
        )

    def _standard_theta(self, method: NewtonMethod, memory: Floats) -> Floats:
        theta = method.vectors(memory)[0]
        return self._standardised(theta) if method.is_careful(memory) else theta

    def _standardised(self, raw: Floats) -> Floats:
        table = raw.reshape(self.outputs, -1)
        theta = np.empty(table.shape)
        with np.errstate(over="ignore", invalid="ignore"):
            theta[:, 0], theta[:, 1:] = (
                table[:, 0] + table[:, 1:] @ self.centre,
                table[:, 1:] * self.spread,
            )
        return theta.ravel()

    def _in_data_units(self, theta: Floats) -> Floats:
        raw = np.empty(len(theta))
        kernels.to_data_units(theta, self.centre, self.spread, raw)
        return raw

    def _design(self, rows: Rows) -> Inputs:
        centre, spread = self.centre, self.spread
        if not self.settings.scale:
            centre, spread = np.zeros(len(centre)), np.ones(len(centre))
        if self.is_sparse:
            return sparse_design(rows.x, centre, 1 / spread)
        return shifted_design(self.basis, rows, centre, spread)

    def _penalised(self, design: Inputs, unit: Floats | None) -> Objective:
        """The penalty applies to θ / unit."""
        terms, rows = design.shape[0], self.data.train.cases
        l2, l1 = np.zeros(terms), np.zeros(terms)
        if self.settings.penalised:
            l2[1:], l1[1:] = self.settings.l2 / rows, self.settings.l1 / rows
            if unit is not None:
                with np.errstate(over="ignore"):
                    l2[1:] = np.minimum(l2[1:] / unit / unit, 1e300)
                    l1[1:] = np.minimum(l1[1:] / unit, 1e300)
        if self._span is not None:
            return FirthObjective(design, l2, l1, counts=self.data.train.counts, span=self._span)
        return self._objective_of(design, self.data.train, l2, l1)

    def _objective_of(self, design: Inputs, rows: Rows, l2: Floats, l1: Floats) -> Objective:
        if self.outputs == 1 and not self.is_sparse:
            return Objective(design, l2, l1, counts=rows.counts)
        l2, l1 = np.tile(l2, self.outputs), np.tile(l1, self.outputs)
        return GeneralObjective(design, l2, l1, y=np.array(rows.y), counts=rows.counts)


def check_trainable(data: Dataset, settings: ModelSettings) -> None:
    rows = len(data.train)
    if rows == 0:
        raise InputError("There are no points yet. Training needs at least one of each class.")
    ones = int(data.train.y.sum())
    if ones in (0, rows) and not data.coding.classes:
        present, absent = (data.coding.class_name(label) for label in (ones > 0, ones == 0))
        text = "Every point is of class {present}. Training needs at least one of class {absent}."
        if data.test and (data.test.y != data.train.y[0]).any():
            text = "Every point of class {absent} is a test point. Add another to train on."
        if not absent:
            text = "Every point is of class {present}. Choose a value of the label for the other."
        raise InputError(text, present=present, absent=absent)
    text = "A formula names its own terms, so set the degree to 1. For a power, write I(x^2)."
    expect(settings.degree == 1 or not data.coding.terms, text)
    if settings.firth and (data.coding.classes or is_sparse(data.train.x)):
        raise InputError("Firth's fit is for two classes, and not for words or sparse data.")
    if not is_sparse(x := data.train.x):
        check_size(rows, count_terms(data.coding, settings.degree))
    elif settings.degree > 1:
        raise InputError("Words and sparse data cannot have powers. Set the degree to 1.")
    else:
        check_sparse_size(rows, x.shape[1], x.nnz, data.coding.outputs)


def _basis(data: Dataset, settings: ModelSettings) -> Basis:
    basis = Basis(data.coding)
    if settings.degree > 1 and settings.scale:
        _, centre, deviation = standard_design(basis, data.train)
        refuse_extreme_values(data, deviation)
        is_number = np.isin(np.arange(len(centre)), data.coding.numeric)
        spread = np.where(is_number & (deviation > 0), deviation, 1.0)
        return Basis(data.coding, settings.degree, np.where(is_number, centre, 0.0), spread)
    return replace(basis, degree=settings.degree) if settings.degree > 1 else basis


def _finite(value: float) -> float:
    expect(
        math.isfinite(value), "The values are too large for this solver unscaled. Turn scaling on."
    )
    return value
