"""What the Data page's parts share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from logreg_gui.app import column_edits
from logreg_gui.app.editor import has_words
from logreg_gui.app.session import Session
from logreg_gui.app.tables.column_facts import ColumnFacts, column_facts
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.table import Table
from logreg_gui.core.document import Document
from logreg_gui.core.limits import MAX_CLASSES
from logreg_gui.core.messages import InputError, Message, expect
from logreg_gui.ui.panels.panel import Panel
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import LiveLabel


class TitleLabel(LiveLabel):
    def __init__(self) -> None:
        super().__init__()
        appearance().changed.connect(self._enlarge)
        self._enlarge()

    def _enlarge(self) -> None:
        font = appearance().theme.font(1.25)
        font.setBold(True)
        self.setFont(font)


class Part(Panel):
    """Follows the document, and changes it one step of Undo at a time."""

    def __init__(self, session: Session) -> None:
        editor = session.editor
        super().__init__(session, editor.documentChanged, editor.preparedChanged)
        self._facts: dict[str, ColumnFacts | None] = {}
        self._facts_for: object = None

    def change(self, text: str, changed: Callable[[Document, Table], Document]) -> None:
        try:
            self.apply(text, changed)
        except InputError as error:
            self.session.notices.post(error.message)
        self.refresh()

    def apply(self, text: str, changed: Callable[[Document, Table], Document]) -> None:
        """Like `change`, but a refusal is raised."""
        editor = self.session.editor
        is_current = editor.prepared.revision is editor.document.revision
        expect(is_current, "The last change is still being made. Try that again.")
        before = editor.document
        editor.change(text, changed(before, editor.prepared.table))
        if (model := editor.document.model) != before.model and has_words(editor.document.columns):
            note = "For words, the L2 penalty is now {l2:g} and the degree is 1."
            self.session.notices.post(Message(note, l2=model.l2))

    def revise(self, text: str, **changes: Any) -> None:
        self.change(text, lambda document, table: column_edits.revised(document, table, **changes))

    def change_columns(self, text: str, changed: Callable[[Columns], Columns]) -> None:
        self.change(text, lambda document, _: replace(document, columns=changed(document.columns)))

    def softmax_applies(self) -> bool:
        """Whether each of the label's values could be its own class."""
        facts = self.facts(self.session.editor.prepared.columns.label)
        return bool(facts and 2 < len({value.casefold() for value in facts.counts}) <= MAX_CLASSES)

    def count_column(self, counts: dict[str, int]) -> tuple[str, int]:
        """The heading and the width, in digits, for a label's counts."""
        prepared = self.session.editor.prepared
        digits = len(f"{max([len(prepared.table), *counts.values()]):,}")
        return (
            ("Cases", max(digits, 4) + 2)
            if prepared.columns.counting
            else ("Rows", max(digits, 3) + 2)
        )

    def facts(self, name: str) -> ColumnFacts | None:
        """None while they are being worked out. Only the columns in sight are ever asked for."""
        prepared = self.session.editor.prepared
        table, c = prepared.table, prepared.columns
        gaps = c.missing, c.missing_in, c.fill_missing
        subject = table, c.label, c.groups, gaps, c.counts, c.trials
        if subject != self._facts_for:
            self._facts, self._facts_for = {}, subject
        known, quick = self._facts, prepared.revision.rows <= 20_000

        def take(facts: ColumnFacts) -> None:
            known[name] = facts
            if not quick:
                self.refresh_if_visible()

        if name not in known:
            known[name] = None
            self.session.jobs.start(
                (self, name), lambda: column_facts(table, c, name), take, inline=quick
            )
        return known[name]
