"""Seeded projects with a little of everything, and a way to compare two."""

import json
from dataclasses import asdict, replace
from zipfile import ZipFile

import numpy as np

from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.arrays import is_sparse
from logreg_gui.core.data.edits import AddRows, DeleteRows, Revision
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.document import Document
from logreg_gui.core.messages import Kind, Message
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training.history import History
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.segment import Segment
from logreg_gui.core.view import View
from logreg_gui.files.project.archive import Project
from tests.tables import AWKWARD_NAMES, table_of

NUMBER, WORD, EXACT, CODE = AWKWARD_NAMES


def mixed_table(rng, rows):
    return table_of(
        {
            NUMBER: [None, -0.0, *rng.normal(0, 2, rows - 2).round(2).tolist()],
            WORD: [*(["a", 'b"\nc', "=d"][i % 3] for i in rng.permutation(rows - 1)), None],
            EXACT: rng.normal(-3, 0.5, rows).tolist(),
            CODE: [[0, 2, 10][i % 3] for i in rng.permutation(rows)],
            "unused": [np.inf, 5e-324, *(10.0 ** rng.integers(-300, 300, rows - 2)).tolist()],
            "y": [["yes", "no"][i % 2] for i in range(rows)],
        }
    )


def stepped(problem, settings, steps, theta=None):
    segment = Segment(problem, settings, theta)
    runner = segment.runner(segment.trace.at_or_before(0))
    while segment.last_step < steps and segment.status is None:
        segment.add(segment.compute(runner, steps))
    return segment


def edited_during(run, document, added, solver, steps):
    """Adds rows and then deletes others. The run takes steps after each edit."""
    for edit in (added, DeleteRows(np.array([3, 17]))):
        document = replace(document, revision=document.revision.edited(edit))
        prepared = PreparedData(document)
        problem = prepared.problem(document.model)
        theta = problem.theta(run.frame(run.last_step).model)
        run = run.continued(stepped(problem, solver, steps, theta))
    return run, document, prepared


def random_project(seed, solvers=None):
    """Its first run has segments on two earlier versions of the data."""
    rng = np.random.default_rng(seed)
    columns = Columns("y", AWKWARD_NAMES, ("yes",), ("no",), (CODE,), bool(rng.integers(2)))
    holdouts = Holdout(0.2, seed), Holdout(table=mixed_table(rng, 9)), Holdout()
    model = ModelSettings(int(rng.integers(1, 3)), rng.random(), scale=bool(rng.integers(2)))
    revision, solver = Revision(mixed_table(rng, 40)), SolverSettings("momentum", seed=seed)
    document = Document(revision, columns, holdouts[seed % 3], model, solver, rng.uniform(0.1, 0.9))
    first = Run(1, "x<y 密度", (stepped(PreparedData(document).problem(model), solver, 5),))
    added = AddRows(1, {NUMBER: "1.5", WORD: "a", EXACT: "-3", CODE: "2", "y": "no"})
    first, document, prepared = edited_during(first, document, added, solver, 4)
    problem = prepared.problem(model)
    runs, overlaid = [first], set()
    for name in solvers or rng.choice(list(SOLVERS), 3).tolist():
        settings = SolverSettings(name, batch_size=8, seed=seed, steps=int(rng.integers(3, 30)))
        runs.append(Run(2 * len(runs), name, (stepped(problem, settings, 12),)))
        overlaid |= {runs[-1].number} if rng.integers(2) else set()
    view = View((-5.5, 6.0, -4.5, -1.0), (NUMBER, EXACT), trail=True, tab="runs", speed=30.0)
    history, note = (
        History(tuple(runs), 1, frozenset(overlaid), 11),
        Message("A {note}.", Kind.GUESS),
    )
    return Project(document, prepared.data, view, history, "a&b", (note,))


def facts(project):
    """Everything in it, as plain values that are equal only if every bit is."""

    def table(t):
        cells = [(c.name, c.levels, c.values.tobytes()) for c in t.columns]
        return cells, t.lines.tolist(), t.has_header, t.ids.tolist(), t.ids_used

    def cells(x):
        if is_sparse(x):
            return x.shape, x.data.tobytes(), x.indices.tolist(), x.indptr.tolist()
        return x.tobytes()

    def data(d):
        parts = [d.train] if d.test is None else [d.train, d.test]
        rows = [(cells(r.x), r.y.tolist(), r.source.tolist()) for r in parts]
        rows += [r.counts is not None and r.counts.tolist() for r in parts]
        if d is project.data:
            rows += [{name: gaps.tolist() for name, gaps in r.filled.items()} for r in parts]
        return d.coding, d.coding.places, d.notes, rows, d is project.data

    def segment(one):
        settings = one.problem.settings, one.settings, one.plan, one.status
        return data(one.problem.data), settings, one.trace.columns.tobytes()

    document, holdout, history = project.document, project.document.holdout, project.history
    return {
        "tables": [table(t) for t in (document.revision.table(), holdout.table) if t is not None],
        "choices": [document.columns, holdout.fraction, holdout.seed, document.threshold],
        "settings": [document.model, document.solver, asdict(project.view)],
        "data": project.data and data(project.data),
        "runs": [
            (r.number, r.name, r.own_start, r.starts, [*map(segment, r.segments)])
            for r in history.runs
        ],
        "cursor": [history.current, history.overlaid, history.step],
        "notes": [(note, note.kind, note.action) for note in project.notes],
        "sides": document.split and document.split.sides().tolist(),
    }


def description(path):
    with ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def rewrite(path, new_description):
    with ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, content in (entries | {"project.json": json.dumps(new_description)}).items():
            archive.writestr(name, content)
