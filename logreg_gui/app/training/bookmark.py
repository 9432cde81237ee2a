"""The runs as they stood before an edit, so that undoing the edit brings them back."""

from logreg_gui.app.prepared import PreparedData
from logreg_gui.app.training.timeline import Timeline


class Bookmark:
    def __init__(self, timeline: Timeline, prepared: PreparedData) -> None:
        self._timeline, self.prepared = timeline, prepared
        self._current, self._step, self._progress = timeline.run, timeline.step, _progress(timeline)
        self._runs = [
            (r, list(r.segments), list(r.starts), r.own_start, r.shown, r.name)
            for r in timeline.runs
        ]

    @property
    def valid(self) -> bool:
        """Whether nothing has been trained or removed since."""
        return self._progress == _progress(self._timeline)

    def restore(self) -> None:
        for run, segments, starts, own_start, shown, name in self._runs:
            run.segments, run.starts, run.own_start, run.shown = segments, starts, own_start, shown
            run.name = name
        self._timeline.replace_runs([saved[0] for saved in self._runs], self._current, self._step)


def _progress(timeline: Timeline) -> object:
    return [(run, run.first_step, run.last_step) for run in timeline.runs if run.last_step]
