"""The quick way through a large text table: pandas parses each block of regular lines.

Nothing is decided or reported here. A block with anything unusual in it is declined, and is
then read line by line like a small file.
"""

import io
import re
from typing import Any

import numpy as np
import pandas as pd

from logreg_gui.core.arrays import Ints
from logreg_gui.files.reading.cells import MISSING_MARKS, plain_number
from logreg_gui.files.reading.options import WHITESPACE
from logreg_gui.files.reading.records import COMMENT_START, has_padded_quote
from logreg_gui.files.reading.table_builder import TableBuilder, columns_of

_COMMENT_LINE = re.compile(rf"(?m)^{COMMENT_START}.*".encode())
_EMPTY_LINES = re.compile(rb"\n\n+")


class BulkParser:
    def __init__(self, builder: TableBuilder, separator: str) -> None:
        self._builder = builder
        self._separator = separator
        self._width = len(builder.columns)
        self._as_text = builder.request.as_text
        first_rows = zip(range(self._width), columns_of(builder.layout.body), strict=False)
        self._text_columns = {
            position
            for position, cells in first_rows
            if self._as_text or not all(self._is_number_or_gap(cell) for cell in cells)
        }
        self._marks_line_ends = False

    def add(self, block: str, first_line: int) -> int | None:
        """Adds the block's rows and returns its number of lines, or declines with None."""
        if self._as_text and has_padded_quote(block, self._separator):
            return None
        data = block.encode(errors="replace")
        if any(sign in data for sign in (b"#", b"`", b"\x1a")):
            data = _COMMENT_LINE.sub(b"", data)
        is_end = np.frombuffer(data, dtype=np.uint8) == ord("\n")
        count = int(np.count_nonzero(is_end))
        lines = np.arange(first_line, first_line + count)
        if is_end[0] or (is_end[1:] & is_end[:-1]).any():
            lines = lines[np.diff(np.flatnonzero(is_end), prepend=-1) > 1]
            data = _EMPTY_LINES.sub(b"\n", data).lstrip(b"\n")
        frame = self._regular_frame(data)
        # Fewer rows than lines: a quoted cell holds a line break.
        if frame is None or len(frame) != len(lines):
            return None
        self._add_frame(frame, lines)
        return count

    def _regular_frame(self, data: bytes) -> pd.DataFrame | None:
        frame = self._parse(data)
        if frame is None or frame.shape[1] < self._width + self._marks_line_ends:
            return None
        # Words, true and false, infinity and huge integers are left to the column's builder.
        unusual = {
            i
            for i in range(self._width)
            if i not in self._text_columns and not _is_finite(frame[i])
        }
        doubtful = self._may_have_short_row(frame, data)
        if unusual or (doubtful and not self._marks_line_ends):
            self._text_columns |= unusual
            self._marks_line_ends |= doubtful
            return self._regular_frame(data)
        extra = frame.iloc[:, self._width : frame.shape[1] - self._marks_line_ends]
        if doubtful or extra.count().any() or self._has_empty_row(frame):
            return None
        return frame

    def _parse(self, data: bytes) -> pd.DataFrame | None:
        if self._marks_line_ends:
            # With one more cell on every line, only a short row ends in a gap.
            data = data.replace(b"\n", f"{self._separator}0\n".encode())
        try:
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO(data),
                sep=r"\s+" if self._separator == WHITESPACE else self._separator,
                decimal=self._builder.decimal,
                header=None,
                dtype=dict.fromkeys(self._text_columns, object),
                na_values=[""] if self._as_text else list(MISSING_MARKS),
                keep_default_na=False,
                skipinitialspace=not self._as_text,
                skip_blank_lines=False,
                low_memory=False,
            )
        except (ValueError, OverflowError):
            return None
        return frame

    def _is_number_or_gap(self, cell: str) -> bool:
        return cell in MISSING_MARKS or plain_number(cell, self._builder.decimal) is not None

    def _may_have_short_row(self, frame: pd.DataFrame, data: bytes) -> bool:
        """pandas fills a short row with gaps, and says nothing."""
        if not frame.iloc[:, -1].isna().any():
            return False
        if self._marks_line_ends or self._separator == WHITESPACE or b'"' in data:
            return True
        separators = np.count_nonzero(np.frombuffer(data, dtype=np.uint8) == ord(self._separator))
        return bool(separators != len(frame) * (frame.shape[1] - 1))

    def _has_empty_row(self, frame: pd.DataFrame) -> bool:
        empty = np.ones(len(frame), dtype=bool)
        # Numbers first: they rule out nearly every row, and quickly.
        for position in sorted(range(self._width), key=self._text_columns.__contains__):
            cells = frame[position].to_numpy()
            if position in self._text_columns:
                empty[empty] = [
                    not isinstance(cell, str) or cell.isspace() for cell in cells[empty]
                ]
            else:
                empty &= np.isnan(cells)
            if not empty.any():
                return False
        return True

    def _add_frame(self, frame: pd.DataFrame, lines: Ints) -> None:
        self._builder.add_lines(lines)
        for position, builder in enumerate(self._builder.columns):
            if position in self._text_columns:
                codes, distinct = pd.factorize(frame[position].to_numpy())
                builder.add_coded(distinct.tolist(), codes)
            else:
                builder.add_numbers(frame[position].to_numpy(dtype=float))


def _is_finite(column: "pd.Series[Any]") -> bool:
    """Whether pandas read the column as numbers and gaps, with no infinity."""
    return column.dtype.kind in "if" and not np.isinf(column.to_numpy()).any()
