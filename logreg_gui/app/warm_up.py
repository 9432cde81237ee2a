"""Loading the compiled kernels, or compiling them on the first start, before Train needs them."""

from collections.abc import Callable

from logreg_gui.app.jobs import Jobs
from logreg_gui.core.document import points_document
from logreg_gui.core.fitting import fit_dataset
from logreg_gui.core.generators import textbook_lookalike
from logreg_gui.core.preparation import prepare
from logreg_gui.core.settings import ModelSettings, SolverSettings


def warm_up(jobs: Jobs, then: Callable[[], object]) -> None:
    def work() -> None:
        table = textbook_lookalike()
        data = prepare(table, points_document(table).columns)
        for solver in ("gd", "sgd"):
            fit_dataset(data, ModelSettings(), SolverSettings(solver, steps=2))

    jobs.start(warm_up, work, lambda _: then())
