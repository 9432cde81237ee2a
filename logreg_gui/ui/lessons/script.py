"""The lessons' words. docs/lessons.md describes the files."""

import tomllib
from dataclasses import dataclass, field
from functools import cache

from logreg_gui.bundled import resource
from logreg_gui.ui.lessons.catalogue import LESSONS


@dataclass(frozen=True, eq=False)
class Page:
    lesson: str
    exhibit: str
    """The page shows the class `NameExhibit` of the module `exhibits.name`."""
    heading: str
    text: str
    task: str
    findings: dict[str, str]
    """What to say under the picture, for each case that the exhibit can report."""
    lines: list[str] = field(default_factory=list)
    """Of a derivation."""


@cache
def pages() -> list[Page]:
    """Of all the lessons, in reading order."""
    return [
        Page(name, **page)
        for name in LESSONS
        for page in tomllib.loads(resource(f"lessons/{name}.toml").read_text("utf-8"))["page"]
    ]
