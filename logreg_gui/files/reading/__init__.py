"""The one reader of tables: files of every kind, and text pasted from a spreadsheet."""

from importlib import import_module
from typing import TYPE_CHECKING

from logreg_gui.files.reading.formats import SUFFIXES
from logreg_gui.files.reading.options import Reading, ReadOptions

if TYPE_CHECKING:
    from logreg_gui.files.reading.reader import first_lines, read_table, read_text, sheet_names
else:

    def __getattr__(name):
        """The reader loads on first use, so that it does not delay the window."""
        if name not in __all__:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.reader"), name)


__all__ = [
    "SUFFIXES",
    "ReadOptions",
    "Reading",
    "first_lines",
    "read_table",
    "read_text",
    "sheet_names",
]
