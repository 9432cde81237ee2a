"""A frame of categories, and predictions."""

from functools import partial

import numpy as np
import pandas as pd
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

import logreg_gui
from tests.benchmarks import peers
from tests.benchmarks.measuring import correlated, faster, medians


def categories(rows, sizes=(100, 50, 20, 8, 4)):
    rng = np.random.default_rng(0)
    codes = [(size * rng.random(rows) ** 1.5).astype(int) for size in sizes]
    z = sum(rng.normal(size=size)[own] for size, own in zip(sizes, codes, strict=True)) / 2
    columns = {
        f"c{j}": pd.Categorical.from_codes(own, [f"level{k:03}" for k in range(size)])
        for j, (size, own) in enumerate(zip(sizes, codes, strict=True))
    }
    return pd.DataFrame(columns), (rng.logistic(size=rows) < z).astype(float)


def run():
    frame, y = categories(300_000)
    x, ours = OneHotEncoder(drop="first").fit_transform(frame), partial(logreg_gui.fit, frame, y)
    on_frame = {"glum": lambda x, *rest: peers.glum(frame, *rest)}
    peers.compare("300,000 rows, 177 levels", x, y, ours=ours, peers=on_frame)
    sparse = {name: peer for name, peer in peers.peers_for(x, y, 0, 0).items() if name != "glum"}
    peers.compare("  against a ready sparse matrix", x, y, ours=ours, peers=sparse)
    theirs = GeneralizedLinearRegressor(family="binomial", alpha=0, drop_first=True).fit(frame, y)
    times = medians(partial(ours().predict_proba, frame), partial(theirs.predict, frame))
    faster("predict_proba on that frame", *times, "glum", 2)
    x, y = correlated(1_000_000, 10)
    models = logreg_gui.fit(x, y), LogisticRegression().fit(x, y)
    times = medians(*(partial(model.predict_proba, x) for model in models))
    faster("predict_proba, 1,000,000×10", *times, "scikit-learn", 2)
