"""The one reader of tables: text files, workbooks and text pasted from a spreadsheet."""

from logreg_gui.files.reading.options import Reading, ReadOptions
from logreg_gui.files.reading.reader import first_lines, read_table, read_text, sheet_names

__all__ = ["ReadOptions", "Reading", "first_lines", "read_table", "read_text", "sheet_names"]
