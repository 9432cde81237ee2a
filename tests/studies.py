"""A generated study with numbers, a 0/1 column and categories, and comparing two results."""

import numpy as np
import pandas as pd
import pytest


def assert_alike(one, other, where=""):
    if isinstance(one, dict):
        assert one.keys() == other.keys()
        for key in one.keys() - {"notes", "steps", "worst_rows"}:
            assert_alike(one[key], other[key], f"{where}.{key}")
    elif isinstance(one, list):
        for pair in zip(one, other, strict=True):
            assert_alike(*pair, where)
    elif not isinstance(one, float):
        assert one == other, where
    else:
        assert one == pytest.approx(other, rel=2e-5, abs=1e-7), where


def study(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": rng.normal(40, 10, rows).round(1),
            "dose": rng.lognormal(1, 0.6, rows).round(2),
            "smoke": rng.integers(0, 2, rows),
            "site": rng.choice(["east", "north", "west"], rows),
            "arm": rng.choice(["drug", "placebo"], rows),
        }
    )
    z = (frame.age - 40) / 15 + np.log(frame.dose) - 1.5 + frame.smoke * (frame.site == "north")
    return frame.assign(y=(rng.random(rows) < 1 / (1 + np.exp(-z))).astype(int))
