"""How rows with any number of inputs are laid out on a flat canvas."""

from dataclasses import dataclass
from enum import Enum

from logreg_gui.core.dataset import Coding
from logreg_gui.core.view import View


class Kind(Enum):
    CURVE = "one input across and the probability up"
    PLANE = "two inputs; with more, a slice"
    SCORE = "the model's score across and the probability up"


@dataclass(frozen=True)
class Projection:
    kind: Kind
    axes: tuple[int, ...]
    """The inputs on the axes, by position."""
    titles: tuple[str, str]


def projection_for(coding: Coding, view: View) -> Projection:
    names = coding.input_names
    chance = f"probability of {class_title(coding, 1)}"
    if len(names) == 1:
        return Projection(Kind.CURVE, (0,), (names[0], chance))
    if not names or (view.along_score and len(names) > 2):
        return Projection(Kind.SCORE, (), ("score z", chance))
    if view.axes and set(view.axes) <= set(names) and len(set(view.axes)) == 2:
        across, up = (names.index(name) for name in view.axes)
    else:
        across, up = sorted(range(len(names)), key=lambda i: i not in coding.numeric)[:2]
    return Projection(Kind.PLANE, (across, up), (names[across], names[up]))


def class_title(coding: Coding, label: int) -> str:
    name = coding.class_name(label)
    if name == str(label):
        return f"class {label}"
    return f"class {label} ({name})" if name else f"class {label}"
