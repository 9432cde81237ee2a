"""Projects with formulas, references, counts, trials and Firth's fit."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.data.edits import AddRows, Revision
from logreg_gui.core.data.roles import propose_columns
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.document import Document
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.training.history import History
from logreg_gui.core.training.run import Run
from logreg_gui.files.project.archive import Project, load_project, save_project
from tests.problems import parameters
from tests.projects import description, edited_during, facts, rewrite, stepped
from tests.tables import table_of

FIXTURE = Path(__file__).with_name("fixtures") / "project-version-2-formula.logreg"
ALL = {"counts": "times", "trials": "n"}


def study(counting=ALL, solver="newton", scale=1):
    rng = np.random.default_rng(0)
    n = rng.integers(1, 9, 40)
    table = table_of(
        {
            "the dose": [None, *rng.uniform(1, 5, 39).round(2).tolist()],
            "ward": ["abc"[row % 3] for row in range(40)],
            "times": (rng.integers(0, 4, 40) * scale).tolist(),
            "n": n.tolist(),
            "y": rng.binomial(n if "trials" in counting else 1, 0.4, 40).tolist(),
        }
    )
    formula = "y ~ log(`the dose`) * ward"
    columns = propose_columns(
        table, formula=formula, reference=["ward=b"], fill_missing=True, **counting
    )[0]
    model = ModelSettings(firth=solver != "minibatch")
    document, settings = (
        Document(Revision(table), columns, Holdout(0.3, 1), model),
        SolverSettings(solver),
    )
    run = Run(1, solver, (stepped(PreparedData(document).problem(model), settings, 2),))
    added = AddRows(1, {"the dose": "", "ward": "a", "times": "5", "n": "4", "y": "1"})
    run, document, prepared = edited_during(run, document, added, settings, 2)
    return Project(document, prepared.data, history=History((run,), 1, step=3))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.logreg"


@pytest.mark.parametrize("solver", ["newton", "gd", "minibatch"])
@pytest.mark.parametrize("counting", [{}, {"counts": "times"}, {"trials": "n"}, ALL])
def test_it_reopens_whole_and_goes_on(counting, solver, path):
    save_project(path, project := study(counting, solver))
    opened = load_project(path)
    assert facts(opened) == facts(project) and opened.data.train.filled
    old, new = (one.history.run.segment for one in (project, opened))
    assert np.array_equal(*(s.runner(s.trace.at_or_before(2)).replay(3) for s in (old, new)), True)


def test_very_many_cases_keep_their_sides(path):
    save_project(path, project := study(scale=10**9))
    assert facts(load_project(path)) == facts(project)


def test_the_fixture_opens_whole():
    """It is never made again: every later version must open these bytes."""
    project, expected = load_project(FIXTURE), json.loads(FIXTURE.with_suffix(".json").read_text())
    run = project.history.run
    frame = run.frame(run.last_step)
    assert [*frame.model.basis.names] == expected["terms"] and frame.problem.settings.firth
    np.testing.assert_allclose(parameters(frame.model), expected["weights"], rtol=1e-11)
    again = run.frame(run.starts[-1] + 1).later(run.last_step)
    np.testing.assert_allclose(again.theta, frame.theta, rtol=1e-7)
    for data in (project.data, PreparedData(replace(project.document)).data):
        assert [data.train.cases, data.test.cases] == expected["cases"]


def rows(saved, version=0):
    return saved["data"][version]["train"]


def terms(saved, version=1):
    return saved["data"][version]["coding"]["terms"]


@pytest.mark.parametrize(
    "damage, said",
    [
        (lambda s: terms(s).append(["print(1)"]), "no function"),
        (lambda s: terms(s).append(["absent"]), "disagree"),
        (lambda s: terms(s).append([]), "disagree"),
        (lambda s: terms(s).append(["log(ward)"]), "needs numbers"),
        (lambda s: terms(s).append(["ward"] * 30), "terms; the limit"),
        (lambda s: terms(s).extend([["ward"]] * 5000), "terms in a formula"),
        (lambda s: terms(s).append(["I" + "(" * 5000]), "altered"),
        (lambda s: terms(s, 0).pop(), "disagree"),
        (lambda s: s["columns"]["terms"].append(["ward +"]), "cannot have"),
        (lambda s: s["columns"]["terms"].append([]), "is empty"),
        (lambda s: s["columns"].update(trials="absent"), "absent"),
        (lambda s: rows(s).update(counts=None), "out of order"),
        (lambda s: rows(s, 1).update(counts=rows(s, 1)["y"]), "impossible value"),
        (lambda s: rows(s)["counts"].update(length=10**10), "wrong size"),
        (lambda s: s["test_sides"].update(length=10**10), "wrong size"),
        (lambda s: s["model"].update(l2=1), "Firth"),
        (lambda s: s["runs"][0]["legs"][0]["model"].update(degree=2), "degree to 1"),
    ],
)
def test_damage_is_refused(damage, said, path):
    path.write_bytes(FIXTURE.read_bytes())
    damage(saved := description(path))
    rewrite(path, saved)
    with pytest.raises(InputError, match=f"is damaged.*{said}"):
        load_project(path)
