"""The rows as points on the canvas, or as their density where there are too many."""

from dataclasses import dataclass, replace

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Ints, Mask
from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.evaluation.effects import typical_inputs
from logreg_gui.core.view import Extent
from logreg_gui.geometry.discriminant import discriminant
from logreg_gui.geometry.extents import around, span
from logreg_gui.geometry.projection import Projection, ProjectionKind, corners

MOST_POINTS = 5000
"""More than this many in sight are drawn as density."""
_ROWS_AT_ONCE = 1 << 16
PROBABILITY_RANGE = (-0.12, 1.12)
SCORE_SAMPLE = 2000
CROWDED = 150
_SMALLEST, _LARGEST = 0.5, 3.0
"""A counted point's width, against that of a plain one."""
HeldRow = tuple[int, tuple[float, ...]]
"""The position in the table of the row that a slice goes through, and its inputs."""


@dataclass(frozen=True, eq=False)
class Density:
    counts: Floats
    """Class × row × column."""
    extent: Extent


def inside(x: Floats, y: Floats, extent: Extent) -> Ints:
    left, right, bottom, top = extent
    return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))


def density(points: "Points", extent: Extent, cells: int = 200) -> Density:
    (left, right, bottom, top), x, y, classes = extent, points.x, points.y, points.classes
    counts = np.zeros(max(int(classes.max(initial=0)) + 1, 2) * cells * cells)
    for first in range(0, len(x), _ROWS_AT_ONCE):
        progress.report()
        piece = slice(first, first + _ROWS_AT_ONCE)
        rows = first + inside(x[piece], y[piece], extent)
        column = np.minimum((x[rows] - left) / (right - left) * cells, cells - 1).astype(int)
        row = np.minimum((y[rows] - bottom) / (top - bottom) * cells, cells - 1).astype(int)
        places = (classes[rows].astype(int) * cells + row) * cells + column
        counts += np.bincount(places, points[rows].counts, len(counts))
    return Density(counts.reshape(-1, cells, cells), extent)


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    classes: Floats
    index: Ints
    """Among the training rows followed by the test rows."""
    source: Ints
    """The row of the table, or −1 for one of a separate test table."""
    counts: Floats | None = None

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, pick: Ints | Mask | slice) -> "Points":
        return Points(*(None if own is None else own[pick] for own in vars(self).values()))  # type: ignore[arg-type]

    def among(self, rows: Ints) -> "Points":
        """The points that are among these ascending rows of the table."""
        if not len(rows):
            return self[:0]
        return self[rows[np.searchsorted(rows, self.source).clip(max=len(rows) - 1)] == self.source]


@dataclass(frozen=True, eq=False)
class PointCloud:
    data: Dataset
    projection: Projection
    points: Points
    """Along the score, a sample, which is moved to its place for each frame."""
    bounds: Extent
    anchor: Floats
    """Where a slice holds the other inputs: at typical values, or at those of `row`."""
    directions: Floats | None = None
    """For a projection, see `Discriminant.directions`."""
    row: int | None = None
    usual_count: float = 1
    """The cases in a point of the usual size."""
    shares: Points | None = None
    """With counts and one input, a point for each value. Its class is its share of class 1."""
    unsampled: Points | None = None

    def of_rows(self, rows: Ints) -> Points:
        """The points of these rows of the table, whether or not they are in the sample."""
        points, train, found = self.unsampled or self.points, len(self.data.train), []
        for first, sources in ((0, points.source[:train]), (train, points.source[train:])):
            # With trials, a row of the table may be two points.
            start, end = np.searchsorted(sources, [rows, rows + 1])
            found += [first + start[start < end], first + end[start + 1 < end] - 1]
        return points[np.concatenate(found)]

    def sizes(self, points: Points) -> Floats:
        """Widths against the usual one, in a few steps, such that area shows the cases."""
        if points.counts is None:
            return np.ones(len(points))
        steps = np.round(8 * np.sqrt(points.counts / self.usual_count))
        return np.asarray(np.maximum(steps / 8, _SMALLEST))

    def visible(self, extent: Extent) -> "VisiblePoints":
        points = self.points
        if len(points) <= MOST_POINTS:
            return VisiblePoints(self, points)
        rows = inside(points.x, points.y, extent)
        if len(rows) <= MOST_POINTS:
            return VisiblePoints(self, points[rows])
        return VisiblePoints(self, points[:0], density(points, extent))

    def inputs_at(self, x: float, y: float) -> Floats:
        """The row of inputs that a place on the canvas stands for."""
        if self.directions is not None:
            return np.asarray(self.anchor + np.array([[x, y]]) @ self.directions)
        inputs, axes = self.anchor.copy(), list(self.projection.axes)
        inputs[axes] = (x, y)[: len(axes)]
        return inputs[None]


