"""A name for every column, each different from the others."""

import unicodedata

ROW_NAMES = "row"


def column_names(header: list[str]) -> tuple[tuple[str, ...], list[str]]:
    """Blank names become x1, x2, … by position. Also returns notes about repeated names."""
    given = [unicodedata.normalize("NFC", " ".join(name.split())) for name in header]
    reserved = set(given)
    names: dict[str, None] = {}
    renamed = []
    for position, name in enumerate(given, start=1):
        unique = stem = name or f"x{position}"
        copy = 1
        while unique in names or (unique != name and unique in reserved):
            copy += 1
            unique = f"{stem}_{copy}"
        names[unique] = None
        if name and unique != name:
            renamed.append(f"column {position} is called “{unique}”")
    shown = ", ".join(renamed[:3]) + (", and so on" if len(renamed) > 3 else "")
    return tuple(names), [f"The header repeats names, so {shown}."] if renamed else []
