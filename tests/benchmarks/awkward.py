"""The fitting comparison on other shapes, and on data that defeats shortcuts."""

import numpy as np

from tests.benchmarks.measuring import correlated
from tests.benchmarks.peers import compare

ROWS, FEATURES = 300_000, 12


def run():
    x, y = correlated(ROWS, FEATURES, seed=1)
    compare("badly scaled", x * np.logspace(-3, 4, FEATURES) + 50, y)
    compare("1% positives", *correlated(ROWS, FEATURES, seed=2, intercept=-6.3))
    rare = np.random.default_rng(3).random(ROWS) < 1e-4
    compare("a category in 1 row of 10,000", np.column_stack([x, rare]), y)
    compare("nearly separable", *correlated(ROWS, FEATURES, seed=4, strength=100))
    compare("sorted by class", x[np.argsort(y)], np.sort(y))
    for rows, features in ((700, 8), (3000, 60), (50_000, 5), (2000, 200)):
        compare(f"fit {rows:,}×{features}", *correlated(rows, features, seed=5))
