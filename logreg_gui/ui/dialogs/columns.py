"""What each column is for, with the rows that this leaves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QDialog, QWidget

from logreg_gui.app.jobs import Jobs
from logreg_gui.app.session import Session
from logreg_gui.app.tables.column_choice import ColumnFacts, survey
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.document import Document
from logreg_gui.ui.dialogs.boxes import present
from logreg_gui.ui.dialogs.feature_picker import FeaturePicker
from logreg_gui.ui.dialogs.label_picker import LabelPicker
from logreg_gui.ui.dialogs.outcome import RowsOutcome
from logreg_gui.ui.text import shortened
from logreg_gui.ui.widgets.controls import Label
from logreg_gui.ui.widgets.layouts import column, row


class ColumnsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        document: Document,
        facts: Mapping[str, ColumnFacts],
        question: str = "",
        remarks: Sequence[str] = (),
    ) -> None:
        """A `question` says why a table cannot be opened without a choice."""
        super().__init__(parent)
        self.setWindowTitle("Columns")
        self._document, self._remarks = document, remarks
        self._label = LabelPicker(facts, document.columns, self._refresh)
        self._features = FeaturePicker(facts, document.columns, self._refresh)
        self.outcome = RowsOutcome(self, jobs, "Open" if question else "Apply", lines=5)
        why = Label(shortened(question, 300), wrap=True)
        why.setObjectName("question")
        pickers = row((self._label, 7), (self._features, 13), spacing=16)
        self.setLayout(column(why, (pickers, 1), self.outcome, spacing=10, margin=14))
        why.setVisible(bool(question))
        self.resize(1000, 620)
        self._refresh()

    def _refresh(self) -> None:
        label, features = self._label, self._features
        features.show_roles(label.label)
        if label.problem or not features.features:
            self.outcome.refuse(label.problem or "Tick at least one feature.")
            return
        columns = Columns(
            label.label,
            features.features,
            label.positive,
            label.negative,
            features.categorical,
            features.fill.isChecked(),
        )
        self.outcome.check(
            replace(self._document, columns=columns), self._remarks, self._show_coding
        )

    def _show_coding(self) -> None:
        if prepared := self.outcome.prepared:
            self._features.show_roles(self._label.label, prepared.data.coding.features)


def change_columns(parent: QWidget, session: Session) -> None:
    editor = session.editor
    revision = editor.document.revision

    def ask(facts: dict[str, ColumnFacts]) -> None:
        if editor.document.revision is not revision:  # edited while it was being looked over
            change_columns(parent, session)
            return
        remarks = [" ".join(["When it was opened:", *editor.notes])] if editor.notes else []
        dialog = ColumnsDialog(parent, session.jobs, editor.document, facts, remarks=remarks)
        dialog.accepted.connect(lambda: apply(dialog))
        editor.loaded.connect(dialog.reject)  # a file that was still being read arrives
        present(dialog)

    def apply(dialog: ColumnsDialog) -> None:
        assert dialog.outcome.prepared is not None
        columns = dialog.outcome.prepared.columns
        if columns.features != editor.document.columns.features:
            editor.forget_notes()  # they name the columns that were left out before
        editor.change("Columns", replace(editor.document, columns=columns))

    session.jobs.start(
        "columns",
        lambda: survey(revision.table()),
        ask,
        inline=revision.small,
        label="Looking over the columns",
    )
