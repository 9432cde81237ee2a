"""What a picture should show, and how large. Free of Qt, so that options can be checked early."""

from dataclasses import dataclass
from pathlib import Path

from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.messages import InputError, Message, expect

PLOTS = {
    "canvas": "Data and model",
    "cost": "Cost",
    "weights": "Weights",
    "surface": "Cost surface",
    "roc": "ROC curve",
    "precision-recall": "Precision and recall",
    "calibration": "Calibration",
    "sheet": "Probability sheet",
    "bowl": "Cost bowl",
    "coefficients": "Odds ratios",
    "validation": "Cross-validated loss",
    "paths": "Paths of the weights",
    "effects": "Effects",
    "waterfall": "One prediction",
}
REPORT_PLOTS = (
    *("coefficients", "effects", "canvas", "roc", "precision-recall", "calibration"),
    *("cost", "weights", "surface"),
)
"""The 3-D views are left out: on a page they cannot turn, and they repeat two of these."""
GROWING_PLOTS = "coefficients", "effects"
"""Their usual size depends on the model."""
VALIDATION_PLOTS = "validation", "paths"
WITHOUT_A_RUN = "canvas", *VALIDATION_PLOTS
_LANDSCAPES = ("surface", "sheet", "bowl")
STILLS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
FORMATS = STILLS | {".gif": "Animated GIF", ".html": "Web page"}

SCREEN_DPI = 96
"""Sizes are in pixels at this resolution."""
SHARP_DPI = 192
DPI_RANGE = 48, 1200
SMALLEST_PLOT = 300
LONGEST_SIDE = 4000
MOST_SECONDS = 120
_MOST_PIXELS = 50_000_000


@dataclass(frozen=True)
class PictureRequest:
    plots: tuple[str, ...]
    size: tuple[int, int]
    dpi: int = SCREEN_DPI
    """Of a PNG or a GIF."""
    caption: bool = True
    dark: bool = False
    weights: tuple[int, ...] = ()
    """The parameters in the plot of the weights; with none, the first few."""
    seconds: float = 6.0
    fps: int = 20
    last_step: int | None = None
    """Where an animation ends, if before the runs do."""

    def __post_init__(self) -> None:
        columns, rows = grid(len(self.plots))
        least = SMALLEST_PLOT * columns, SMALLEST_PLOT * rows
        if not all(low <= side <= LONGEST_SIDE for low, side in zip(least, self.size, strict=True)):
            sides = (least, (LONGEST_SIDE, LONGEST_SIDE), self.size)
            small, large, given = (f"{width}x{height}" for width, height in sides)
            text = (
                "The size must be from {small} to {large}, not {given}. "
                "For more pixels, raise the resolution."
            )
            raise InputError(text, small=small, large=large, given=given)
        for name, value, low, high in (
            ("resolution", self.dpi, *DPI_RANGE),
            ("length in seconds", self.seconds, 1, MOST_SECONDS),
            ("number of frames a second", self.fps, 1, 50),
        ):
            text = "The {name} must be from {low} to {high:,}, not {value}."
            expect(low <= value <= high, text, name=name, low=low, high=high, value=value)
        width, height = self.pixel_size
        if width * height > _MOST_PIXELS:
            text = (
                "{width:,} × {height:,} pixels is over the limit of {limit:,}. Lower the "
                "resolution, or use SVG or PDF, which are sharp at any size."
            )
            raise InputError(text, width=width, height=height, limit=_MOST_PIXELS)

    @property
    def pixel_size(self) -> tuple[int, int]:
        width, height = (round(side * self.dpi / SCREEN_DPI) for side in self.size)
        return width, height


def objection(plot: str, coding: Coding) -> Message | None:
    """Why this data has no such plot."""
    if coding.classes and plot in _LANDSCAPES:
        text = "The plot “{title}” is only for two classes, and this data has {count}."
        return Message(text, title=PLOTS[plot], count=len(coding.classes))
    if coding.has_words and plot in _LANDSCAPES:
        return Message("The plot “{title}” cannot be drawn for words.", title=PLOTS[plot])
    return None


def report_plots(coding: Coding) -> tuple[str, ...]:
    return tuple(plot for plot in REPORT_PLOTS if not objection(plot, coding))


def grid(plots: int) -> tuple[int, int]:
    """Columns and rows."""
    return (plots, 1) if plots < 4 else ((plots + 1) // 2, 2)


def usual_size(plots: int) -> tuple[int, int]:
    columns, rows = grid(plots)
    return (640, 520) if plots == 1 else (480 * columns, 60 + 400 * rows)


def format_of(path: Path) -> str:
    if (suffix := path.suffix.lower()) not in FORMATS:
        text = "The name “{name}” must end in one of: {formats:list}."
        raise InputError(text, name=path.name, formats=FORMATS)
    return suffix
