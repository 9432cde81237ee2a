"""Numbers as a textbook prints them, for sentences and formulas alike."""

import math

from logreg_gui.ui.text import brief

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float, digits: int = 4) -> str:
    mantissa, _, power = brief(value, digits).partition("e")
    mantissa = mantissa.replace("-", "−")
    return _times_ten(mantissa, int(power)) if power else mantissa


def fixed(value: float, decimals: int = 3) -> str:
    """The number with fixed decimals, so that it keeps its width while it changes."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def term(value: float, decimals: int = 2) -> str:
    """The number with its sign, to follow another term of a sum."""
    return f"{'−' if value < 0 else '+'} {fixed(abs(value), decimals)}"


def from_log(logarithm: float) -> str:
    """Three digits of a number that may be too small for floating point."""
    power = math.floor(logarithm / math.log(10))
    if power >= -4:
        return number(math.exp(logarithm), 3)
    return _times_ten(f"{math.exp(logarithm - power * math.log(10)):.2f}", power)


def _times_ten(mantissa: str, power: int) -> str:
    return f"{mantissa} × 10{str(power).translate(_RAISED)}".removeprefix("1 × ")
