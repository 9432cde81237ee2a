"""The one way in which files are written: whole, or not at all."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from logreg_gui.core.messages import InputError


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once the block has ended and its bytes are on disk."""
    path = Path(path)
    try:
        if path.exists() and not path.is_file():
            # A pipe or a device has no contents to protect, and must not be replaced.
            with path.open("wb") as file:
                yield file
        else:
            with _replacing(Path(os.path.realpath(path))) as file:
                yield file
    except OSError as error:
        text = "Could not write “{path}”. {cause}."
        if error.errno == errno.ENOENT:
            text = "Could not write “{path}”. Its folder does not exist."
        raise InputError(text, path=path, cause=error.strerror or error) from error


def refuse_to_replace(source: str | Path, target: str | Path) -> None:
    """Guards an input against a slip in naming the output."""
    with suppress(OSError):
        if Path(source).samefile(target):
            text = "“{target}” is an input. Choose another name for the output."
            raise InputError(text, target=target)


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    exists = target.exists()
    if exists and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only")
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if exists:
                # Some file systems have no permissions to keep.
                with suppress(OSError):
                    temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    except BaseException:
        with suppress(OSError):
            temporary.unlink()
        raise
    _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    """Makes the new name survive a power cut, on systems that can open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
