"""The tabs with several classes, pictures and words, against scikit-learn and statsmodels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from sklearn import metrics
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.data.table import Column, Table
from logreg_gui.core.data.words import words_in
from logreg_gui.core.document import Document
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.ui.commands.picture_menu import PictureMenu
from logreg_gui.ui.plots import class_weights
from logreg_gui.ui.plots.pixels import PixelGrid, pixel_grid
from logreg_gui.ui.theme import LIGHT
from tests.core.test_classes import classes_data
from tests.core.test_words import messages
from tests.driver import LEFT
from tests.files.test_step_source import check, trained


def points(classes=3, rows=300):
    x, y = classes_data(1, classes, rows, features=2)
    y[: 4 * classes] = np.arange(4 * classes) % classes
    return pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "kind": [f"k{k:02}" for k in y]})


def digits(rows=None):
    frame = load_digits(as_frame=True).frame[:rows]
    return frame.assign(target=frame["target"].astype(str))


def document_of(frame, test=0.0, text=(), l2=0.0, **solver):
    """The last column is the label."""
    columns = []
    for name, cells in frame.items():
        if pd.api.types.is_numeric_dtype(cells) and name != frame.columns[-1]:
            columns.append(Column(name, cells.to_numpy(float)))
        else:
            codes, levels = pd.factorize(cells.astype(str), sort=True)
            columns.append(Column(name, codes.astype(float), tuple(levels)))
    *features, label = frame.columns
    roles = Columns(label, tuple(features), (), (), text=text)
    return Document(
        Revision(Table(tuple(columns), np.arange(len(frame)) + 2)),
        roles.with_groups(tuple((value,) for value in columns[-1].levels)),
        Holdout(test),
        ModelSettings(l2=l2),
        SolverSettings(**solver),
    )


def load(ui, frame, **options):
    ui.session.editor.load(document_of(frame, **options), "data")
    ui.settle()
    ui.page("train")


def texts(classes=2, **options):
    return pd.DataFrame(
        dict(zip(("text", "kind"), messages(classes=classes, **options), strict=True))
    )


def train_on_words(ui, frame):
    """Returns scikit-learn's counter and model."""
    load(ui, frame, text=("text",), l2=1.0, solver="newton")
    ui.train()
    counter = CountVectorizer(binary=True, min_df=2)
    x = counter.fit_transform(frame["text"])
    return counter, LogisticRegression(solver="newton-cg", tol=1e-10).fit(x, frame["kind"])


def numbers(cells):
    return np.array(cells, dtype=object).astype(float)


def click_cell(ui, name, row, column):
    grid = ui.find(name)
    index = grid.model().index(row, column)
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(index).center())
    return index


def test_weights_and_coefficients_are_against_the_first_class(ui):
    load(ui, frame := points(), solver="newton")
    ui.train()
    peer = sm.MNLogit(
        frame["kind"].factorize(sort=True)[0], sm.add_constant(frame[["a", "b"]])
    ).fit(disp=0)
    shown = numbers([row[1:] for row in ui.cells("weights")])
    assert shown == pytest.approx(np.c_[np.zeros(3), peer.params], abs=1e-4)
    assert "softmax" in ui.text("equation") and not ui.find("stacked").isVisible()
    click_cell(ui, "weights", 2, 0)
    tracks = ui.find("weights_plot").tracks()
    assert [(t.name, t.stroke.colour) for t in tracks] == [
        (f"k0{k}: b", LIGHT.classes[k]) for k in range(3)
    ]
    ui.tab("coefficients")
    errors = [one.standard_error for one in ui.find("coefficients").source.table.coefficients]
    assert errors == pytest.approx(peer.bse.to_numpy().T.ravel(), rel=1e-4)
    assert "with “k00”" in ui.text("chart_notes")


def test_a_typed_weight_changes_only_its_own_class(ui):
    load(ui, points(), solver="newton")
    ui.train()
    expected = ui.frame.model.table.copy()
    expected[2, 1] = 7
    ui.find("weights").model().setData(click_cell(ui, "weights", 1, 3), "7")
    ui.settle()
    assert ui.frame.model.table == pytest.approx(expected)


