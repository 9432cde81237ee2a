"""Reasons why a solver did not get to the best weights."""

from dataclasses import replace

import numpy as np

from logreg_gui.core.evaluation.causes import rounding_cause
from logreg_gui.core.messages import Kind, Message
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import COST, Status
from logreg_gui.core.solvers.catalogue import build_solver
from logreg_gui.core.training.advice.advice import Advice, Fix, advise, finish_with_newton
from logreg_gui.core.training.presets import preset_for
from logreg_gui.core.training.run import Frame
from logreg_gui.core.training.runner import ending_at

_BADLY_SCALED = 30
_FAR_TOO_SLOW = 30
_AS_GOOD_AS_BEST = 1e-9


def diverged(frame: Frame) -> Advice | None:
    if frame.status is not Status.DIVERGED:
        return None
    text = (
        "The rate {rate:g} is too high: each step overshot further than "
        "the last, so training stopped with the last finite weights."
    )
    return advise(text, "diverged", _automatic_rate(frame), rate=frame.segment.solver.rate)


def oscillating(frame: Frame) -> Advice | None:
    rate = frame.segment.settings.rate
    if rate is None or _rate_ratio(frame) <= 2 or not _fell_short(frame):
        return None
    if frame.segment.solver.stochastic:
        costs = frame.segment.trace.columns[COST]
        recent = costs[len(costs) // 2 :]
        gap = float(np.median(recent)) - frame.problem.optimum.cost
        swings = len(recent) > 20 and gap > 0.05 and np.abs(np.diff(recent)).sum() > 10 * gap
        # A schedule may have brought a high rate down by now.
        swings = swings and frame.cost - frame.problem.optimum.cost > 0.05
    else:
        runner = frame.segment.runner(frame.record)
        costs = np.array([runner.replay(runner.step + 1)[COST] for _ in range(12)])
        swings = bool((np.diff(costs) > 1e-9 * costs[1:]).any())
    if not swings:
        return None
    text = "The rate {rate:g} is too high: the steps overshoot, so the cost jumps up and down."
    return advise(text, "oscillating", _automatic_rate(frame), rate=rate)


def unscaled(frame: Frame) -> Advice | None:
    if not (frame.segment.solver.needs_scaling and _badly_scaled(frame) and _fell_short(frame)):
        return None
    text = (
        "The features are unscaled, so no one rate suits every weight and the descent crawls: "
        "{gap}."
    )
    return advise(text, "unscaled", _automatic_rate(frame), gap=_how_far(frame))


def too_slow(frame: Frame) -> Advice | None:
    if _rate_ratio(frame) * _FAR_TOO_SLOW > 1 or not _fell_short(frame):
        return None
    text = "The rate {rate:g} is too low to get far: {gap}."
    rate = frame.segment.settings.rate
    return advise(text, "too-slow", _automatic_rate(frame), rate=rate, gap=_how_far(frame))


def stopped_short(frame: Frame) -> Advice | None:
    if not _fell_short(frame):
        return None
    problem, fix = frame.problem, finish_with_newton(frame.problem.settings)
    newton_is_stuck = frame.status is Status.ROUNDING and frame.segment.solver.proves_convergence
    if newton_is_stuck or not problem.optimum.is_known:
        return _beyond_precision(frame)
    if preset_for(problem.settings, frame.segment.settings) and problem.optimum.exists:
        text = "The textbook stops here, short of the optimum: {gap}."
        return advise(text, "stopped-short", fix, Kind.NOTE, gap=_how_far(frame))
    if problem.optimum.separable is not None:
        text = (
            "The classes can be separated, but the steps ran out before every separable point "
            "was confidently on its side."
        )
    elif frame.status is Status.ROUNDING:
        text = "Rounding errors stopped this solver before the optimum: {gap}."
    else:
        text = "The steps ran out before the optimum: {gap}."
    return advise(text, "stopped-short", fix, gap=_how_far(frame))


def _beyond_precision(frame: Frame) -> Advice | None:
    """Offers the first change that is seen to bring the best weights within reach."""
    model, solver = frame.problem.settings, frame.segment.settings
    changes = [] if model.scale else [("Scale the features", replace(model, scale=True))]
    changes += [
        (Message("Try degree {degree}", degree=degree), replace(model, degree=degree))
        for degree in range(model.degree - 1, 1, -1)
    ]
    changes.append(
        ("Add a penalty", replace(model, l2=max(1.0, model.l2), scale=True, firth=False))
    )
    for label, settings in changes:
        if Problem(frame.data, settings).optimum.exists:
            fix = Fix(label, settings, solver)
            return advise("{cause}", "ill-posed", fix, cause=rounding_cause(frame.result))
    return None


def _fell_short(frame: Frame) -> bool:
    if frame.status is Status.CONVERGED:
        return False
    optimum = frame.problem.optimum
    if optimum.separable is not None and optimum.separable.all():
        return ending_at(frame.problem, frame.theta) is None
    # A stochastic solver ends by jittering near the optimum; that is its nature, not a fault.
    if frame.segment.solver.stochastic:
        return frame.cost - optimum.cost > max(0.005, 0.02 * optimum.cost)
    if optimum.exists and frame.cost - optimum.cost < _AS_GOOD_AS_BEST:
        return False
    if optimum.separable is not None and frame.segment.last_step < frame.segment.limit:
        return frame.status is None
    return True


def _how_far(frame: Frame) -> Message:
    cost, best = frame.cost, frame.problem.optimum.cost
    if not frame.problem.optimum.is_known:
        return Message("the cost is still {cost:.4g}", cost=cost)
    if (gap := max(cost - best, 1e-16)) < 1e-4:
        return Message("the cost is within {gap:.1g} of the best possible", gap=gap)
    text = "the cost is {cost:.4g} and the best possible is {best:.4g}"
    return Message(text, cost=cost, best=best)


def _rate_ratio(frame: Frame) -> float:
    """The chosen rate over the safe one, 1/L."""
    settings = frame.segment.settings
    if settings.rate is None:
        return 1.0
    automatic = build_solver(frame.problem, replace(settings, rate=None, init=None)).rate
    return settings.rate / automatic if automatic else 1.0


def _badly_scaled(frame: Frame) -> bool:
    problem = frame.problem
    if problem.settings.scale or problem.data.coding.has_words:
        return False
    return bool(problem.term_sizes().max() > _BADLY_SCALED * problem.spread.min(initial=1.0))


def _automatic_rate(frame: Frame) -> Fix:
    model = frame.problem.settings
    solver = replace(frame.segment.settings, rate=None, steps=None, epochs=None, schedule="decay")
    if _badly_scaled(frame):
        return Fix("Scale the features", replace(model, scale=True), solver)
    return Fix("Use the automatic rate", model, solver)
