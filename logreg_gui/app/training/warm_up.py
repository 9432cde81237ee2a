"""Loading the compiled kernels, or compiling them on the first start, before Train needs them."""

from collections.abc import Callable

from logreg_gui.app.jobs import Jobs
from logreg_gui.core.data.generators import textbook_lookalike
from logreg_gui.core.data.preparation import prepare
from logreg_gui.core.document import points_document
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.training.runner import fit_dataset


def warm_up(jobs: Jobs, then: Callable[[], object]) -> None:
    def work() -> None:
        table = textbook_lookalike()
        data = prepare(table, points_document(table).columns)
        for solver in ("gd", "sgd"):
            fit_dataset(data, ModelSettings(), SolverSettings(solver, steps=20))

    jobs.start(warm_up, work, lambda _: then())
