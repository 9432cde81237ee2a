"""How long work reports its progress and learns that it was cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(fraction: float | None = None) -> None:
    """Call this between pieces of long work. It raises `Cancelled` if the listener does."""
    if listener := _listener.get():
        listener(fraction)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this thread's reports to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Cancelled(Exception):
    """The user no longer wants the result."""
