"""Whole processes: starting the window, `logreg fit`, `logreg predict`, and peak memory."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from tests.benchmarks.measuring import correlated, faster, medians, within
from tests.benchmarks.reading import write_table

BARE_WINDOW = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
import pyqtgraph as pg
app = QApplication([])
window = QMainWindow()
window.setCentralWidget(pg.PlotWidget())
window.resize(1280, 720)
window.show()
window.grab()
os._exit(0)
"""
OUR_WINDOW = """
import os
from logreg_gui import launch
launch._run(lambda window, _: (window.grab(), os._exit(0)))
"""
SCRIPT = """
import sys
import pandas as pd
from sklearn.linear_model import LogisticRegression
table = pd.read_csv(sys.argv[1], sep="\\t", header=None)
x, y = table.iloc[:, :-1], table.iloc[:, -1]
model = LogisticRegression(C=float("inf"), tol=1e-6).fit(x, y)
print(model.intercept_, model.coef_, model.score(x, y))
"""
POLARS_SCRIPT = """
import sys
import polars as pl
table = pl.read_csv(sys.argv[1])
z = pl.sum_horizontal(pl.col(name) * 0.1 for name in table.columns[:-1]) + 0.3
table = table.with_columns(probability=1 / (1 + (-z).exp()), prediction=(z >= 0).cast(pl.Int8))
table.write_csv(sys.argv[2])
"""
MEMORY = """
import re, sys
import numpy as np
import logreg_gui
def peak():  # not getrusage's, which starts from that of the parent
    return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
logreg_gui.fit(np.arange(8.0)[:, None], [0, 1] * 4)
idle = peak()
x, y = np.load(sys.argv[1]), np.load(sys.argv[2])
logreg_gui.fit(x, y).accuracy
print((peak() - idle) / x.nbytes)
"""


def run():
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"XDG_CONFIG_HOME": folder}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # installed packages have their bytecode

        def call(*command):
            return subprocess.run(command, check=True, capture_output=True, env=environment).stdout

        python = partial(call, sys.executable, "-c")
        logreg = partial(call, Path(sys.executable).with_name("logreg"))
        ours, bare = medians(lambda: python(OUR_WINDOW), lambda: python(BARE_WINDOW), rounds=7)
        within("start to a painted window", ours, bare, "bare pyqtgraph window", 1.5)
        path = Path(folder, "points.txt")
        for rows in (100, 1_000_000):
            np.savetxt(path, np.column_stack(correlated(rows, 2)), "%.6f\t%.6f\t%d")
            ours, theirs = medians(
                partial(logreg, "fit", path), partial(python, SCRIPT, path), rounds=5
            )
            faster(f"logreg fit, {rows:,} rows", ours, theirs, "pandas and scikit-learn", 2)
        model, scored = Path(folder, "model.json"), Path(folder, "scored.csv")
        write_table(path, 11, with_text=False)
        logreg("fit", path, "-o", model)
        predict = partial(logreg, "predict", model, path, "-o", scored)
        times = medians(predict, partial(python, POLARS_SCRIPT, path, scored), rounds=5)
        within("logreg predict, 1,000,000×11", *times, "a polars script", 1.5)
        files = Path(folder, "x.npy"), Path(folder, "y.npy")
        for file, values in zip(files, correlated(1_000_000, 20), strict=True):
            np.save(file, values)
        peak = float(python(MEMORY, *files))
        print(f"Peak memory of a 1,000,000×20 fit, with the data: {peak:.2f}× the data (≤ 3×)")