@pytest.mark.parametrize("classes", [3, 30])
def test_the_confusion_matrix_and_the_figures_by_class(ui, classes):
    load(ui, points(classes, 900), test=0.3, l2=1.0, solver="newton")
    ui.train()
    ui.tab("evaluate")
    assert not ui.find("threshold").isVisible()
    assert not ui.find("misread").isVisible()
    for chip, rows in (("test", ui.frame.data.test), ("training", ui.rows)):
        ui.press(f"evaluate_{chip}")
        QTest.keyClick(ui.find("class_table"), Qt.Key_C, Qt.ControlModifier)
        table = np.array(
            [line.split("\t") for line in QGuiApplication.clipboard().text().split("\n")]
        )[1:]
        called = ui.frame.model.probabilities(rows.x).argmax(axis=1)
        assert table[:, 0].tolist() == [f"k{k:02}" for k in range(classes)]
        assert (numbers(table[:, 1:-4]) == metrics.confusion_matrix(rows.y, called)).all()
        p, r, f1, _ = metrics.precision_recall_fscore_support(rows.y, called, zero_division=np.nan)
        assert table[:, -4].tolist() == ["–" if np.isnan(v) else f"{v:.1%}" for v in p]
        assert table[:, -3::2].tolist() == [
            [f"{a:.1%}", f"{b:.3f}"] for a, b in zip(r, f1, strict=True)
        ]
        assert f"{metrics.accuracy_score(rows.y, called):.1%}" in ui.text("class_summary")


def test_the_matrix_follows_a_change_in_the_number_of_classes(ui):
    for classes in (3, 12, 4):
        load(ui, points(classes), steps=3)
        ui.train()
        ui.tab("evaluate")
        assert [len(row) for row in ui.cells("class_table")] == [classes + 5] * classes


def test_step_and_predict_give_each_class_its_probability(ui):
    load(ui, frame := points(), l2=1.0, solver="newton")
    ui.train()
    x = frame[["a", "b"]].to_numpy()
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    peer = LogisticRegression(tol=1e-10).fit(x, frame["kind"])
    ui.tab("step")
    rows = np.array(ui.cells("step_rows")[:20])
    assert rows[:, 1].tolist() == frame["kind"][:20].tolist()
    assert numbers(rows[:, 2:8:2]) == pytest.approx(peer.decision_function(x[:20]), abs=5e-3)
    assert numbers(rows[:, 3:8:2]) == pytest.approx(peer.predict_proba(x[:20]), abs=6e-4)
    ui.tab("predict")
    ui.session.view_state.select(np.array([5]))
    ui.press("use_selected")
    p = dict(zip(peer.classes_, peer.predict_proba(x[5:6])[0], strict=True))
    assert ui.cells("class_probabilities") == [
        [k, f"{p[k]:.3f}"] for k in sorted(p, key=p.get)[::-1]
    ]
    assert ui.text("prediction").endswith(f"{max(p.values()):.3f} that kind is {max(p, key=p.get)}")


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("kind", ["points", "two with words", "four with words"])
def test_the_copied_step_gives_the_solvers_weights(kind, solver):
    frame = points() if kind == "points" else texts(2 if "two" in kind else 4, rows=60, words=20)
    prepared = PreparedData(document_of(frame, text=("text",) * (kind != "points")))
    for model in ({}, {"l2": 2.0, "scale": False}, {"l1": 1.0 * SOLVERS[solver].supports_l1}):
        run = trained(
            prepared.problem(ModelSettings(**model)), solver=solver, init="random", steps=3
        )
        for step in range(run.last_step):
            assert "gradient = " in check(run, step)


def grid_of(x, names):
    frame = pd.DataFrame(x, columns=names).assign(kind=np.arange(len(x)) % 2)
    prepared = PreparedData(document_of(frame))
    return pixel_grid(prepared.data, prepared.table)


