"""The foot of a dialog about data: what would come of accepting it, and the buttons."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.data.dataset import Rows
from logreg_gui.core.document import Document
from logreg_gui.core.messages import Message
from logreg_gui.ui.widgets.controls import named
from logreg_gui.ui.widgets.layouts import card, column, set_role

_MOST_LINES_LISTED = 2000


class Outcome(QWidget):
    """Says what accepting the dialog would give, and allows that only after a success."""

    def __init__(self, dialog: QDialog, verb: str, lines: int) -> None:
        super().__init__()
        self._text = named(QPlainTextEdit(readOnly=True), "report", "What this gives")
        self._text.setTabChangesFocus(True)
        self._text.setStyleSheet("QPlainTextEdit { background: transparent; border: none; }")
        self._text.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 12)
        self._frame = card(self._text)
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self._accept = named(buttons.button(standard.Ok), "accept", verb)
        self._accept.setText(verb)
        named(buttons.button(standard.Cancel), "reject", "Cancel", "Change nothing")
        for one in buttons.buttons():
            one.setIcon(QIcon())
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        self.setLayout(column(self._frame, buttons, spacing=10))

    def succeed(self, *sentences: str) -> None:
        self._show(sentences, "note", ready=True)

    def wait(self, *sentences: str) -> None:
        self._show(sentences, "note", ready=False)

    def refuse(self, *sentences: str) -> None:
        self._show(sentences, "fault", ready=False)

    def _show(self, sentences: Sequence[str], role: str, ready: bool) -> None:
        if (text := "\n".join(sentences)) != self._text.toPlainText():
            self._text.setPlainText(text)
        set_role(self._frame, role)
        self._accept.setEnabled(ready)


class RowsOutcome(Outcome):
    """Says which rows a document would use and drop."""

    def __init__(self, dialog: QDialog, jobs: Jobs, verb: str, lines: int) -> None:
        super().__init__(dialog, verb, lines)
        self._jobs = jobs
        self.prepared: PreparedData | None = None
        dialog.finished.connect(self._abandon)

    def check(
        self, document: Document, remarks: Sequence[str] = (), then: Callable[[], object] = bool
    ) -> None:
        def work() -> tuple[PreparedData, list[str]]:
            prepared = PreparedData(document)
            return prepared, _describe(prepared, remarks)

        def done(result: tuple[PreparedData, list[str]]) -> None:
            prepared, sentences = result
            if prepared.is_usable:
                self.prepared = prepared
                self.succeed(*sentences)
            else:
                self.refuse(*sentences)
            then()

        self.wait("Counting the rows…")
        quick = document.revision.small and document.holdout.table is None
        self._jobs.start(self, work, done, failed=self.refuse, inline=quick)

    def refuse(self, *sentences: str) -> None:
        self._abandon()
        self.prepared = None
        super().refuse(*sentences)

    def _abandon(self) -> None:
        self._jobs.cancel(self)


def _describe(prepared: PreparedData, remarks: Sequence[str]) -> list[str]:
    if prepared.error:
        return [prepared.error]
    data, table = prepared.data, prepared.table
    text = (
        "Training: {rows:,} of {total:# row|# rows}, {yes:,} positive and {no:,} negative; "
        "{inputs:# input|# inputs}."
    )
    inputs = len(data.coding.input_names)
    sentences: list[str] = [Message(text, total=len(table), inputs=inputs, **_counts(data.train))]
    if data.test:
        text = "Test: {rows:# row|# rows}, {yes:,} positive and {no:,} negative."
        sentences.append(Message(text, **_counts(data.test)))
    sentences += [*data.notes, *remarks]
    unused = np.ones(len(table), dtype=bool)
    unused[data.train.source] = False
    if data.test and prepared.holdout.table is None:
        unused[data.test.source] = False
    # The notes name only the first few.
    if len(lines := table.lines[unused]) > 10 and lines.all():
        shown, text = (
            list(map(str, lines[:_MOST_LINES_LISTED])),
            "All the dropped lines: {lines:list}.",
        )
        if more := len(lines) - len(shown):
            text = "All the dropped lines: {lines:list} and {more:,} more."
        sentences.append(Message(text, lines=shown, more=more))
    return sentences


def _counts(rows: Rows) -> dict[str, int]:
    return {"rows": len(rows), "yes": int(rows.y.sum()), "no": len(rows) - int(rows.y.sum())}
