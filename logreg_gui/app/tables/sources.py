"""Where a table comes from, and what came of one try at reading it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import Generic, TypeVar

from logreg_gui.core.messages import InputError, Message, Unreadable, value_of
from logreg_gui.files import reading
from logreg_gui.files.reading import Reading, ReadOptions

Value = TypeVar("Value")
PREVIEW_ROWS = 200


@dataclass(frozen=True)
class FileSource:
    path: Path

    @property
    def title(self) -> str:
        return self.path.name

    def read(self, options: ReadOptions, max_rows: int | None) -> Reading:
        return reading.read_table(self.path, options, max_rows=max_rows)

    def first_lines(self, options: ReadOptions) -> list[str]:
        return reading.first_lines(self.path, options, PREVIEW_ROWS)

    def sheets(self) -> tuple[str, ...]:
        return reading.sheet_names(self.path)


@dataclass(frozen=True)
class PastedSource:
    text: str
    title = "Pasted table"

    def read(self, options: ReadOptions, max_rows: int | None) -> Reading:
        return reading.read_text(self.text, options, max_rows=max_rows)

    def first_lines(self, options: ReadOptions) -> list[str]:
        lines = islice(StringIO(self.text, newline=None), PREVIEW_ROWS)
        return [line.removesuffix("\n") for line in lines]

    def sheets(self) -> tuple[str, ...]:
        return ()


Source = FileSource | PastedSource


@dataclass
class Attempt(Generic[Value]):
    reading: Reading | None = None
    """After an error, at most the rows above the fault."""
    value: Value | None = None
    """What the caller made of the reading."""
    error: Message | None = None
    unreadable: bool = False
    lines: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()

    @property
    def faulty_line(self) -> int | None:
        return value_of(self.error, "line") if self.error else None

    @property
    def hopeless(self) -> bool:
        """Whether it failed in a way that no option for reading would change."""
        nothing_to_show = not (self.reading or "".join(self.lines).strip())
        return self.unreadable or (bool(self.error) and nothing_to_show)


def attempt(
    source: Source,
    options: ReadOptions,
    use: Callable[[Reading], Value] | None,
    show_plain: bool = True,
) -> Attempt[Value]:
    """Reads once: only the first rows without `use`, and plain tables' lines with `show_plain`."""
    result: Attempt[Value] = Attempt()
    try:
        result.reading = source.read(options, None if use else PREVIEW_ROWS)
        result.value = use(result.reading) if use else None
    except InputError as error:
        result.error, result.unreadable = error.message, isinstance(error, Unreadable)
        result.reading = result.reading or _first_rows(source, options)
    if show_plain or result.error or not (result.reading and result.reading.plain):
        # If these fail, so did the reading, and its message says why.
        with suppress(InputError):
            result.sheets = result.reading.sheets if result.reading else source.sheets()
            result.lines = tuple(source.first_lines(options))
    return result


def _first_rows(source: Source, options: ReadOptions) -> Reading | None:
    """The rows above a fault. They show what was guessed, which is often its cause."""
    for rows in (PREVIEW_ROWS, 10, 1):
        with suppress(InputError):
            return source.read(options, rows)
    return None
