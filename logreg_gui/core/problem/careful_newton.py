"""Newton's method where standardised terms have lost digits that the answer depends on.

One far value makes a power's mean and deviation so large that the other rows round to one
number. These steps therefore work on the model's own weights, as they are reported, and
orthogonalise the weighted terms each time. They claim an ending only with a proof.
"""

import math
from functools import cached_property

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.data.dataset import Rows
from logreg_gui.core.model.model import deviations_of
from logreg_gui.core.model.terms import Basis
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.design import shifted_design
from logreg_gui.core.problem.lasso import lasso_move
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.orthogonal import repeated_terms, usual_sizes
from logreg_gui.core.problem.separation import CONFIDENT, CONTESTED_MARGIN, separable_among
from logreg_gui.core.problem.state import Status

_ROUNDING = 2.0**-53
_COST_DIGITS = 1e-6
_NOISE, _WEAK = 1e-13, 1e-10
"""A direction with this share of the largest singular value is noise, or has under six digits."""
_WEAK_SQUARED = 2e-7
"""The same limit where a move is solved from the Hessian, which has their squares."""
_LARGE, _FIRM = 1e3, 1e-10
"""Standard weights beyond the first cancel each other. A penalty beyond the second holds them."""
_ROWS_AT_ONCE = 4096


