"""One message at a time: a refusal, advice with its fix, or notes about the data."""

import textwrap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from logreg_gui.app.session import Session
from logreg_gui.ui.dialogs.columns import change_columns
from logreg_gui.ui.text import as_menu_text, as_rich
from logreg_gui.ui.widgets.controls import Label, button, icon_button
from logreg_gui.ui.widgets.layouts import column, row, set_role

_LONGEST = 330


class Banner(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._session = session
        self._said: tuple[str, bool] | None = None
        self._dismissed: set[str] = set()
        self._message = ""
        self._text = Label(wrap=True)
        self._text.setObjectName("banner_text")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setMinimumWidth(50)
        self._fix = button("fix", "Fix", "Apply this and train again", self._apply_fix)
        dismiss = icon_button("dismiss", "close", "Dismiss", self._dismiss)
        self._columns = button(
            "review_columns", "Columns…", "See what is used, and change it", self._review
        )
        self.setLayout(
            column(self._text, row(self._fix, self._columns, None, dismiss, spacing=0), margin=10)
        )
        self.hide()
        session.trainer.stateChanged.connect(self._follow_trainer)
        session.analysis.adviceChanged.connect(self._refresh)
        session.editor.documentChanged.connect(self._forget_what_was_said)
        session.editor.preparedChanged.connect(self._refresh)
        session.editor.loaded.connect(self._start_afresh)
        session.jobs.failed.connect(self.say)

    def say(self, text: str, is_fault: bool = True) -> None:
        """Shown until the user does something else."""
        self._said = text, is_fault
        self._dismissed.discard(text)
        self._refresh()

    def _follow_trainer(self) -> None:
        trainer = self._session.trainer
        if trainer.refusal:
            self._dismissed.discard(trainer.refusal)
        elif trainer.playing:
            # Training means that the notes have been seen, and the new advice has not.
            self._said, self._dismissed = None, {self._notes()}
        self._refresh()

    def _start_afresh(self) -> None:
        self._dismissed = set()

    def _forget_what_was_said(self) -> None:
        self._said = None
        self._refresh()

    def _notes(self) -> str:
        editor = self._session.editor
        return " ".join([*editor.prepared.data.notes, *editor.notes])

    def _refresh(self) -> None:
        session, advice = self._session, self._session.analysis.advice
        candidates = (
            self._said or ("", True),
            (session.trainer.refusal or session.editor.prepared.error or "", True),
            (advice.sentence, advice.is_fault) if advice else ("", True),
            (self._notes(), False),
        )
        wanted = (c for c in candidates if c[0] and c[0] not in self._dismissed)
        self._message, is_fault = next(wanted, ("", False))
        self._text.setText(textwrap.shorten(self._message, _LONGEST, placeholder=" …"))
        self._text.setToolTip(as_rich(self._message) if len(self._message) > _LONGEST else "")
        self._fix.setVisible(bool(advice and advice.sentence == self._message))
        about_columns = any(words in self._message for words in ("Left out", "Dropped"))
        self._columns.setVisible(about_columns and self._message == self._notes())
        if advice:
            self._fix.setText(as_menu_text(advice.fix.label))
            self._fix.setAccessibleName(advice.fix.label)
        set_role(self, "fault" if is_fault else "note")
        self.setVisible(bool(self._message))

    def _apply_fix(self) -> None:
        if advice := self._session.analysis.advice:
            self._session.trainer.apply(advice.fix)

    def _review(self) -> None:
        change_columns(self.window(), self._session)

    def _dismiss(self) -> None:
        self._dismissed.add(self._message)
        self._refresh()
