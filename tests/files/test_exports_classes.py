"""Exporting and scoring with several classes, words and sparse matrices."""

import csv
import json
import math
import re
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse
from scipy.special import softmax
from sklearn import metrics
from sklearn.feature_extraction.text import CountVectorizer

from logreg_gui import InputError, fit
from logreg_gui.cli import main
from logreg_gui.core.data.dataset import Coding, Feature
from logreg_gui.core.evaluation.scoring import score_row
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.terms import Basis
from logreg_gui.files.exports import model_json, python_source
from logreg_gui.files.exports.formulas import equation_text, latex, spreadsheet_formula
from logreg_gui.files.exports.model_json import load_model, model_from_json, model_to_json
from logreg_gui.files.exports.report import report_html
from logreg_gui.files.exports.run_history import export_history
from logreg_gui.files.reading import ReadOptions, read_table
from tests.core.test_classes import classes_data
from tests.core.test_words import messages, peer
from tests.files.test_project_classes import document_of, edited_project
from tests.files.test_report import Page, finished

FIXTURES = Path(__file__).parent / "fixtures"
NAMES = np.array(["=a", 'b"<i>', "c\\'", "密"])
KINDS = {
    "numbers": {"features": ["size", "kind"]},
    "powers": {"features": ["size", "kind"], "degree": 2, "l2": 1},
    "words": {"features": ["note"], "text": "note"},
    "mixed": {"features": ["size", "note", "kind", "title"], "text": ["note", "title"]},
}
AWKWARD = [
    *("Hello, w0; W1!", "He is 5'10\" w4", '"w8" she said', "# w0 fan", "#w4", "007", "12.50"),
    *("NA", "null", "请免费领取奖品 w0", "never seen", "=w0", "(NAI\u0308VE2)", "Total"),
]


def frame_of(classes, rows=200):
    texts, y = messages(rows, classes, 40)
    texts[:4] = ["免费领取 007", "请免费领取w0 007", "null 50 w0", "null 50"]
    rng = np.random.default_rng(1)
    size, kind = rng.normal(y, 2).round(2), rng.choice(["a", "b", "c"], rows)
    return pd.DataFrame(
        {"size": size, "note": texts, "kind": kind, "title": texts[::-1], "y": NAMES[y]}
    )


def predicted(model, source):
    assert main(["predict", str(model), str(source), "-o", str(source.with_name("p.csv"))]) == 0
    return pd.read_csv(source.with_name("p.csv"), keep_default_na=False)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("classes", [2, 4])
def test_every_format_has_the_same_model(classes, kind, tmp_path):
    fitted = fit(frame_of(classes), "y", **KINDS[kind])
    for suffix in ("json", "csv", "txt", "py"):
        fitted.export(tmp_path / f"m.{suffix}")
    table, loaded = (
        np.c_[fitted.intercept, np.atleast_2d(fitted.weights)],
        load_model(tmp_path / "m.json"),
    )
    assert loaded.coding == fitted.result.model.coding and np.array_equal(loaded.table, table)
    assert np.array_equal(np.loadtxt(tmp_path / "m.txt", ndmin=2), table.T)
    sheet = pd.read_csv(tmp_path / "m.csv")
    assert np.array_equal(sheet.iloc[:, 1:-1], table.T) and [*sheet.term[1:]] == fitted.names

    new = frame_of(classes, 30)
    new.loc[: len(AWKWARD), "note"] = [*AWKWARD, None]
    new.to_csv(tmp_path / "new.csv", index=False)
    scored = predicted(tmp_path / "m.json", tmp_path / "new.csv")
    columns = [f"probability_{name}" for name in NAMES] if classes > 2 else ["probability"]
    assert [*scored.columns] == [*new.columns, *columns, "prediction"]
    module, rows = runpy.run_path(tmp_path / "m.py"), new.to_dict("records")
    theirs = np.array([*map(module["probability"], rows)])
    assert scored[columns].to_numpy().squeeze() == pytest.approx(theirs, abs=1e-12)
    assert fitted.predict_proba(new[:12]) == pytest.approx(theirs[:12], abs=1e-12)
    called = [module["CLASSES"][module["predict"](row)] for row in rows]
    assert [name.removeprefix("'") for name in scored.prediction] == called