@pytest.mark.parametrize("name", ["pixel_{}", "p{}", "x{}", "{}"])
def test_digits_are_images_whatever_their_columns_are_called(name):
    assert grid_of(load_digits().data, [name.format(i) for i in range(64)]).side == 8


@pytest.mark.parametrize("width", [9, 16, 25, 64])
def test_ordinary_columns_are_not_images(width):
    rng = np.random.default_rng(width)
    noise, names = rng.normal(size=(200, width)), [f"x{i}" for i in range(width)]
    answers = (noise + rng.normal(size=(200, 1))).round().clip(-2, 2)
    for x in (noise, answers, noise.cumsum(axis=1), np.zeros((200, width))):
        assert grid_of(x, names) is None


def test_a_pixel_that_is_left_out_leaves_the_others_in_place():
    document = document_of(digits(100))
    columns = replace(document.columns, features=document.columns.features[3:])
    prepared = PreparedData(replace(document, columns=columns))
    image = pixel_grid(prepared.data, prepared.table).image(prepared.data.train.x[0])
    assert (image[1:] == load_digits().images[0][1:]).all() and not image[0, :3].any()


@pytest.mark.parametrize("kept", ["0123456789", "38"])
def test_pictures_of_the_weights_and_of_the_misread_rows(ui, monkeypatch, kept):
    frame = digits(800).query(f"target in {list(kept)}")
    painted, paint = [], PixelGrid.paint
    monkeypatch.setattr(PixelGrid, "paint", lambda *a: painted.append(a[3]) or paint(*a))
    load(ui, frame, steps=20, init="zeros", rate=0.1)
    ui.train()

    def pictures():
        ui.find("weights_plot").refresh()
        ui.find("weights_plot").grab()
        return np.array(painted[-len(kept) :])

    means = frame.groupby("target").mean().to_numpy()
    likeness = np.corrcoef(last := pictures(), means - means.mean(axis=0))[: len(kept), len(kept) :]
    assert (likeness.diagonal() > 0.8).all()
    ui.session.trainer.seek(1)
    ui.settle()
    assert 0 < np.abs(pictures()).mean() < 0.6 * np.abs(last).mean()
    ui.tab("evaluate")
    model, names = ui.frame.model, np.array(list(kept))
    z = model.scores(ui.rows.x)
    called = names[z.argmax(axis=1) if z.ndim > 1 else (z >= 0).astype(int)]
    wrong = np.flatnonzero(called != frame["target"])
    shown = ui.find("misread").pictures
    assert len(wrong) and [p[1:] for p in shown] == [
        (frame["target"].iloc[i], called[i]) for i in wrong
    ]
    assert np.corrcoef(shown[0][0], ui.rows.x[wrong[0]])[0, 1] == pytest.approx(1)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_chart_ranks_each_class_s_words_on_screen_and_in_a_picture(ui, monkeypatch, classes):
    written = []
    monkeypatch.setattr(class_weights, "_write", lambda _, area, text: written.append(text))
    counter, peer = train_on_words(ui, texts(classes))
    weights = peer.coef_ if classes > 2 else np.r_[-peer.coef_, peer.coef_]

    def check_ranking():
        for k, own in enumerate(weights):
            start = len(written) - written[::-1].index(f"kind = {k}")
            assert written[start : start + 3] == [
                *counter.get_feature_names_out()[np.argsort(-own)[:3]]
            ]
        written.clear()

    ui.find("weights_plot").grab()
    check_ranking()
    ui.tab("runs")
    ui.window.findChild(PictureMenu).pictures.copy("weights")
    ui.settle()
    check_ranking()
    ui.tab("weights")
    ui.press("weight_numbers")
    assert ui.find("weights").isVisible() and ui.find("weights_plot").tracks()


def tints(field):
    return {
        s.cursor.selectedText(): s.format.background().color()
        for s in field.extraSelections()
        if s.format.background().style() != Qt.NoBrush
    }


