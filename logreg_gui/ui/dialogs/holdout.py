"""Choosing the test rows: none, a share of the table, or a file of their own."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QSpinBox, QWidget

from logreg_gui.app.session import Session
from logreg_gui.app.tables.sources import FileSource
from logreg_gui.core.data.encoding import require_columns
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.messages import Message
from logreg_gui.files.reading import Reading
from logreg_gui.ui.dialogs.boxes import choose_file, present
from logreg_gui.ui.dialogs.importing import TABLE_FILES, read_source
from logreg_gui.ui.dialogs.outcome import RowsOutcome
from logreg_gui.ui.widgets.controls import Choice, Label, LiveLabel, button, named
from logreg_gui.ui.widgets.layouts import column, holder, row

_KINDS = {"none": "None", "share": "A share of each class", "file": "A separate file"}
_USUAL_SHARE = 25


class HoldoutDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Test Set")
        self._session, self._document = session, session.editor.document
        holdout = self._document.holdout
        self._table, self._fraction = holdout.table, holdout.fraction or _USUAL_SHARE / 100
        self._kind = Choice("test_kind", "Test rows", "Where they come from", self._refresh)
        self._kind.offer(_KINDS.items()).show_value("share" if self._table is None else "file")
        self._share = QSpinBox(minimum=1, maximum=99, singleStep=5, suffix=" %")
        self._share.setValue(round(100 * self._fraction))
        self._share.valueChanged.connect(self._change_share)
        self._seed = QSpinBox(maximum=2**31 - 1)
        self._seed.setValue(min(holdout.seed, self._seed.maximum()))
        self._seed.valueChanged.connect(self._refresh)
        named(self._share, "test_share", "Share", "Of each class, held back from training")
        named(self._seed, "test_seed", "Seed", "The same seed holds back the same rows")
        text = "A table of {rows:# row|# rows}"
        self._name = LiveLabel("" if self._table is None else Message(text, rows=len(self._table)))
        choose = button("test_file", "Choose…", "A table with the same columns", self._choose)
        self._file = holder(row(choose, (self._name, 1)))
        self._form = QFormLayout()
        self._form.addRow("Test rows", self._kind)
        self._form.addRow("Share", self._share)
        self._form.addRow("Seed", self._seed)
        self._form.addRow("File", self._file)
        self.outcome = RowsOutcome(self, session.jobs, "Apply", lines=5)
        why = "The model never learns from test rows, so they show how it does on new data."
        self.setLayout(
            column(Label(why, "muted", True), self._form, None, self.outcome, spacing=12, margin=14)
        )
        self.resize(560, 340)
        self.finished.connect(self._abandon)
        self.accepted.connect(self._apply)
        self._refresh()

    def _change_share(self, percent: int) -> None:
        self._fraction = percent / 100
        self._refresh()

    def _refresh(self, _: object = None) -> None:
        kind = self._kind.value
        for field, shown_for in (
            (self._share, "share"),
            (self._seed, "share"),
            (self._file, "file"),
        ):
            self._form.setRowVisible(field, kind == shown_for)
        if kind == "file" and self._table is None:
            self.outcome.refuse("Choose a file. Its columns are matched by name.")
            return
        holdout = Holdout(table=self._table if kind == "file" else None)
        if kind == "share":
            holdout = Holdout(self._fraction, self._seed.value())
        self.outcome.check(replace(self._document, holdout=holdout))

    def _choose(self) -> None:
        choose_file(self, "Test File", TABLE_FILES, self._read)

    def _read(self, path: Path) -> None:
        columns = self._document.columns

        def check(reading: Reading) -> Reading:
            require_columns(reading.table, (*columns.features, columns.label), "test")
            return reading

        def done(reading: Reading) -> None:
            self._table = reading.table
            self._name.setText(path.name)
            self._refresh()

        read_source(self, self._session.jobs, FileSource(path), check, done)

    def _abandon(self) -> None:
        self._session.jobs.cancel("open")

    def _apply(self) -> None:
        assert self.outcome.prepared is not None
        holdout, editor = self.outcome.prepared.holdout, self._session.editor
        editor.change("Test Set", replace(editor.document, holdout=holdout))


def change_test_set(parent: QWidget, session: Session) -> None:
    dialog = HoldoutDialog(parent, session)
    session.editor.loaded.connect(dialog.reject)  # a file that was still being read arrives
    present(dialog)
