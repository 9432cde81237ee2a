"""A message box whose buttons say what they do."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from logreg_gui.ui.dialogs.messages import present
from logreg_gui.ui.widgets.controls import named


class Answer(NamedTuple):
    name: str
    text: str
    tip: str
    chosen: Callable[[], object] = bool


def question(parent: QWidget, heading: str, text: str, *answers: Answer) -> None:
    """The first answer is the default, and the last is also what Escape means."""
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle(heading)
    box.setText(f"{heading}\n\n{text}")
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    buttons = [
        named(box.addButton(text, QMessageBox.ButtonRole.ActionRole), name, text, tip)
        for name, text, tip, _ in answers
    ]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])

    def finish() -> None:
        pairs = zip(buttons, answers, strict=True)
        next((a for button, a in pairs if button is box.clickedButton()), answers[-1]).chosen()

    box.finished.connect(finish)
    present(box)