@pytest.mark.parametrize("classes", [2, 3])
def test_a_model_from_a_wide_sparse_matrix(classes, tmp_path, monkeypatch):
    monkeypatch.setattr(python_source, "_LONGEST_LIST", 1000)
    x = sparse.random(300, 2500, 0.02, "csr", random_state=0)
    fitted = fit(x, np.arange(300) % classes, l2=1)
    for suffix in ("json", "py"):
        fitted.export(tmp_path / f"m.{suffix}")
    expected, rows = fitted.predict_proba(x[:3]), x[:3].toarray()
    np.savetxt(tmp_path / "new.txt", rows)
    scored = predicted(tmp_path / "m.json", tmp_path / "new.txt").filter(like="probability")
    assert scored.to_numpy().squeeze() == pytest.approx(expected)
    probability = runpy.run_path(tmp_path / "m.py")["probability"]
    assert np.array([*map(probability, rows)]) == pytest.approx(expected)


def test_a_model_too_large_to_load_is_not_written(tmp_path, monkeypatch):
    fitted = fit(frame_of(3), "y", **KINDS["words"])
    fitted.export(tmp_path / "m.json")
    for module in (model_json.__name__, "logreg_gui.files.exports.weights"):
        monkeypatch.setattr(f"{module}.MAX_BYTES", 1000)
    with pytest.raises(InputError, match="too large to load again"):
        fitted.export(tmp_path / "m.json")
    with pytest.raises(InputError, match="too large to be a model"):
        load_model(tmp_path / "m.json")


def fixture(name):
    return json.loads((FIXTURES / f"model-version-2-{name}.json").read_text(encoding="utf-8"))


def test_the_fixtures_open_and_are_written_as_they_are():
    several, words = (model_from_json(fixture(name)) for name in ("softmax", "words"))
    assert score_row(several, {"length": "2"}).by_class == pytest.approx(softmax([0, 1, 0.5]))
    score = score_row(words, {"message": "FREE free 请免费", "links": "2"})
    assert score.probability == pytest.approx(1 / (1 + math.exp(-(-1 + 2 + 1.5 + 2 * 0.25))))
    assert [*map(model_to_json, (several, words))] == [fixture("softmax"), fixture("words")]


def test_classes_that_share_a_name_stay_apart():
    model = model_from_json(fixture("softmax"))
    coding = replace(model.coding, class_names=("a", "b", "a"))
    saved = model_to_json(replace(model, basis=Basis(coding)))
    assert saved["classes"] == ["a", "b", "a (2)"] and model_from_json(saved).coding == coding


@pytest.mark.parametrize(
    "name, change, said",
    [
        ("softmax", {"classes": ["a", "b"]}, "classes"),
        ("softmax", {"classes": ["a", "b", "c"]}, "classes are not sound"),
        ("softmax", {"classes": [*map(str, range(31))], "class_values": None}, "not sound"),
        ("softmax", {"class_values": [["a"], ["b"], ["a"]]}, "listed twice"),
        ("softmax", {"intercept": 1.0}, "intercept"),
        ("softmax", {"intercept": {"rose": 0.0}}, "classes disagree"),
        ("softmax", {"weights": {"iris": {"length": math.nan}}}, "weights"),
        ("softmax", {"degree": 2}, "features disagree"),
        ("words", {"degree": 2}, "cannot have powers"),
        ("words", {"features": [{"name": "m", "words": ["aa", "aa"]}]}, "not sound"),
        ("words", {"features": [{"name": "m", "words": ["aa"], "fill": 1}]}, "not sound"),
        ("words", {"features": [{"name": "message", "words": ["free"]}]}, "disagree"),
    ],
)
def test_a_damaged_model_is_refused(name, change, said):
    with pytest.raises(InputError, match=f"damaged.*{said}"):
        model_from_json(fixture(name) | change)


