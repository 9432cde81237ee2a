"""A solver's state is one flat array: step, cost, the parameters θ, then the solver's memory.

It holds everything that the next step depends on, so a recorded state is also a checkpoint.
θ[0] is the intercept.
"""

STEP = 0
COST = 1
THETA = 2
LARGEST_SQUARED_NORM = 1e300
"""A step that would take θ past this is not taken."""
