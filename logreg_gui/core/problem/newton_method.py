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
from logreg_gui.core.problem.conjugate_gradients import ImplicitCurvature, Preconditioner
from logreg_gui.core.problem.curvature import Curvature
from logreg_gui.core.problem.general_objective import GeneralObjective
from logreg_gui.core.problem.lasso import lasso_move, working_set
from logreg_gui.core.problem.line_search import backtrack, rounding
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.parallel import one_blas_thread
from logreg_gui.core.problem.separation import CONFIDENT, separable_rows
from logreg_gui.core.problem.state import Status

DEFAULT_STEPS = 300
AnyCurvature = Curvature | ImplicitCurvature

_ENDINGS = (None, Status.CONVERGED, Status.SEPARABLE, Status.ROUNDING)
_COST, _GAIN, _LENGTH, _EVERY, _ENDING, _VECTORS = range(6)
_CAREFUL = 0
"""In place of `every`: the steps are now `CarefulNewton`'s, and θ is the model's weights."""
_NOISY = 1e-7
"""Such an error in the scores shows in the cost."""
_BY_PRODUCTS = 2
"""In place of `every`, where the objective prefers products and they have not failed yet."""
_MOST_IN_A_SET = 1000
_WARM = 1e9
"""In place of the last gain, where there is none and the first step's jump would not help."""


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
        self.trusts_the_gap = self.penalised and not objective.has_hessian
        """Whether a small duality gap ends it, even before every weight has six digits."""
        self.sampling = HessianSampling(objective)
        self._factored: tuple[bytes, int, Curvature] | None = None
        self._guided: tuple[bytes, Preconditioner] | None = None
        self.separable: Mask | None = None
        self._looks_around = True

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

    def flat_directions(self, memory: Floats) -> Floats:
        """Of the Hessian that the last ordinary step used."""
        (theta, gradient, anchor), every = self.vectors(memory), int(memory[_EVERY])
        some = working_set(gradient, anchor, self.objective.l1) if self._has_l1 else ()
        if 0 < len(some) <= _MOST_IN_A_SET:
            found = Curvature(
                self.objective.hessian_among(anchor, np.asarray(some))
            ).flat_directions()
            flat = np.zeros((len(theta), found.shape[1]))
            flat[some] = found
            return flat
        if self._has_l1 or (self.sampling.by_products and every == _BY_PRODUCTS):
            return np.empty((len(theta), 0))
        return self._curvature(anchor, every or 1).flat_directions()

    def step(self, memory: Floats) -> Floats:
        """Takes one step in the memory, and returns the new θ."""
        theta, gradient, anchor = self.vectors(memory)
        cost, last_gain, _, every, _ = memory[:_VECTORS].tolist()
        sampling, careful = self.sampling, self._careful
        if careful and every == _CAREFUL:
            gain, length, ending = careful.step(theta, last_gain)
            self.separable = careful.separable(theta) if ending is Status.SEPARABLE else None
            memory[:_VECTORS] = careful.cost(theta), gain, length, every, _ENDINGS.index(ending)
            return theta
        if sampling.jumps and last_gain == math.inf and self._jump_to_sample_optimum(memory):
            return theta
        curvature, move, gain, every = self._propose(memory)
        noise = rounding(theta)
        settled = gain <= 1e-8 * cost and (self.trusts_the_gap or kernels.negligible(move, theta))
        # With terms that are very alike, rounding stops the progress before that.
        at_the_floor = not settled and last_gain / 4 < gain < noise * noise * 1e4 + 1e-15 * cost
        settled = settled or (at_the_floor and kernels.negligible(move / 20, theta))
        # Among huge parameters every move looks small, but no optimum is worse than θ = 0.
        settled = settled and cost <= self.objective.chance_cost + 1e-9
        length, cost = backtrack(self.objective, theta, cost, move, gain, gradient)
        if isinstance(curvature, ImplicitCurvature):
            if curvature.has_outgrown_its_guide:
                anchor[:] = theta
            is_over = (at_the_floor := at_the_floor and gain < 1e-24) or not length
            is_over |= settled and not self.penalised  # under a penalty, more steps close the gap
            settled = settled and curvature.proves(theta, gradient)
            if is_over and not settled and self.objective.has_hessian:
                memory[:_VECTORS] = cost, _WARM, length, 1, 0  # Hessians must decide
                return theta
        stuck = length == 0 or at_the_floor or (settled and curvature.singular)
        if self._is_separable(theta, cost, gain, last_gain, stuck):
            ending = Status.SEPARABLE
        else:
            ending = Status.CONVERGED if settled else Status.ROUNDING if stuck else None
        stalled = 0.9 * last_gain < gain < 1e-4 * cost and curvature.singular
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
        if ending is Status.CONVERGED and self._looks_around:
            self._try_other_starts(memory)
        return theta

    @one_blas_thread
    def solve(self, theta: Floats, enough_gain: float = -math.inf) -> Floats:
        """The memory at the end of a run from θ, which is 0 or else close to the best."""
        memory = np.empty(self.memory_size)
        self.start(theta, memory)
        memory[_GAIN] = _WARM if theta.any() else math.inf
        for _ in range(DEFAULT_STEPS):
            progress.report()
            self.step(memory)
            if memory[_ENDING] or memory[_GAIN] < enough_gain:
                break
        return memory

    def _propose(self, memory: Floats) -> tuple[AnyCurvature, Floats, float, int]:
        """Newton's move with the fall in cost that it predicts, what it came from, and `every`."""
        (theta, gradient, anchor), objective = self.vectors(memory), self.objective
        cost, last_gain, every = memory[_COST], memory[_GAIN], int(memory[_EVERY])
        curvature: AnyCurvature
        if self._has_l1:
            move, l1 = np.zeros(len(theta)), objective.l1
            some = working_set(gradient, theta, l1)
            if len(some) <= _MOST_IN_A_SET or (objective.has_hessian and every != _BY_PRODUCTS):
                anchor[:], hessian = theta, objective.hessian_among(theta, some)
                move[some] = lasso_move(hessian, gradient[some], theta[some], l1[some])
                curvature = Curvature(hessian)
            else:
                curvature = self._implicit(theta, anchor)
                move = curvature.lasso_move(gradient, theta, l1)
            gain = gradient @ move + l1 @ (np.abs(theta + move) - np.abs(theta))
            return curvature, move, abs(float(gain)), every
        if self.sampling.by_products and every == _BY_PRODUCTS:
            curvature, is_exact = self._implicit(theta, anchor), not objective.has_hessian
        else:
            if renew := not self.sampling.jumps or last_gain > 1e-5 * cost:
                anchor[:] = theta
            every = every if self.sampling.jumps else 1
            curvature, is_exact = self._curvature(anchor, every), renew and every == 1
        move, gain = self._move(curvature, theta, gradient)
        is_slow = self.sampling.jumps and gain > 0.05 * last_gain
        if not is_exact and (is_slow or (curvature.singular and every > 1)):
            anchor[:], every = theta, 1
            curvature = self._curvature(anchor, 1)
            move, gain = self._move(curvature, theta, gradient)
        return curvature, move, gain, every

    def _curvature(self, theta: Floats, every: int) -> Curvature:
        key = theta.tobytes()
        if self._factored is None or self._factored[:2] != (key, every):
            objective = self.objective if every == 1 else self.objective.sampled(every)
            refinable = objective.every == 1 and type(objective) is Objective
            along = partial(objective.hessian_along, theta) if refinable else None
            self._factored = key, every, Curvature(objective.hessian(theta), along)
        return self._factored[2]

    def _implicit(self, theta: Floats, anchor: Floats) -> ImplicitCurvature:
        objective = self.objective
        p = objective.probabilities(theta, rough=True)
        if self._guided is None or self._guided[0] != anchor.tobytes():
            there = p if (anchor == theta).all() else objective.probabilities(anchor, rough=True)
            self._guided = anchor.tobytes(), Preconditioner(objective, there)
        return ImplicitCurvature(objective, p, self._guided[1])

    def _move(
        self, curvature: AnyCurvature, theta: Floats, gradient: Floats
    ) -> tuple[Floats, float]:
        move = self.objective.steadied(-curvature.solve(gradient), theta)
        return move, abs(float(gradient.dot(move)))

    def _try_other_starts(self, memory: Floats) -> None:
        """Goes on from a lower minimum, if the cost has several and one is found."""
        for start in self.objective.other_starts(self.vectors(memory)[0].copy()):
            other = NewtonMethod(self.objective)
            other._looks_around = False
            if (found := other.solve(start))[_COST] < memory[_COST] - 1e-9:
                memory[:] = found
                memory[_GAIN], memory[_LENGTH], memory[_ENDING] = _WARM, 0, 0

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
        memory[_COST], memory[_GAIN] = cost, _WARM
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
        self.by_products = objective.prefers_products
        self.sample_every = rows // max(1500, 40 * terms, min(rows // 16, 30_000))
        self.jumps = objective.may_sample and self.sample_every >= 4 and not self.by_products
        """With many rows, the first step goes to the optimum of a sample."""
        self.first_every = _BY_PRODUCTS if self.by_products else 1
        if self.jumps:
            # No more rows than make the Hessian right to 1%, or cost as much as two gradients.
            self.first_every = min(max(1, rows // (15_000 * terms), terms // 32), self.sample_every)
