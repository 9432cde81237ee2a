"""Newton's method on a standardised objective, with its own test of when to stop.

Where Hessians are slow to compute it takes shortcuts (see `HessianSampling`). The gradient,
and so the answer, always comes from all the rows.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Mask
from logreg_gui.core.problem import kernels
from logreg_gui.core.problem.careful_newton import CarefulNewton
from logreg_gui.core.problem.conjugate_gradients import ImplicitCurvature
from logreg_gui.core.problem.curvature import Curvature
from logreg_gui.core.problem.general_objective import GeneralObjective
from logreg_gui.core.problem.lasso import lasso_move
from logreg_gui.core.problem.line_search import backtrack, rounding
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.separation import CONFIDENT, separable_rows
from logreg_gui.core.problem.state import Status

DEFAULT_STEPS = 300
AnyCurvature = Curvature | ImplicitCurvature

_ENDINGS = (None, Status.CONVERGED, Status.SEPARABLE, Status.ROUNDING)
_COST, _GAIN, _LENGTH, _EVERY, _ENDING, _VECTORS = range(6)
_FAR_OFF = 0.02
"""While a step gains more than this share of the cost, a rough Hessian does as well as any."""
_CAREFUL = 0
"""In place of `every`: the steps are now `CarefulNewton`'s, and θ is the model's weights."""
_NOISY = 1e-7
"""Such an error in the scores shows in the cost."""
_GAP = 1e-9
"""Without a Hessian, a duality gap below this is the proof of convergence."""


class NewtonMethod:
    """Newton's steps. Its memory is a few numbers, θ, the gradient and the Hessian's θ."""

    def __init__(
        self, objective: Objective, careful: CarefulNewton | None = None, fragile: bool = False
    ) -> None:
        """`fragile` says that a far value may have cost digits, with no careful steps to help."""
        self.objective, self._careful, self.fragile = objective, careful, fragile
        self.memory_size = _VECTORS + 3 * objective.terms
        self._has_l1 = bool(np.count_nonzero(objective.l1))
        self.penalised = objective.is_penalised
        self.sampling = HessianSampling(objective)
        self._factored: tuple[bytes, int, AnyCurvature] | None = None
        self.separable: Mask | None = None

    def start(self, theta: Floats, memory: Floats) -> None:
        own_theta, gradient, anchor = self.vectors(memory)
        own_theta[:] = anchor[:] = theta
        every = self.sampling.first_every
        memory[:_VECTORS] = self.objective.evaluate(own_theta, gradient), math.inf, 0, every, 0

    def vectors(self, memory: Floats) -> tuple[Floats, Floats, Floats]:
        first, terms = _VECTORS, self.objective.terms
        return memory[first : first + terms], memory[first + terms : -terms], memory[-terms:]

    def cost(self, memory: Floats) -> float:
        return float(memory[_COST])

    def length(self, memory: Floats) -> float:
        """The share of Newton's move that the last step took; 0 for the jump to a sample's best."""
        return float(memory[_LENGTH])

    def ending(self, memory: Floats) -> Status | None:
        return _ENDINGS[int(memory[_ENDING])]

    def is_careful(self, memory: Floats) -> bool:
        return memory.item(_EVERY) == _CAREFUL

    def curvature(self, memory: Floats) -> AnyCurvature:
        """The Hessian that the last ordinary step used."""
        anchor, every = self.vectors(memory)[2], int(memory[_EVERY])
        return self._curvature(anchor, every or 1)

    def step(self, memory: Floats) -> Floats:
        """Takes one step in the memory, and returns the new θ."""
        theta, gradient, anchor = self.vectors(memory)
        cost, last_gain, last_length, every, _ = memory[:_VECTORS].tolist()
        sampling, careful = self.sampling, self._careful
        if careful and every == _CAREFUL:
            gain, length, ending = careful.step(theta, last_gain)
            self.separable = careful.separable(theta) if ending is Status.SEPARABLE else None
            memory[:_VECTORS] = careful.cost(theta), gain, length, every, _ENDINGS.index(ending)
            return theta
        if sampling.jumps and last_gain == math.inf and self._jump_to_sample_optimum(memory):
            return theta
        renew, every = sampling.next_hessian(int(every), last_gain / (cost or 1), last_length)
        if renew:
            anchor[:] = theta
        curvature = self._curvature(anchor, every)
        move, gain = self._move(curvature, theta, gradient)
        is_exact = renew and every == 1
        if not is_exact and (
            sampling.is_too_slow(gain, last_gain, cost) or (curvature.singular and every > 1)
        ):
            anchor[:], every = theta, 1
            curvature = self._curvature(anchor, 1)
            move, gain = self._move(curvature, theta, gradient)
        is_unsolved = isinstance(curvature, ImplicitCurvature) and curvature.singular
        if is_unsolved and self.objective.has_hessian:
            curvature = Curvature(self.objective.hessian(theta))
            move, gain = self._move(curvature, theta, gradient)
        noise = rounding(theta)
        settled = gain <= 1e-8 * cost and kernels.negligible(move, theta)
        # With terms that are very alike, rounding stops the progress before that.
        at_the_floor = not settled and last_gain / 4 < gain < noise * noise * 1e4 + 1e-15 * cost
        settled = settled or (at_the_floor and kernels.negligible(move / 20, theta))
        # Among huge parameters every move looks small, but no optimum is worse than θ = 0.
        settled = settled and cost <= self.objective.chance_cost + 1e-9
        length, cost = backtrack(self.objective, theta, cost, move, gain, gradient)
        if settled and isinstance(curvature, ImplicitCurvature):
            settled = curvature.proves(theta, gradient, _GAP)
            at_the_floor = at_the_floor and gain < 1e-24
        stuck = length == 0 or at_the_floor or (settled and curvature.singular)
        if self._is_separable(theta, cost, gain, last_gain, stuck):
            ending = Status.SEPARABLE
        else:
            ending = Status.CONVERGED if settled else Status.ROUNDING if stuck else None
        stalled = curvature.singular and 0.9 * last_gain < gain < 1e-4 * cost
        if careful and (ending or stalled or noise > _NOISY):
            separable = ending is Status.SEPARABLE
            # Every row on its own side is a proof that needs no Hessian.
            proved = separable and cost * self.objective.cases < math.log(2) and noise < _NOISY
            if not proved and careful.is_needed(theta, curvature.singular or stuck, separable):
                theta[:] = careful.start(theta)
                cost, every, ending = careful.cost(theta), _CAREFUL, None
            elif settled and not separable and careful.blurs(theta):
                ending = Status.ROUNDING
        if ending and isinstance(self.objective, GeneralObjective):
            # There are no careful steps for these, so an ending that may be false is not claimed.
            separable = ending is Status.SEPARABLE
            proved = separable and cost * self.objective.cases < math.log(2)
            if noise > _NOISY or (
                self.fragile and not proved and (separable or curvature.singular)
            ):
                ending = Status.ROUNDING
        memory[:_VECTORS] = cost, gain, length, every, _ENDINGS.index(ending)
        return theta

    def solve(self, theta: Floats, enough_gain: float = -math.inf) -> Floats:
        """The memory at the end of a run from θ."""
        memory = np.empty(self.memory_size)
        self.start(theta, memory)
        for _ in range(DEFAULT_STEPS):
            progress.report()
            self.step(memory)
            if memory[_ENDING] or memory[_GAIN] < enough_gain:
                break
        return memory

    def _curvature(self, theta: Floats, every: int) -> AnyCurvature:
        key = theta.tobytes()
        if self._factored is None or self._factored[:2] != (key, every):
            objective = self.objective if every == 1 else self.objective.sampled(every)
            refinable = objective.every == 1 and not self._has_l1 and type(objective) is Objective
            along = partial(objective.hessian_along, theta) if refinable else None
            if isinstance(objective, GeneralObjective) and objective.prefers_products:
                self._factored = key, every, ImplicitCurvature(objective, theta)
            else:
                self._factored = key, every, Curvature(objective.hessian(theta), along)
        return self._factored[2]

    def _move(
        self, curvature: AnyCurvature, theta: Floats, gradient: Floats
    ) -> tuple[Floats, float]:
        """Newton's move, and the fall in cost that the slope predicts for it."""
        if not self._has_l1:
            move = -curvature.solve(gradient)
            if isinstance(self.objective, GeneralObjective):
                move = self.objective.steadied(move, theta)
            return move, abs(float(gradient.dot(move)))
        l1 = self.objective.l1
        if isinstance(curvature, ImplicitCurvature):
            move = curvature.lasso_move(gradient, theta, l1)
        else:
            move = lasso_move(curvature.matrix, gradient, theta, l1)
        return move, abs(float(gradient @ move + l1 @ (np.abs(theta + move) - np.abs(theta))))

    def _jump_to_sample_optimum(self, memory: Floats) -> bool:
        sample = self.objective.sampled(self.sampling.sample_every)
        # A sample may be separable or miss a category; a slight penalty keeps its optimum finite.
        method = NewtonMethod(replace(sample, l2=sample.l2 + 0.1 / sample.rows_used))
        terms = self.objective.terms
        found = method.solve(np.zeros(terms), enough_gain=terms / sample.rows_used)
        best, best_gradient = method.vectors(found)[0], np.empty(terms)
        cost = self.objective.evaluate(best, best_gradient)
        if not cost < memory[_COST]:
            return False
        theta, gradient, _ = self.vectors(memory)
        theta[:], gradient[:] = best, best_gradient
        memory[_COST], memory[_GAIN] = cost, 1e9
        return True

    def _is_separable(
        self, theta: Floats, cost: float, gain: float, last_gain: float, stuck: bool
    ) -> bool:
        if self.penalised:
            return False
        rows = self.objective.cases
        # Near a true minimum the gain collapses. Along a separating direction it only shrinks
        # by a constant factor, and that is the cause to look.
        crawling = last_gain / 10 < gain < 1e-6 / rows
        if cost * rows < -math.log(CONFIDENT) or stuck or (crawling and self.separable is None):
            self.separable = separable_rows(self.objective, theta)
            return bool(self.separable.any())
        return False


