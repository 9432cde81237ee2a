"""What the canvas has in view, kept in step with the session. Large data is laid out in jobs."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from logreg_gui.app.analysis import Scored
from logreg_gui.app.session import Session
from logreg_gui.core.arrays import Floats
from logreg_gui.core.dataset import Dataset, Rows
from logreg_gui.core.run import Frame
from logreg_gui.core.view import Extent
from logreg_gui.geometry.cloud import PROBABILITY_RANGE, Cloud, Points, Sight, cloud_of, sight_of
from logreg_gui.geometry.density import MOST_POINTS
from logreg_gui.geometry.projection import Kind, Projection, projection_for
from logreg_gui.ui.canvas.glide import Glide

_SCORE_REACHES = (6, 10, 15, 25, 50, 100, 300, 1000)


class Scene(QObject):
    pointsChanged = Signal()
    modelChanged = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.glide = Glide(session)
        self._wanted = self._subject()
        data, projection = self._wanted
        nothing = Dataset(
            data.coding, Rows(data.train.x[:0], data.train.y[:0], data.train.source[:0])
        )
        self.cloud = cloud_of(nothing, projection, False)
        self.sight = Sight(self.cloud, self.cloud.points)
        self._laid_out: Projection | None = None
        self._sighted: tuple[Cloud, Extent] | None = None
        session.workspace.loaded.connect(self._forget_layout)
        for signal in (
            session.workspace.preparedChanged,
            session.timeline.frameChanged,
            session.trainer.stateChanged,
            session.attention.viewChanged,
        ):
            signal.connect(self._refresh)
        session.analysis.scoredChanged.connect(self._follow_scores)
        session.trainer.player.glided.connect(self.modelChanged)
        self._lay_out()

    @property
    def kind(self) -> Kind:
        return self.cloud.projection.kind

    @property
    def is_slice(self) -> bool:
        return self.kind is Kind.PLANE and len(self.cloud.data.coding.input_names) > 2

    @property
    def extent(self) -> Extent:
        if chosen := self._session.attention.view.extent:
            return chosen
        if self.kind is not Kind.SCORE:
            return self.cloud.bounds
        z = self.scores(self.cloud.points)
        # Most of the points, in steps, so that the axis holds still while they spread out.
        most = (
            float(np.quantile(np.abs(z), 0.98, method="lower")) if z is not None and len(z) else 0
        )
        reach = next((r for r in _SCORE_REACHES if r >= most), _SCORE_REACHES[-1])
        return -reach, reach, *PROBABILITY_RANGE

    @property
    def frames(self) -> list[Frame]:
        """Those whose models take the inputs in view, the current run's first if it does."""
        names = self.cloud.data.coding.input_names
        frames = [f for f in self._session.timeline.frames if f.data.coding.input_names == names]
        return frames if frames and frames[0] is self._session.timeline.frame else []

    @property
    def scored(self) -> Scored | None:
        scored = self._session.analysis.scored
        return scored if scored and scored.frame.data is self.cloud.data else None

    @property
    def points(self) -> Points:
        """Those that are drawn one by one."""
        points = self.sight.points
        if self.kind is Kind.SCORE and (z := self.scores(points)) is not None:
            return replace(points, x=z)
        return points

    @property
    def up_to_date(self) -> bool:
        """Whether the points' row numbers are the document's."""
        workspace = self._session.workspace
        return workspace.settled and self.sight.cloud.data is workspace.prepared.data

    def scores(self, points: Points) -> Floats | None:
        scored = self.scored
        if scored is None or self.sight.cloud is not self.cloud:
            return None
        z = _scores_of(points, scored)
        if earlier := self.glide.earlier_scores(scored):
            z += (1 - self.glide.share) * (_scores_of(points, earlier) - z)
        return z

    def fit(self) -> None:
        self._session.attention.look(extent=None)

    def _subject(self) -> tuple[Dataset, Projection]:
        data = self._session.shown_data
        return data, projection_for(data, self._session.attention.view)

    def _follow_scores(self) -> None:
        self.glide.follow_scores()
        if not self.sight.density:
            self.modelChanged.emit()

    def _forget_layout(self) -> None:
        self._session.jobs.cancel((self, "cloud"))
        self._laid_out, self._wanted = None, self._subject()
        self._lay_out()

    def _refresh(self) -> None:
        self.glide.follow_frames()
        if (subject := self._subject()) != self._wanted:
            self._wanted = subject
            self._lay_out()
        else:
            self._look()
        self.modelChanged.emit()

    def _lay_out(self) -> None:
        data, projection = self._wanted
        separate = self._session.workspace.prepared.document.holdout.table is not None
        self._session.jobs.start(
            (self, "cloud"),
            lambda: cloud_of(data, projection, separate),
            self._take_cloud,
            inline=len(data.train) <= MOST_POINTS and data.train.x.size < 200_000,
            patient=True,
        )

    def _take_cloud(self, cloud: Cloud) -> None:
        before, self._laid_out = self._laid_out, cloud.projection
        self.cloud = cloud
        if before and before != cloud.projection:
            self.fit()
        self._look()
        self.modelChanged.emit()

    def _look(self) -> None:
        cloud, attention = self.cloud, self._session.attention
        settled = (cloud.data, cloud.projection) == self._wanted == self._subject()
        if settled and attention.view.extent is None and self.kind is not Kind.SCORE:
            # From here on the view stays put, whatever points come and go.
            attention.look(extent=cloud.bounds)
        if settled and self.is_slice:
            attention.look(axes=cloud.projection.titles)
        few = len(cloud.points) <= MOST_POINTS
        extent = cloud.bounds if few else self.extent
        if (cloud, extent) != self._sighted:
            self._sighted = cloud, extent
            self._session.jobs.start(
                (self, "sight"),
                lambda: sight_of(cloud, extent),
                self._take_sight,
                inline=few,
                patient=True,
            )

    def _take_sight(self, sight: Sight) -> None:
        self.sight = sight
        self.pointsChanged.emit()


def _scores_of(points: Points, scored: Scored) -> Floats:
    z, held = np.empty(len(points)), points.index >= len(scored.z)
    z[~held] = scored.z[points.index[~held]]
    if scored.test_z is not None:
        z[held] = scored.test_z[points.index[held] - len(scored.z)]
    return z
