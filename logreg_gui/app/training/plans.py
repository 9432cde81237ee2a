"""Descriptions of runs to start: a name, the settings and where the weights begin."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.formula import OPERATORS, expression_of
from logreg_gui.core.document import Document
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.model import Model
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.model.terms import count_terms
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.solvers.catalogue import SOLVERS, build_solver
from logreg_gui.core.training.naming import AutomaticName
from logreg_gui.core.training.presets import PRESETS, TEXTBOOK, preset_for
from logreg_gui.core.training.run import Frame, Run
from logreg_gui.core.training.segment import Segment

_SWEEP = (0.01, 0.1, 1, 10, 100)


@dataclass(frozen=True, eq=False)
class RunPlan:
    name: str
    model: ModelSettings
    solver: SolverSettings
    start: Model | tuple[Problem, Floats] | None = None
    """Weights in any terms, or θ of a problem; None for the settings' own start."""

    def build(self, prepared: PreparedData) -> Run:
        """Makes the run, which takes passes over the data. The timeline numbers and names it."""
        problem, start = prepared.problem(self.model), self.start
        if isinstance(start, tuple) and start[0] is problem:
            segment = Segment(problem, self.solver, start[1])
        else:
            model = start[0].model(start[1]) if isinstance(start, tuple) else start
            if model and _inputs(model.coding) == _inputs(problem.data.coding):
                # The columns may have been renamed, and weights are matched by name.
                pairs = zip(model.coding.features, problem.data.coding.features, strict=True)
                features = tuple(replace(new, words=old.words) for old, new in pairs)
                coding = replace(model.coding, features=features, terms=problem.data.coding.terms)
                model = replace(model, basis=replace(model.basis, coding=coding))
            segment = Segment(problem, self.solver, problem.theta(model) if model else None)
        if self.solver.only_rows:
            segment.finish()
        return Run(0, self.name, (segment,), own_start=start is None)


Planner = Callable[[PreparedData, Document], list[RunPlan]]


def from_settings(document: Document) -> RunPlan:
    return RunPlan(AutomaticName(), document.model, document.solver)


def fresh(prepared: PreparedData, document: Document) -> list[RunPlan]:
    return [from_settings(document)]


def branch_from(frame: Frame) -> Planner:
    origin = f"step {frame.step:,} of run {frame.run.number}" if frame.step else "given weights"

    def planner(prepared: PreparedData, document: Document) -> list[RunPlan]:
        plan, start = from_settings(document), (frame.problem, frame.theta)
        return [replace(plan, name=AutomaticName(origin=f"from {origin}"), start=start)]

    return planner


def starting_at(start: Model, planner: Planner) -> Planner:
    return lambda *given: [replace(plan, start=start) for plan in planner(*given)]


def textbook_race(prepared: PreparedData, document: Document) -> list[RunPlan]:
    return [
        RunPlan(
            AutomaticName(),
            replace(document.model, scale=preset.scale, firth=False),
            replace(preset.solver, seed=document.solver.seed),
        )
        for preset in map(PRESETS.__getitem__, TEXTBOOK)
    ]


def race_of(solvers: list[str]) -> Planner:
    def planner(prepared: PreparedData, document: Document) -> list[RunPlan]:
        start = SolverSettings(init=document.solver.init or "random", seed=document.solver.seed)
        return [from_settings(replace(document, solver=replace(start, solver=s))) for s in solvers]

    return planner


def rate_sweep(prepared: PreparedData, document: Document) -> list[RunPlan]:
    """The given or safe rate first, then others from a hundredth of it to a hundred times."""
    # Around the safe rate and not the gentle one, so that the highest is too high.
    solver = build_solver(prepared.problem(document.model), replace(document.solver, init=None))
    if not solver.rate:
        title = SOLVERS[document.solver.solver].title
        raise InputError("{title} has no rate to sweep. Choose a solver that has one.", title=title)
    settings = document.solver
    if settings.steps is None and settings.epochs is None:
        settings = replace(settings, steps=min(solver.default_steps, 1000))
    rates = [float(f"{solver.rate * f:.2g}") for f in sorted(_SWEEP, key=lambda f: f != 1)]
    return [
        RunPlan(f"Rate {rate:g}", document.model, replace(settings, rate=rate)) for rate in rates
    ]


def online(first_new_row: int) -> Planner:
    """One stochastic update for each training row from this row of the table on."""

    def planner(prepared: PreparedData, document: Document) -> list[RunPlan]:
        source = prepared.data.train.source
        rows = tuple(range(int(source.searchsorted(first_new_row)), len(source)))
        if not rows:
            return fresh(prepared, document)
        rate = document.solver.rate if document.solver.solver == "sgd" else None
        settings = SolverSettings(
            "sgd", rate, steps=len(rows), init="zeros", schedule="constant", only_rows=rows
        )
        return [RunPlan("Online", replace(document.model, firth=False), settings)]

    return planner


def checked_runs(
    prepared: PreparedData, document: Document, history: Floats, rate: float | None = None
) -> list[Run]:
    """The user's own steps and a right loop's. The chosen degree counts if the weights fit it."""
    from logreg_gui.core.checking.verdict import Check

    if obstacle := prepared.question or prepared.error:
        raise InputError(obstacle)
    degree = document.model.degree
    spare = history.shape[1] - count_terms(prepared.data.coding, degree)
    return Check(prepared.data, history, rate, degree if spare in (0, 1) else 1).runs()


def same_task(frame: Frame, prepared: PreparedData) -> bool:
    """Whether the frame's weights mean anything on this data."""
    old, new = frame.data.coding, prepared.data.coding
    then, now = frame.data.train, prepared.data.train
    same_label = old.label == new.label or (
        np.array_equal(then.y, now.y) and np.array_equal(then.counts, now.counts)  # type: ignore[arg-type]
    )
    same_classes = old.positive == new.positive
    if old.classes or new.classes:  # classes may come and go, but not be regrouped
        same_classes = len({*old.groups} & {*new.groups}) >= 2
    return same_label and same_classes and _inputs(old) == _inputs(new)


def _inputs(coding: Coding) -> object:
    """Equal for codings with the same inputs and formula, whatever their columns are called now."""
    unnamed: dict[str, Any] = {name: partial(lambda *parts: parts, name) for name in OPERATORS}
    unnamed["column"] = {f.name: place for place, f in enumerate(coding.features)}.get
    terms = [[expression_of(one).fold(unnamed) for one in term] for term in coding.terms]
    return terms, [
        (f.renamed_from or f.name, f.levels and f.levels[1:], f.is_number) for f in coding.features
    ]


def may_know_test_rows(problem: Problem, prepared: PreparedData) -> bool:
    """Whether weights from the problem may have learned from rows that test this data."""
    return prepared.split is not None and problem.data is not prepared.data


def asks_for_a_start(old: SolverSettings, document: Document) -> bool:
    """Whether the user has since chosen where to begin: by a start, a seed or a preset."""
    new = document.solver
    moved = new.init not in (None, old.init) or new.seed != old.seed
    return moved or preset_for(document.model, new) is not None
