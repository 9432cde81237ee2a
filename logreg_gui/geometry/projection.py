"""How rows with any number of inputs are laid out on a flat canvas."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Coding, Dataset, Rows
from logreg_gui.core.view import View


class ProjectionKind(Enum):
    CURVE = "one input across and the probability up"
    PLANE = "two inputs; with more, a slice or a projection"
    SCORE = "the model's score across and the probability up; or a corner for each class"


@dataclass(frozen=True)
class Projection:
    kind: ProjectionKind
    axes: tuple[int, ...]
    """The inputs on the axes, by position. A plane with none is the discriminant's."""
    titles: tuple[str, str]


def projection_for(data: Dataset, view: View) -> Projection:
    coding, names = data.coding, data.coding.input_names
    chance = "probability" if coding.classes else f"probability of {class_title(coding, 1)}"
    if coding.has_words or not names or (view.along_score and len(names) > 2):
        titles = ("", "") if coding.classes else ("score z", chance)
        return Projection(ProjectionKind.SCORE, (), titles)
    if len(names) == 1:
        return Projection(ProjectionKind.CURVE, (0,), (names[0], chance))
    if len(names) > 2 and (coding.classes if view.projected is None else view.projected):
        return Projection(ProjectionKind.PLANE, (), ("projection 1", "projection 2"))
    if view.axes and set(view.axes) <= set(names) and len(set(view.axes)) == 2:
        across, up = (names.index(name) for name in view.axes)
    else:
        across, up = _telling_inputs(data.train) if len(names) > 2 else (0, 1)
    return Projection(ProjectionKind.PLANE, (across, up), (names[across], names[up]))


def _telling_inputs(rows: Rows) -> list[int]:
    """The two that best tell the classes apart, among those with enough values to spread out."""
    sample = slice(None, None, rows.x.size // 20_000 + 1)
    ordered, y = np.sort(rows.x[sample], axis=0), rows.y[sample]
    if len(y) < 2:
        return [0, 1]
    counts = np.ones(len(y)) if rows.counts is None else rows.counts[sample]
    shares = counts / counts.sum()
    values = 1 + np.count_nonzero(np.diff(ordered, axis=0), axis=0)
    with np.errstate(all="ignore"):
        x = (rows.x[sample] - ordered[0]) / (ordered[-1] - ordered[0])
        x -= shares @ x
        links = np.abs(((y == np.unique(y)[:, None]) * shares) @ x)
        link = np.nan_to_num(links.sum(axis=0) / np.sqrt(shares @ x**2))
    return sorted(np.lexsort((-link, -np.minimum(values, 10)))[:2].tolist())


def corners(count: int) -> Floats:
    """A place for each class, clockwise from the top of the unit circle."""
    angles = np.arange(count) * 2 * np.pi / count
    return np.column_stack([np.sin(angles), np.cos(angles)])


def class_title(coding: Coding, label: int) -> str:
    name, place = coding.class_name(label), coding.place(label)
    if name in ("", str(place)):
        return f"class {place}"
    if coding.classes:
        return f"class {name}" if name.isdecimal() else name
    return f"class {place} ({name})"
