from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_digits

import logreg_gui
from logreg_gui.core.data.generators import GENERATORS, Recipe, generate, textbook_lookalike
from logreg_gui.core.data.preparation import prepare
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.data.table import points_table
from logreg_gui.core.document import points_document
from logreg_gui.core.evaluation.metrics import confusion
from logreg_gui.core.model.settings import WATCHED, ModelSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import COST
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training.advice import diagnose
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.segment import Segment
from logreg_gui.files.reading import read_table
from tests.problems import overlapping, split_settings


def train(document, start=None):
    data = prepare(document.revision.table(), document.columns, document.holdout)
    task = Problem(data, document.model)
    run = Run(1, "run", (Segment(task, document.solver, start and task.theta(start)),))
    run.segment.finish()
    return run.frame(run.last_step)


def case(table, test_share=0.0, **options):
    """The last frame, its advice, and the last frame after the fix."""
    model, solver = split_settings(options)
    holdout = Holdout(test_share)
    document = replace(points_document(table), model=model, solver=solver, holdout=holdout)
    frame = train(document)
    advice = diagnose(frame)
    if advice is None:
        return frame, None, None
    fixed = train(advice.fix.apply(document), frame.model if advice.fix.from_here else None)
    return frame, advice.topic, fixed


def accuracy(frame):
    return confusion(frame.model.scores(frame.data.train.x), frame.data.train.y).accuracy


PLAIN = points_table(*overlapping(features=2))


@pytest.mark.parametrize(
    "kind, table, options",
    [
        ("diverged", PLAIN, {"l2": 10_000.0, "rate": 0.3}),
        ("oscillating", PLAIN, {"rate": 60.0, "steps": 400}),
        ("oscillating", PLAIN, {"rate": 300.0, "steps": 400, "solver": "momentum"}),
        ("too-slow", PLAIN, {"rate": 1e-12, "steps": 5000}),
        ("unscaled", generate(Recipe("badly-scaled")), {"scale": False, "steps": 5000}),
        ("stopped-short", PLAIN, {"steps": 3}),
        ("stopped-short", PLAIN, {"steps": 1, "solver": "newton"}),
        ("separable", points_table([[-2, 0], [-1, 1], [1, 1], [2, 0]], [0, 0, 1, 1]), {}),
    ],
)
def test_each_fault_is_named_and_its_fix_converges(kind, table, options):
    frame, found, fixed = case(table, **options)
    assert (found, fixed.status) == (kind, "converged")
    assert frame.status != "converged"
    assert np.isfinite(frame.theta).all()
    assert diagnose(fixed) is None


