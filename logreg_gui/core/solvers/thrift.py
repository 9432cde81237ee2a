"""When Newton's method may do without a fresh Hessian of all the rows.

`every` is as in `Objective`. A `gain` is the fall in cost that a step predicts.
"""

from logreg_gui.core.objective import Objective

_FAR_OFF = 0.02
"""While a step gains more than this share of the cost, a rough Hessian does as well as any."""


class Thrift:
    def __init__(self, objective: Objective) -> None:
        rows, terms, whole = objective.rows, objective.terms, objective.every == 1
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
