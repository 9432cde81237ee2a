"""Slow playback slides from one step to the next: a first step can turn the boundary right round.

The slide follows the update's own straight path, and a picture at rest is always a true step.
"""

from logreg_gui.app.analysis import FrameScores
from logreg_gui.app.session import Session
from logreg_gui.core.model.model import Model
from logreg_gui.core.training.run import Frame


class StepInterpolator:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._frames: list[Frame] = []
        self._scored: FrameScores | None = None
        self._earlier: dict[Frame, Frame] = {}
        self._earlier_scored: FrameScores | None = None

    @property
    def share(self) -> float:
        """How much of the latest step has been shown."""
        return self._session.trainer.player.share_shown if self._earlier else 1.0

    def follow_frames(self) -> None:
        before, self._frames = self._frames, self._session.timeline.frames
        if before is not self._frames:
            self._earlier = {
                new: old
                for old, new in zip(before, self._frames, strict=False)
                if new.segment is old.segment and new.step == old.step + 1
            }

    def follow_scores(self) -> None:
        self._earlier_scored, self._scored = self._scored, self._session.analysis.scored

    def model(self, frame: Frame) -> Model:
        share, earlier = self.share, self._earlier.get(frame)
        if share == 1 or earlier is None:
            return frame.model
        return frame.problem.model(
            earlier.theta + share * (frame.theta - earlier.theta), frame.threshold
        )

    def earlier_scores(self, scored: FrameScores) -> FrameScores | None:
        """Those to slide from, if `scored` is not fully shown yet."""
        earlier = self._earlier_scored
        is_previous = earlier and self._earlier.get(scored.frame) is earlier.frame
        return earlier if is_previous and self.share < 1 else None
