"""An axis with round, readable numbers at any scale."""

import math
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QFontMetricsF, QPainter

ZERO_ON_A_LOG_AXIS = 0.5
"""Where a logarithmic axis of whole numbers puts 0."""
_TICK, _TO_NUMBER = 3, 5


class Axis(pg.AxisItem):
    """An axis, whose range is in powers of ten if `logarithmic`. `whole` gives integer ticks."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self.logarithmic = self.whole = False
        self.gap = 60.0 if side == "bottom" else 36.0
        """The least distance between ticks, in pixels."""
        self.marks: dict[float, float] | None = None
        """Places with the number to write at each, instead of the axis's own ticks."""
        self.enableAutoSIPrefix(False)
        for item in (self, self.label):
            item.setCacheMode(self.CacheMode.DeviceCoordinateCache)

    def set_marks(self, marks: dict[float, float] | None) -> None:
        if marks != self.marks:
            self.marks = marks
            self.update()

    def ticks(self, low: float, high: float, pixels: float) -> list[float]:
        return self.round_ticks(low, high, pixels) if self.marks is None else list(self.marks)

    def round_ticks(self, low: float, high: float, pixels: float) -> list[float]:
        least = (high - low) * self.gap / max(pixels, self.gap)
        if not 0 < least < math.inf:
            return []
        if self.logarithmic and self.whole:
            decades = _round_values(0, high, max(least, 1))
            marks = [d + math.log10(m) for d in decades for m in ((1, 3) if least < 0.45 else (1,))]
            return [math.log10(ZERO_ON_A_LOG_AXIS), *(mark for mark in marks if mark <= high)][
                least > 0.9 :
            ]
        if self.logarithmic and 0.6 < high - low < 2.5:
            powers = range(math.floor(low), math.ceil(high) + 1)
            round_marks = (
                d + math.log10(m) for d in powers for m in ((1, 2, 5) if least < 0.3 else (1, 3))
            )
            return [mark for mark in round_marks if low <= mark <= high]
        if self.logarithmic and high - low <= 0.6:
            return [math.log10(v) for v in _round_values(10**low, 10**high, least * 2.3 * 10**high)]
        if self.whole or self.logarithmic:
            least = max(least, 1)
        elif self.orientation == "bottom":
            widest = max(len(t) for t in self._texts([*_round_values(low, high, least), 0.0]))
            least *= max(1, widest / 6)
        return _round_values(low, high, least)

    def tickStrings(self, values: list[float], scale: Any, spacing: Any) -> list[str]:
        if self.logarithmic and self.whole:
            return [_number(int(10**value + 0.01), 6) for value in values]
        if self.logarithmic:
            return [_number(10 ** min(value, 308), 6) for value in values]
        return self._texts([(self.marks or {}).get(value, value) for value in values])

    def paint(self, painter: QPainter, *_: Any) -> None:
        """pyqtgraph's own is so slow that a frame with new ticks would stand out."""
        (low, high), room, upright = self.range, self.boundingRect(), self.orientation == "left"
        width, height = self.size().toTuple()
        length = height if upright else width
        ticks = [tick for tick in self.ticks(low, high, length) if low <= tick <= high]
        places = [(tick - low) / (high - low or 1) * length for tick in ticks]
        if upright:
            lines = [QLineF(width - 1, -1, width - 1, height + 1)]
            lines += [QLineF(width, height - y, width - _TICK, height - y) for y in places]
        else:
            lines = [QLineF(-1, 1, width + 1, 1), *(QLineF(x, 0, x, _TICK) for x in places)]
        # Without a clip of its own, the line keeps that of the plot's area in an SVG, and is lost.
        painter.setClipRect(room.adjusted(-2, -2, 2, 2))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(self.pen())
        painter.drawLines(lines)
        painter.setPen(self.textPen())
        painter.setFont(self.style["tickFont"])
        metrics = QFontMetricsF(painter.font())
        line, below_middle = 0.8 * metrics.height(), (metrics.ascent() - metrics.descent()) / 2
        for place, text in zip(places, self.tickStrings(ticks, 1, 1), strict=True):
            size = metrics.horizontalAdvance(text)
            x = width - _TO_NUMBER - size if upright else place - size / 2
            y = height - place if upright else _TO_NUMBER + line / 2
            if self.style["showValues"] and room.left() <= x <= room.right() - size:
                painter.drawText(QPointF(x, y + below_middle), text)

    def _texts(self, values: list[float]) -> list[str]:
        return [_number(value, 14) for value in values]


def _round_values(low: float, high: float, least: float) -> list[float]:
    power = 10.0 ** math.floor(math.log10(least))
    step = next(m * power for m in (1, 2, 5, 10) if m * power >= least * 0.999)
    return [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _number(value: float, digits: int) -> str:
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if 1e4 <= abs(value) < 1e9 and abs(value) >= size and round(value) % (size / 10) == 0:
            return f"{value / size:.{digits}g}{suffix}".replace("-", "−")
    mantissa, _, exponent = f"{value + 0.0:.{digits - 1}e}".partition("e")
    short = f"{float(mantissa):.{digits}g}e{int(exponent)}"
    plain = f"{value + 0.0:.{digits}g}"
    return (short if "e" in plain or len(short) + 3 < len(plain) else plain).replace("-", "−")
