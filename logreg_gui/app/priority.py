"""Letting the window's thread go first when the cores are all busy."""

import os
import sys


def yield_to_the_window() -> None:
    """For the calling thread and those that it starts. Other systems favour a window unasked."""
    if sys.platform == "linux":
        os.nice(10)
