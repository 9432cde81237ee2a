"""JSON as typed values. msgspec does the checking, and its faults become messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from logreg_gui.core.messages import InputError


class Header(msgspec.Struct):
    """What every version of each of our formats starts with."""

    format: object = None
    version: object = None

    def refuse_newer(self, newest: int) -> None:
        if isinstance(self.version, int) and self.version > newest:
            text = (
                "The file has format version {version}, and this program reads up to version "
                "{newest}. Update logreg-gui to open it."
            )
            raise InputError(text, version=self.version, newest=newest)


@contextmanager
def checking() -> Iterator[None]:
    """Turns the faults that msgspec finds in a file into `InputError`."""
    try:
        yield
    except UnicodeError:
        raise InputError("A text in it has a broken character.") from None
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):  # from a class's own check of its values
            raise error.__cause__ from None
        raise InputError("A value is missing or wrong: {detail}.", detail=error) from None


def as_builtins(value: object) -> Any:
    """The value in JSON's own types. It may hold messages, and numpy's scalars from Python."""
    return msgspec.to_builtins(value, enc_hook=lambda v: str(v) if isinstance(v, str) else v.item())
