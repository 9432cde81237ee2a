"""Asking for the weights that the user's own loop recorded."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QLineEdit, QPlainTextEdit, QWidget

from logreg_gui.app.session import Session
from logreg_gui.app.training.plans import checked_runs
from logreg_gui.core.arrays import Floats
from logreg_gui.core.training.run import Run
from logreg_gui.ui.dialogs.boxes import choose_file, present, tell
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import Label, button, named
from logreg_gui.ui.widgets.fields import typed_number
from logreg_gui.ui.widgets.layouts import card, column, row

_HOW = """history = [w.copy()]                # before the loop
history.append(w.copy())            # after each step
np.savetxt("history.txt", history)  # after the loop"""


class CheckDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check My Run")
        self._session = session
        text = (
            "Train your own loop on the data that is open here, in any language. "
            "Record its weights and its intercept after every step:"
        )
        how = Label(_HOW)
        self._rows = named(QPlainTextEdit(tabChangesFocus=True), "history", "The weights")
        self._rows.setPlaceholderText("Paste the weights here, one row for each step.")
        for widget in (how, self._rows):
            widget.setFont(appearance().theme.code_font())
        tip = "With it, you are told whether your gradient is a sum or a mean"
        self._rate = named(QLineEdit(placeholderText="optional"), "loop_rate", "Your rate", tip)
        self._rate.setMaximumWidth(90)
        self._said = Label(role="error", wrap=True)
        self._said.setObjectName("check_error")
        paste = button("accept", "Check", "Check the pasted rows", self._check_text)
        paste.setDefault(True)
        buttons = row(
            Label("Your rate"),
            self._rate,
            None,
            button("history_file", "Open a File…", "Check a file of weights", self._choose),
            paste,
            button("reject", "Cancel", "Cancel", self.reject),
        )
        parts = Label(text, wrap=True), card(how), (self._rows, 1), self._said, buttons
        self.setLayout(column(*parts, spacing=8, margin=14))
        self.resize(560, 400)
        self.finished.connect(lambda: session.jobs.cancel(self))

    def _choose(self) -> None:
        from logreg_gui.files.reading.history import read_history

        def chosen(path: Path) -> None:
            self._check(lambda: read_history(path))

        self._session.jobs.cancel(self)  # its verdict would close this dialog under the next one
        choose_file(self, "The Recorded Weights", "All files (*)", chosen)

    def _check_text(self) -> None:
        from logreg_gui.files.reading.history import parse_history

        text = self._rows.toPlainText()
        self._check(lambda: parse_history(text))

    def _check(self, read: Callable[[], Floats]) -> None:
        """The dialog stays until the history has been judged, so that an error loses nothing."""
        editor, rate = self._session.editor, self._rate.text().strip()
        prepared, document = editor.prepared, editor.document

        def done(runs: list[Run]) -> None:
            if editor.prepared is not prepared:
                self._check(read)
                return
            self.accept()
            self._session.show_check(runs)

        self._said.clear()
        self._session.jobs.start(
            self,
            lambda: checked_runs(prepared, document, read(), typed_number(rate) if rate else None),
            done,
            failed=self._said.setText,
            label="Checking",
        )


def check_a_run(parent: QWidget, session: Session) -> None:
    if session.editor.document.revision.rows:
        session.trainer.pause()
        present(CheckDialog(parent, session))
    else:
        advice = "First open the data that your loop trained on, and then check its run."
        tell(parent, "There is no data yet", advice)
