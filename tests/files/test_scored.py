import codecs
import csv
import math

import numpy as np
import pytest

from logreg_gui.cli import main
from logreg_gui.core.data.dataset import Coding, Feature
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import Basis
from logreg_gui.files.exports.model_json import load_model
from logreg_gui.files.exports.python_source import python_source
from logreg_gui.files.exports.scored import score_file
from tests.tables import linear_model

MODEL = linear_model(0.0, [1.0])


def scored(tmp_path, text, model=MODEL):
    (tmp_path / "in.csv").write_text(text, encoding="utf-8")
    notes = score_file(model, tmp_path / "in.csv", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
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


def model_of(feature):
    """Its score is the feature's number, or the position of its level."""
    weights = np.arange(1.0, len(feature.levels or "ab"))
    return Model(Basis(Coding((feature,)), 1), 0.0, weights)


def scores_of(tmp_path, feature, cells, name="x"):
    text = f"{name};n\n" + "".join(f"{cell};1\n" for cell in cells)
    rows = scored(tmp_path, text, model_of(feature))[0][1:]
    return [round(-math.log(1 / float(row[2]) - 1), 6) if row[2] else None for row in rows]


AS_KNOWN = [
    (Feature("x", ("10%", "20%", "none")), ["20%", "10%"], [1, 0]),
    (Feature("x"), ["True", "FALSE", "true"], [1, 0, 1]),
    (Feature("x", ("0", "1")), ["TRUE", "False"], [1, 0]),
    (Feature("x", ("False", "True")), ["TRUE", "FALSE"], [1, 0]),
    (Feature("x", ("Asia", "NA")), ["NA", "NA"], [1, 1]),
    (Feature("x", ("EU", "US"), fill="US"), ["EU", "NA"], [0, 1]),
    (Feature("x", ("250.1", "250.10", "V10")), ["250.10", "250.1", "250.100"], [1, 0, None]),
    (Feature("x", ("01", "1")), ["1", "01"], [1, 0]),
    (Feature("x", ("1.5", "2", "V10")), ["1.50", "2.0", "V10"], [0, 1, 2]),
    (Feature("x", fill=2.0, missing=("-999",)), ["-999.0", "3"], [2, 3]),
]
OTHER_SPELLINGS = [
    (Feature("x", ("0.1", "0.2")), ["20%", "10%"], [1, 0]),
    (Feature("x", ("1.5", "1200", "V10")), ["1,50", "1.200,0", "V10"], [0, 1, 2]),
    (Feature("x", ("1.5", "1.50")), ["1,50", "1,5"], [1, 0]),
    (Feature("x"), ["50%", "20%", "10%", "high", "-"], [0.5, 0.2, 0.1, None, None]),
]


@pytest.mark.parametrize(("feature", "cells", "scores"), AS_KNOWN + OTHER_SPELLINGS)
def test_each_column_is_read_as_the_model_knows_it(tmp_path, feature, cells, scores):
    assert scores_of(tmp_path, feature, cells) == scores


@pytest.mark.parametrize(("feature", "cells", "scores"), AS_KNOWN)
def test_the_python_export_reads_cells_in_the_same_way(feature, cells, scores):
    exec(python_source(model_of(feature)), module := {})
    for cell, score in zip(cells, scores, strict=True):
        if score is None:
            with pytest.raises(ValueError, match="not seen"):
                module["score"]([cell])
        else:
            assert module["score"]([cell]) == score


@pytest.mark.parametrize("name", ["dose", "q1"])
def test_a_renamed_column_is_found_by_either_name(tmp_path, name):
    feature = Feature("dose", ("01", "02"), renamed_from="q1")
    assert scores_of(tmp_path, feature, ["02", "01"], name) == [1, 0]
    exec(python_source(model_of(feature)), module := {})
    assert module["score"]({name: "02"}) == 1


@pytest.mark.parametrize(("cell", "has_mark"), [("Zoë", True), ("Zoe", False)])
def test_any_cell_beyond_ascii_gives_the_mark_that_excel_needs(tmp_path, cell, has_mark):
    assert scored(tmp_path, f"x1,name\n1,Ann\n2,{cell}\n")[0][2][1] == cell
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8) == has_mark


@pytest.mark.parametrize("text", ["win a prize\nsee you soon\n", "win\nsee you, ok?\nno\n"])
def test_a_list_of_messages_with_no_header_is_told_what_it_lacks(tmp_path, text):
    training = tmp_path / "training.csv"
    training.write_text("text,y\n" + "win a free prize,1\nsee you at lunch,0\n" * 5)
    assert main(["fit", str(training), "--text", "text", "-o", str(tmp_path / "model.json")]) == 0
    model = load_model(tmp_path / "model.json")
    with pytest.raises(InputError, match="list of messages, put “text” on its first line"):
        scored(tmp_path, text, model)
