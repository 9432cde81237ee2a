"""Cross-validation of the present document along the setting that the view names."""

from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from logreg_gui.app.editor import allows_degree
from logreg_gui.app.session import Session
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.evaluation.validation import Validation, validate
from logreg_gui.core.messages import Message
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training.advice.advice import Fix

SETTINGS = {"l2": "L2 penalty λ", "l1": "L1 penalty λ", "degree": "Degree"}
_KEPT = 4
_known = WeakKeyDictionary[Dataset, dict[object, Validation]]()
"""The last few paths, so that neither going back to one nor exporting it fits it again."""


class Validator(QObject):
    """Shared by a session's plots. It works only when `refresh` is called."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.path: Validation | None = None
        self.why: Message | None = None
        """Why there is no path."""
        self.was_cancelled = False
        self._subject: object = None
        self._is_waiting = False
        session.jobs.progressed.connect(self._notice_cancelling)

    @staticmethod
    def of(session: Session) -> "Validator":
        return session.findChild(Validator) or Validator(session)

    @property
    def choosable(self) -> list[str]:
        document = self._session.editor.document
        return ["l2", "l1"] * (not document.model.firth) + ["degree"] * allows_degree(document)

    @property
    def setting(self) -> str:
        chosen, possible = self._session.view_state.view.validated, self.choosable
        return chosen if chosen in possible else (*possible, "l2")[0]

    @property
    def picked(self) -> int:
        """The position along the path that the user chose, or else the best."""
        value, path = self._session.view_state.view.validated_value, self.path
        return (
            path.values.index(value) if path and value in path.values else path.best if path else 0
        )

    def pick(self, position: int) -> None:
        if self.path and 0 <= position < len(self.path.values):
            self._session.view_state.update(validated_value=float(self.path.values[position]))

    def use(self) -> None:
        """Gives the document the picked value and trains, as one step of Undo."""
        if self.path:
            model, solver = self.path.settings[self.picked], self._session.editor.document.solver
            if model.l1 and not SOLVERS[solver.solver].supports_l1:
                solver = SolverSettings("newton", seed=solver.seed)
            self._session.trainer.apply(Fix(SETTINGS[self.path.setting], model, solver))

    def refresh(self, again: bool = False) -> None:
        session, setting = self._session, self.setting
        prepared, document = session.editor.prepared, session.editor.document
        neutral: dict[str, Any] = {setting: getattr(ModelSettings, setting)}
        folds = min(session.view_state.view.folds, max(prepared.data.train.cases, 2))
        key = replace(document.model, **neutral), setting, folds, document.solver.seed
        if (prepared, key) == self._subject and not again:
            return
        self._subject, known = (prepared, key), _known.setdefault(prepared.data, {})
        session.jobs.cancel(self)

        def done(path: Validation) -> None:
            known[key] = path
            for old in [*known][:-_KEPT]:
                del known[old]
            self._take(path)

        if obstacle := prepared.question or prepared.error:
            self._take(obstacle)
        elif not prepared.has_both_classes:
            self._take(Message("Add points of both classes, or open a file."))
        elif key in known:
            self._take(known[key])
        else:
            self._take(Message("Fitting a model for each value, in each fold…"))
            label, self._is_waiting = Message("Cross-validating"), True
            session.jobs.start(
                self, lambda: validate(prepared.data, *key), done, failed=self._take, label=label
            )

    def _take(self, outcome: Validation | Message, was_cancelled: bool = False) -> None:
        self.path, self.why = (None, outcome) if isinstance(outcome, Message) else (outcome, None)
        self._is_waiting, self.was_cancelled = False, was_cancelled
        self.changed.emit()

    def _notice_cancelling(self) -> None:
        if self._is_waiting and not self._session.jobs.is_running(self):
            self._take(Message("The cross-validation was cancelled."), was_cancelled=True)
