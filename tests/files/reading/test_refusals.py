import gzip
from pathlib import Path

import pytest

from logreg_gui.core import limits
from logreg_gui.core.messages import InputError
from logreg_gui.core.progress import Cancelled, listening
from logreg_gui.files.reading import read_table, text_table

ROWS = "1,2,0\n3,4,1\n" * 3


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ROWS + "5,6\n" + ROWS, "Line 7 has 2 cells, but the table has 3 columns"),
        (ROWS + "5,6,7,8\n", "Line 7 has 4 cells"),
        (ROWS + '"5",6,\n5,6\n', "Line 8 has 2 cells"),
        (ROWS + "5,6,\n5,6\n", "Line 8 has 2 cells"),
        ((ROWS + "5,6\n").replace(",", " "), "Line 7 has 2 cells"),
        ("5,6\n" + ROWS, "Line 1 has 2 cells"),
        (ROWS + '5,6,"7\n', "Line 7: a quote"),
        (ROWS + '5,"6,0\n7,"8",1\n', "Line 7: a quote"),
        (ROWS + '5,6,"cut of', "Line 7: a quote"),
        (ROWS * 50 + "5,6\0,1\n", "Line 301 holds binary data"),
        ("", "empty"),
        ("\n \n", "empty"),
        ("a,b,y\n", "no rows"),
        ("# nothing\n", "no rows"),
    ],
)
def test_a_fault_is_named_with_its_line(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("+1 1:0.5 3:-1\n-1 2:0.25\n", "LIBSVM"),
        ("a\tb\ty\nc\tc\td\n\t\tclass\n1\t2\tx\n", "Orange"),
        ("a\ty\ncontinuous\tno yes\n\tclass\n1\tno\n", "Orange"),
        ('[{"a": 1}]', "JSON"),
        ("<!DOCTYPE html><table>", "HTML"),
        (gzip.compress(gzip.compress(b"1,2")), "inside an archive"),
        (bytes(range(256)) * 4, "binary"),
        (bytes(range(32)) * 4, "binary"),
        (b"PK\x03\x04 cut short", "workbook cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isalpha() else "",
)
def test_other_formats_are_refused_by_name(content, name, read):
    with pytest.raises(InputError, match=name):
        read(content)


def test_clock_times_are_not_libsvm(read):
    assert read("1 10:30\n0 11:45\n").table.columns[1].levels == ("10:30", "11:45")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"separator": "ab"}, "separator"),
        ({"decimal": ";"}, "point or a comma"),
        ({"skip": -1}, "negative"),
        ({"skip": 99}, "no rows"),
        ({"encoding": "klingon"}, "klingon"),
        ({"encoding": "hex"}, "hex"),
    ],
)
def test_options_that_cannot_work(options, message, read):
    with pytest.raises(InputError, match=message):
        read(ROWS, **options)


def test_paths_that_cannot_be_read(tmp_path, save, monkeypatch):
    with pytest.raises(InputError, match="There is no file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)

    def deny(*_):
        raise PermissionError(13, "Permission denied")

    path = save(ROWS)
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Permission denied"):
        patch.setattr(Path, "open", deny)
        read_table(path)


@pytest.mark.parametrize(
    ("limit", "largest", "unit"),
    [("MAX_ROWS", 6, "rows"), ("MAX_CELLS", 18, "cells"), ("MAX_FILE_BYTES", 42, "GB")],
)
def test_limits_are_exact_and_checked_before_any_row_is_stored(
    limit, largest, unit, read, monkeypatch
):
    monkeypatch.setattr(limits, limit, largest)
    assert len(read("a,b,y\n" + ROWS).table) == 6
    monkeypatch.setattr(limits, limit, largest - 1)
    monkeypatch.delattr(text_table, "Store")
    with pytest.raises(InputError, match=f"limit.*{unit}"):
        read("a,b,y\n" + ROWS)


def test_a_long_read_reports_progress_and_can_be_cancelled(read, in_blocks):
    in_blocks(100)
    fractions = []
    with listening(fractions.append):
        read(ROWS * 40)
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert len(set(fractions)) > 5

    def cancel_halfway(fraction):
        if fraction > 0.3:
            raise Cancelled

    with listening(cancel_halfway), pytest.raises(Cancelled):
        read(ROWS * 40)
