"""Two classes of numbers, tall and wide."""

import statistics

from tests.benchmarks.measuring import correlated
from tests.benchmarks.peers import compare

TALL = ((10_000, 20), (1_000_000, 2), (500_000, 20), (100_000, 100))


def run():
    ratios = [compare(f"fit {n:,}×{d}", *correlated(n, d), target=3) for n, d in TALL]
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.1f}× faster (≥ 5×)")
    for n, d in ((100, 2), (20_000, 300), (5000, 800)):
        compare(f"fit {n:,}×{d}", *correlated(n, d))
    compare("300×1,500 with L2", *correlated(300, 1500), l2=1)
    compare("300×1,500 with L1", *correlated(300, 1500), l1=5)
