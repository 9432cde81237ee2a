"""The lessons and their pages, read from resources/lessons. See docs/lessons.md."""

import tomllib
from dataclasses import dataclass, field
from functools import cache

from logreg_gui.bundled import resource

LESSONS = {
    "why-not-a-line": "Why Not a Straight Line?",
    "sigmoid": "The Sigmoid",
    "odds": "What a Weight Means",
    "boundary": "The Boundary",
    "log-loss": "Log-Loss",
    "likelihood": "Likelihood",
    "gradient": "The Gradient",
    "optimisers": "Faster Ways Down",
    "stochastic": "One Point at a Time",
    "softmax": "More Than Two Classes",
    "threshold": "Choosing a Threshold",
}


@dataclass(frozen=True, eq=False)
class Page:
    lesson: str
    exhibit: str
    """The page shows the class `NameExhibit` of the module `exhibits.name`."""
    heading: str
    text: str
    tasks: dict[str, str]
    """The things to try, each under the name by which the exhibit reports it done."""
    findings: dict[str, str]
    """What to say under the picture, for each case that the exhibit can report."""
    lines: list[str] = field(default_factory=list)
    """Of a derivation."""


@cache
def pages() -> list[Page]:
    """The pages of all the lessons, in reading order."""
    return [
        Page(name, **page)
        for name in LESSONS
        for page in tomllib.loads(resource(f"lessons/{name}.toml").read_text("utf-8"))["page"]
    ]
