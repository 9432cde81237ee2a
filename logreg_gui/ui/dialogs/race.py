"""Choosing the solvers for a race."""

from PySide6.QtWidgets import QDialog, QWidget

from logreg_gui.app.session import Session
from logreg_gui.app.training import plans
from logreg_gui.core.model.settings import ModelSettings
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.ui.dialogs.boxes import present
from logreg_gui.ui.widgets.controls import Label, button, check_box
from logreg_gui.ui.widgets.layouts import column, row

_USUAL = ("gd", "momentum", "adam")


class RaceDialog(QDialog):
    def __init__(self, parent: QWidget, model: ModelSettings) -> None:
        super().__init__(parent)
        self.setWindowTitle("Race Solvers")
        self._boxes = {
            name: check_box(f"racer_{name}", kind.title, kind.summary, self._refresh)
            for name, kind in SOLVERS.items()
        }
        for name, box in self._boxes.items():
            kind = SOLVERS[name]
            box.setEnabled(
                not (kind.stochastic if model.firth else model.l1 and not kind.supports_l1)
            )
            box.setChecked(box.isEnabled() and (name in _USUAL or model.l1 > 0))
        self._start = button("accept", "Race", "Start them side by side", self.accept)
        self._start.setDefault(True)
        buttons = row(None, self._start, button("reject", "Cancel", "Cancel", self.reject))
        note = Label("All start from the same weights, at their automatic rates.", "muted")
        self.setLayout(column(*self._boxes.values(), note, buttons, spacing=8, margin=14))

    def solvers(self) -> list[str]:
        return [name for name, box in self._boxes.items() if box.isChecked()]

    def _refresh(self, _: bool) -> None:
        self._start.setEnabled(len(self.solvers()) > 1)


def race_solvers(parent: QWidget, session: Session) -> None:
    dialog = RaceDialog(parent, session.editor.document.model)
    dialog.accepted.connect(lambda: session.race(plans.race_of(dialog.solvers())))
    present(dialog)