@pytest.mark.parametrize("classes", [2, 4])
def test_typed_words_are_tinted_and_explain_the_verdict(ui, classes):
    counter, peer = train_on_words(ui, texts(classes))
    ui.tab("predict")
    assert ui.text("prediction") == "Type a message"
    words = [w for w in counter.get_feature_names_out() if w[0] == "w" and len(w) > 2][:9]
    message = f"unheard. {words[0].upper()} {' '.join(words)}"
    ui.type("value_text", message, enter=False)  # R, the full stop and Space are also commands
    x = counter.transform([message])
    p, label = peer.predict_proba(x)[0], peer.predict(x)[0]
    assert f"{p[label if classes > 2 else 1]:.3f}" in ui.text("prediction")
    table = peer.coef_ if classes > 2 else np.r_[0 * peer.coef_, peer.coef_]
    pushes = table[label] - np.delete(table, label, 0).mean(axis=0)
    push = {word: pushes[counter.vocabulary_[word]] for word in words}
    best, worst = max(push, key=push.get), min(push, key=push.get)
    towards, against = ui.text("prediction_why").split("\n")
    assert towards.startswith(f"Towards {label}: “{best}” +{push[best]:.2f}")
    assert against.startswith(f"Against: “{worst}” −{-push[worst]:.2f}")
    shades = tints(ui.find("value_text"))
    assert shades.keys() == {*words, words[0].upper()}
    assert shades[best].name() == LIGHT.classes[label] != shades[worst].name()
    assert sorted(words, key=lambda w: shades[w].alphaF()) == sorted(
        words, key=lambda w: abs(push[w])
    )
    ui.type("value_text", "unheard", enter=False)
    assert "none of these words" in ui.text("prediction_why")


def test_a_chinese_character_shares_the_pushes_of_its_two_pairs(ui):
    frame = pd.DataFrame(
        {"text": ["很好吃", "好吃", "很难吃", "很好笑"] * 5, "kind": [1, 1, 0, 0] * 5}
    )
    load(ui, frame, text=("text",), l2=1.0, solver="newton")
    ui.train()
    ui.tab("predict")
    ui.find("value_text").insertPlainText("😀很好吃啊")
    weight = dict(zip(ui.frame.model.basis.names, ui.frame.model.weights, strict=True))
    first, second = weight["text~很好"], weight["text~好吃"]
    shades = {text: colour.alphaF() for text, colour in tints(ui.find("value_text")).items()}
    expected = {"很": abs(first), "好": (first + second) / 2, "吃": second}
    assert shades == pytest.approx(
        {k: v / second * shades["吃"] for k, v in expected.items()}, abs=1e-3
    )


def test_a_large_vocabulary_hides_settings_and_withholds_standard_errors(ui):
    train_on_words(ui, texts(3, rows=1000, words=3000))
    ui.press("model_section")
    assert ui.find("l2").isVisible()
    assert not any(ui.find(name).isVisible() for name in ("degree", "degree_slider", "scale"))
    ui.tab("step")
    first = sorted(
        set(ui.frame.data.coding.features[0].words)
        & words_in(texts(3, rows=1000, words=3000)["text"][0])
    )
    assert ui.find("step_rows").cells.cell(0, 9) == ", ".join(first)
    ui.tab("coefficients")
    assert "over 2,000 weights" in ui.text("no_intervals") and not ui.find("get_there").isVisible()
    ui.page("train")
    ui.press("restore_defaults")
    assert ui.session.editor.document.model.l2 == 1


@pytest.mark.parametrize("words", [False, True])
def test_races(ui, words):
    load(ui, texts(3, rows=40) if words else points(rows=40), text=("text",) * words, l2=1.0)
    ui.session.view_state.update(speed=0)
    ui.tab("runs")
    ui.press("race")
    ui.settle()
    right = [
        (f.model.scores(ui.rows.x).argmax(1) == ui.rows.y).mean()
        for f in ui.session.timeline.frames
    ]
    assert len(right) == 3
    assert sorted(row[4] for row in ui.cells("runs")) == sorted(f"{r:.1%}" for r in right)
