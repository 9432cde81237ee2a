"""Things to know about a model that the solver did reach."""

import math
from dataclasses import replace

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Dataset, Rows
from logreg_gui.core.evaluation.causes import separating_columns
from logreg_gui.core.messages import Action, Kind, Message, joined
from logreg_gui.core.model.model import log_losses
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.model.terms import count_terms
from logreg_gui.core.problem.objective import Objective
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.advice.advice import Advice, Fix, advise
from logreg_gui.core.training.run import Frame

_SAMPLE_ROWS = 4000
_CLEAR_GAIN = 0.2
_EVENTS_FOR_A_TERM, _MOST_FOR_FIRTH = 10, 200


def overfitting(frame: Frame) -> Advice | None:
    problem, train = frame.problem, frame.data.train
    # With many rows for each weight, a gap means that the test rows differ, not overfitting.
    if frame.test_cost is None or problem.terms < 5 or train.cases > 20 * problem.terms:
        return None
    loss = _mean_loss(frame.model.scores(train.x), train)
    if not frame.test_cost > 1.5 * loss + 0.15:
        return None
    text = (
        "The model is overfitting: its loss is {loss:.3g} on the training rows but "
        "{test_loss:.3g} on the test rows."
    )
    calmer = replace(problem.settings, firth=False, l2=max(1.0, 10 * problem.settings.l2))
    label = "Strengthen the penalty" if problem.settings.l2 else "Add a penalty"
    fix = Fix(label, calmer, frame.segment.settings)
    return advise(text, "overfitting", fix, loss=loss, test_loss=frame.test_cost)


def redundant_feature(frame: Frame) -> Advice | None:
    problem, features = frame.problem, frame.data.coding.features
    owners = frame.data.coding.owners
    if len(features) < 2 or problem.is_sparse or len(frame.data.train) <= len(owners) + 2:
        return None
    if frame.data.coding.terms or (problem.constant.sum() > 2 and problem.settings.penalised):
        return None  # such as the corners of pictures, which are harmless and hold their shape
    zeros = np.zeros(1 + len(owners))
    correlation = 4 * Objective(problem.standard.design[: len(zeros)], zeros, zeros).hessian(zeros)
    unexplained = np.abs(np.linalg.qr(correlation).R.diagonal()[1:])
    for owner, rest, constant in zip(owners, unexplained, problem.constant, strict=False):
        if rest < 1e-11 and len(owner.input_names) == 1:
            text = "“{name}” only repeats other features, so its weight means nothing."
            if constant:
                text = "“{name}” is the same in every row, so its weight means nothing."
            fix = Fix("Leave it out", problem.settings, frame.segment.settings, False, owner.name)
            return advise(text, "redundant", fix, name=owner.name)
    return None


def separating_column(frame: Frame) -> Advice | None:
    """A level or a column that settles some of the rows. Without it the others can be fitted."""
    rows, settings = frame.problem.optimum.separable, frame.problem.settings
    if rows is None or rows.all() or not (causes := separating_columns(frame.data)):
        return None
    name = causes[0].values["name"]
    label = Message("Leave out “{name}”", name=name)
    fix = Fix(label, settings, frame.segment.settings, without_feature=name)
    if len(frame.data.coding.features) == 1 or _is_study(frame):
        fix = _finite_weights(frame)
    text = "{cause} A larger weight for it always looks a little better, so there is no best one."
    return advise(text, "separable", fix, Kind.NOTE, cause=causes[0])


def separable(frame: Frame) -> Advice | None:
    rows = frame.problem.optimum.separable
    if rows is None:
        return None
    some = int(rows.reshape(len(rows), -1).all(axis=1).sum())
    if not some:
        text = (
            "Some classes can be told apart perfectly; larger weights would always look a little "
            "better, so there is no single best model and training stops here."
        )
    elif rows.all():
        text = (
            "The classes are separable. Larger weights would always look a little better, so "
            "there is no single best model. Training stops once every point is surely right."
        )
    else:
        text = (
            "{some:,} of the {rows:,} points can be predicted perfectly; larger weights would "
            "always look a little better, so there is no single best model and training stops here."
        )
    said = Message(text, Kind.NOTE, Action.APPLY_FIX, some=some, rows=len(rows))
    cause = next(iter(separating_columns(frame.data)), None)
    is_done = rows.all() and frame.status is Status.SEPARABLE
    summary = Message("Every point is on its own side.") if is_done else None
    return Advice("separable", joined(said, cause), _finite_weights(frame), summary)


