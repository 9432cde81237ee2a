"""JSON as typed values. msgspec does the checking, and its faults become messages."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from logreg_gui.core.messages import InputError


class Header(msgspec.Struct):
    """What every version of each of our formats starts with."""

    format: object = None
    version: object = None

    def is_newer_than(self, version: int) -> bool:
        return isinstance(self.version, int) and self.version > version


@contextmanager
def checking() -> Iterator[None]:
    """For the calls of msgspec that decode a file."""
    try:
        yield
    except UnicodeError:
        raise InputError("A text in it has a broken character.") from None
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):  # from a class's own check of its values
            raise error.__cause__ from None
        raise InputError("A value is missing or wrong: {detail}.", detail=error) from None
