"""A fit as text for a person to read."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from logreg_gui.core.arrays import is_sparse
from logreg_gui.core.evaluation.answers import path_records
from logreg_gui.core.evaluation.metrics import Confusion
from logreg_gui.core.evaluation.summary import Summary
from logreg_gui.core.evaluation.validation import chosen_note
from logreg_gui.core.messages import Message, aligned
from logreg_gui.core.model.terms import INTERCEPT, definitions
from logreg_gui.core.problem.state import describe_ending

_MOST_SPARSE = 30


def fit_report(summary: Summary, further: Mapping[str, Any]) -> str:
    model, statistics = summary.result.model, summary.statistics
    coding, label = model.coding, model.coding.label
    lines = [
        Message(
            "{ending}, on {rows:# row|# rows}.",
            ending=describe_ending(summary.result.ending, summary.steps),
            rows=summary.rows,
        ),
        f"Label {label}: the classes are {', '.join(summary.classes)}."
        if coding.classes
        else f"Label {label}: class 1 is {summary.positive}; class 0 is {summary.classes[0]}.",
        "",
        *aligned(_weight_rows(summary)),
        "",
        *definitions(model.basis).values(),
        *(f"Reference level: {f.name}={f.levels[0]}" for f in coding.features if f.levels),
        f"Cost: {summary.cost:.6g}",
        f"Accuracy: {_accuracy(summary.confusion)}",
    ]
    if summary.test_confusion:
        lines.append(f"Test accuracy: {_accuracy(summary.test_confusion)}")
    if statistics:
        lines.append(
            f"Deviance: {statistics.deviance:.2f} (null {statistics.null_deviance:.2f})"
            + ("" if statistics.aic is None else f"; AIC: {statistics.aic:.2f}")
        )
    if summary.auc is not None:
        lines.append(f"AUC: {summary.auc:.4f}")
    if summary.cv_loss is not None:
        lines.append(f"Cross-validated loss: {summary.cv_loss:.6g}")
    lines += statistics.notes if statistics else summary.ending_notes
    lines += summary.profile_notes
    if summary.path:
        further = {"validation": path_records(summary.path, with_weights=False), **further}
        lines.append(chosen_note(summary.path, [*summary.chosen]))
    if summary.profiled:
        tests = [{"term": name, **test} for name, test in summary.term_tests.items()]
        further = {"likelihood-ratio tests": tests, **further}
    return "\n".join([*lines, *_outline(further)])


def _outline(values: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    """Plain values as text: a line for each figure, and a table for a list of like records."""
    for name, value in values.items():
        title = f"{indent or chr(10)}{name}:"
        is_records = isinstance(value, list) and value and isinstance(value[0], dict)
        if is_records and any("pushes" in one or "reason" in one for one in value):
            value, is_records = {f"row {i}": one for i, one in enumerate(value, start=1)}, False
        if is_records:
            rows = [[*value[0]], *([*map(_figure, one.values())] for one in value)]
            yield from (title, *(f"{indent}  {line}" for line in aligned(rows)))
        elif isinstance(value, dict):
            yield from (title, *_outline(value, indent + "  "))
        elif value is not None:
            yield f"{title} {_figure(value)}"


def _figure(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)


def _weight_rows(summary: Summary) -> list[list[str]]:
    model = summary.result.model
    if summary.statistics:
        rows = [["term", "weight"]]
        rows += [[c.name, f"{c.estimate:.9g}"] for c in summary.statistics.coefficients]
        rows[0] += ["std. error", "z", "p", *["profile 95% low", "high"] * summary.profiled]
        own = summary.likelihood.profile if summary.profiled else summary.statistics.coefficients
        for row, c in zip(rows[1:], own, strict=True):
            figures = [(c.standard_error, ".4g"), (c.z, ".2f"), (c.p, ".3g")]
            figures += [(c.low, ".4g"), (c.high, ".4g")] * summary.profiled
            row += ["" if value is None else format(value, form) for value, form in figures]
    else:
        names, table = [INTERCEPT, *summary.names], model.table
        shown = np.arange(len(names))
        if is_sparse(summary.result.data.train.x) and len(names) > _MOST_SPARSE:
            shown = np.append(0, 1 + np.argsort(-np.abs(table[:, 1:]).max(axis=0))[:_MOST_SPARSE])
        rows = [["term", *(summary.classes if model.coding.classes else ["weight"])]]
        rows += [[names[j], *(f"{weight:.9g}" for weight in table[:, j])] for j in shown]
        if len(shown) < len(names):
            more = Message("({count:,} smaller ones are in --json)", count=len(names) - len(shown))
            rows.append([more, *[""] * len(table)])
    return rows


def _accuracy(counts: Confusion) -> str:
    larger = "larger" if len(counts.counts) == 2 else "largest"
    return (
        f"{counts.accuracy:.1%} ({counts.wrong:,} of {counts.rows:,} wrong; "
        f"always naming the {larger} class gives {counts.baseline:.1%})"
    )
