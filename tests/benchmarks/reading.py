"""The table reader against pandas.read_csv that is told how the file is laid out."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from logreg_gui.files.reading import read_table
from tests.benchmarks.measuring import medians, within

ROWS, COPIES = 1_000_000, 20


def write_table(path, columns, with_text, **layout):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(ROWS // COPIES, columns - 1))).add_prefix("x")
    frame["y"] = rng.choice(["no", "yes"] if with_text else [0, 1], len(frame))
    if with_text:
        frame.loc[::50, "x0"] = np.nan
    header, body = frame.to_csv(index=False, float_format="%.6f", **layout).split("\n", 1)
    path.write_text(f"{header}\n{body * COPIES}", newline="")


def run():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for what, columns, with_text, layout in (
            ("3 columns of numbers", 3, False, {}),
            ("3 columns, gaps and a text label", 3, True, {}),
            ("8 columns, decimal commas", 8, False, {"sep": ";", "decimal": ","}),
            ("5 columns between spaces", 5, False, {"sep": " "}),
            ("11 columns of numbers", 11, False, {}),
            ("21 columns of numbers", 21, False, {}),
        ):
            write_table(path, columns, with_text, **layout)
            times = medians(partial(read_table, path), partial(pd.read_csv, path, **layout))
            within(f"read {what}", *times, "pandas.read_csv", 1)
        numbers = np.random.default_rng(0).integers(10**8, size=ROWS // 5).tolist()
        for what, cell, layout in (
            ("free text", "some free text, number {}", {}),
            ("categories", "level {!s:.2}", {}),
            ("thousands marks", "{:,}", {"thousands": ","}),
            ("quoted line breaks", "one line\nand another", {}),
        ):
            cells = [cell.format(number) for number in numbers]
            pd.DataFrame({"x": numbers, "cell": cells, "y": 1}).to_csv(path, index=False)
            times = medians(partial(read_table, path), partial(pd.read_csv, path, **layout))
            within(f"read {what}", *times, "pandas.read_csv", 2)
