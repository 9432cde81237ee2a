"""Seeded two-feature data sets, each of which shows one thing."""

from __future__ import annotations  # so that numpy.random loads on first use, not at the start

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.table import Table, points_table

PointMaker = Callable[["np.random.Generator", Floats, float], Floats]
"""Points for the given classes (two as ±1, more as 0, 1, 2), at a noise level from 0 to 1."""


@dataclass(frozen=True)
class Generator:
    title: str
    shape: PointMaker
    classes: int = 2


def _scatter(rng: np.random.Generator, rows: int, deviation: float) -> Floats:
    return rng.normal(scale=deviation, size=(rows, 2))


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blobs(rng: np.random.Generator, side: Floats, noise: float) -> Floats:
    return np.outer(side, [2.2, 1.6]) + _scatter(rng, len(side), 0.3 + 1.6 * noise)


def _overlap(rng: np.random.Generator, side: Floats, noise: float) -> Floats:
    return np.outer(side, [1.1, 0.8]) + _scatter(rng, len(side), 0.7 + 1.8 * noise)


def _circle(rng: np.random.Generator, side: Floats, noise: float) -> Floats:
    u = rng.random(len(side))
    radius = np.where(side > 0, 2 * np.sqrt(u), 2.6 + 1.4 * u)
    angle = rng.uniform(0, 2 * np.pi, len(side))
    return _polar(radius, angle) + _scatter(rng, len(side), 1.6 * noise)


def _moons(rng: np.random.Generator, side: Floats, noise: float) -> Floats:
    arcs = _polar(np.full(len(side), 2.6), rng.uniform(-0.25, np.pi + 0.25, len(side)))
    return np.asarray(side[:, None] * (arcs - [1.3, 0.9]) + _scatter(rng, len(side), 1.4 * noise))


def _xor(rng: np.random.Generator, side: Floats, noise: float) -> Floats:
    half = rng.choice([-1.0, 1.0], len(side))
    corners = np.column_stack([half, half * side]) * rng.uniform(0.2, 4, (len(side), 2))
    return np.asarray(corners + _scatter(rng, len(side), 1.6 * noise))


def _spiral(rng: np.random.Generator, side: Floats, noise: float) -> Floats:
    turn = np.sqrt(rng.uniform(0.01, 1, len(side)))
    return _polar(side * 4.5 * turn, 2.4 * np.pi * turn) + _scatter(rng, len(side), 0.8 * noise)


def _outlier(rng: np.random.Generator, side: Floats, noise: float) -> Floats:
    points = _blobs(rng, side, noise)
    points[np.argmax(side)] = -9.0, -2.5
    return points


def _badly_scaled(rng: np.random.Generator, side: Floats, noise: float) -> Floats:
    return _overlap(rng, side, noise) * [12_000, 0.01] + [60_000, 0.05]


def _three_blobs(rng: np.random.Generator, label: Floats, noise: float) -> Floats:
    centres = _polar(np.full(len(label), 2.4), np.radians(200 - 120 * label))
    return centres + _scatter(rng, len(label), 0.6 + 2 * noise)


GENERATORS = {
    "blobs": Generator("Two blobs", _blobs),
    "overlap": Generator("Overlap", _overlap),
    "circle": Generator("Circle", _circle),
    "moons": Generator("Moons", _moons),
    "xor": Generator("XOR", _xor),
    "spiral": Generator("Spiral", _spiral),
    "outlier": Generator("An outlier", _outlier),
    "badly-scaled": Generator("Badly scaled", _badly_scaled),
    "three-classes": Generator("Three classes", _three_blobs, 3),
}


@dataclass(frozen=True)
class Recipe:
    shape: str
    rows: int = 200
    noise: float = 0.25
    balance: float = 0.5
    """The share of class 1, of two. Each gets at least one row. More classes share equally."""
    seed: int = 0


def generate(recipe: Recipe) -> Table:
    rng, generator = np.random.default_rng(recipe.seed), GENERATORS[recipe.shape]
    if generator.classes > 2:
        y = (rng.permutation(recipe.rows) % generator.classes).astype(float)
        return points_table(generator.shape(rng, y, recipe.noise), y)
    ones = min(max(round(recipe.rows * recipe.balance), 1), recipe.rows - 1)
    y = (rng.permutation(recipe.rows) < ones).astype(float)
    return points_table(generator.shape(rng, 2 * y - 1, recipe.noise), y)


def textbook_lookalike() -> Table:
    """The bundled testSet.txt: like the book's file in size and shape, but not its numbers."""
    rng = np.random.default_rng(28)
    x = np.column_stack([rng.normal(0, 1.2, 100), rng.uniform(-2, 14.5, 100)]).round(6)
    score = 7.3 + 0.65 * x[:, 0] - x[:, 1] + rng.logistic(scale=0.55, size=100)
    return points_table(x, (score > 0).astype(float))