class HessianSampling:
    """Decides when Newton's method may do without a fresh Hessian of all the rows.

    `every` is as in `Objective`. A `gain` is the fall in cost that a step predicts.
    """

    def __init__(self, objective: Objective) -> None:
        rows, terms = objective.rows, objective.terms
        whole = objective.may_sample
        self.sample_every = rows // max(1500, 40 * terms, min(rows // 16, 30_000))
        self.jumps = whole and self.sample_every >= 4
        """With many rows, the first step goes to the optimum of a sample."""
        self.wide = whole and not self.jumps and terms >= 32 and rows * terms**2 > 5_000_000
        """With many terms, rough Hessians lead the way and one exact one finishes."""
        self.first_every = 1
        if self.jumps:
            # No more rows than make the Hessian right to 1%, or cost as much as two gradients.
            self.first_every = min(max(1, rows // (15_000 * terms), terms // 32), self.sample_every)
        elif self.wide:
            self.first_every = max(1, rows // (12 * terms))

    def next_hessian(self, every: int, last_share: float, last_length: float) -> tuple[bool, int]:
        """Whether to compute one at the present θ, and from which rows."""
        if self.jumps:
            return last_share > 1e-5, every
        if self.wide and last_share > _FAR_OFF:
            return True, 1 if 0 < last_length < 1 else every
        return not self.wide or every > 1, 1

    def is_too_slow(self, gain: float, last_gain: float, cost: float) -> bool:
        """Whether the shortcut has stopped paying."""
        return gain > 0.05 * last_gain and not (self.wide and last_gain > _FAR_OFF * cost)
