"""Models with a formula, or with 0/1 columns, in every exported form."""

import json
import math
import re
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.storage.imported_model import Imported, place
from logreg_gui.core.data.dataset import Coding, Feature
from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.formula import parse_formula, quoted
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.document import Document
from logreg_gui.core.evaluation.scoring import score_row, score_table
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.core.model.terms import Basis
from logreg_gui.files.exports.formulas import equation_text, latex, spreadsheet_formula
from logreg_gui.files.exports.model_json import load_model, model_from_json, model_to_json
from logreg_gui.files.exports.weights import export_model
from tests.tables import result_of, table_of

FIXTURE = Path(__file__).parent / "fixtures" / "model-version-2-formula.json"
ODD = 'b"`{0}\nimport os #'
FORMULAS = [
    "log(a)*g + {b}",
    "a:g + sqrt(a + {b}^2):{b}",
    "I(-a^2) + I((-a)^2) + I(2^-a^0.5) + I(a - ({b} - 1)) + I(1/a/(2*a)) + exp(-{b}):g",
]


def random_model(basis):
    table = np.random.default_rng(0).normal(size=(basis.coding.outputs, 1 + len(basis.terms)))
    return Model.of_table(basis, table / 3)


def model_of(formula, **fields):
    features = Feature("a"), Feature(ODD), Feature("g", ("v", "u", "w"))
    terms = parse_formula(formula.format(b=quoted(ODD))).terms
    return random_model(Basis(Coding(features, "y", terms=terms, **fields)))


