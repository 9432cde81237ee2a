"""The weights at step 0."""

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.problem import Problem

_FAR_SCORE = 3.0
"""The root mean square of a far start's scores: sure of itself, but not yet flat."""
_AGAINST = 0.45
"""How much a far start leans the wrong way. Wholly the wrong way, it would flip and not swing."""
_DRAWS, _MOST_TO_SWING = 20, 40


def starting_theta(problem: Problem, init: str, seed: int) -> Floats:
    # Noise in so many weights would hide the words or the pictures that training brings out.
    is_wide = problem.is_sparse or (problem.outputs > 1 and problem.width > _MOST_TO_SWING)
    if init == "zeros" or (init == "far" and is_wide):
        return np.zeros(problem.terms)
    if init == "ones":
        # Scaled, a constant term is 0 in every row, so nothing would ever move its weight.
        row = np.concatenate([[1.0], ~(problem.constant & problem.settings.scale)])
        return np.tile(row, problem.outputs)
    # Drawn for standardised terms, so that the first boundary crosses the data at any scale.
    rng = np.random.default_rng(seed)
    return problem.from_standard(_far(problem, rng) if init == "far" else _random(problem, rng))


def _random(problem: Problem, rng: "np.random.Generator") -> Floats:
    theta = rng.normal(size=(problem.outputs, problem.width))
    theta[:, 0] *= 0.3
    for row in theta:
        row[1:] *= 1.5 / np.linalg.norm(row[1:]) if problem.width > 1 else 0
        row[1:][problem.constant] = 0
    return np.ravel(theta - theta.mean(axis=0) if problem.outputs > 1 else theta)


def _far(problem: Problem, rng: "np.random.Generator") -> Floats:
    """A random boundary that lies across the right one, and gets at most half of the rows right."""
    objective, uphill = problem.standard, np.empty(problem.terms)
    objective.evaluate(np.zeros(problem.terms), uphill)
    weights = np.arange(problem.terms) % problem.width > 0
    uphill = _unit(uphill[weights])
    for _ in range(_DRAWS):
        theta = _random(problem, rng)
        across = _unit(theta[weights] - uphill * (uphill @ theta[weights]))
        theta[weights] = across + _AGAINST * uphill
        margins = objective.margins(theta)
        margins = margins.reshape(objective.rows, -1)
        theta *= _FAR_SCORE / (np.sqrt(objective.mean(np.mean(margins**2, axis=1))) or 1)
        if objective.mean(1.0 * (margins.min(axis=1) > 0)) <= 0.5:
            break
    return theta


def _unit(vector: Floats) -> Floats:
    """Scaled to length 1, or zeros if it is only rounding noise."""
    length = float(np.linalg.norm(vector))
    return vector / length if length > 1e-12 else np.zeros(len(vector))
