"""The verdict on a history of weights, with its reasons."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from logreg_gui.core.arrays import Floats, is_sparse
from logreg_gui.core.checking import loops, rows, runs
from logreg_gui.core.checking.search import Explanation, Search
from logreg_gui.core.checking.steps import FULL_DIGITS, Steps, finite_part, readings, rounding_of
from logreg_gui.core.checking.wording import (
    FAULTS,
    correction,
    method,
    rate_note,
    side_by_side,
    with_lines,
)
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.messages import Message, expect, joined
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.advice import diagnose
from logreg_gui.core.training.finding import Finding
from logreg_gui.core.training.run import Run

_MOST_WORK = 20_000_000_000
_FEW_DIGITS = 6
_ALL_DIGITS = 'np.savetxt("history.txt", history)'


class Check:
    """Judges a history when it is made. `rate` is the one that the user says the loop has."""

    def __init__(
        self, data: Dataset, history: Floats, rate: float | None = None, degree: int = 1
    ) -> None:
        self._rate = SolverSettings(rate=rate).rate
        plain = not (data.coding.classes or is_sparse(data.train.x))
        expect(plain, "A loop can be checked only on two classes, and not on words or sparse data.")
        expect(data.train.counts is None, "A loop can be checked only on rows that have no counts.")
        # A loop of the user's own makes the powers of a 0/1 column too.
        features = tuple(replace(feature, binary=False) for feature in data.coding.features)
        if degree > 1 and features != data.coding.features:
            data = replace(data, coding=replace(data.coding, features=features))
        problem = Problem(data, ModelSettings(degree, scale=False))
        if history.shape in ((problem.terms, 1), (problem.terms - 1, 1)):
            history = history.T  # the last weights alone
        finite = finite_part(history)
        rounding, self._digits, self._may_be_single = rounding_of(finite)
        ways = readings(problem.basis.expand(data.train.x), data.train.y, finite, rounding)
        judged = max(100, _MOST_WORK // problem.standard.work)
        self._ways = [way.first(judged) for way in ways]
        explanations = self._explanations(self._ways)
        if any(map(_repeats_its_end, ways)) and explanations and explanations[0].loop.complexity:
            explanations = []
        self._is_vague = bool(explanations) and not explanations[0].is_proved
        if self._is_vague:
            explanations = []
        self._found, self._rivals = next(iter(explanations), None), explanations[1:]
        if self._found:
            self._steps = ways[self._ways.index(self._found.loop.steps)]
            l2 = float(f"{self._found.penalty * len(data.train):.{min(self._digits, 4)}g}")
            problem = Problem(data, replace(problem.settings, l2=l2)) if l2 else problem
        else:
            self._steps = min(ways, key=lambda way: _costs(problem, way, way.w[-1:])[0])
        self._problem, self._thetas = problem, runs.thetas_of(problem, self._steps, self._steps.w)
        self._settings = runs.settings_like(self._found, len(self._steps), rate)

        self.finding = self._judge()
        notes = [*self.finding.notes, *self._ending()]
        if len(finite) < len(history):
            text = (
                "From step {step:,} on, the weights are NaN or huge, so the steps are judged up "
                "to there. Unscaled features or a high rate can make exp(z) overflow."
            )
            notes.append(Message(text, step=len(finite)))
        if judged < len(self._steps):
            notes.append(Message("The data is large, so only {n:,} steps were judged.", n=judged))
        self.finding = replace(self.finding, notes=notes)

    def runs(self) -> list[Run]:
        """The history, and what a right loop does from the same start at the same rate."""
        problem, settings, found = self._problem, self._settings, self._found
        own = runs.given_segment(problem, settings, self._thetas)
        # Without any steps, the start is not known.
        start = self._thetas[0] * self._steps.change[:, 1:].any()
        right = runs.right_segment(problem, settings, start, found)
        return [
            Run(0, Message("Your loop"), (own,), finding=self.finding),
            Run(0, Message("A right loop"), (right,)),
        ]

    def _explanations(self, ways: list[Steps], batch_only: bool = False) -> list[Explanation]:
        if not ways[0].change.any():
            return []
        return Search(ways, self._may_be_single).explanations(batch_only)

    def _judge(self) -> Finding:
        found = self._found
        if found is None:
            # With very few digits, weights that move slowly look the same too.
            if self._digits > 3 and any(map(_repeats_its_end, self._ways)):
                notes = _named(faults := ["same_weights"], [], [FAULTS[faults[0]].correction])
                return Finding("faulty", notes, faults, first_bad_step=1)
            return Finding("unknown", [*self._causes()], [])
        l2, name = self._problem.settings.l2, method(found)
        penalty = Message("It has an L2 penalty with λ = {l2:g}.", l2=l2) if l2 else ""
        values = {"name": name, "rate": rate_note(found, self._rate), "penalty": penalty}
        facts = Finding("unknown", [], [], name, float(f"{found.rates[0]:.6g}"), l2)
        suspects = [fault for one in (found, *self._rivals) for fault in one.faults if self._rivals]
        visits = found.rows if isinstance(found.rows, loops.Visits) else None
        unfair = visits and _unfairness(found, visits)
        if visits and not (unfair or found.faults) and self._digits < FULL_DIGITS:
            steps = found.loop.steps
            seen = np.linalg.norm(steps.change, axis=1) > rows.least_visible(steps)
            suspects += ["uneven_rows"] * bool(seen.sum() < min(len(steps) / 2, 300))
        if suspects and not unfair:
            text = (
                "These numbers cannot settle it. They fit {name}, but their rounding could hide "
                "a loop in which {fault}. Record more digits, and more steps if there are few:"
            )
            doubt = Message(text, name=name, fault=FAULTS[suspects[0]].text)
            return replace(facts, notes=[with_lines(doubt, _ALL_DIGITS)])
        faults, step, evidence = [*found.faults] * (not suspects), None, list[Message]()
        if faults:
            step, evidence = self._first_bad_step(found)
        if unfair:
            faults, step = [*faults, "uneven_rows"], step or unfair[0]
            evidence.append(unfair[1])
        if faults:
            rest = Message("Apart from that, it is {name}. {rate} {penalty}", **values).strip()
            lines = [correction(fault, found, self._rate) for fault in faults]
            notes = [*_named(faults, evidence, lines), rest]
            return replace(facts, verdict="faulty", faults=faults, first_bad_step=step, notes=notes)
        notes = [Message("Your loop is right. It is {name}. {rate} {penalty}", **values).strip()]
        if self._digits <= _FEW_DIGITS:
            text = (
                "A fault too small to change these few digits would not show. Record more digits:"
            )
            notes.append(with_lines(Message(text), _ALL_DIGITS))
        if visits and 2 * len(np.unique(self._steps.x, axis=0)) < len(self._steps.x):
            text = "Equal rows cannot be told apart, so check yourself that each gets its turn."
            notes.append(Message(text))
        return replace(facts, verdict="correct", notes=notes)

    def _first_bad_step(self, found: Explanation) -> tuple[int, list[Message]]:
        steps = replace(found.loop.steps.first(2000), frozen=False)
        right = (
            loops.newton_moves(steps)
            if found.loop.is_newton
            else loops.gradients(steps, found.rows)
        )
        count, last = len(steps), np.pad(steps.change, ((1, 0), (0, 0)))[:-1]
        gradient = right.value + found.penalty * right.pull[0]
        due = found.momentum * last - found.rates[:count, None] * gradient
        misses = (np.abs(steps.change - due) / found.fit.tolerance[:count]).max(axis=1)
        # A step from rest has no momentum, so it can show that the sign is wrong.
        is_reversed = (np.abs(steps.change + due) <= found.fit.tolerance[:count]).all(axis=1)
        misses *= found.used[:count] | (is_reversed & (found.momentum > 0))
        step = int(np.argmax(misses >= min(misses.max(), 2)))
        names = [self._problem.parameter_names[term] for term in steps.terms]
        before, after = steps.w[step : step + 2]
        heading = Message("It first shows in step {step:,}:", step=step + 1)
        table = side_by_side(
            heading, names, 16, before=before, yours=after, right=before + due[step]
        )
        return step + 1, [table]

    def _causes(self) -> Iterator[Message]:
        """What can be said when no loop fits."""
        steps = self._steps
        if not len(steps):
            yield Message("One row of weights has no steps to judge. Record them after every step.")
            return
        if not steps.change.any():
            yield Message(
                "The weights never change. Check that the loop assigns the new ones to w, and "
                "that it records a copy of them, with all their digits."
            )
            return
        first, last = _costs(self._problem, steps, steps.w[[0, -1]])
        text = "These steps match no loop that is known here, so yours may be right or wrong."
        if self._is_vague:
            text = "There are too few steps or too few digits to tell what your loop does."
        course = "The cost falls from {first:.4g} to {last:.4g}."
        if not last < first:
            course = "The cost does not fall: it goes from {first:.4g} to {last:.4g}."
        yield joined(Message(text), Message(course, first=first, last=last))
        if self._is_vague:
            yield with_lines(Message("Record more steps, with all their digits:"), _ALL_DIGITS)
            return
        for cause, x, y in _other_data(steps):
            found = self._explanations([replace(w.first(100), x=x, y=y) for w in self._ways], True)
            if found and found[0].is_proved:
                yield cause
                return
        if self._digits <= _FEW_DIGITS:
            text = "These few digits may hide what the steps are. Record more digits:"
            yield with_lines(Message(text), _ALL_DIGITS)
        if steps.intercept is None:
            yield Message("The history has no intercept. If your loop has one, record it too.")
        yield Message(
            "Likely causes are that your loop had the data scaled differently, or other rows or "
            "classes; that only some steps were kept, such as every tenth or one for each epoch; "
            "or that it is another method, such as Adam or shuffled mini-batches."
        )

    def _ending(self) -> Iterator[Message]:
        """How far from the best the weights end, and for a right loop, the usual advice."""
        problem, steps = self._problem, self._steps
        kept = np.unique(np.linspace(0, len(steps), 200).astype(np.int64))
        segment = runs.given_segment(problem, self._settings, self._thetas, kept)
        frame = Run(0, "", (segment,), finding=self.finding).recorded_frame(len(steps))
        if frame.status is not Status.CONVERGED and (advice := diagnose(frame)):
            yield advice.message
        if not problem.optimum.exists:
            if problem.optimum.separable is not None:
                yield Message("The classes can be separated, so there are no best weights.")
            return
        best = problem.from_standard(problem.optimum.theta)[steps.terms]
        text = "Your last weights cost {cost:.6g}, and the best cost {best:.6g}:"
        heading = Message(text, cost=frame.cost, best=problem.optimum.cost)
        names = [problem.parameter_names[term] for term in steps.terms]
        yield side_by_side(heading, names, 6, yours=steps.w[-1], best=best)


def _costs(problem: Problem, steps: Steps, w: Floats) -> Floats:
    return problem.objective.costs(runs.thetas_of(problem, steps, w))


def _other_data(steps: Steps) -> Iterator[tuple[Message, Floats, Floats]]:
    """The data as the loop may really have had it, each time with what to tell the user."""
    x = steps.x[:, 1:]
    text = (
        "The steps would fit if the features were {cause}. Check them again with the data scaled "
        "just as your loop had it."
    )
    for cause, centre, spread in (
        ("standardised", x.mean(axis=0), x.std(axis=0)),
        ("standardised", x.mean(axis=0), x.std(axis=0, ddof=1)),
        ("scaled to lie from 0 to 1", x.min(axis=0), np.ptp(x, axis=0)),
    ):
        scaled = np.column_stack([steps.x[:, 0], (x - centre) / np.where(spread, spread, 1)])
        yield Message(text, cause=cause), scaled, steps.y
    text = (
        "The steps would fit if classes 0 and 1 changed places. Check which class is 1 in your "
        "loop, and that your sigmoid has its minus sign: 1 / (1 + np.exp(-z))."
    )
    yield Message(text), steps.x, 1 - steps.y
    text = "The steps would fit if y were −1 or 1. The error p − y needs y to be 0 or 1."
    yield Message(text), steps.x, 2 * steps.y - 1


def _named(faults: list[str], evidence: list[Message], lines: list[str]) -> list[str]:
    first, *others = (FAULTS[fault].text for fault in faults)
    notes = [Message("Your loop has a fault: {fault}.", fault=first)]
    notes += [Message("Also, {fault}.", fault=other) for other in others]
    return [*notes, *evidence, with_lines(Message("Write this instead:"), *lines)]


def _repeats_its_end(steps: Steps) -> bool:
    """The start may have been copied, and an intercept that is a plain number always is."""
    rows = steps.w[len(steps) > 2 :, 1:]
    # Whole numbers are a start that was never updated.
    return len(rows) > 1 and bool((rows == rows[0]).all() and (rows[0] % 1).any())


def _unfairness(found: Explanation, visits: loops.Visits) -> tuple[int | None, Message] | None:
    steps = found.loop.steps
    if not (unfair := rows.favoured_rows(steps, visits, found.rates)):
        return None
    (group, share), step = unfair, rows.first_return(steps, visits)
    is_early = group.start == 0 if share > 1 else group.stop == len(steps.x) and len(group) > 1
    text = "Rows {first:,} to {last:,} get {share:.0%} of a fair share."
    if len(group) == 1:
        text = "Row {first:,} gets {share:.0%} of a fair share."
    notes = [Message("It keeps visiting the early rows.")] * is_early
    notes.append(Message(text, first=group.start + 1, last=group.stop, share=share))
    if step is None:
        return None, joined(*notes)
    text = "Step {step:,} uses row {row:,} again, before the other rows have had their turn."
    return step + 1, joined(*notes, Message(text, step=step + 1, row=int(visits.rows[step]) + 1))