def cells(levels="uvw", rows=24):
    rng = np.random.default_rng(1)
    a, b = rng.uniform(0.2, 2, rows).tolist(), rng.normal(size=rows).tolist()
    groups = [levels[row % len(levels)] for row in range(rows)]
    return {"a": a, ODD: b, "g": groups, "y": [row // 5 % 2 for row in range(rows)]}


def test_the_fixture_scores_as_its_formula_says_and_is_written_back_the_same():
    model = load_model(FIXTURE)
    for sex, z in (("m", -1 + 2 * math.log(3) + 1), ("f", -0.5 + 1.75 * math.log(3) - 1)):
        found = score_row(model, {"dose mg": "3", "sex": sex, "age": "8"})
        assert found.probability == pytest.approx(1 / (1 + math.exp(-z)))
    assert "log" in score_row(model, {"dose mg": "0", "sex": "m", "age": "8"}).reason
    assert model_to_json(model) == json.loads(FIXTURE.read_text())
    assert equation_text(model).endswith(
        "− 0.25·log(dose mg)·[sex=f] + 0.125·[sex=m]·age − 0.125·[sex=f]·age)"
    )


@pytest.mark.parametrize(
    "change",
    [
        *({"formula": text} for text in ("", "1", "age", "sex + age + dose", "log(sex) + age")),
        {"formula": "__import__('os').getcwd()"},
        {"formula": "I(" * 5000 + "age" + ")" * 5000},
        {"formula": "other ~ log(`dose mg`)*sex + sex:age"},
        {"formula": "log(`dose mg`)*sex + sex:C(age)"},
        {"formula": ["age"]},
        {"degree": 2},
    ],
)
def test_a_damaged_formula_is_refused(change):
    with pytest.raises(InputError, match="damaged"):
        model_from_json(json.loads(FIXTURE.read_text()) | change)


def test_a_formula_with_too_many_terms_is_refused_before_they_are_made():
    features = [{"name": name, "levels": [*map(str, range(300))]} for name in "abcd"]
    with pytest.raises(InputError, match="damaged"):
        model_from_json(
            json.loads(FIXTURE.read_text()) | {"features": features, "formula": "a:b:c:d"}
        )


@pytest.mark.parametrize("classes", [(), (("0",), ("1",), ("2",))])
@pytest.mark.parametrize("formula", FORMULAS)
def test_every_form_gives_the_models_probabilities(tmp_path, formula, classes):
    model, rows = model_of(formula, classes=classes), cells()
    for suffix in ("json", "py", "csv", "txt"):
        export_model(result_of(model), tmp_path / f"m.{suffix}")
    wanted = score_table(model, table_of(rows)).probabilities
    assert (
        score_table(load_model(tmp_path / "m.json"), table_of(rows)).probabilities == wanted
    ).all()
    assert (model.table == np.loadtxt(tmp_path / "m.txt").T).all()
    assert [*pd.read_csv(tmp_path / "m.csv")["term"][1:]] == [*model.basis.names]
    probability = runpy.run_path(str(tmp_path / "m.py"))["probability"]
    values = [*zip(rows["a"], rows[ODD], rows["g"], strict=True)]
    assert_allclose([*map(probability, values)], wanted, atol=1e-12)
    sheet = [[in_a_sheet(f, row) for f in spreadsheet_formula(model).split("\t")] for row in values]
    assert_allclose(np.squeeze(sheet), wanted, atol=1e-12)


def in_a_sheet(formula, row):
    """Python's answer, which is a spreadsheet's if no minus sign stands bare before a power."""
    assert not re.search(r"\(-\w+\^", formula)
    names = {"LN": math.log, "SQRT": math.sqrt, "EXP": math.exp, "MIN": min, "NA": lambda: None}
    names |= {"EXACT": str.__eq__, "ISNUMBER": math.isfinite, "IF": lambda c, a, b: a if c else b}
    code = formula[1:].replace("^", "**").replace("<>", "!=")
    return eval(code, names | dict(zip(("A2", "B2", "C2"), row, strict=True)))


@pytest.mark.parametrize(
    ("variable", "a"), [("log(a)", 0), ("I(a^0.5)", -1), ("I(1/a)", 0), ("I(a*a)", 1e200)]
)
def test_the_python_refuses_a_row_where_a_transform_has_no_value(tmp_path, variable, a):
    export_model(result_of(model_of(variable + " + {b} + g")), tmp_path / "m.py")
    with pytest.raises(ValueError, match=re.escape(f"{variable} has no value")):
        runpy.run_path(str(tmp_path / "m.py"))["probability"]([a, 1, "u"])


@pytest.mark.parametrize(
    ("variable", "written"),
    [
        ("I(-x1^2)", r"\left(-x_{1}^{2}\right)"),
        ("I((-x1)^2)", r"\left(-x_{1}\right)^{2}"),
        ("I((x1^2)^3)", r"\left(x_{1}^{2}\right)^{3}"),
        ("log(1 - (x1 - 2))", r"\ln\left(1 - \left(x_{1} - 2\right)\right)"),
        ("sqrt((x1 + 1)/1e-9)", r"\sqrt{\frac{x_{1} + 1}{1 \times 10^{-9}}}"),
    ],
)
def test_latex_has_just_the_brackets_that_it_needs(variable, written):
    model = Model(Basis(Coding((Feature("x1"),), terms=((variable,),))), 1.0, np.array([2.0]))
    assert latex(model) == rf"p = \sigma\left(1 + 2 \cdot {written}\right)"


def assert_placed(model, rows, **columns):
    table = table_of(rows)
    document = Document(Revision(table), Columns("y", (table.names[0],), ("1",), ("0",), **columns))
    placed = place(Imported(model, ModelSettings(model.basis.degree)), document)
    data = PreparedData(placed.document).data
    assert placed.model.basis.terms == Basis(data.coding, model.basis.degree).terms
    return placed.model.probabilities(data.train.x)


@pytest.mark.parametrize("levels", ["uvw", "vw", "v"])
@pytest.mark.parametrize("formula", [*FORMULAS, "g + {b} + a"])
def test_an_imported_formula_scores_the_same_on_other_levels_and_names(formula, levels):
    model, rows = model_of(formula), cells(levels)
    wanted = score_table(model, table_of(rows)).probabilities
    assert_allclose(assert_placed(model, rows), wanted, atol=1e-12)
    rows["new name"] = rows.pop("a")
    assert_allclose(assert_placed(model, rows, renamed=(("new name", "a"),)), wanted, atol=1e-12)


def test_an_imported_formula_needs_its_reference_level():
    with pytest.raises(InputError, match="compares “g” with “v”"):
        assert_placed(model_of(FORMULAS[0]), cells("uw"))


@pytest.mark.parametrize("scales", [(), (np.array([1.0, 0.4]), np.array([2.0, 0.5]))])
@pytest.mark.parametrize(("binary", "values"), [(False, 2), (True, 2), (True, 3)])
def test_powers_of_a_0_1_column_score_the_same_with_or_without_their_terms(scales, binary, values):
    coding = Coding((Feature("a"), Feature("s", binary=binary)), "y")
    saved = model_to_json(model := random_model(Basis(coding, 3, *scales)))
    assert ("binary" in json.dumps(saved)) == binary
    assert "binary" not in json.dumps(
        model_to_json(replace(model, basis=Basis(coding), weights=np.ones(2)))
    )
    rows = cells() | {"s": [row % values for row in range(24)]}
    wanted = score_table(model, table_of(rows)).probabilities
    loaded = model_from_json(saved | {"version": 1 + binary})
    assert_allclose(assert_placed(loaded, rows), wanted, atol=1e-12)
