"""Softmax and words, with λ = 1."""

from functools import partial

import numpy as np
from sklearn.datasets import load_digits, load_iris
from sklearn.feature_extraction.text import CountVectorizer

import logreg_gui
from tests.benchmarks.measuring import correlated
from tests.benchmarks.peers import compare, peers_for


def classes(rows, features, count):
    x, rng = correlated(rows, features)[0], np.random.default_rng(1)
    z = x @ rng.normal(size=(features, count)) * 2 / features**0.5
    return x, (z + rng.gumbel(size=z.shape)).argmax(axis=1)


def messages(rows, count, words=60_000):
    """Twenty words each, which are as rare as Zipf's law says."""
    rng, chances = np.random.default_rng(0), 1 / np.arange(1, words + 1)
    picks = rng.choice(words, (rows, 20), p=chances / chances.sum())
    z = rng.normal(size=(words, count))[picks].sum(axis=1) / 2 + rng.gumbel(size=(rows, count))
    return [" ".join(f"w{word}" for word in row) for row in picks.tolist()], z.argmax(axis=1)


def compare_words(what, texts, y):
    """Both times include splitting the texts."""
    split = CountVectorizer(binary=True, min_df=2).fit_transform
    x = split(texts)
    rivals = {
        name: lambda x, *rest, peer=peer: peer(split(texts), *rest)
        for name, peer in peers_for(x, y, 1, 0).items()
        if name != "glum"
    }
    compare(what, x, y, l2=1, ours=partial(logreg_gui.fit, texts, y), peers=rivals)


def run():
    compare("iris", *load_iris(return_X_y=True), l2=1)
    digits = load_digits()
    compare("digits", digits.data / 16, digits.target, l2=1)
    compare("digits with L1", digits.data / 16, digits.target, l1=1)
    compare("10,000×10, 3 classes", *classes(10_000, 10, 3), l2=1)
    compare("200,000×20, 5 classes", *classes(200_000, 20, 5), l2=1)
    compare_words("1,000 messages, 2 classes", *messages(1000, 2))
    compare_words("30,000 messages, 3 classes", *messages(30_000, 3))
