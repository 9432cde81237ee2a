"""What the program remembers between starts."""

from pathlib import Path

from PySide6.QtCore import QSettings


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "logreg-gui", "window")


def autosave_folder() -> Path:
    return Path(preferences().fileName()).with_name("autosave")
