"""The stated limits, each in a process whose memory is capped. Linux only."""

import subprocess
import sys

CAP_GB = 6
FIT = """
import resource, sys, time
import numpy as np
import logreg_gui
cap, rows, features, degree = map(int, sys.argv[1:])
resource.setrlimit(resource.RLIMIT_DATA, (cap << 30, cap << 30))
logreg_gui.fit(np.arange(8.0)[:, None], [0, 1] * 4)
rng = np.random.default_rng(0)
x = rng.random((rows, features))
y = rng.logistic(size=rows) < 4 * (x[:, 0] - x[:, 1])
start = time.perf_counter()
try:
    outcome = logreg_gui.fit(x, y, degree=degree).status
except logreg_gui.InputError as error:
    outcome = f"refused ({str(error).split('; ')[-1].split('. ')[0]})"
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
print(f"{outcome} in {time.perf_counter() - start:.2f} s, peak {peak:.1f} GB")
"""


def run():
    for rows, features, degree in (
        (10_000_000, 25, 1),
        (125_000, 2000, 1),
        (3_800_000, 2, 10),
        (10_000_001, 2, 1),
        (1000, 2001, 1),
        (4_000_000, 2, 10),
    ):
        print(f"{rows:,}×{features}, degree {degree}, under {CAP_GB} GB: ", end="", flush=True)
        numbers = map(str, (CAP_GB, rows, features, degree))
        subprocess.run([sys.executable, "-c", FIT, *numbers], check=True)
