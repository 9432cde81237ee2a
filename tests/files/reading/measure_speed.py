"""Compares the reader with pandas.read_csv: python tests/files/reading/measure_speed.py"""

import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from logreg_gui.files.reading import read_table

ROWS = 1_000_000
COPIES = 20


def write_table(path, columns, with_text):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(ROWS // COPIES, columns - 1))).add_prefix("x")
    frame["y"] = rng.choice(["no", "yes"] if with_text else [0, 1], len(frame))
    if with_text:
        frame.loc[::50, "x0"] = np.nan
    header, body = frame.to_csv(index=False, float_format="%.6f").split("\n", 1)
    path.write_text(f"{header}\n{body * COPIES}", newline="")


def seconds(read, path):
    return timeit.timeit(partial(read, path), timer=time.process_time, number=1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for columns in (3, 21):
            for with_text in (False, True):
                write_table(path, columns, with_text)
                runs = [(seconds(read_table, path), seconds(pd.read_csv, path)) for _ in range(4)]
                ours, theirs = np.min(runs, axis=0)
                kind = "gaps and a text label" if with_text else "numbers"
                print(f"{columns} columns, {kind}: {ours:.2f} s, {ours / theirs:.1f}× pandas")