def few_events(frame: Frame) -> Advice | None:
    train, terms = frame.data.train, frame.problem.terms - 1
    if frame.status is not Status.CONVERGED or not _is_study(frame):
        return None
    events = round(min(train.mean(train.y), 1 - train.mean(train.y)) * train.cases)
    if events >= _EVENTS_FOR_A_TERM * terms:
        return None
    text = (
        "The rarer class has only {events:# case|# cases} for {terms:# term|# terms}, so the "
        "weights tend to come out too large. Firth's fit corrects that."
    )
    return advise(text, "few-events", _finite_weights(frame), Kind.NOTE, events=events, terms=terms)


def _is_study(frame: Frame) -> bool:
    """Whether Firth's fit suits it: a table whose weights are to be read, and not drawn points."""
    problem, coding = frame.problem, frame.data.coding
    if problem.standard.is_penalised or coding.classes or problem.is_sparse:
        return False
    is_points = len(coding.input_names) == len(coding.numeric) <= 2 and not coding.terms
    is_points = is_points and not any(feature.binary for feature in coding.features)
    return problem.settings.degree == 1 and problem.terms <= _MOST_FOR_FIRTH and not is_points


def _finite_weights(frame: Frame) -> Fix:
    if _is_study(frame):
        firth = replace(frame.problem.settings, firth=True)
        return Fix("Use Firth's fit", firth, SolverSettings("newton"))
    model = replace(frame.problem.settings, l2=1.0)
    return Fix("Add a penalty", model, frame.segment.settings, from_here=True)


def underfitting(frame: Frame) -> Advice | None:
    settings, coding, train = frame.problem.settings, frame.data.coding, frame.data.train
    if (
        not frame.problem.basis.is_linear
        or frame.problem.is_sparse
        or settings.firth
        or frame.cost < _CLEAR_GAIN
    ):
        return None
    rows = train.take(slice(None, None, len(train) // _SAMPLE_ROWS + 1))
    if len(np.unique(rows.y)) < len(coding.groups):
        return None
    # Each extra term must earn its place, as in the Bayesian information criterion.
    price = math.log(rows.cases) / (2 * rows.cases)
    penalty = 0.01
    scores: dict[int, float] = {}
    if count_terms(coding, 2) > min(60, len(rows) // 4):
        return None
    for degree in (1, 2, 3, 5, 7):
        terms = count_terms(coding, degree)
        if degree == 1 or terms <= min(60, len(rows) // 4):
            trial = Problem(Dataset(coding, rows), ModelSettings(degree, l2=penalty))
            z = trial.model(trial.optimum.theta).scores(rows.x)
            scores[degree] = _mean_loss(z, rows) + price * terms * (len(coding.groups) - 1) / 2
    degree = min(scores, key=scores.__getitem__)
    if scores[1] - scores[degree] < _CLEAR_GAIN:
        return None
    curved = replace(settings, degree=degree, l2=max(settings.l2, penalty), scale=True)
    solver = replace(frame.segment.settings, steps=None, epochs=None)
    if not settings.scale:
        solver = replace(solver, rate=None)
    text = "A straight boundary underfits these points: a curved one fits them much better."
    if curved.l2 != settings.l2:
        text = (
            "A straight boundary underfits these points: a curved one fits them much better. "
            "A slight penalty of {penalty} comes with it."
        )
    fix = Fix(Message("Try degree {degree}", degree=degree), curved, solver)
    return advise(text, "underfitting", fix, penalty=penalty)


def _mean_loss(z: Floats, rows: Rows) -> float:
    return float(rows.mean(log_losses(z, rows.y)))
