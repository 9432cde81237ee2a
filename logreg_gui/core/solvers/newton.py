"""Newton's method as a solver. It takes the same path at any scale, so it works standardised."""

from functools import partial

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.limits import MAX_ROWS, MAX_TERMS
from logreg_gui.core.model.model import Model, log_losses
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.problem.newton_method import DEFAULT_STEPS
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import COST, STEP, THETA, Status
from logreg_gui.core.solvers.base import NUMBER, VECTOR, MemoryPart, Solver, StepExplanation


class Newton(Solver):
    name, title, order = "newton", "Newton", 6
    summary = "Uses the cost's curvature, and arrives in a few steps."
    memory = {  # as `NewtonMethod` lays it out
        **dict.fromkeys(("cost", "gain", "length"), NUMBER),
        **{"every": MemoryPart(0, whole=(0, MAX_ROWS)), "ending": MemoryPart(0, whole=(0, 3))},
        **dict.fromkeys(("theta", "gradient", "anchor"), VECTOR),
    }
    supports_l1, proves_convergence, needs_scaling = True, True, False
    default_init, default_steps = "zeros", DEFAULT_STEPS

    def __init__(self, problem: Problem, settings: SolverSettings) -> None:
        super().__init__(problem, settings)
        self._method = problem.newton()
        self._memory = slice(THETA + problem.terms, None)
        self.step_work = problem.standard.work * (2 + min(problem.terms, MAX_TERMS) // 8) + 100_000

    def begin(self, state: Floats) -> None:
        self._method.start(self.problem.to_standard(self.theta(state)), state[self._memory])
        state[COST] = self._method.cost(state[self._memory])

    def step(self, state: Floats) -> bool:
        memory = state[self._memory]
        if self._method.ending(memory):
            return False
        theta, problem = self._method.step(memory), self.problem
        careful = self._method.is_careful(memory)
        self.theta(state)[:] = (problem.from_weights if careful else problem.from_standard)(theta)
        state[STEP] += 1
        state[COST] = self._method.cost(memory)
        return True

    def own_ending(self, state: Floats) -> Status | None:
        return self._method.ending(state[self._memory])

    def model(self, state: Floats, threshold: float = 0.5) -> Model:
        if not self._method.is_careful(state[self._memory]):
            return super().model(state, threshold)
        weights = self.part(state, "theta")  # they have digits that θ cannot hold
        return Model(self.problem.basis, float(weights[0]), weights[1:].copy(), threshold)

    def test_costs(self, states: Floats) -> Floats:
        costs, test = super().test_costs(states), self.problem.data.test
        for position, state in enumerate(states):
            if test and self._method.is_careful(state[self._memory]):
                with np.errstate(over="ignore", invalid="ignore"):
                    costs[position] = test.mean(
                        log_losses(self.model(state).scores(test.x), test.y)
                    )
        return costs

    def explain(self, before: Floats, after: Floats) -> StepExplanation:
        objective, theta = self.problem.objective, self.theta(before)
        columns = {"gradient": np.empty(len(theta))}
        objective.evaluate(theta, columns["gradient"])
        length = self._method.length(after[self._memory])
        columns["move"] = move = (theta - self.theta(after)) / (length or 1)
        update, sampling = "w = w - rate * move", self._method.sampling
        told = partial(StepExplanation, "new = old − rate × move", columns, length or 1.0)
        if sampling.jumps and before[STEP] == 0 and not length:
            note = "The move leads to the best weights for a sample of the rows."
        elif self.problem.settings.firth and not length:
            note = "Firth's cost has a second, lower minimum, and the move leads there."
        elif objective.l1.any():
            note = "The move minimises the cost's quadratic model plus the L1 penalty."
        elif objective.prefers_products:
            note = "H × move = gradient, solved roughly and without forming the Hessian H."
        elif sampling.jumps:
            note = "H × move = gradient, with the Hessian H from a sample or an earlier step."
        elif objective.y is not None or objective.counts is not None or self.problem.settings.firth:
            note = "H × move = gradient, where H is the Hessian."
        elif not _solves(hessian := objective.hessian(theta), columns["gradient"], move):
            note = "H × move = gradient, solved with extra care because H is nearly singular."
        else:
            rows = "; ".join(", ".join(f"{h:.5g}" for h in row) for row in hessian[:4, :4])
            note = "H × move = gradient, where H is the Hessian."
            note = (
                f"H × move = gradient, with the Hessian H = [{rows}]." if len(theta) <= 4 else note
            )
            curvature = "H = X.T * (p * (1 - p)) @ X / len(y)" + " + np.diag(l2)" * bool(
                objective.l2.any()
            )
            return told(note=note, code=(curvature, "move = np.linalg.solve(H, gradient)", update))
        code = "# The move is given: it takes many more lines.", update
        return told(note=note, code=code, given={"move": move})


def _solves(hessian: Floats, gradient: Floats, move: Floats) -> bool:
    """Whether a plain solve gives this move, so that its few lines tell the truth."""
    if not (np.isfinite(hessian).all() and np.linalg.cond(hessian) < 1e9):
        return False
    return np.allclose(np.linalg.solve(hessian, gradient), move, rtol=1e-7, atol=1e-11)
