"""The four counts of right and wrong calls, shaded by their share of each class."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.evaluation.metrics import Confusion
from logreg_gui.core.messages import Message
from logreg_gui.ui.panels.class_table import share_colour, short_names
from logreg_gui.ui.text import as_rich
from logreg_gui.ui.widgets.controls import LiveLabel

_CELLS = {
    "true_negatives": (0, 0),
    "false_positives": (0, 1),
    "false_negatives": (1, 0),
    "true_positives": (1, 1),
}
"""The true class, and the predicted one."""


class ConfusionMatrix(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Confusion matrix")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(3)
        self._counts: Confusion | None = None
        self._coding: Coding | None = None
        self._cells = {name: LiveLabel(role="heading") for name in _CELLS}
        self._actual = [LiveLabel(role="muted") for _ in range(2)]
        self._called = [LiveLabel(role="muted") for _ in range(2)]
        self._label = LiveLabel(role="heading")
        grid.addWidget(self._label, 0, 0)
        for label in (0, 1):
            grid.addWidget(self._actual[label], 1 + label, 0)
            grid.addWidget(self._called[label], 0, 1 + label)
            self._called[label].setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.setRowStretch(1 + label, 1)
        for name, (actual, called) in _CELLS.items():
            cell, title = self._cells[name], name.replace("_", " ").capitalize()
            cell.setObjectName(name)
            cell.setToolTip(title)
            cell.setAccessibleDescription(title)
            cell.setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(cell, 1 + actual, 1 + called)
        for column, stretch in enumerate((5, 6, 6)):
            grid.setColumnStretch(column, stretch)

    def show_counts(self, counts: Confusion | None, coding: Coding) -> None:
        if (counts, coding) == (self._counts, self._coding):
            return
        self._counts, self._coding = counts, coding
        for name, cell in self._cells.items():
            cell.setText(f"{getattr(counts, name):,}" if counts else "–")
        for label in (0, 1):
            name = short_names(coding)[label]
            self._actual[label].setText(Message("is {name}", name=name))
            self._called[label].setText(Message("called {name}", name=name))
            text = Message("Cases whose {label} is {name}", label=coding.label, name=name)
            self._actual[label].setToolTip(as_rich(text))
            text = Message("Cases that the model calls {name}", name=name)
            self._called[label].setToolTip(as_rich(text))
        self._label.setText(coding.label)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        counts = {place: getattr(self._counts, name, 0) for name, place in _CELLS.items()}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for name, (actual, called) in _CELLS.items():
                share = counts[actual, called] / max(counts[actual, 0] + counts[actual, 1], 1)
                painter.setBrush(share_colour(share, right=actual == called))
                painter.drawRoundedRect(self._cells[name].geometry(), 5, 5)
