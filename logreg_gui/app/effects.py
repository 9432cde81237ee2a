"""Working out the effects that the view asks for, within a bound on the work."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from logreg_gui.core.arrays import Ints
from logreg_gui.core.data.dataset import Coding, Dataset, Rows
from logreg_gui.core.evaluation.effects import MOST_GROUPS, Effect, Sweep, sampled
from logreg_gui.core.evaluation.statistics import Covariance
from logreg_gui.core.model.model import Model
from logreg_gui.core.view import View

MOST_FEATURES, MOST_WORDS = 64, 12
_WORK_AT_REST, _WORK_IN_MOTION, _FEWEST_ROWS = 3e7, 5e5, 100


class Asked(NamedTuple):
    """The view's choices, without those that do not suit the model."""

    feature: str | None
    by: str | None
    labels: tuple[int, ...]

    @staticmethod
    def of(view: View, coding: Coding) -> "Asked":
        labels = tuple(range(len(coding.classes))) or (1,)
        labels = tuple(k for k in labels if coding.class_name(k) == view.effect_class) or labels
        plain = [feature.name for feature in coding.features if feature.words is None]
        is_word = any(
            f.words and (view.effect or "").startswith(f"{f.name}~") for f in coding.features
        )
        feature = view.effect if view.effect in plain or is_word else None
        can_split = len(labels) == 1 and view.effect_by in splitters(coding, feature)
        return Asked(feature, view.effect_by if can_split else None, labels)


class Effects(NamedTuple):
    coding: Coding
    asked: Asked
    panels: list[Effect]
    offered: list[str]
    """The features, and the strongest words."""
    sample: int | None
    """The cases that the curves are averaged over, if not all."""


def splitters(coding: Coding, feature: str | None) -> list[str]:
    able = (f for f in coding.features if f.words is None and len(f.levels or ()) <= MOST_GROUPS)
    return [f.name for f in able if f.name != feature and len(coding.features) > 1]


class EffectFinder:
    """Keeps what does not change from step to step. It is for one job at a time."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self._sweeps: dict[tuple[str, str | None, tuple[int, ...]], Sweep] = {}
        self._sample: tuple[int, Rows] = 0, data.train

    @cached_property
    def _word_places(self) -> Ints:
        return np.flatnonzero(self.data.coding.is_word)

    def find(
        self, model: Model, asked: Asked, covariance: Covariance | None, in_motion: bool
    ) -> Effects:
        coding, rows = self.data.coding, self.data.train
        names, words = [f.name for f in coding.features if f.words is None], list[str]()
        if coding.has_words and len(places := self._word_places):
            sizes = -np.abs(model.class_weights[list(asked.labels)]).max(axis=0)[places]
            best = np.argpartition(sizes, min(MOST_WORDS, len(sizes) - 1))[:MOST_WORDS]
            words = [coding.input_names[i] for i in places[best[sizes[best].argsort()]]]
            if asked.feature and asked.feature not in chain(names, coding.input_names):
                asked = asked._replace(feature=None)  # a word that this model lacks
        shown = [asked.feature] if asked.feature else names[:MOST_FEATURES] + words
        keys = [(name, asked.by, asked.labels) for name in shown if name != asked.by]
        self._sweeps = {key: self._sweeps.get(key) or Sweep(coding, rows, *key) for key in keys}
        work = sum(len(sweep.points) for sweep in self._sweeps.values()) * coding.outputs
        work *= 1 + (0 if model.basis.is_linear else len(model.basis.terms) // 2)
        work *= len(asked.labels) + 1 if covariance else 1
        size = max(
            int((_WORK_IN_MOTION if in_motion else _WORK_AT_REST) / (work + 1)), _FEWEST_ROWS
        )
        if size != self._sample[0]:
            self._sample = size, sampled(rows, size)
        some = self._sample[1]
        panels = [one.effect(model, some, covariance) for one in self._sweeps.values()]
        return Effects(coding, asked, panels, names + words, None if some is rows else size)
