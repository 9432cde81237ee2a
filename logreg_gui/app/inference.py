"""The statistics that are valid for the frame in sight, and its odds ratios."""

from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from logreg_gui.app.session import Session
from logreg_gui.core.evaluation.odds_table import OddsTable
from logreg_gui.core.evaluation.statistics import CoefficientTable, Covariance, coefficient_table
from logreg_gui.core.evaluation.summary import Summary
from logreg_gui.core.messages import Message, joined
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.model.terms import standardisation
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.training.run import Frame
from logreg_gui.core.training.runner import fit_dataset
from logreg_gui.core.view import View

_NO_OPTIONS = View()
_known = WeakKeyDictionary[Problem, tuple[object, Summary]]()
"""Profiles are slow, so the timeline's end and an export use those that were found before."""


class Inference(QObject):
    """It works only when `refresh` is called, so a hidden view costs nothing."""

    changed = Signal()
    """A job has an answer, which `refresh` takes in."""

    def __init__(self, session: Session, parent: QObject, with_table: bool) -> None:
        """Without a table it ignores the table's options, so it is about the frame's own model."""
        super().__init__(parent)
        self._session, self._job, self._with_table = session, object(), with_table
        self.table: OddsTable | None = None
        self.statistics: CoefficientTable | None = None
        self.why: Message | None = None
        """Why some statistics are missing."""
        self.is_aside = False
        """Whether this is about a second fit, with no penalty."""
        self._subject: object = None
        self._summary: Summary | None = None
        self._found: dict[str, Any] = {}
        self.destroyed.connect(partial(session.jobs.cancel, self._job))

    def refresh(self) -> None:
        session = self._session
        frame = session.timeline.frame
        view = session.view_state.view if self._with_table else _NO_OPTIONS
        self.is_aside = bool(frame and view.unpenalised and frame.problem.settings.penalised)
        key = self.is_aside or (frame and frame.status and (frame.record.tobytes(), frame.status))
        subject = frame and (frame.problem, key, view.profile, view.term_tests)
        if subject != self._subject:
            self._subject, self._summary, self._found = subject, None, {}
            self.statistics = self.why = None
            session.jobs.cancel(self._job)
            if frame:
                self._start(frame, key, view)
        self.table = None
        if frame and self._with_table:
            model = self._summary.result.model if self._summary else frame.model
            spread = frame.problem.spread if view.by_influence else None
            wald = self.statistics.coefficients if self.statistics else ()
            table = OddsTable(model, spread, wald, with_weights=view.with_weights)
            self.table = replace(table, **self._found)

    @property
    def covariance(self) -> Covariance | None:
        return self.statistics.covariance if self.statistics else None

    @property
    def is_working(self) -> bool:
        return self._session.jobs.is_running(self._job)

    @property
    def meaning(self) -> list[Message]:
        """What a reader must know to understand the odds ratios."""
        if self.table is None:
            return []
        basis, coding = self.table.model.basis, self.table.model.coding
        text = "The odds are those of {label} being {name}."
        said = [Message(text, label=coding.label, name=coding.class_name(1))] * (not coding.classes)
        if self._summary and self.is_aside:
            said.append(Message("This is a second fit, with no penalty. Your model is unchanged."))
        if self._summary and self._summary.result.model_settings.firth:
            said.append(Message("This is Firth's fit."))
        if any(len(term) > 1 for term in coding.terms):
            text = (
                "Where two terms interact, each one's own ratio holds when the other is 0 or at "
                "its reference."
            )
            said.append(Message(text))
        if standardisation(basis):
            said.append(Message("u(x) is x in standard deviations from its mean."))
        if self.table.tests and coding.classes:
            said.append(Message("Each test of a term covers all the classes."))
        return said

    @property
    def notes(self) -> list[Message]:
        """For the foot of the table: its meaning, the fit, and what is missing."""
        notes = [joined(*self.meaning)]
        if statistics := self.statistics:
            text = (
                "{rows:# training case|# training cases} · deviance {deviance:,.2f} · "
                "null deviance {null_deviance:,.2f}"
            )
            text += "." if statistics.aic is None else " · AIC {aic:,.2f}."
            notes += [Message(text, **vars(statistics)), *statistics.notes]
        return [note for note in notes if note]

    def _start(self, frame: Frame, key: object, view: View) -> None:
        is_aside, settings = self.is_aside, frame.problem.settings
        known = _known.get(frame.problem)
        summary = known[1] if known and known[0] == key else None

        def work() -> tuple[Summary, CoefficientTable]:
            own = summary or frame.summary
            if is_aside and not summary:
                plain = replace(settings, l1=0.0, l2=0.0)
                own = Summary(fit_dataset(frame.data, plain, SolverSettings("newton")))
            return own, own.statistics or coefficient_table(own.result)

        def done(found: tuple[Summary, CoefficientTable]) -> None:
            self._summary, self.statistics = found
            if self._with_table:
                _known[frame.problem] = key, found[0]
            self.why = None
            self._go_further(found[0], view)
            self.changed.emit()

        self.why = Message("Working out the intervals…")
        is_refused = not is_aside and (settings.penalised or not frame.status)
        inline, jobs = is_refused or bool(summary), self._session.jobs
        label = Message("Fitting without the penalty") if is_aside else None
        jobs.start(self._job, work, done, failed=self._refuse, inline=inline, label=label)

    def _go_further(self, summary: Summary, view: View) -> None:
        def work() -> dict[str, Any]:
            found: dict[str, Any] = {}
            if view.profile:
                found |= {"coefficients": summary.likelihood.profile, "is_profile": True}
            return found | ({"tests": summary.likelihood.term_tests} if view.term_tests else {})

        def done(found: dict[str, Any]) -> None:
            self._found = found
            self.changed.emit()

        if view.profile or view.term_tests:
            label = Message("Profiling the likelihood")
            self._session.jobs.start(self._job, work, done, failed=self._refuse, label=label)

    def _refuse(self, error: Message) -> None:
        second = Message("A second fit, with no penalty, was tried.") if self.is_aside else None
        none = None if self.statistics else Message("There are no 95% intervals.")
        self.why = joined(none, second, error)
        self.changed.emit()
