"""The files that were opened last."""

from pathlib import Path

from logreg_gui.ui.preferences import preferences

_KEPT = 8


def recent_files() -> list[Path]:
    stored = preferences().value("recent", [], list)
    return [Path(str(name)) for name in stored] if isinstance(stored, list) else []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    preferences().setValue("recent", [str(one) for one in paths][:_KEPT])
