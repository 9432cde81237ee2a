"""How a run is told from the others, the same in every view."""

from logreg_gui.app.timeline import Timeline
from logreg_gui.core.history import difference
from logreg_gui.core.run import Run
from logreg_gui.ui.theme import Theme


def run_colour(run: Run, timeline: Timeline, theme: Theme) -> str:
    alone = timeline.shown_runs == [run]
    return theme.ink if alone else theme.series_colour(run.number - 1)


def incomparable(run: Run, timeline: Timeline) -> str | None:
    """Why its cost cannot be set beside the current run's."""
    return difference(run.leg, timeline.run.leg) if timeline.run else None


def run_title(run: Run, timeline: Timeline) -> str:
    reason = incomparable(run, timeline)
    return f"{run.name} ({reason}: not comparable)" if reason else run.name
