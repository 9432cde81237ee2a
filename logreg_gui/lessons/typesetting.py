r"""Formulas as outlines, from a small part of TeX's notation.

It knows {groups}, ^ and _, \frac{}{}, \sum and \prod with limits, \text{}, \log and \quad.
Brackets grow with what they hold. Greek letters and signs are written as themselves.
"""

import re
from collections import deque
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QFont, QFontMetricsF, QPainterPath, QTransform

EM = 100
"""The size of the type, in the outlines' units."""
_TOKENS = re.compile(r"\\text\{[^}]*\}|\\[a-z]+|[\d.]+|\S")
_OPERATORS = set("=+−×·≥≈←")
_CLOSERS = {"(": ")", "[": "]"}
_LARGE = {r"\sum": "Σ", r"\prod": "Π"}
_AXIS = 0.29 * EM
"""The height of a fraction's bar and of the middle of a bracket."""
_SCRIPT = 0.72
_FAMILIES = ["Cambria", "STIX Two Text", "Noto Serif", "DejaVu Serif", "Times New Roman"]


@dataclass(frozen=True)
class Box:
    """A piece of a formula, as an outline whose baseline starts at the origin."""

    path: QPainterPath
    width: float

    @property
    def ascent(self) -> float:
        return -self.path.boundingRect().top()

    @property
    def descent(self) -> float:
        return self.path.boundingRect().bottom()

    def scaled(self, across: float, up: float) -> "Box":
        return Box(QTransform.fromScale(across, up).map(self.path), self.width * across)

    def on_the_axis(self) -> "Box":
        return _placed(self.width, (self, 0, (self.ascent - self.descent) / 2 - _AXIS))


def typeset(source: str) -> Box:
    return _row(deque(_TOKENS.findall(source)))


def spoken(source: str) -> str:
    """The formula on one line, for a screen reader."""
    source = re.sub(r"\\frac\{((?:[^{}]|\{[^{}]*\})*)\}", r"{\1}/", source)
    source = re.sub(r"\\text\{([^}]*)\}", r"\1", source).replace(r"\quad", ";")
    return source.replace("\\", "").replace("{", "(").replace("}", ")")


def _row(tokens: deque[str], end: str = "", tight: bool = False) -> Box:
    parts, x, after_operand = [], 0.0, False
    while tokens and (token := tokens.popleft()) != end:
        is_operator = token in _OPERATORS
        # A sign with nothing on its left belongs to the number on its right.
        is_sign = token == "−" and not after_operand
        gap = 0.22 * EM if is_operator and not (is_sign or tight) else 0
        box = _with_scripts(_atom(token, tokens, tight), tokens, stacked=token in _LARGE)
        parts.append((box, x + gap, 0.0))
        x += box.width + 2 * gap
        after_operand = not is_operator and token != r"\quad"
    return _placed(x, *parts)


def _atom(token: str, tokens: deque[str], tight: bool) -> Box:
    if token == "{":
        return _row(tokens, "}", tight)
    if token in _CLOSERS:
        return _bracketed(token, _row(tokens, _CLOSERS[token], tight))
    if token == r"\frac":
        return _fraction(*(_atom(tokens.popleft(), tokens, tight) for _ in range(2)))
    if token in _LARGE:
        return _glyphs(_LARGE[token]).scaled(1.7, 1.8).on_the_axis()
    if token == r"\log":
        return _padded(_glyphs("log"), 0.14 * EM)
    if token == r"\quad":
        return _placed(1.2 * EM)
    if token.startswith(r"\text{"):
        return _glyphs(token[6:-1])
    if token.startswith("\\"):
        raise ValueError(f"{token} is not part of the notation")
    return _padded(_glyphs(token, italic=token.isalpha() and token.isascii()), 0.02 * EM)


def _with_scripts(base: Box, tokens: deque[str], stacked: bool) -> Box:
    scripts = {}
    while tokens and tokens[0] in ("^", "_"):
        kind = tokens.popleft()
        scripts[kind] = _atom(tokens.popleft(), tokens, tight=True).scaled(_SCRIPT, _SCRIPT)
    parts = [(base, 0.0, 0.0)]
    for kind, box in scripts.items():
        if stacked:
            above, below = -base.ascent - box.descent, base.descent + box.ascent
            y = above - 0.14 * EM if kind == "^" else below + 0.14 * EM
            parts.append((box, (base.width - box.width) / 2, y))
        else:
            y = -max(0.42 * EM, base.ascent - 0.3 * EM) if kind == "^" else 0.2 * EM
            parts.append((box, base.width, y))
    whole = _placed(max(x + box.width for box, x, _ in parts), *parts)
    return _padded(whole, 0.14 * EM) if stacked else whole


def _fraction(top: Box, bottom: Box) -> Box:
    width, gap = max(top.width, bottom.width) + 0.2 * EM, 0.18 * EM
    bar = QPainterPath()
    bar.addRect(0, -_AXIS - 0.03 * EM, width, 0.06 * EM)
    fraction = _placed(
        width,
        (Box(bar, width), 0, 0),
        (top, (width - top.width) / 2, -_AXIS - gap - max(top.descent, 0.2 * EM)),
        (bottom, (width - bottom.width) / 2, -_AXIS + gap + max(bottom.ascent, 0.72 * EM)),
    )
    return _padded(fraction, 0.13 * EM)


def _bracketed(opener: str, inside: Box) -> Box:
    left, right = _glyphs(opener), _glyphs(_CLOSERS[opener])
    needed = 2 * max(inside.ascent - _AXIS, inside.descent + _AXIS)
    if (stretch := needed / (left.ascent + left.descent)) > 1.5:
        left, right = (side.scaled(1.2, stretch).on_the_axis() for side in (left, right))
    end = left.width + inside.width
    return _placed(end + right.width, (left, 0, 0), (inside, left.width, 0), (right, end, 0))


@lru_cache(maxsize=256)
def _glyphs(text: str, italic: bool = False) -> Box:
    font = QFont(_FAMILIES, italic=italic)
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setPixelSize(EM)
    path = QPainterPath()
    path.addText(0, 0, font, text)
    # An italic letter may lean out of its own width, on either side.
    ink, advance = path.boundingRect(), QFontMetricsF(font).horizontalAdvance(text)
    overhang = max(-ink.left(), 0) / 2
    return Box(path.translated(overhang, 0), overhang + max(advance, ink.right()))


def _padded(box: Box, gap: float) -> Box:
    return _placed(box.width + 2 * gap, (box, gap, 0))


def _placed(width: float, *parts: tuple[Box, float, float]) -> Box:
    path = QPainterPath()
    for box, x, y in parts:
        path.addPath(box.path.translated(x, y))
    return Box(path, width)
