import pytest

from logreg_gui.app.training.player import steps_per_second
from logreg_gui.core.data.generators import textbook_lookalike
from logreg_gui.core.model.settings import SolverSettings
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training.run import Run
from logreg_gui.core.training.segment import Segment
from tests.problems import problem


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_automatic_pace_shows_an_ordinary_run_in_three_to_eight_seconds(solver):
    x1, x2, y = (column.values for column in textbook_lookalike().columns)
    run = Run(
        1, "run", (Segment(problem(list(zip(x1, x2, strict=True)), y), SolverSettings(solver)),)
    )
    run.segment.finish()
    seconds = [1 / steps_per_second(None, [run], step) for step in range(run.last_step)]
    assert 3 <= sum(seconds) <= 8
    assert sum(seconds[:5]) > 0.9
