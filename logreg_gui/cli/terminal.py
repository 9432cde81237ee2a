"""What a command says on standard error: notes, and progress if that is a terminal."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from logreg_gui.core import progress

_SECONDS_BETWEEN_UPDATES = 0.25


def print_notes(*sentences: str) -> None:
    for sentence in sentences:
        print(sentence, file=sys.stderr)


@contextmanager
def showing_progress(activity: str) -> Iterator[None]:
    """Quick work shows nothing, and the line is wiped at the end."""
    if not sys.stderr.isatty():
        yield
        return
    started = last_shown = time.monotonic()
    width = 0

    def show(fraction: float | None) -> None:
        nonlocal last_shown, width
        now = time.monotonic()
        if now - last_shown >= _SECONDS_BETWEEN_UPDATES:
            share = "" if fraction is None else f" {fraction:.0%}"
            line = f"{activity}{share} ({now - started:.0f} s)"
            last_shown, width = now, max(width, len(line))
            print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)

    try:
        with progress.listening(show):
            yield
    finally:
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)
