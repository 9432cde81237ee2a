"""How the work is looked at. Saved with a project, but not part of undo."""

from dataclasses import dataclass

Extent = tuple[float, float, float, float]
"""Left, right, bottom, top."""


@dataclass(frozen=True)
class View:
    extent: Extent | None = None
    """The part of the canvas in sight; None fits the data."""
    axes: tuple[str, str] | None = None
    """The inputs on the canvas's axes; None takes the two that tell most."""
    slice_row: int | None = None
    """The id of the row that a slice goes through; None takes typical values."""
    along_score: bool = False
    projected: bool | None = None
    """A projection of all the inputs, and not a slice; None chooses it for several classes."""
    shading: bool = True
    mistakes: bool = True
    pulls: bool = True
    trail: bool = False
    best: bool = False
    log_cost: bool = False
    log_steps: bool = True
    by_epoch: bool = False
    surface_axes: tuple[int, int] | None = None
    """Positions in θ; None takes the first two weights."""
    stacked: bool = False
    """Each weight's curve has an axis of its own."""
    turn: tuple[float, float] = (-35.0, 28.0)
    """The 3-D views' azimuth and elevation, in degrees."""
    bowl: bool = False
    """The 3-D tab shows the cost bowl, and not the probability sheet."""
    stage: tuple[str, ...] = ()
    """The Train page's views that are shown; none means the usual ones."""
    page: str = "train"
    tab: str = "weights"
    """The open tab under the cost curve."""
    result: str = "coefficients"
    """The open tab of the Results page."""
    speed: float | None = None
    """Steps a second; None starts slowly and speeds up, and 0 is flat out."""
