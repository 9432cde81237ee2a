"""The confusion matrix of several classes, with each class's own figures at the end of its row."""

import re

from PySide6.QtCore import QTimer
from PySide6.QtGui import QColor, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QApplication

from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.evaluation.metrics import Confusion
from logreg_gui.core.messages import Message
from logreg_gui.ui.text import shortened
from logreg_gui.ui.theme import appearance, faded
from logreg_gui.ui.widgets.grid import Grid, PlainCells

_FIGURES = {"precision": 7.2, "recall": 5.8, "specificity": 8.8, "f1": 4.5}
"""With their widths in digits."""
_ROW_HEIGHTS, _WIDEST = (16, 44), 12


def short_names(coding: Coding) -> list[str]:
    """The classes' names for narrow columns, without a first word that all share, as in Iris-."""
    names = [coding.class_name(k) for k in range(len(coding.groups))]
    first = re.match(r"[^\W\d]{2,}[-_ ]", names[0])
    if first and all(name.startswith(first[0]) and name != first[0] for name in names):
        return [name[first.end() :] for name in names]
    return names


def rate_text(counts: Confusion | None, name: str) -> str:
    rate = getattr(counts, name, None)
    return "–" if rate is None else f"{rate:.3f}" if name == "f1" else f"{rate:.1%}"


class ClassTable(Grid):
    def __init__(self) -> None:
        super().__init__("class_table", "Confusion matrix and figures by class")
        self._counts: Confusion | None = None
        self._names: list[str] = []
        self._short: list[str] = []
        self.cells.tip, self.cells.in_full = self._tip, self._cell
        PlainCells(self, self._shade)
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self._fit)
        # Names stay in sight as the rows' headers while many classes scroll.
        self.verticalHeader().show()

    def show_counts(self, counts: Confusion | None, coding: Coding) -> None:
        self._counts, self._names = counts, [*map(coding.class_name, range(coding.outputs))]
        self._short = short_names(coding)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refit.start()  # not now: new widths would resize the table again

    def _fit(self) -> None:
        if not (classes := len(self._names)):
            return
        metrics, scale = QFontMetrics(QApplication.font()), appearance().theme.scale
        digit = metrics.horizontalAdvance("0")
        short, figures = self._short, sum(_FIGURES.values()) * digit + 10 * len(_FIGURES)
        longest = min(max(map(metrics.horizontalAdvance, short)), _WIDEST * digit)
        room = (self.width() - longest - figures - 26) // classes
        largest = str(max(map(sum, self._counts.counts))) if self._counts else ""
        self.setFont(appearance().theme.font(0.88 if room < len(largest) * digit + 4 else 1))
        least = max(
            self.fontMetrics().horizontalAdvance(largest) + 4, 2 * digit + 10 * (classes > 10)
        )
        width = min((max(room, least) - 10) / digit, _WIDEST)
        # Where the columns have no room for the names, numbers tie them to the rows.
        numbered = longest > width * digit + 2 and width < 5
        tops = [str(k + 1) for k in range(classes)] if numbered else short
        self.fill(("True class", *tops, *map(str.capitalize, _FIGURES)), classes, self._shown)
        self.cells.row_headers = [
            f"{k}  " * numbered + shortened(n, 14) for k, n in enumerate(short, 1)
        ]
        self.cells.centred_columns = range(1, classes + 1)
        self.verticalHeader().setFixedWidth(longest + 12 + 3 * digit * numbered)
        self.verticalHeader().viewport().update()
        self.set_widths((0, *[width] * classes, *_FIGURES.values()))
        self.setColumnHidden(0, True)
        height = (self.height() - self.height_for(0)) / classes / scale
        self.set_row_height(int(min(max(height, _ROW_HEIGHTS[0]), _ROW_HEIGHTS[1])))

    def _shown(self, row: int, column: int) -> str:
        """Among many cells, zeros would hide the mistakes."""
        text = self._cell(row, column)
        return "·" if text == "0" and column and len(self._names) > 5 else text

    def _cell(self, row: int, column: int) -> str:
        if column == 0:
            return self._names[row]
        if self._counts is None:
            return "–"
        if column <= len(self._names):
            return str(self._counts.counts[row][column - 1])
        return rate_text(self._counts.of_class(row), [*_FIGURES][column - 1 - len(self._names)])

    def _tip(self, row: int, column: int) -> str:
        if not (self._counts and 0 < column <= len(self._names)):
            return f"{self.cells.headers[column]} of “{self._names[row]}”"
        text = "{rows:# case|# cases} of “{true}” that the model calls “{called}”"
        rows, names = self._counts.counts[row][column - 1], self._names
        return Message(text, rows=rows, true=names[row], called=names[column - 1])

    def _shade(self, row: int, column: int) -> tuple[QColor, float] | None:
        if not 0 < column <= len(self._names):
            return None
        counts = self._counts.counts[row] if self._counts else None
        share = counts[column - 1] / max(sum(counts), 1) if counts else 0
        return share_colour(share, right=row == column - 1), 1


def share_colour(share: float, right: bool) -> QColor:
    """The shade of a cell that holds this share of its true class."""
    theme = appearance().theme
    colour = theme.best if right else theme.alarm
    return faded(colour, 0.08 + 0.3 * share) if share else faded(theme.ink, 0.05)
