"""A lesson's text: paragraphs of Markdown with formulas between them, in a column that fits."""

import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontInfo, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QWidget

from logreg_gui.lessons.typesetting import EM, spoken, typeset
from logreg_gui.ui.theme import appearance
from logreg_gui.ui.widgets.controls import named
from logreg_gui.ui.widgets.layouts import column, holder, set_role

_MATH = "math:"
_LARGER_THAN_PROSE = 1.15
_MARGIN = 3
_SIZES = (1.25, 1.15, 1.08, 1.0, 0.93, 0.86, 0.8)


class Formula(QWidget):
    """A centred formula, which shrinks if that is what it takes to show all of it."""

    def __init__(self) -> None:
        super().__init__()
        self._box = typeset("")

    def setText(self, source: str) -> None:
        self._box = typeset(source)
        self.setAccessibleName(spoken(source))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        # In half lines, so that changing digits do not move what is around them.
        height = -(-(self._box.ascent + self._box.descent) // (EM / 2)) * EM / 2
        return QSize(40, round(height * self._full_scale()) + 2 * _MARGIN)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = self._box.path.boundingRect()
        scale = min(self._full_scale(), (self.width() - 2 * _MARGIN) / max(ink.width(), 1))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.width() / 2, self.height() / 2)
            painter.scale(scale, scale)
            painter.translate(-ink.center())
            painter.fillPath(self._box.path, self.palette().windowText())

    def _full_scale(self) -> float:
        return QFontInfo(self.font()).pixelSize() * _LARGER_THAN_PROSE / EM


class Passage(QWidget):
    """Paragraphs, parted by blank lines. One that starts with `math:` is a formula."""

    def __init__(self, name: str, text: str = "", spacing: int = 8, least_lines: int = 1) -> None:
        super().__init__()
        self.setObjectName(name)
        self._text, self._share, self._least_lines = "", 1.0, least_lines
        self._blocks: list[QLabel | Formula] = []
        self._layout = column(spacing=spacing)
        self.setLayout(self._layout)
        appearance().changed.connect(self._set_fonts)
        self.setText(text)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text == self._text:
            return
        self._text, paragraphs = text, text.strip().split("\n\n")
        kinds = [paragraph.startswith(_MATH) for paragraph in paragraphs]
        if kinds != [isinstance(block, Formula) for block in self._blocks]:
            self._make_blocks(kinds)
        for block, paragraph in zip(self._blocks, paragraphs, strict=True):
            # No line may end in the middle of a short equation.
            block.setText(re.sub(r"\s([=−])\s", "\xa0\\1\xa0", paragraph.removeprefix(_MATH)))

    def set_size(self, share: float) -> None:
        """Sets the size of the type, as a share of the window's."""
        self._share = share
        self._set_fonts()

    def showEvent(self, event: QShowEvent) -> None:
        self._set_fonts()  # the style sheet has just replaced them

    def _make_blocks(self, are_formulas: list[bool]) -> None:
        for block in self._blocks:
            block.hide()
            block.deleteLater()
        self._blocks = [
            Formula()
            if is_formula
            else QLabel(textFormat=Qt.TextFormat.MarkdownText, wordWrap=True)
            for is_formula in are_formulas
        ]
        for block in self._blocks:
            self._layout.addWidget(block)
            block.show()
        self._set_fonts()

    def _set_fonts(self) -> None:
        for block in self._blocks:
            block.setFont(appearance().theme.font(self._share))
            if isinstance(block, QLabel):
                block.setMinimumHeight(self._least_lines * (block.fontMetrics().height() + 1))


class TextColumn(QScrollArea):
    def __init__(self, name: str, title: str, *parts: QWidget, spacing: int = 10) -> None:
        """Every `Passage` among the parts gets the largest type that needs no scrolling."""
        super().__init__(widgetResizable=True)
        named(self, name, title).setToolTip("")
        set_role(self, "card")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._content = holder(column(*parts, None, spacing=spacing, margin=spacing + 4))
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)
        appearance().changed.connect(self._fit)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def _fit(self) -> None:
        # Without the scroll bar's width, or one that is showing could keep itself needed.
        room = self.maximumViewportSize() - QSize(self.verticalScrollBar().sizeHint().width(), 0)
        for share in _SIZES:
            for passage in self.findChildren(Passage):
                passage.set_size(share)
            for widget in (*self._content.findChildren(QWidget), self._content):
                if layout := widget.layout():
                    layout.invalidate()  # Qt would do so only once the event loop has run
                    widget.updateGeometry()
            if self._content.heightForWidth(room.width()) <= room.height():
                break