class CarefulNewton:
    def __init__(
        self, standard: Objective, basis: Basis, rows: Rows, centre: Floats, spread: Floats
    ) -> None:
        self._standard, self._basis, self._rows = standard, basis, rows
        self._centre, self._spread = centre, spread
        self._tested: tuple[bytes, Mask] | None = None

    def is_needed(self, theta: Floats, singular: bool, separable: bool) -> bool:
        """Whether an ending, or a lack of progress, at this standard θ may be due to rounding."""
        if kernels.largest(theta) > _LARGE:
            return separable or self._loses_digits
        if not (singular or separable):
            return False
        held = np.maximum(self._standard.l2, self._standard.l1)[1:] > _FIRM
        return not held.all() and self._loses_digits

    def blurs(self, theta: Floats) -> bool:
        """Whether the model of this standard θ has scores with under six decimals."""
        offsets, most = self._centre / self._spread, _COST_DIGITS / _ROUNDING
        # The first test only spares ordinary fits the second.
        may = kernels.largest(theta) * kernels.largest(offsets) > most
        return may and kernels.largest(theta[1:] * offsets) > most

    def start(self, theta: Floats) -> Floats:
        """The model's weights for a standard θ, or zeros if those do better."""
        weights = np.empty(len(theta))
        kernels.to_data_units(theta, self._centre, self._spread, weights)
        return weights if self._costs(weights)[1] < math.log(2) else np.zeros(len(theta))

    def cost(self, weights: Floats) -> float:
        return self._costs(weights)[0]

    def step(self, weights: Floats, last_gain: float) -> tuple[float, float, Status | None]:
        """Takes one step in place. Returns its predicted gain, its length and any ending."""
        objective, (cost, worst) = self._objective, self._costs(weights)
        penalised = objective.l2.any() or objective.l1.any()
        if not penalised and worst * objective.cases < -math.log(CONFIDENT):
            return 0.0, 0.0, Status.SEPARABLE
        margins, noise = objective.margins(weights), worst - cost
        move, gain, strengths = self._move(weights, margins)
        rises = objective.margins(move)
        # A small gain proves nothing: a far row can hold the others back until its own loss is
        # 1e-30. If no row that counts moves by ½, the step solves the dual problem, and that does.
        settled = gain < 1e-12 * cost and (rises[margins < 700] < 0.5).all()
        length = self._search(weights, move, gain, worst + min(noise, _COST_DIGITS * cost))
        if settled and noise < _COST_DIGITS * cost and self._sees_all(strengths):
            return gain, length, Status.CONVERGED
        if length == 1:
            # The gain may be all noise while a far row is still being pushed out of the way.
            rising = (np.abs(objective.margins(weights) - margins - 1) < 0.5) & (rises > 0.5)
            stuck = settled or (last_gain / 2 < gain < 100 * noise**2 and not rising.any())
        else:
            stuck = settled or bool((length * np.abs(rises) < 1e-3 * (1 + np.abs(margins))).all())
        crawling = last_gain / 10 < gain < 1e-6 / objective.cases
        if not penalised and (stuck or crawling) and self.separable(weights).any():
            return gain, length, Status.SEPARABLE
        return gain, length, Status.ROUNDING if stuck else None

    def separable(self, weights: Floats) -> Mask:
        """The separable rows, among those that these weights are sure of."""
        margins = self._lowest_margins(weights)
        sure = margins > (0 if (margins > 0).all() else CONTESTED_MARGIN)
        if self._tested is None or self._tested[0] != sure.tobytes():
            self._tested = sure.tobytes(), separable_among(self._basis, self._rows, sure)
        return self._tested[1]

    @cached_property
    def _loses_digits(self) -> bool:
        """Whether there are powers, or an input with values far outside its usual ones."""
        if not self._basis.is_linear:
            return True
        sample = self._rows.x[:: len(self._rows) // 100 + 1]
        usual = usual_sizes((sample - np.median(sample, axis=0)).T)
        return bool((self._spread / 1e4 > usual).any())

    @cached_property
    def _objective(self) -> Objective:
        """The cost as a function of the model's weights."""
        unit, inputs = np.append(1.0, self._spread), len(self._spread)
        design = shifted_design(self._basis, self._rows, np.zeros(inputs), np.ones(inputs))
        l2, l1 = self._standard.l2 * unit * unit, self._standard.l1 * unit
        return Objective(design, l2, l1, counts=self._rows.counts)

    @cached_property
    def _repeats(self) -> int:
        return len(repeated_terms(self._basis, self._rows.x, np.ones(len(self._rows), dtype=bool)))

    def _sees_all(self, strengths: Floats) -> bool:
        """Whether every direction that the step could not measure changes no score at all."""
        weak = int(np.count_nonzero(strengths < _WEAK))
        return weak == 0 or weak <= self._repeats

    def _lowest_margins(self, weights: Floats) -> Floats:
        errors = _ROUNDING * np.abs(weights) @ np.abs(self._objective.design)
        return np.asarray(self._objective.margins(weights) - errors)

    def _costs(self, weights: Floats) -> tuple[float, float]:
        """The cost, and about the most that rounding could make it for a user of the model."""
        objective = self._objective
        with np.errstate(over="ignore", invalid="ignore"):
            penalty = (objective.l2 * np.abs(weights) / 2 + objective.l1) @ np.abs(weights)
            worst = objective.mean(np.logaddexp(0, -self._lowest_margins(weights))) + penalty
        return float(objective.costs(weights[None])[0]), float(worst)

    def _search(self, weights: Floats, move: Floats, gain: float, highest: float) -> float:
        for length in 0.5 ** np.arange(100.0):
            progress.report()
            trial = weights + length * move
            if self._costs(trial)[1] <= highest * (1 + 1e-14) - 1e-4 * length * gain:
                moved, weights[:] = (trial != weights).any(), trial
                return float(length * moved)
        return 0.0

    def _move(self, weights: Floats, margins: Floats) -> tuple[Floats, float, Floats]:
        """Newton's move, its predicted gain, and the relative singular values behind it."""
        objective, gradient = self._objective, np.empty(len(weights))
        objective.evaluate(weights, gradient)
        deviations = deviations_of(margins, objective.counts) / math.sqrt(objective.cases)
        root = np.diag(np.sqrt(objective.l2))  # of the Hessian, which would square the condition
        for first in range(0, objective.rows, _ROWS_AT_ONCE):
            progress.report()
            rows = slice(first, first + _ROWS_AT_ONCE)
            weighted = objective.design[:, rows] * deviations[rows]
            root = np.asarray(np.linalg.qr(np.vstack([root, weighted.T]), mode="r"))
        unit = np.abs(root).max(axis=0)
        unit[unit == 0] = 1
        root, slope, l1 = root / unit, gradient / unit, objective.l1 / unit
        free = (weights != 0) | (np.abs(slope) >= l1)  # the L1 penalty holds the others at 0
        _, strengths, axes = np.linalg.svd(root[:, free])
        if l1.any():
            move = lasso_move(root.T @ root, slope, weights * unit, l1)
            gain = -slope @ move - l1 @ (np.abs(weights * unit + move) - np.abs(weights * unit))
            move = np.where(weights * unit + move == 0, -weights, move / unit)
            return move, abs(float(gain)), strengths / strengths[0] * (_WEAK / _WEAK_SQUARED)
        seen = strengths > _NOISE * strengths[0]
        pulls = axes[seen] @ slope / strengths[seen]
        move = -(pulls / strengths[seen]) @ axes[seen] / unit
        return move, float(pulls @ pulls), strengths / strengths[0]
