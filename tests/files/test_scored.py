import csv
import math

import pytest

from logreg_gui.core.messages import InputError
from logreg_gui.files.exports.scored import score_file
from tests.tables import linear_model

MODEL = linear_model(0.0, [1.0])


def scored(tmp_path, text):
    (tmp_path / "in.csv").write_text(text)
    notes = score_file(MODEL, tmp_path / "in.csv", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="") as file:
        return list(csv.reader(file)), notes


def test_every_row_and_column_is_kept_as_it_was_written(tmp_path):
    rows, notes = scored(tmp_path, 'code,x1,note\n007,0.0,"a, b"\n008,?,=1+1\n009,-1000,NA\n')
    assert rows == [
        ["code", "x1", "note", "probability", "prediction", "reason"],
        ["007", "0.0", "a, b", "0.5", "1", ""],
        ["008", "?", "'=1+1", "", "", "x1 is missing"],
        ["009", "-1000", "NA", "0", "0", ""],
    ]
    assert (
        notes[-1]
        == "Scored 2 of 3 rows. See column “reason” for line 3. For example, x1 is missing."
    )


def test_decimal_commas_become_points_and_new_names_do_not_clash(tmp_path):
    rows, _ = scored(tmp_path, "x1;probability\n-0,5;007\n1,25;008\n")
    assert rows[0] == ["x1", "probability", "probability (2)", "prediction"]
    assert rows[1][:2] == ["-0.5", "007"]
    assert float(rows[1][2]) == pytest.approx(1 / (1 + math.exp(0.5)))


@pytest.mark.parametrize("text", ["0\n", "x1\n0\n"])
def test_one_row_of_one_column(tmp_path, text):
    assert scored(tmp_path, text)[0] == [["x1", "probability", "prediction"], ["0", "0.5", "1"]]


@pytest.mark.parametrize(("name", "why"), [("in.csv", "is an input"), ("a.xlsx", "saved as text")])
def test_a_harmful_target_is_refused(tmp_path, name, why):
    (tmp_path / "in.csv").write_text("x1\n0\n")
    with pytest.raises(InputError, match=why):
        score_file(MODEL, tmp_path / "in.csv", tmp_path / name)


def test_a_long_file_keeps_its_spelling_too(tmp_path):
    lines = [f"{i:06},{i % 7}.50" for i in range(100_000)]
    rows, _ = scored(tmp_path, "\n".join(["code,x1", *lines]))
    assert [",".join(row[:2]) for row in rows[1:]] == lines
