"""Reads a table from a sheet of a workbook."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import BinaryIO

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from logreg_gui.core.data.table import number_text
from logreg_gui.core.messages import InputError, Kind, Message
from logreg_gui.core.progress import report
from logreg_gui.files.reading.cells import guess_decimal
from logreg_gui.files.reading.layout import find_layout
from logreg_gui.files.reading.options import Reading, ReadRequest
from logreg_gui.files.reading.records import Record, has_content, is_comment, take_head
from logreg_gui.files.reading.table_builder import TableBuilder, check_table_size, columns_of

_PIECE_ROWS = 5_000


class Workbook:
    def __init__(self, file: BinaryIO) -> None:
        file.seek(0)
        with _damage_reported():
            self._book = CalamineWorkbook.from_filelike(file)
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self._visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]

    def read(self, request: ReadRequest) -> Reading:
        options = request.options
        sheet = self._sheet(options.sheet)
        skip = options.skip or 0
        layout = find_layout(take_head(_records(sheet, skip, ".")), options)
        skip = layout.body[0].line - 1
        # Only numbers that were typed in as text can say which decimal mark they have.
        seen = guess_decimal(columns_of(take_head(_records(sheet, skip, None))))
        used = replace(options, encoding=None, separator=None, sheet=sheet.name)
        builder = TableBuilder(layout, replace(request, options=used), seen)
        records = _records(sheet, skip, builder.decimal)
        while not builder.is_full and (piece := list(islice(records, _PIECE_ROWS))):
            builder.add_records(piece)
            report(min(piece[-1].line / sheet.height, 1.0))
        reading = replace(builder.finish(), sheets=self.names)
        if options.sheet is None and len(self.names) > 1:
            text, count = "Of the {count} sheets, “{name}” is read.", len(self.names)
            return reading.with_notes(Message(text, Kind.GUESS, count=count, name=sheet.name))
        return reading

    def first_lines(self, name: str | None, count: int) -> list[str]:
        return ["\t".join(cells) for cells in islice(_rows(self._sheet(name), "."), count)]

    def _sheet(self, name: str | None) -> CalamineSheet:
        if name is not None and name not in self.names:
            text = "There is no sheet “{name}”. The sheets are: {names:list}."
            raise InputError(text, name=name, names=self.names)
        fallback = None
        for candidate in self._visible if name is None else [name]:
            report(0.0)
            with _damage_reported():
                sheet = self._book.get_sheet_by_name(candidate, load_merged_cells=False)
            check_table_size(sheet.height, sheet.width)
            # A cover sheet of notes has one column.
            if sheet.width > 1 and sheet.height > 1:
                return sheet
            if fallback is None and sheet.height:
                fallback = sheet
        if fallback is None:
            text = "The sheet “{name}” is empty." if name else "The workbook is empty."
            raise InputError(text, name=name)
        return fallback


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    # A panic in the library's Rust code is not an `Exception`.
    except BaseException as error:
        raise InputError(
            "The workbook cannot be read. It may be damaged, too large, protected by a password "
            "or another kind of archive ({error}).",
            error=error,
        ) from None


def _records(sheet: CalamineSheet, skip: int, decimal: str | None) -> Iterator[Record]:
    for line, cells in enumerate(_rows(sheet, decimal), start=1):
        if line > skip and has_content(cells):
            yield Record(line, line, cells, is_comment(cells[0]) and not has_content(cells[1:]))


def _rows(sheet: CalamineSheet, decimal: str | None) -> Iterator[list[str]]:
    """Every row from the sheet's first, as text. Without a `decimal`, numbers read as 0."""
    for row in sheet.iter_rows():
        yield [_cell_text(cell, decimal) for cell in row]


def _cell_text(cell: object, decimal: str | None) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        return number_text(cell).replace(".", decimal) if decimal else "0"
    if isinstance(cell, datetime.datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell)
