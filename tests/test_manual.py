"""The examples in the manual."""

import argparse
import json
import math
import re
import shlex
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import logreg_gui
from logreg_gui.cli import fit, main, predict
from logreg_gui.core.evaluation.scoring import score_row
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.files.exports.model_json import model_from_json
from tests.problems import overlapping

DOCS = Path(__file__).resolve().parents[1] / "docs"


def examples(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def students(tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    hours, course = rng.uniform(0, 10, 80).round(1), rng.choice(["day", "night"], 80)
    passed = np.where(rng.logistic(size=80) < hours - 5, "yes", "no")
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"hours": hours, "course": course, "passed": passed})
    frame.to_csv("students.csv", index=False)


def test_the_commands_run(students):
    for line in "".join(examples("command-line.md", "sh")).splitlines():
        assert main(shlex.split(line)[1:]) == 0
    assert set(pd.read_csv("scored.csv")["prediction"]) == {"yes", "no"}


def test_the_python_runs(students, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for code in examples("command-line.md", "python") + examples("file-formats.md", "python"):
        exec(code, names)
    del sys.modules["model"]
    row = {"hours": 6, "course": "night"}
    assert names["probability"](row) == pytest.approx(names["result"].predict_proba(row)[0])


def test_the_model_loads():
    model = model_from_json(json.loads(*examples("file-formats.md", "json")))
    assert score_row(model, {"hours": "4"}).probability == pytest.approx(1 / (1 + math.e))


@pytest.mark.parametrize("command", [fit, predict])
def test_every_option_is_described(command):
    parser = argparse.ArgumentParser(add_help=False)
    command.configure(parser)
    page = (DOCS / "command-line.md").read_text(encoding="utf-8")
    assert set(re.findall(r"--[\w-]+", parser.format_help())) <= set(re.findall(r"--[\w-]+", page))


def test_the_example_solver_and_view_work(ui, monkeypatch):
    names = {}
    for code in examples("architecture.md", "python"):
        exec(code, names)
    monkeypatch.setitem(SOLVERS, "cautious", names["KIND"])
    x, y = overlapping()
    cautious, best = logreg_gui.fit(x, y, solver="cautious"), logreg_gui.fit(x, y)
    assert cautious.weights == pytest.approx(best.weights, rel=1e-5)
    view = names["ZerosTab"](ui.session)
    ui.window.train_page.layout().addWidget(view)
    ui.load(x, y)
    ui.train()
    assert view.label.text() == "0 weights are 0"


def test_links_between_pages_lead_somewhere():
    for page in (DOCS.parent / "README.md", *DOCS.glob("*.md")):
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_readmes_python_runs(capsys):
    exec(*examples("../README.md", "python"), {})
    assert capsys.readouterr().out.startswith("converged")
