"""A run's recorded steps as CSV, with the weights as an exported model has them."""

from pathlib import Path

import numpy as np

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats
from logreg_gui.core.cell_text import unique_names
from logreg_gui.core.leg import Leg
from logreg_gui.core.run import Run
from logreg_gui.core.state import COST, STEP, THETA
from logreg_gui.core.table import Column
from logreg_gui.core.terms import INTERCEPT, standardisation, term_names
from logreg_gui.files.table_writing import refuse_workbook, save_columns_csv

_OWN, _WEIGHT, _SCALE = range(3)


def export_history(run: Run, path: str | Path) -> int:
    """Returns the number of rows. The run must not change meanwhile: see `Run.snapshot`."""
    refuse_workbook(path)
    legs = [_columns(leg, start) for leg, start in zip(run.legs, run.starts, strict=True)]
    counts = [leg.trace.columns.shape[1] for leg in run.legs]
    if len(legs) > 1:
        for number, leg in enumerate(legs, start=1):
            leg[_OWN, "leg"] = number
    keys = sorted(dict.fromkeys(key for leg in legs for key in leg), key=lambda key: key[0])
    columns = []
    for key, name in zip(keys, unique_names(name for _, name in keys), strict=True):
        parts = [np.full(n, leg.get(key, np.nan)) for leg, n in zip(legs, counts, strict=True)]
        columns.append(Column(name, np.concatenate(parts, dtype=float)))
    save_columns_csv(path, columns)
    return sum(counts)


def _columns(leg: Leg, start: int) -> dict[tuple[int, str], Floats | float]:
    """Keyed by kind as well as name, because a feature may itself be called "cost"."""
    problem, records = leg.problem, leg.trace.columns
    columns: dict[tuple[int, str], Floats | float] = {
        (_OWN, "step"): records[STEP] + start,
        (_OWN, "cost"): records[COST],
    }
    if problem.data.test:
        columns[_OWN, "test_cost"] = records[-1]
    weights = np.empty((problem.terms, records.shape[1]))
    for position, theta in enumerate(records[THETA : THETA + problem.terms].T):
        progress.report()
        model = problem.model(theta)
        weights[0, position], weights[1:, position] = model.intercept, model.weights
    for name, values in zip([INTERCEPT, *term_names(problem.basis)], weights, strict=True):
        columns[_WEIGHT, name] = values
    for name, (mean, deviation) in standardisation(problem.basis).items():
        columns[_SCALE, f"mean({name})"], columns[_SCALE, f"deviation({name})"] = mean, deviation
    return columns
