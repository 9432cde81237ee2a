"""Changing how the open table is used: its columns and its test rows."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog, QWidget

from logreg_gui.app.column_survey import ColumnFacts, survey
from logreg_gui.app.session import Session
from logreg_gui.ui.dialogs.columns import ColumnsDialog
from logreg_gui.ui.dialogs.holdout import HoldoutDialog
from logreg_gui.ui.dialogs.messages import present


def change_columns(parent: QWidget, session: Session) -> None:
    workspace = session.workspace
    revision = workspace.document.revision

    def ask(facts: dict[str, ColumnFacts]) -> None:
        if workspace.document.revision is not revision:  # edited while it was being looked over
            change_columns(parent, session)
            return
        remarks = [" ".join(["When it was opened:", *workspace.notes])] if workspace.notes else []
        dialog = ColumnsDialog(parent, session.jobs, workspace.document, facts, remarks=remarks)
        dialog.accepted.connect(lambda: apply(dialog))
        _present_on_this_data(dialog, session)

    def apply(dialog: ColumnsDialog) -> None:
        assert dialog.report.prepared is not None
        columns = dialog.report.prepared.document.columns
        if columns.features != workspace.document.columns.features:
            workspace.notes = ()  # they name the columns that were left out before
        workspace.change("Columns", replace(workspace.document, columns=columns))

    session.jobs.start(
        "columns",
        lambda: survey(revision.table()),
        ask,
        inline=revision.small,
        label="Looking over the columns",
    )


def change_test_set(parent: QWidget, session: Session) -> None:
    _present_on_this_data(HoldoutDialog(parent, session), session)


def _present_on_this_data(dialog: QDialog, session: Session) -> None:
    session.workspace.loaded.connect(dialog.reject)  # a file that was still being read arrives
    present(dialog)