@dataclass(frozen=True, eq=False)
class VisiblePoints:
    """The part of a cloud that is in view: single points, or else their density."""

    cloud: PointCloud
    points: Points
    density: Density | None = None


def cloud_of(
    data: Dataset, projection: Projection, test_is_separate: bool, held: HeldRow | None = None
) -> PointCloud:
    parts = [data.train, data.test] if data.test else [data.train]
    classes = np.concatenate([part.y for part in parts])
    source = np.concatenate([part.source for part in parts])
    if test_is_separate:
        source[len(data.train) :] = -1
    index = np.arange(len(classes))
    on_axes = [np.concatenate([part.x[:, axis] for part in parts]) for axis in projection.axes]
    is_plane, several = projection.kind is ProjectionKind.PLANE, len(data.coding.classes)
    is_slice = len(data.train) > 0 and data.train.x.shape[1] > len(projection.axes) > 0
    anchor = np.zeros(data.train.x.shape[1])
    if is_slice:
        anchor, owners = (
            np.array(held[1]) if held else typical_inputs(data.coding, data.train),
            data.coding.owners,
        )
        # A row has one level, so a level on an axis is set against the reference.
        anchor *= [all(owner is not owners[axis] for axis in projection.axes) for owner in owners]
    directions = None
    if is_plane and not on_axes:
        plane = discriminant(data.train)
        on_axes = [*np.concatenate([plane.places(part.x) for part in parts]).T]
        anchor, directions = plane.centre, plane.directions
    across = on_axes[0] if on_axes else np.zeros(len(classes))
    if is_plane:
        up, bounds = on_axes[1], around(across, on_axes[1])
    elif not several:
        up, bounds = _spread_out(classes), (*span(across), *PROBABILITY_RANGE)
    elif on_axes:  # a lane for each class, above the curves
        lane = min(0.05, 0.4 / several)
        up, bounds = 1 + lane * (several - classes), (*span(across), -0.04, 1.04 + lane * several)
    else:  # scattered a little, or the rows that the model is sure of would be one point
        across, up = np.random.default_rng(0).normal(0, 0.025, (2, len(classes)))
        bounds = around(corners(several)[:, 0], corners(several)[:, 1], 0.16)
    points, usual, shares = Points(across, up, classes, index, source), 1.0, None
    if data.train.counts is not None and len(data.train):
        counts = np.concatenate([np.ones(len(p)) if p.counts is None else p.counts for p in parts])
        points = replace(points, counts=counts)
        if projection.kind is ProjectionKind.CURVE and not several:
            shares = _shares(points[: len(data.train)])
        most = max(counts.max(), 0 if shares is None else np.max(np.asarray(shares.counts)))
        usual = float(max(counts.mean(), most / _LARGEST**2))
    row, some = held[0] if held else None, points
    if projection.kind is ProjectionKind.SCORE and len(points) > SCORE_SAMPLE:
        some = points[np.sort(np.random.default_rng(0).choice(len(points), SCORE_SAMPLE, False))]
    return PointCloud(
        data, projection, some, bounds, anchor, directions, row, usual, shares, points
    )


def _shares(points: Points) -> Points | None:
    """None where they would only repeat the points, or be too many to draw."""
    _, first, group = np.unique(points.x, return_index=True, return_inverse=True)
    cases = np.bincount(group, points.counts).astype(float)
    shares = np.bincount(group, points.classes * np.asarray(points.counts)) / cases
    if len(first) > MOST_POINTS / 2 or not (shares % 1).any():
        return None
    return replace(points[first], y=shares, classes=shares, counts=cases)


def _spread_out(classes: Floats) -> Floats:
    """Heights of 0 and 1, scattered a little where many points would hide each other."""
    if len(classes) <= CROWDED:
        return classes
    return classes + np.random.default_rng(0).uniform(-0.06, 0.06, len(classes))
