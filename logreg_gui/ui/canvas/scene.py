"""What the canvas has in view, kept in step with the session. Large data is laid out in jobs."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from logreg_gui.app.analysis import FrameScores
from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.data.dataset import Dataset, Rows
from logreg_gui.core.model.model import probabilities_of
from logreg_gui.core.training.run import Frame
from logreg_gui.core.view import Extent
from logreg_gui.geometry.cloud import (
    CROWDED,
    MOST_POINTS,
    PROBABILITY_RANGE,
    HeldRow,
    PointCloud,
    Points,
    VisiblePoints,
    cloud_of,
)
from logreg_gui.geometry.projection import Projection, ProjectionKind, corners, projection_for
from logreg_gui.ui.canvas.interpolation import StepInterpolator
from logreg_gui.ui.canvas.slices import held_row

_SCORE_REACHES = (6, 10, 15, 25, 50, 100, 300, 1000)


class Scene(QObject):
    pointsChanged = Signal()
    modelChanged = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.interpolator = StepInterpolator(session)
        self._wanted = self._subject()
        data, projection, _ = self._wanted
        nothing = Dataset(
            data.coding, Rows(data.train.x[:0], data.train.y[:0], data.train.source[:0])
        )
        self.cloud = cloud_of(nothing, projection, False)
        self.visible = VisiblePoints(self.cloud, self.cloud.points)
        self._laid_out: Projection | None = None
        self._visible_for: tuple[PointCloud, Extent] | None = None
        session.editor.loaded.connect(self._forget_layout)
        for signal in (
            session.editor.preparedChanged,
            session.timeline.frameChanged,
            session.trainer.stateChanged,
            session.view_state.viewChanged,
        ):
            signal.connect(self._refresh)
        session.analysis.scoredChanged.connect(self._follow_scores)
        session.trainer.player.progressed.connect(self.modelChanged)
        self._lay_out()

    @property
    def kind(self) -> ProjectionKind:
        return self.cloud.projection.kind

    @property
    def is_slice(self) -> bool:
        return len(self.cloud.data.coding.input_names) > len(self.cloud.projection.axes) == 2

    @property
    def is_projected(self) -> bool:
        return self.cloud.directions is not None

    @property
    def has_corners(self) -> bool:
        """Whether the points are placed by their probabilities of several classes."""
        return self.kind is ProjectionKind.SCORE and bool(self.cloud.data.coding.classes)

    @property
    def extent(self) -> Extent:
        if chosen := self._session.view_state.view.extent:
            return chosen
        if self.kind is not ProjectionKind.SCORE or self.has_corners:
            return self.cloud.bounds
        z = self.scores(self.cloud.points)
        # Most of the points, in steps, so that the axis holds still while they spread out.
        most = (
            float(np.quantile(np.abs(z), 0.98, method="lower")) if z is not None and len(z) else 0
        )
        if 0 < len(rows := self._session.view_state.selection) <= CROWDED:
            most = np.abs(self.points_of(rows).x).max(initial=most)
        reach = next((r for r in _SCORE_REACHES if r >= most), _SCORE_REACHES[-1])
        return -reach, reach, *PROBABILITY_RANGE

    @property
    def frames(self) -> list[Frame]:
        """The frames whose models take the inputs in view; none unless the current run's does."""
        coding = self.cloud.data.coding
        frames = [
            frame
            for frame in self._session.timeline.frames
            if frame.data.coding is coding or frame.data.coding.input_names == coding.input_names
        ]
        return frames if frames and frames[0] is self._session.timeline.frame else []

    @property
    def scored(self) -> FrameScores | None:
        scored = self._session.analysis.scored
        return scored if scored and scored.frame.data is self.cloud.data else None

    @property
    def points(self) -> Points:
        """The points that are drawn one by one."""
        return self._placed(self.visible.points)

    def points_of(self, rows: Ints) -> Points:
        """Even those that a sample or a density leaves out, unless the rows are many."""
        if len(rows) > CROWDED:
            return self.points.among(rows)
        return self._placed(self.visible.cloud.of_rows(rows))

    def _placed(self, points: Points) -> Points:
        if self.kind is not ProjectionKind.SCORE or (z := self.scores(points)) is None:
            return points
        if z.ndim == 1:
            return replace(points, x=z)
        across, up = (probabilities_of(z) @ corners(z.shape[1])).T
        return replace(points, x=points.x + across, y=points.y + up)

    @property
    def up_to_date(self) -> bool:
        """Whether the points' row numbers are the document's."""
        editor = self._session.editor
        return editor.settled and self.visible.cloud.data is editor.prepared.data

    def scores(self, points: Points) -> Floats | None:
        scored = self.scored
        if scored is None or self.visible.cloud is not self.cloud:
            return None
        z = _scores_of(points, scored)
        if earlier := self.interpolator.earlier_scores(scored):
            z += (1 - self.interpolator.share) * (_scores_of(points, earlier) - z)
        return z

    def fit(self) -> None:
        self._session.view_state.update(extent=None)

    def _subject(self) -> tuple[Dataset, Projection, HeldRow | None]:
        data = self._session.shown_data
        return data, projection_for(data, self._session.view_state.view), held_row(self._session)

    def _follow_scores(self) -> None:
        self.interpolator.follow_scores()
        if not self.visible.density:
            self.modelChanged.emit()

    def _forget_layout(self) -> None:
        self._session.jobs.cancel((self, "cloud"))
        self._laid_out, self._wanted = None, self._subject()
        self._lay_out()

    def _refresh(self) -> None:
        self.interpolator.follow_frames()
        if (subject := self._subject()) != self._wanted:
            self._wanted = subject
            self._lay_out()
        else:
            self._look()
        self.modelChanged.emit()

    def _lay_out(self) -> None:
        data, projection, held = self._wanted
        separate = self._session.editor.prepared.holdout.table is not None
        self._session.jobs.start(
            (self, "cloud"),
            lambda: cloud_of(data, projection, separate, held),
            self._take_cloud,
            inline=len(data.train) <= MOST_POINTS and data.train.x.size < 200_000,
            queued=True,
        )

    def _take_cloud(self, cloud: PointCloud) -> None:
        before, self._laid_out = self._laid_out, cloud.projection
        earlier, self.cloud = self.cloud, cloud
        # Drawing a new class, which renames the vertical axis of a curve, moves nothing sideways.
        chosen = self._session.view_state.view.extent
        same_curve = before and self.kind is before.kind is ProjectionKind.CURVE
        if chosen and same_curve and earlier.data.coding.outputs != cloud.data.coding.outputs:
            self._session.view_state.update(extent=(*chosen[:2], *cloud.bounds[2:]))
        elif before and before != cloud.projection:
            self.fit()
        self._look()
        self.modelChanged.emit()

    def _look(self) -> None:
        cloud, view_state = self.cloud, self._session.view_state
        settled = (cloud.data, cloud.projection) == self._wanted[:2] == self._subject()[:2]
        if settled and view_state.view.extent is None and self.kind is not ProjectionKind.SCORE:
            # From here on the view stays put, whatever points come and go.
            view_state.update(extent=cloud.bounds)
        if settled and self.is_slice:
            view_state.update(axes=cloud.projection.titles)
        few = len(cloud.points) <= MOST_POINTS
        extent = cloud.bounds if few else self.extent
        if (cloud, extent) != self._visible_for:
            self._visible_for = cloud, extent
            self._session.jobs.start(
                (self, "visible"),
                lambda: cloud.visible(extent),
                self._take_visible,
                inline=few,
                queued=True,
            )

    def _take_visible(self, visible: VisiblePoints) -> None:
        self.visible = visible
        self.pointsChanged.emit()


def _scores_of(points: Points, scored: FrameScores) -> Floats:
    z, held = np.empty((len(points), *scored.z.shape[1:])), points.index >= len(scored.z)
    z[~held] = scored.z[points.index[~held]]
    if scored.test_z is not None:
        z[held] = scored.test_z[points.index[held] - len(scored.z)]
    return z
