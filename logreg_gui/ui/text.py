"""How numbers and users' own words are put on the screen."""

import html


def precise(value: float) -> str:
    """Eight decimals, as numpy and the textbooks print weights, and never fewer digits than 7."""
    if 0.01 <= abs(value) < 1e6:
        return f"{value:.8f}".rstrip("0").rstrip(".")
    return f"{value + 0.0:.8g}"


def aligned(value: float) -> str:
    """Four decimals, so that the points in a column line up, or a power of ten at extreme sizes."""
    return f"{value + 0.0:.4f}" if value == 0 or 0.001 <= abs(value) < 1e7 else f"{value:.2e}"


def brief(value: float, digits: int = 4) -> str:
    return f"{value + 0.0:,.0f}" if 10**digits <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"


def chance(p: float) -> str:
    """A probability in three decimals, never rounded to a certainty."""
    return "< 0.001" if p < 0.001 else "> 0.999" if p > 0.999 else f"{p:.3f}"


def shortened(text: str, length: int = 28) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def shortened_name(name: str, length: int = 28) -> str:
    """The name without its middle, because long names often differ only at the end."""
    name, tail = " ".join(name.split()), length // 3
    return name if len(name) <= length else f"{name[: length - tail - 1]}…{name[-tail:]}"


def as_rich(text: str) -> str:
    """The text escaped for tooltips and pyqtgraph's labels, which read HTML."""
    return f"<span>{html.escape(text)}</span>"


def as_menu_text(text: str) -> str:
    """The text escaped for actions and buttons, where & marks a mnemonic."""
    return text.replace("&", "&&")