def test_a_cost_that_is_all_but_the_best_gets_no_warning():
    frame, found, _ = case(PLAIN, steps=case(PLAIN)[0].step * 4 // 5)
    assert frame.status == "step_limit" and frame.cost - frame.problem.optimum.cost < 1e-9
    assert found is None


def test_a_stochastic_rate_that_is_far_too_high_is_named():
    _, kind, fixed = case(PLAIN, solver="sgd", rate=20.0, schedule="constant", epochs=20)
    assert kind == "oscillating"
    assert fixed.cost < fixed.problem.optimum.cost + 1e-3


def test_a_slow_solver_on_separable_points_is_offered_newton():
    frame, kind, fixed = case(generate(Recipe("blobs", noise=0.1)), steps=2)
    assert (frame.status, kind, diagnose(fixed).topic) == (
        "separable",
        "stopped-short",
        "separable",
    )


@pytest.mark.parametrize("extra", [lambda x: np.full(len(x), 3.0), lambda x: 2 * x[:, 0] - x[:, 1]])
def test_a_constant_or_repeated_feature_is_named_and_left_out(extra):
    x, y = overlapping(features=2)
    frame, kind, fixed = case(points_table(np.column_stack([x, extra(x)]), y))
    assert (kind, fixed.model.basis.names) == ("redundant", ("x1", "x2"))
    assert fixed.cost == pytest.approx(frame.cost)


@pytest.mark.parametrize("shape", ["circle", "xor", "moons", "spiral"])
def test_a_line_through_curved_data_is_offered_a_curve(shape):
    frame, kind, fixed = case(generate(Recipe(shape)), solver="newton")
    assert kind == "underfitting"
    assert accuracy(fixed) > max(0.88, accuracy(frame) + 0.05)


def test_overfitting_is_named_and_the_penalty_lowers_the_test_cost():
    table = generate(Recipe("circle", rows=100, noise=0.4))
    frame, kind, fixed = case(table, test_share=0.4, solver="newton", degree=8)
    assert kind == "overfitting"
    assert fixed.test_cost < frame.test_cost / 2


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("seed", range(3))
def test_a_healthy_run_gets_no_advice(solver, seed):
    for table, options in (
        (textbook_lookalike(), {}),
        (generate(Recipe("overlap", seed=seed)), {"scale": False}),
        (generate(Recipe("badly-scaled", seed=seed)), {}),
        (generate(Recipe("circle", seed=seed)), {"degree": 2, "l2": 1.0}),
        (points_table(*overlapping(seed, rows=400, features=6)), {"test_share": 0.3}),
    ):
        assert case(table, solver=solver, seed=seed, **options)[1] is None


def test_ordinary_stochastic_noise_and_a_bold_but_stable_rate_are_not_faults():
    assert case(PLAIN, solver="sgd", rate=0.02, schedule="constant", epochs=50)[1] is None
    assert case(textbook_lookalike(), rate=20.0)[1] is None


def test_cases_from_public_bug_reports(real_file):
    exams = read_table(real_file("ex2data1.txt")).table
    raw = {"scale": False, "init": "zeros", "steps": 400}
    frame, kind, fixed = case(exams, rate=0.0001, **raw)
    assert (frame.status, accuracy(frame), kind) == ("step_limit", 0.6, "unscaled")
    assert (fixed.status, accuracy(fixed), diagnose(fixed)) == ("converged", 0.89, None)
    _, kind, fixed = case(exams, rate=0.01, **raw)
    assert (kind, accuracy(fixed)) == ("oscillating", 0.89)
    book = read_table(real_file("testSet.txt")).table
    frame, kind, fixed = case(book, l2=10_000.0, rate=0.3)
    assert (frame.status, kind, fixed.status) == ("diverged", "diverged", "converged")


@pytest.mark.parametrize("shape", GENERATORS)
def test_generators_are_seeded_and_keep_the_size_and_balance(shape):
    def made(**options):
        return np.column_stack([c.values for c in generate(Recipe(shape, 50, **options)).columns])

    sizes = np.bincount(made(balance=0.2)[:, 2].astype(int)).tolist()
    assert sizes == ([40, 10] if GENERATORS[shape].classes == 2 else [17, 17, 16])
    assert made().tolist() == made().tolist() != made(seed=1).tolist()
    assert made(noise=0.9)[:, :2].tolist() != made()[:, :2].tolist()


def test_a_column_that_settles_some_rows_is_named_with_a_fix():
    x, y = overlapping(features=2)
    rare = np.isin(np.arange(len(y)), np.flatnonzero(y)[:5])
    frame, kind, fixed = case(points_table(np.c_[x, rare], y), solver="newton")
    assert kind == "separable" and "“x3” is above 0" in diagnose(frame).message
    assert fixed.status == "converged" and fixed.problem.settings.firth
    fixed = case(points_table(np.c_[x, rare], y), solver="newton", degree=2)[2]
    assert (fixed.status, fixed.data.coding.input_names) == ("converged", ("x1", "x2"))


def test_a_study_with_few_events_is_offered_firths_fit():
    x, y = overlapping(features=4)
    few = np.r_[np.flatnonzero(y)[:25], np.flatnonzero(y == 0)]
    _, kind, fixed = case(points_table(x[few], y[few]), solver="newton")
    assert kind == "few-events" and fixed.status == "converged" and diagnose(fixed) is None


@pytest.mark.parametrize("solver", ["newton", "lbfgs"])
def test_the_fix_for_rounding_ends_the_matter(solver):
    x, y = overlapping(features=1)
    x[0] = 800_000
    frame, kind, fixed = case(points_table(x, y), solver=solver, degree=6, steps=300)
    assert kind == "ill-posed" and "800000 in row 1" in diagnose(frame).message
    assert fixed.problem.optimum.exists


def test_the_blank_corners_of_pictures_get_no_advice_and_the_run_has_no_cliff():
    x, y = load_digits(return_X_y=True)
    data = logreg_gui.fit(x[:400], y[:400], l2=1).result.data
    segment = Segment(Problem(data, ModelSettings(l2=30)), WATCHED)
    segment.finish()
    costs = segment.trace.columns[COST]
    assert -np.diff(costs[:1000]).min() < (costs[0] - costs[-1]) / 10
    assert diagnose(Run(1, "", (segment,)).frame(segment.last_step)) is None
