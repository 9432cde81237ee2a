"""The ways in: a file, pasted text, and the looks at a file that the import dialog needs."""

import io
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from logreg_gui.core import limits
from logreg_gui.core.messages import InputError, expect
from logreg_gui.files.reading.decoding import decoded, encoding_notes, guess_encoding
from logreg_gui.files.reading.formats import is_workbook, refuse_other_binary_formats
from logreg_gui.files.reading.options import Reading, ReadOptions, ReadRequest
from logreg_gui.files.reading.table_builder import LateDecimalComma
from logreg_gui.files.reading.text_table import lines_after, read_text_table

if TYPE_CHECKING:
    from logreg_gui.files.reading.workbook import Workbook

_GUESS_ALL = ReadOptions()


def read_table(
    path: str | PathLike[str],
    options: ReadOptions = _GUESS_ALL,
    *,
    max_rows: int | None = None,
    as_text: bool = False,
) -> Reading:
    """Reads a file. `max_rows` stops early, and `as_text` keeps each cell's text as a level."""
    request = ReadRequest(options, max_rows, as_text)
    with _opened(path) as file:
        if workbook := _workbook(file):
            return _read(workbook.read, request)
        size = file.seek(0, io.SEEK_END)
        encoding = options.encoding or guess_encoding(file)
        with decoded(file, encoding) as text:
            reading = _read(
                lambda asked: read_text_table(text, size, asked),
                replace(request, options=replace(options, encoding=encoding)),
            )
    return reading if options.encoding else reading.with_notes(*encoding_notes(encoding))


def read_text(
    text: str, options: ReadOptions = _GUESS_ALL, *, max_rows: int | None = None
) -> Reading:
    """Reads what was copied from a spreadsheet or an editor."""
    expect(text.strip(), "The text is empty.")
    stream = io.StringIO(text.removeprefix("\ufeff"), newline=None)
    request = ReadRequest(replace(options, encoding=None), max_rows)
    return _read(lambda asked: read_text_table(stream, len(text), asked), request)


def sheet_names(path: str | PathLike[str]) -> tuple[str, ...]:
    """The sheets of a workbook; none for a text file."""
    with _opened(path) as file:
        workbook = _workbook(file)
        return workbook.names if workbook else ()


def first_lines(path: str | PathLike[str], options: ReadOptions, count: int) -> list[str]:
    """The file's first lines, skipped ones too. A sheet's cells are joined with tabs."""
    with _opened(path) as file:
        if workbook := _workbook(file):
            return workbook.first_lines(options.sheet, count)
        with decoded(file, options.encoding or guess_encoding(file)) as text:
            return [line.removesuffix("\n") for line in islice(lines_after(text, 0), count)]


def _read(read: Callable[[ReadRequest], Reading], request: ReadRequest) -> Reading:
    request.options.check()
    try:
        return read(request)
    except LateDecimalComma:
        return read(replace(request, late_decimal=","))


@contextmanager
def _opened(path: str | PathLike[str]) -> Iterator[BinaryIO]:
    path = Path(path)
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise InputError("“{path}” is a folder, not a file.", path=path)
        if not stat.S_ISREG(status.st_mode):
            raise InputError("“{path}” is a device or a pipe, not a file.", path=path)
        if status.st_size > limits.MAX_FILE_BYTES:
            text = "The file has {size:.1f} GB; the limit is {limit:g} GB."
            raise InputError(text, size=status.st_size / 2**30, limit=limits.MAX_FILE_BYTES / 2**30)
        with path.open("rb") as file:
            yield file
    except FileNotFoundError:
        raise InputError("There is no file “{path}”.", path=path) from None
    except OSError as error:
        text = "“{path}” cannot be read: {cause}."
        raise InputError(text, path=path, cause=error.strerror or error) from None


def _workbook(file: BinaryIO) -> "Workbook | None":
    """The workbook, told by its content since extensions are often wrong; None for text."""
    start = file.read(32)
    refuse_other_binary_formats(start)
    if not is_workbook(start):
        return None
    from logreg_gui.files.reading.workbook import Workbook

    return Workbook(file)
