import statistics
import time

import numpy as np


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*rivals, budget=1.5, rounds=3):
    """The median time of each. They take turns, so that a busy moment harms them alike."""
    first = [seconds(work) for work in rivals]
    times = [[] for _ in rivals]
    for _ in range(rounds):
        for work, once, taken in zip(rivals, first, times, strict=True):
            time.sleep(0.15)  # BLAS threads spin for a while after their work
            repeats = int(min(max(budget / rounds / max(once, 1e-6), 1), 300))
            taken += [seconds(work) for _ in range(repeats)]
    return [statistics.median(taken) for taken in times]


def duration(value):
    unit, name = next(
        (u, n)
        for u, n in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
        if value >= u or u == 1e-9
    )
    return f"{value / unit:.3g} {name}"


def faster(what, ours, theirs, peer, target):
    _line(
        what,
        ours,
        theirs,
        peer,
        f"{theirs / ours:.1f}× faster",
        f"≥ {target}×",
        theirs / ours >= target,
    )
    return theirs / ours


def within(what, ours, base, peer, target):
    _line(
        what, ours, base, peer, f"{ours / base:.2f}× as long", f"≤ {target}×", ours / base <= target
    )


def _line(what, ours, theirs, peer, ratio, target, met):
    verdict = "" if met else "  MISSED"
    times = f"{duration(ours):>9} | {duration(theirs):>9} {peer:<26}"
    print(f"{what:<46} {times} | {ratio:>14} ({target}){verdict}", flush=True)


def correlated(rows, features, seed=0, strength=2.0, intercept=0.3):
    """Neighbouring features correlate at 0.6, and the classes come from a true model."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, features))
    for j in range(1, features):
        x[:, j] = 0.6 * x[:, j - 1] + 0.8 * x[:, j]
    z = x @ rng.normal(size=features)
    z = z * strength / z.std() + intercept
    return x, (rng.logistic(size=rows) < z).astype(float)