def test_a_model_past_the_limit_on_weights_is_refused():
    features = [{"name": "m", "words": [*map(str, range(100_001))]}]
    change = {"classes": [*map(str, range(30))], "class_values": None, "features": features}
    with pytest.raises(InputError, match="3,000,030 weights"):
        model_from_json(fixture("softmax") | change)


def test_the_formulas_for_several_classes():
    model = model_from_json(fixture("softmax"))
    assert equation_text(model).splitlines() == [
        "p = softmax(z)",
        "z(iris) = 0 + 0·length",
        "z(lily, Lily) = −1 + 1·length",
        "z(rose) = 1.5 − 0.5·length",
    ]
    assert latex(model).endswith(
        r"z_{\text{rose}} &= 1.5 - 0.5 \cdot \text{length}" + "\n\\end{aligned}"
    )
    sheet = {"IF": lambda ok, a, b: a if ok else b, "ISNUMBER": bool, "NA": str}
    sheet |= {"EXP": math.exp, "MIN": min}
    for length in (2, -3, 1e4):
        cells = [
            eval(f[1:], sheet | {"A2": length}) for f in spreadsheet_formula(model).split("\t")
        ]
        assert cells == pytest.approx(softmax([0, length - 1, 1.5 - length / 2]))


def test_the_formulas_for_words():
    model = model_from_json(fixture("words"))
    brief = "p = σ(−1 − 3·[message~lunch] + 2·[message~free] + … 2 more terms)"
    assert equation_text(model, 3, 2) == brief
    with pytest.raises(InputError, match="cannot find the words"):
        spreadsheet_formula(model)
    words = tuple(map(str, range(20_001)))
    wide = Model(Basis(Coding((Feature("m", words=words),))), 0.0, np.ones(len(words)))
    for write in (equation_text, latex):
        with pytest.raises(InputError, match="20,001 weights"):
            write(wide)


def test_the_history_of_a_run_that_gained_a_class(tmp_path):
    run = edited_project(document_of(2, ("size",)), "gd").history.run
    export_history(run, tmp_path / "h.csv")
    history = pd.read_csv(tmp_path / "h.csv")
    assert history["size"][1] == pytest.approx(run.frame(1).model.weights[0])
    last = history.iloc[-1][["c0: size", "new: size", "c1: size"]]
    assert [*last] == pytest.approx(run.frame(6).model.weights[:, 0])


def test_a_history_keeps_the_largest_of_very_many_weights(tmp_path):
    run = edited_project(document_of(3, ("note",), 600, 2000), "newton").history.run
    export_history(run, tmp_path / "h.csv")
    last, model = pd.read_csv(tmp_path / "h.csv").iloc[-1], run.frame(6).model
    assert model.weights.size > 3000 and len(last) == 4 + 4 + 2000
    largest = np.sort(np.abs(model.weights), axis=None)[-2000:]
    assert sorted(last.filter(like="~").abs()) == pytest.approx(largest)


