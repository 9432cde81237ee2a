"""The settings of a stochastic solver, in the form that its kernel takes."""

from typing import NamedTuple

DECAY_STEPS = 1000
"""A decaying rate has halved after this many steps."""
ADAM_MEAN, ADAM_SQUARE, ADAM_EPSILON = 0.9, 0.999, 1e-8


class SgdParameters(NamedTuple):
    rate: float
    decay: bool
    book_schedule: bool
    batch_size: int
    shuffle: bool
    seed: int
    adam: bool
    largest_gradient: float
    """No row's loss has a steeper slope than this."""
