import csv
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from logreg_gui.core.evaluation.scoring import score_table
from logreg_gui.core.messages import InputError
from logreg_gui.core.problem.state import Status
from logreg_gui.files.exports.model_json import load_model
from logreg_gui.files.exports.weights import export_model
from tests.tables import awkward_model, awkward_rows, linear_model, result_of, table_of

MODEL = awkward_model()
NUMBERS = [MODEL.intercept, *MODEL.weights]

USE_EXPORT = """
import json, runpy, sys
model, rows = runpy.run_path(sys.argv[1]), json.load(sys.stdin)
answers = [[model["probability"](row), model["predict"](list(row.values()))] for row in rows]
print(json.dumps(answers))
"""


def exported(tmp_path, name, model=MODEL, **changes):
    export_model(result_of(model, **changes), tmp_path / name)
    return tmp_path / name


def test_json_loads_as_the_same_model(tmp_path):
    model = load_model(exported(tmp_path, "model.JSON"))
    assert (model.coding, model.threshold) == (MODEL.coding, MODEL.threshold)
    table = table_of(awkward_rows())
    assert_array_equal(*(score_table(m, table).probabilities for m in (model, MODEL)))


def test_numpy_reads_the_text_at_full_precision(tmp_path):
    path = exported(tmp_path, "model.txt")
    assert_array_equal(np.loadtxt(path, encoding="ascii"), NUMBERS)
    assert "u(intercept) = (intercept + 3.0) / 0.5" in path.read_text()


def test_csv_has_full_precision_and_names_that_stay_text(tmp_path):
    model = awkward_model(degree=1)
    with exported(tmp_path, "model.csv", model).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [float(row["weight"]) for row in rows] == [model.intercept, *model.weights]
    terms = [row["term"] for row in rows]
    assert terms[:2] == ["intercept", "'=1+1"]
    assert "intercept (2)" in terms


@pytest.mark.parametrize("degree", [1, 3])
def test_the_python_agrees_in_a_fresh_interpreter_without_packages(tmp_path, degree):
    model, cells = awkward_model(degree), awkward_rows()
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    command = [sys.executable, "-I", "-S", "-c", USE_EXPORT, exported(tmp_path, "model.py", model)]
    probabilities, classes = np.transpose(
        json.loads(subprocess.check_output(command, input=json.dumps(rows), text=True))
    )
    expected = score_table(model, table_of(cells))
    assert not expected.reasons
    assert_allclose(probabilities, expected.probabilities, rtol=0, atol=1e-12)
    assert_array_equal(classes, expected.classes)


def test_the_python_refuses_rows_that_it_cannot_score_and_survives_extremes(tmp_path):
    module = {}
    exec(exported(tmp_path, "model.py", awkward_model(1)).read_text(encoding="utf-8"), module)
    assert [module["probability"]([x, "a", 1, "2.0"]) for x in (-1e9, 1e9)] == [0, 1]
    for row, why in (([1, "z", 1, 2], "not seen"), ([1, "a", None, 2], "missing"), ([1], "4")):
        with pytest.raises(ValueError, match=why):
            module["probability"](row)


@pytest.mark.parametrize("suffix", [".json", ".csv", ".txt", ".py"])
@pytest.mark.parametrize("status", Status)
def test_an_unfinished_run_says_so(tmp_path, suffix, status):
    text = exported(tmp_path, f"model{suffix}", status=status).read_text(encoding="utf-8")
    assert ("Unfinished" in text) == (status not in (Status.CONVERGED, Status.SEPARABLE))


def test_an_unknown_extension_or_infinite_weights_write_nothing(tmp_path):
    with pytest.raises(InputError, match=r"\.json, \.csv, \.txt, \.py"):
        exported(tmp_path, "model.xlsx")
    with pytest.raises(InputError, match="not finite"):
        exported(tmp_path, "model.json", replace(linear_model(0, [1]), intercept=np.inf))
    assert not list(tmp_path.iterdir())
