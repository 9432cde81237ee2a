"""Where unsaved work waits out a crash: a folder for each window, locked while the window lives."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from logreg_gui.core.errors import InputError

_WORK = "work.logreg"


class Slot:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.file = folder / _WORK
        self._lock = QLockFile(f"{folder}.lock")
        self._lock.setStaleLockTime(0)  # only the end of its process frees a lock, never its age

    @property
    def exists(self) -> bool:
        return os.access(self._folder, os.F_OK)

    def take(self) -> bool:
        return self._lock.tryLock(0)

    def release(self) -> None:
        """Leave the work for another window to find."""
        self._lock.unlock()

    def delete(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self.release()


def new_slot(home: Path) -> Slot:
    slot = Slot(home / os.urandom(8).hex())
    with suppress(OSError):
        home.mkdir(0o700, parents=True, exist_ok=True)
        # Locked first, or another window could take the folder for an abandoned one.
        if slot.take():
            slot.file.parent.mkdir()
            return slot
    raise InputError(f"Could not write in “{home}”.")


def newest_abandoned(home: Path) -> tuple[Slot, float] | None:
    """A slot whose window is gone, now taken, and the time when it was written."""
    found = []
    for folder in home.glob("[0-9a-f]" * 16):
        if (slot := Slot(folder)).take():
            try:
                found.append((slot, slot.file.stat().st_mtime))
            except FileNotFoundError:
                slot.delete()  # its window ended before the first autosave did
            except OSError:
                slot.release()
    found.sort(key=lambda pair: pair[1])
    for slot, _ in found[:-1]:
        slot.release()
    return found[-1] if found else None
