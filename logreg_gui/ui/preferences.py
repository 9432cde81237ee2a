"""What the program remembers between starts."""

from pathlib import Path

from PySide6.QtCore import QSettings

_KEPT = 8


def preferences() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "logreg-gui", "window")


def autosave_folder() -> Path:
    return Path(preferences().fileName()).with_name("autosave")


def recent_files() -> list[Path]:
    stored = preferences().value("recent", [], list)
    return [Path(str(name)) for name in stored] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(one) for one in paths][:_KEPT])
