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
    by_influence: bool = False
    with_weights: bool = False
    profile: bool = False
    term_tests: bool = False
    unpenalised: bool = False
    """The coefficients are those of a second fit, without the model's penalty."""
    validated: str = "l2"
    """The setting that is cross-validated."""
    validated_value: float | None = None
    """None picks the best."""
    folds: int = 5
    effect: str | None = None
    """The feature or word whose effect is shown large; None shows them all."""
    effect_by: str | None = None
    effect_class: str | None = None
    """Of several classes, the one whose effects are shown; None shows them all."""
    row: tuple[tuple[str, str], ...] = ()
    """The features and texts of the row to predict. The other features are typical."""
    on_test_rows: bool = True
    """Evaluate shows the test rows, if there are any."""
    evaluated_class: int = 0
    """The one of several classes that Evaluate sets against the others."""
    speed: float | None = None
    """Steps a second; None starts slowly and speeds up, and 0 is flat out."""

    def class_to_evaluate(self, outputs: int) -> int:
        """Of two classes, which have one output, it is always class 1."""
        return 1 if outputs == 1 else min(max(self.evaluated_class, 0), outputs - 1)
