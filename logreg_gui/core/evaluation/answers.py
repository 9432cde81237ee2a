"""The Results page's answers as plain values, for the command line and for Python."""

from typing import Any

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Rows
from logreg_gui.core.data.table import Table
from logreg_gui.core.evaluation import effects
from logreg_gui.core.evaluation.metrics import Rates, confusion, observed_rates, roc, worst_rows
from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.evaluation.scoring import inputs_of, score_table
from logreg_gui.core.evaluation.statistics import Covariance
from logreg_gui.core.evaluation.validation import Validation
from logreg_gui.core.model.model import Model, class_keys, log_losses, named_weights, sigmoid

Record = dict[str, Any]


def evaluation(result: Result) -> Record:
    """The threshold is suggested from the training rows alone."""
    model, train, test = result.model, result.data.train, result.data.test
    z = model.scores(train.x)
    found: Record = {"training": _figures(model, train, z)}
    if test:
        found["test"] = _figures(model, test, model.scores(test.x))
    if z.ndim == 1 and (curve := roc(z, train.y, train.counts)):
        found["suggested_threshold"] = curve.suggested_threshold
    worst, names = worst_rows(z, train.y), class_keys(model.coding)
    own = np.exp(-log_losses(z[worst], train.y[worst])).tolist()
    found["worst_rows"] = [
        {"row": int(train.source[i]) + 1, "class": names[int(train.y[i])], "probability": p}
        for i, p in zip(worst, own, strict=True)
    ]
    return found


def effect_records(
    result: Result, name: str, by: str | None, covariance: Covariance | None
) -> Record:
    """The curves and the observed rates, for class 1 or for each of several classes."""
    model, curves, observed = result.model, list[Record](), list[Record]()
    for label in range(model.coding.outputs) if model.coding.classes else [1]:
        found = effects.effect(model, result.data.train, name, by, covariance, label)
        for curve in found.curves:
            said = {"class": class_keys(model.coding)[label]} | ({"by": curve.group} if by else {})
            band = {} if curve.low is None else {"low": curve.low, "high": curve.high}
            columns = {"value": found.values, "probability": curve.probabilities, **band}
            for records, new in ((curves, _records(columns)), (observed, _rates(curve.observed))):
                for one in new:
                    named = {"value": found.names[round(one["value"])]} if found.names else {}
                    records.append(said | one | named)
    return {"curves": curves, "observed": observed}


def explanations(result: Result, table: Table, covariance: Covariance | None) -> list[Record]:
    model = result.model
    scores, means = score_table(model, table), effects.mean_terms(model, result.data.train)
    rows = np.flatnonzero(~np.isnan(scores.classes))
    told = effects.explain(model, inputs_of(model.coding, table, rows), means, covariance)
    names, keys = class_keys(model.coding), ("class", *effects.Explanation._fields[1:])
    records = (dict(zip(keys, (names[one.label], *one[1:]), strict=True)) for one in told)
    found = dict(zip(rows.tolist(), records, strict=True))
    return [found.get(row) or {"reason": scores.reasons[row]} for row in range(len(table))]


def path_records(path: Validation, with_weights: bool) -> list[Record]:
    losses = {"cv_loss": path.losses, "error": path.errors, "training_loss": path.training_losses}
    records = _records({path.setting: path.values, **losses})
    for record, model in zip(records, path.models if with_weights else (), strict=False):
        record["weights"] = named_weights(model)
    return records


def _figures(model: Model, rows: Rows, z: Floats) -> Record:
    counts, loss = confusion(z, rows.y, model.cut, rows.counts), rows.mean(log_losses(z, rows.y))
    found: Record = {"accuracy": counts.accuracy, "loss": float(loss)}
    rates = ("precision", "recall", "specificity", "f1")
    if z.ndim == 2:
        found["classes"] = [
            {"class": name, **{rate: getattr(counts.of_class(k), rate) for rate in rates}}
            for k, name in enumerate(class_keys(model.coding))
        ]
    else:
        found |= {rate: getattr(counts, rate) for rate in rates}
        if curve := roc(z, rows.y, rows.counts):
            found |= {"auc": curve.auc, "average_precision": curve.average_precision}
        found["calibration"] = _rates(observed_rates(sigmoid(z), rows.y > 0, rows.counts))
    return found | {"confusion": [*map(list, counts.counts)]}


def _rates(rates: Rates) -> list[Record]:
    columns = (*rates[:-1], rates.cases.astype(np.int64))
    return _records(dict(zip(("value", "rate", "low", "high", "cases"), columns, strict=True)))


def _records(columns: dict[str, Any]) -> list[Record]:
    lists = (np.asarray(column).tolist() for column in columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
