"""The one accessor for the files in resources/."""

from importlib.resources import files
from pathlib import Path


def resource(name: str) -> Path:
    return Path(str(files("logreg_gui.resources"))) / name
