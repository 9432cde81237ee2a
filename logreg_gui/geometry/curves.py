"""A run's recorded numbers as curves against the step or the epoch."""

from collections.abc import Callable

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.leg import Leg
from logreg_gui.core.run import Run
from logreg_gui.core.state import COST, STEP, THETA
from logreg_gui.geometry.decimation import envelope

Series = Callable[[Leg], Floats]
"""A value for each record of a leg."""

_BINS = 500
_SHARES = np.linspace(0, 1, _BINS)


def costs(leg: Leg) -> Floats:
    return leg.trace.columns[COST, :]


def held_out_costs(leg: Leg) -> Floats:
    return leg.trace.columns[-1, :]


def parameter(position: int) -> Series:
    """In the solver's coordinates."""
    return lambda leg: leg.trace.columns[THETA + position]


def curve(run: Run, series: Series, log_steps: bool = False) -> tuple[Floats, Floats]:
    """Steps and values, thinned for a linear or a logarithmic step axis."""
    last = max(run.last_step, 1)
    edges = last**_SHARES if log_steps else last * _SHARES
    pieces = []
    for start, leg in zip(run.starts, run.legs, strict=True):
        steps, values = envelope(leg.trace.columns[STEP], series(leg), edges - start)
        pieces.append((steps + start, values))
    return np.concatenate([p[0] for p in pieces]), np.concatenate([p[1] for p in pieces])


def epoch_knots(run: Run) -> tuple[Floats, Floats]:
    """The steps at which legs meet and the epochs there, to interpolate between."""
    lengths = [leg.last_step / leg.solver.steps_per_epoch for leg in run.legs]
    first = run.first_step / run.legs[0].solver.steps_per_epoch
    return np.array([*run.starts, run.last_step], dtype=float), np.cumsum([first, *lengths])


def path(leg: Leg, positions: tuple[int, int], until: float = np.inf) -> Floats:
    """Two parameters at up to about a thousand records, the early ones most densely."""
    columns = leg.trace.columns
    count = int(np.searchsorted(columns[STEP], until, side="right"))
    picks = np.arange(min(count, 2 * _BINS))
    if count > 2 * _BINS:
        picks = np.concatenate(
            [picks[:_BINS], (_BINS * ((count - 1) / _BINS) ** _SHARES).round()]
        ).astype(int)
    return np.column_stack([columns[THETA + position, picks] for position in positions])