def test_the_report_for_several_classes():
    x, y = classes_data(0, 4)
    data = fit(x, NAMES[y]).result.data
    page, theirs = Page(report_html("", [finished(data)], [])), sm.MNLogit(y, sm.add_constant(x))
    best = theirs.fit(disp=0)
    called = best.predict().argmax(axis=1)
    figures = np.array(metrics.precision_recall_fscore_support(y, called)[:3]).T * [100, 100, 1]
    for k, name in enumerate(NAMES):
        precision, recall, specificity, f1 = page.numbers(f"{name}, training")
        assert [precision, recall, f1] == pytest.approx(figures[k], abs=0.05)
        assert specificity == pytest.approx(100 * np.mean(called[y != k] != k), abs=0.05)
        assert page.numbers(f"{name}, training", 1) == [*metrics.confusion_matrix(y, called)[k]]
    assert page.weight("\u2003x2") == pytest.approx([best.params[2, 0], best.bse[2, 0]], 1e-3)
    assert "i" not in page.tags and not re.search("ROC|Threshold", page.text)
    penalised = Page(report_html("", [finished(data, l2=1, scale=False)], []))
    weights = peer(x, y).coef_
    assert penalised.numbers("\u2003x2", -1)[1] == pytest.approx(
        weights[3, 1] - weights[0, 1], 1e-5
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_the_report_names_only_the_words_that_count_most(classes):
    texts, y = messages(600, classes, 2000)
    counter = CountVectorizer(binary=True, min_df=2)
    weights = peer(counter.fit_transform(texts), y).coef_
    page = Page(report_html("", [finished(fit(texts, y).result.data, l2=1)], []))
    best = counter.get_feature_names_out()[weights[-1].argmax()]
    assert (
        next(r for r in page.rows if r[:1] == ["1"])[-1] == f"x1~{best} ({weights[-1].max():+.3g})"
    )
    assert len(page.rows) < 40 * classes


def test_the_report_describes_numbers_beside_words():
    frame = frame_of(3)
    page = Page(
        report_html("", [finished(fit(frame, "y", **KINDS["mixed"]).result.data, l2=1)], [])
    )
    assert page.numbers("size")[0] == pytest.approx(frame["size"].mean(), 1e-5)


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def write_lines(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


@pytest.mark.parametrize("write", [write_rows, write_lines])
@pytest.mark.parametrize("others", [(), ("id",)])
@pytest.mark.parametrize("texts", [AWKWARD, AWKWARD[3:], ["007", "1,000", "12.50"], ["NA"]])
def test_every_message_is_scored_and_keeps_its_spelling(texts, others, write, tmp_path):
    fit(frame_of(2), "y", **KINDS["words"]).export(tmp_path / "m.json")
    write(tmp_path / "new.txt", [("note", *others), *((t, *"7" * len(others)) for t in texts)])
    scored = predicted(tmp_path / "m.json", tmp_path / "new.txt")
    with (tmp_path / "p.csv").open(encoding="utf-8-sig") as file:
        assert [row["note"].removeprefix("'") for row in csv.DictReader(file)] == texts
    model = load_model(tmp_path / "m.json")
    expected = [score_row(model, {"note": t.replace("I\u0308", "Ï")}).probability for t in texts]
    assert [*scored.probability] == pytest.approx(expected)


def test_labels_and_messages_with_no_header(tmp_path):
    texts, y = messages()
    texts[3:8] = ['"w0, and no end', 'w4 "w8"', "w0; w4 | w8, 1,5", 'the end "', "645"]
    rows = [*zip(np.array(["ham", "spam"])[y], texts, strict=True)]
    write_lines(path := tmp_path / "sms", rows)
    column = read_table(path).table.columns[1]
    assert [*map(column.text, range(len(texts)))] == texts
    assert main(["fit", str(path), "-o", str(tmp_path / "m.json")]) == 0
    write_lines(path, [("spam", texts[0]), *(("ham", text) for text in texts[1:3])])
    counter = CountVectorizer(binary=True, min_df=2)
    expected = peer(counter.fit_transform(texts), y).predict_proba(counter.transform(texts[:3]))
    assert [*predicted(tmp_path / "m.json", path).probability] == pytest.approx(expected[:, 1])


def test_a_list_of_messages_says_where_quotes_join_its_lines(tmp_path):
    write_lines(tmp_path / "m.txt", [["note"], ["a, b"], ['"c'], ['d"']])
    reading = read_table(tmp_path / "m.txt", ReadOptions().knowing([Feature("note", words=())]))
    assert len(reading.table) == 2 and "Line 3 opens a quote" in reading.notes[0]


def test_messages_with_line_breaks_in_quotes(tmp_path):
    texts = [f'Dear {i},\nyes, "no"\n\n# bye' if i % 3 else f"a, b {i}" for i in range(20)]
    write_rows(tmp_path / "m.csv", [("text", "y"), *zip(texts, "01" * 10, strict=True)])
    assert [*map(read_table(tmp_path / "m.csv").table.column("text").text, range(20))] == texts
