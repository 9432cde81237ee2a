"""How rows with any number of inputs are laid out on a flat canvas."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from logreg_gui.core.data.dataset import Coding, Dataset, Rows
from logreg_gui.core.view import View


class ProjectionKind(Enum):
    CURVE = "one input across and the probability up"
    PLANE = "two inputs; with more, a slice"
    SCORE = "the model's score across and the probability up"


@dataclass(frozen=True)
class Projection:
    kind: ProjectionKind
    axes: tuple[int, ...]
    """The inputs on the axes, by position."""
    titles: tuple[str, str]


def projection_for(data: Dataset, view: View) -> Projection:
    coding, names = data.coding, data.coding.input_names
    chance = f"probability of {class_title(coding, 1)}"
    if len(names) == 1:
        return Projection(ProjectionKind.CURVE, (0,), (names[0], chance))
    if not names or (view.along_score and len(names) > 2):
        return Projection(ProjectionKind.SCORE, (), ("score z", chance))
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
    values = 1 + np.count_nonzero(np.diff(ordered, axis=0), axis=0)
    with np.errstate(all="ignore"):
        x = (rows.x[sample] - ordered[0]) / (ordered[-1] - ordered[0])
        link = np.nan_to_num(np.abs((y - y.mean()) @ x) / x.std(axis=0))
    return sorted(np.lexsort((-link, -np.minimum(values, 10)))[:2].tolist())


def class_title(coding: Coding, label: int) -> str:
    name = coding.class_name(label)
    if name == str(label):
        return f"class {label}"
    return f"class {label} ({name})" if name else f"class {label}"
