"""Shows the session's current notice, with a button for its action."""

import textwrap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from logreg_gui.app.session import Session
from logreg_gui.core.messages import Action, Message
from logreg_gui.core.training.advice.advice import Advice
from logreg_gui.ui.text import as_menu_text, as_rich
from logreg_gui.ui.widgets.controls import Label, button, icon_button
from logreg_gui.ui.widgets.layouts import column, row, set_role

_LONGEST = 330


class Banner(QFrame):
    def __init__(self, session: Session, posted_only: bool = False, in_a_row: bool = False) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._session, self._posted_only = session, posted_only
        self._text = Label(wrap=True)
        self._text.setObjectName("banner_text")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setMinimumWidth(50)
        self._fix = button("fix", "Fix", "Apply this and train again", self._apply_fix)
        tip = "See what is used, and change it"
        self._columns = button("review_columns", "Data page", tip, self._review_columns)
        dismiss = icon_button("dismiss", "close", "Dismiss", session.notices.dismiss)
        self._unfolded: Advice | None = None
        self._more = button("fine_print", "Why stop here?", "Read more", self._unfold, "link")
        buttons = row(self._fix, self._columns, self._more, None, dismiss, spacing=0)
        text = self._text
        self.setLayout(
            row((text, 1), buttons, margin=6) if in_a_row else column(text, buttons, margin=10)
        )
        self.hide()
        session.notices.changed.connect(self.refresh)

    def refresh(self) -> None:
        notices = self._session.notices
        message = notices.current or Message("")
        if self._posted_only and message != notices.posted:
            message = Message("")
        advice = self._session.analysis.advice
        is_folded = advice and message == advice.message and advice is not self._unfolded
        summary = advice.summary if advice and is_folded else None
        message = summary or message
        self._more.setVisible(bool(summary))
        self._text.setText(textwrap.shorten(message, _LONGEST, placeholder=" …"))
        self._text.setToolTip(as_rich(message) if len(message) > _LONGEST else "")
        self._fix.setVisible(message.action is Action.APPLY_FIX)
        self._columns.setVisible(
            message.action not in (None, Action.APPLY_FIX) and not self._posted_only
        )
        if advice:
            self._fix.setText(as_menu_text(advice.fix.label))
            self._fix.setAccessibleName(advice.fix.label)
        set_role(self, "fault" if message.is_fault else "note")
        self.setVisible(bool(message))

    def _unfold(self) -> None:
        self._unfolded = self._session.analysis.advice
        self.refresh()

    def _apply_fix(self) -> None:
        if advice := self._session.analysis.advice:
            self._session.trainer.apply(advice.fix)

    def _review_columns(self) -> None:
        message = self._session.notices.current
        self._session.view_state.point_to(message.action if message else None)
