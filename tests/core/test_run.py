import numpy as np
import pytest

from logreg_gui.core.model.settings import MAX_STEPS, SolverSettings
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training import history, segment
from logreg_gui.core.training.inspection import inspect, row_terms
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.runner import Runner
from logreg_gui.core.training.segment import Segment
from tests.problems import overlapping, problem


def finished(task, number=1, **settings):
    run = Run(number, "run", (Segment(task, SolverSettings(**settings)),))
    run.segment.finish()
    return run


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("rows", [70, 100_000])
def test_every_step_of_a_thinned_run_equals_the_live_one(solver, rows, monkeypatch):
    monkeypatch.setattr(segment, "_MOST_DENSE", 2)
    task = problem(*overlapping(rows=rows), scale=False)
    run = finished(task, solver=solver, steps=45)
    live = Runner(task, run.segment.settings)
    assert run.segment.trace.columns.shape[1] < 9
    while live.status is None:
        live.advance(live.step + 1, dense=64)
        assert run.frame(live.step).record[:-1].tolist() == live.state.tolist()
    assert (live.step, live.status) == (run.last_step, run.status)


@pytest.mark.parametrize("rows", [200, 5000])
def test_slicing_leaves_the_same_records(rows):
    task, rng = problem(*overlapping(rows=rows)), np.random.default_rng(0)
    whole = finished(task, solver="sgd", steps=100_001)
    sliced = Segment(task, whole.segment.settings)
    while sliced.status is None:
        runner = sliced.runner(sliced.trace.at_or_before(sliced.last_step))
        sliced.add(sliced.compute(runner, sliced.last_step + int(rng.integers(1, 3000))))
    np.testing.assert_array_equal(sliced.trace.columns, whole.segment.trace.columns)


@pytest.mark.parametrize("width", [6, 130, 6003, 42_000])
def test_the_longest_run_fits_its_share_of_the_history(width):
    dense = segment.affordable_density(MAX_STEPS, width, 1 << 15)
    records = dense + (MAX_STEPS.bit_length() - dense.bit_length() + 1) * dense // 2
    assert records * width * 8 < history.MAX_BYTES / history.MAX_RUNS


def test_history_forgets_hidden_runs_first_and_then_old_segments(monkeypatch):
    task = problem(*overlapping())
    runs = tuple(finished(task, number, rate=1e-9, steps=2000) for number in range(12))
    kept = history.History(runs, current=1, overlaid=frozenset({0})).trimmed()
    assert [run.number for run in kept.runs] == [0, 1, *range(4, 12)]
    assert kept.trimmed() is kept
    for _ in range(3):
        kept = kept.with_run(kept.run.continued(finished(task, rate=1e-9, steps=2000).segment))
    monkeypatch.setattr(history, "MAX_BYTES", 2.5 * kept.run.segment.trace.nbytes)
    (run,) = kept.trimmed().runs
    assert (run.number, run.first_step, run.last_step, run.frame(0).step) == (1, 4000, 8000, 4000)


def test_runs_on_other_data_or_penalties_are_not_comparable():
    def segment_for(seed, **model):
        return Segment(problem(*overlapping(seed), **model), SolverSettings())

    assert history.difference(segment_for(0), segment_for(0, scale=False)) is None
    assert history.difference(segment_for(0), segment_for(1)) == "other data"
    assert history.difference(segment_for(0), segment_for(0, l2=1.0)) == "other penalty"
    assert history.difference(segment_for(0, l2=1.0), segment_for(0, l2=1.0, scale=False))


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("solver", SOLVERS)
def test_the_inspectors_numbers_reproduce_the_step(solver, scale):
    x, y = overlapping(rows=50, features=2)
    frame = finished(problem(x, y, l2=2.0, scale=scale), solver=solver, steps=9).frame(2)
    seen = inspect(frame)
    explanation, old = seen.explanation, frame.theta
    rows = np.arange(50) if explanation.rows is None else explanation.rows
    terms = row_terms(frame, rows)
    np.testing.assert_allclose(terms.x, ((x - x.mean(0)) / x.std(0) if scale else x)[rows])
    np.testing.assert_allclose(terms.p, frame.model.probabilities(x[rows]))
    ones_and_x = np.column_stack([np.ones(len(rows)), terms.x])
    gradient = terms.error @ ones_and_x / len(rows) + 2 / 50 * np.r_[0, old[1:]]
    columns = explanation.columns
    np.testing.assert_allclose(columns["gradient"], gradient, atol=1e-13)
    direction = gradient
    if solver == "momentum":
        direction = 0.9 * columns["old velocity"] + gradient
    elif solver == "adam":
        direction = columns["mean"] / (columns["root"] + 1e-8)
    elif solver == "newton":
        hessian = ones_and_x.T * terms.p * (1 - terms.p) @ ones_and_x / 50
        direction = np.linalg.solve(hessian + np.diag([0, 2 / 50, 2 / 50]), gradient)
    elif solver == "lbfgs":
        direction = columns["move"]
    np.testing.assert_allclose(seen.new_theta, old - explanation.rate * direction, atol=1e-11)
    assert seen.new_theta.tolist() == frame.run.frame(3).theta.tolist()


@pytest.mark.parametrize("steps", [37, 40_001, 65_536])
def test_a_snapshot_and_its_run_grow_apart(steps):
    task, settings = problem(*overlapping()), SolverSettings("gd", rate=1e-7, steps=200_000)
    live, whole = Segment(task, settings), Segment(task, settings)
    runner = live.runner(live.trace.at_or_before(0))
    while live.last_step < steps:
        live.add(live.compute(runner, steps))
    twin, then = live.snapshot(), live.trace.columns.copy()
    for one in (live, whole):
        one.finish()
    np.testing.assert_array_equal(twin.trace.columns, then)
    twin.add(twin.compute(runner, steps + 1))
    np.testing.assert_array_equal(live.trace.columns, whole.trace.columns)
