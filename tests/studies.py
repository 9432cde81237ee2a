"""A generated study with numbers, a 0/1 column and categories."""

import numpy as np
import pandas as pd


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
