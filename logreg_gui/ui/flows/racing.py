"""Asking which solvers to race, and starting them."""

from PySide6.QtWidgets import QWidget

from logreg_gui.app import plans
from logreg_gui.app.session import Session
from logreg_gui.ui.dialogs.messages import present
from logreg_gui.ui.dialogs.race import RaceDialog


def race_solvers(parent: QWidget, session: Session) -> None:
    dialog = RaceDialog(parent, session.workspace.document.model)
    dialog.accepted.connect(lambda: session.race(plans.race_of(dialog.solvers())))
    present(dialog)
