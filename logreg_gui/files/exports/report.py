"""One web page that holds everything about a fit, and needs no other file."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import zip_longest

import numpy as np

from logreg_gui.bundled import resource
from logreg_gui.core import progress
from logreg_gui.core.arrays import dense
from logreg_gui.core.data.dataset import Coding, Rows
from logreg_gui.core.data.formula import formula_text, quoted
from logreg_gui.core.evaluation.metrics import Confusion, confusion, roc
from logreg_gui.core.evaluation.odds_table import OddsTable
from logreg_gui.core.evaluation.statistics import Coefficient, NotAtOptimum, coefficient_table
from logreg_gui.core.messages import Message
from logreg_gui.core.model.model import Model, class_keys, log_losses
from logreg_gui.core.model.settings import RATE
from logreg_gui.core.model.terms import definitions
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.history import difference
from logreg_gui.core.training.run import Frame
from logreg_gui.files.exports.formulas import equation_text

_TERMS_IN_THE_EQUATION, _TERMS_IN_THE_FORMULA = 12, 60
_WORDS_FOR_A_CLASS = 15
_PLACES = {
    "coefficients": "Coefficients",
    "effects": "Effects",
    **dict.fromkeys(("canvas", "sheet", "roc", "precision-recall", "calibration"), "Evaluation"),
    **dict.fromkeys(("waterfall", "validation", "paths"), "Evaluation"),
}
"""Where each plot goes. The others are about the training."""


@dataclass(frozen=True)
class ReportTable:
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def _state(frame: Frame) -> str:
    if frame.ending:
        return frame.ending
    if frame.step < frame.run.last_step:
        return f"Step {frame.step:,} of {frame.run.last_step:,}"
    return f"Unfinished at step {frame.step:,}"


def _task(frame: Frame) -> Message:
    coding, train = frame.data.coding, frame.data.train
    target = "{label} ({classes} classes)" if coding.classes else "{label} = {event}"
    text = "Predicting {target} on {cases:# row|# rows}"
    if train.counts is not None:
        text = "Predicting {target} on {cases:# case|# cases} in {rows:# row|# rows}"
    names = {"label": coding.label, "event": coding.class_name(1), "classes": coding.outputs}
    rows = np.count_nonzero(np.diff(train.source)) + 1
    return Message(text, target=Message(target, **names), cases=train.cases, rows=rows)


def _formula(coding: Coding) -> str:
    terms = coding.terms or tuple((quoted(feature.name),) for feature in coding.features)
    text = formula_text(coding.label, terms[:_TERMS_IN_THE_FORMULA])
    return text + " + …" * (len(terms) > _TERMS_IN_THE_FORMULA)


def _model_notes(frame: Frame) -> Iterator[Message]:
    settings, features = frame.problem.settings, frame.data.coding.features
    if frame.status is not Status.CONVERGED:
        yield Message("These may not be the best weights. {state}.", state=_state(frame))
    if settings.degree > 1:
        text = "The model also has powers and products, up to degree {degree}."
        yield Message(text, degree=settings.degree)
    if settings.firth:
        yield Message("The weights are from Firth's fit, which reduces their bias.")
    for kind, strength in (("L2", settings.l2), ("L1", settings.l1)):
        if strength:
            text = "An {kind} penalty of {strength:g} pulls the weights towards 0."
            yield Message(text, kind=kind, strength=strength)
    if references := [f"{f.name}={f.levels[0]}" for f in features if f.levels]:
        yield Message("Reference levels: {levels:list}.", levels=references)


def _classes(frame: Frame) -> ReportTable:
    coding, parts = frame.data.coding, _parts(frame)
    sizes = [np.bincount(p.y.astype(int), p.counts, len(coding.groups)) for p in parts.values()]
    rows = [
        [f"Class {label}: {coding.label} is {coding.class_name(label)}"]
        + [f"{size[label]:,.0f}" for size in sizes]
        for label in range(len(coding.groups))
    ]
    total = ["All", *(f"{part.cases:,}" for part in parts.values())]
    return ReportTable(
        ["rows" if frame.data.train.counts is None else "cases", *parts], [*rows, total]
    )


def _inputs(frame: Frame) -> ReportTable:
    coding, train, rows = frame.data.coding, frame.data.train, []
    x = train.x.tocsc() if coding.has_words else train.x
    for i in np.flatnonzero(~coding.is_word):
        progress.report()
        name, values = coding.input_names[i], dense(x[:, i : i + 1]).ravel()
        unit = float(np.abs(values).max()) or 1.0  # squares of the raw values may overflow
        mean = train.mean(values / unit)
        deviation = np.sqrt(train.mean((values / unit - mean) ** 2))
        figures = mean * unit, deviation * unit, values.min(), values.max()
        rows.append([name, *map(_number, figures)])
    notes = ["Over the training rows."]
    if any(feature.levels for feature in coding.features):
        notes.append("A category's level counts as 1 or 0, so its mean is its share.")
    text = "“{name}” gives {count:# word|# words}. A word counts as 1 if the row has it, or else 0."
    words = [Message(text, name=f.name, count=len(f.words)) for f in coding.features if f.words]
    headings = ["input", "mean", "deviation", "least", "greatest"]
    return (
        ReportTable(headings, rows, [" ".join(notes), *words])
        if rows
        else ReportTable((), (), words)
    )


def _words(model: Model) -> ReportTable:
    """Each class's words with the largest weights, beside the mean weight of the classes."""
    coding, words = model.coding, np.flatnonzero(model.coding.is_word)
    columns = [
        [
            f"{coding.input_names[words[i]]} ({push[i]:+.3g})"
            for i in np.argsort(-push)[:_WORDS_FOR_A_CLASS]
            if push[i] > 0
        ]
        for push in model.class_weights[:, words]
    ]
    rows = [[str(n), *row] for n, row in enumerate(zip_longest(*columns, fillvalue=""), start=1)]
    note = "Each number is what the word adds to the log-odds of that class."
    if coding.classes:
        note = "Each number is the word's weight for that class, less its mean over all classes."
    return ReportTable(
        ["rank", *(f"{coding.label} = {k}" for k in class_keys(coding))], rows, [note]
    )


def _settings(frame: Frame) -> ReportTable:
    model, solver = frame.problem.settings, frame.segment.settings
    kind = frame.segment.solver
    rows: dict[str, object] = {"Solver": kind.title}
    if rate := kind.rate:
        rows["Rate"] = _number(rate) + ("" if solver.rate else " (automatic)")
    if kind.speed_up and kind.speed_up[0] < frame.segment.last_step:
        rows[Message("Rate from step {step:,}", step=kind.speed_up[0])] = _number(kind.speed_up[1])
    rows |= {o.heading or o.title: getattr(solver, o.name) for o in kind.options if o is not RATE}
    rows |= {
        "Limit": Message("{steps:# step|# steps}", steps=frame.segment.limit),
        "Start": (solver.init or kind.default_init) if frame.run.own_start else "given weights",
        "Seed": solver.seed,
    }
    if frame.segment.given:
        rows = {"Solver": "none: the steps were given"}
    rows |= {
        "Degree": model.degree,
        "L2 penalty": model.l2 or "none",
        "L1 penalty": model.l1 or "none",
        "Firth's fit": model.firth,
        "Scaling": model.scale,
    }
    if not frame.data.coding.classes:
        rows["Threshold"] = frame.threshold
    notes = ["The data changed during this run. This page describes the data at the step shown."]
    texts = [[name, _setting(value)] for name, value in rows.items()]
    return ReportTable((), texts, notes if len(frame.run.segments) > 1 else ())


def _runs(frames: Sequence[Frame]) -> ReportTable:
    rows = []
    for frame in frames:
        progress.report()
        reason, summary = difference(frame.segment, frames[0].segment), frame.summary
        name = frame.run.name + (f" ({reason}: not comparable)" if reason else "")
        figures = frame.cost, frame.test_cost, summary.aic
        rows.append(
            [f"{name} · {_state(frame)}", _percent(summary.accuracy), *map(_number, figures)]
        )
    notes = ["The settings, coefficients and metrics on this page are those of the first run."]
    return ReportTable(["run", "training accuracy", "cost", "test loss", "AIC"], rows, notes)


def _coefficients(frame: Frame) -> ReportTable:
    """The table for a paper as text, with the weights in enough digits to use."""
    notes, wald = [*definitions(frame.model.basis).values()], tuple[Coefficient, ...]()
    try:
        fit = frame.summary.statistics or coefficient_table(frame.result)
    except NotAtOptimum as reason:
        notes.append(reason.message)
    else:
        text = "The intervals are Wald's. Deviance {deviance:,.2f} (null {null_deviance:,.2f})"
        text += "." if fit.aic is None else "; AIC {aic:,.2f}."
        notes, wald = [*notes, Message(text, **vars(fit)), *fit.notes], fit.coefficients
    table, rows = OddsTable(frame.model, coefficients=wald, with_weights=True), []
    for line in table.lines:
        cells = dict(zip(table.headings, table.cells(line), strict=True))
        cells["estimate"] = "" if line.cell is None else f"{table.weights[line.cell]:.9g}"
        rows.append(["\u2003" * line.depth + line.label, *cells.values()])
    return ReportTable([Message("Term"), *table.headings.values()], rows, notes)


def _metrics(frame: Frame) -> list[ReportTable]:
    """The rates, those of each of several classes, and the counts behind them."""
    coding, parts, rates, counts, by_class = frame.data.coding, _parts(frame), [], [], []
    called = class_keys(coding)
    for name, part in parts.items():
        progress.report()
        z = frame.model.scores(part.x)
        table = confusion(z, part.y, frame.model.cut, part.counts)
        with np.errstate(over="ignore", invalid="ignore"):
            loss = float(part.mean(log_losses(z, part.y)))
        baseline = f"Always naming the {'largest' if coding.classes else 'larger'} class"
        rate = {"Accuracy": _percent(table.accuracy), baseline: _percent(table.baseline)}
        if not coding.classes:
            rate |= _class_rates(table)
            curve = roc(z, part.y, part.counts)
            rate["Area under the ROC curve"] = _number(curve.auc if curve else None, 4)
            rate["Average precision"] = _number(curve.average_precision if curve else None, 4)
        rates.append(rate | {"Mean log-loss": _number(loss, 4)})
        for label, key in enumerate(called):
            title = f"{key}, {name}"
            counts.append([title, *(f"{count:,}" for count in table.counts[label])])
            by_class.append([title, *_class_rates(table.of_class(label)).values()])
    text = "A case is called “{name}” from a probability of {threshold:g}."
    notes: list[str] = [Message(text, name=called[1], threshold=frame.threshold)]
    if coding.classes:
        notes = ["A row is given the class with the highest probability."]
    if len(parts) == 1:
        notes.append("There are no test rows, so these figures flatter the model.")
    rows = [[key, *(rate[key] for rate in rates)] for key in rates[0]]
    return [
        ReportTable(["measure", *parts], rows),
        *(
            [ReportTable(["class", "precision", "recall", "specificity", "F1"], by_class)]
            if coding.classes
            else []
        ),
        ReportTable(["actual", *(f"called {key}" for key in called)], counts, notes),
    ]


def _class_rates(table: Confusion) -> dict[str, str]:
    rates = {"Precision": _percent(table.precision), "Recall": _percent(table.recall)}
    return rates | {"Specificity": _percent(table.specificity), "F1": _number(table.f1, 4)}


def _parts(frame: Frame) -> dict[str, Rows]:
    data = frame.data
    return {"training": data.train} | ({"test": data.test} if data.test else {})


def _setting(value: object) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def _number(value: float | None, digits: int = 6) -> str:
    return "–" if value is None else f"{value + 0.0:.{digits}g}"


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def report_html(
    title: str,
    frames: Sequence[Frame],
    figures: Sequence[tuple[str, str, bytes]],
    notes: Sequence[str] = (),
) -> str:
    """About the first frame, compared with any others. `figures` are plots: name, title and SVG.

    `notes` are listed with the frame's own notes about its data.
    """
    frame = frames[0]
    heading = f"Logistic regression on {title}" if title else "Logistic regression"
    equation = equation_text(frame.model, 4, _TERMS_IN_THE_EQUATION)
    coding, pictures = frame.data.coding, defaultdict[str, str](str)
    for name, alternative, svg in figures:
        pictures[_PLACES.get(name, "Training")] += _figure(alternative, svg)
    facts = dict.fromkeys([*_model_notes(frame), *notes, *frame.data.notes])
    parts = [
        _tag("h1", heading),
        _paragraph("lead", _task(frame)),
        _paragraph("equation", _formula(coding)),
        _section("The model and its rows", _pair(_list(facts), _table(_classes(frame)))),
        _section(
            "Coefficients",
            pictures["Coefficients"],
            _table(_coefficients(frame)),
            _paragraph("equation", equation),
        ),
        _section("The words that count most", _table(_words(frame.model)))
        if coding.has_words
        else "",
        _section("Effects", pictures["Effects"]),
        _section("Evaluation", _pair(*map(_table, _metrics(frame))), _pair(pictures["Evaluation"])),
        _section("Inputs", _table(_inputs(frame))),
        _section(
            "Training",
            _paragraph("lead", f"{frame.run.name} · {_state(frame)}"),
            _table(_runs(frames)) if len(frames) > 1 else "",
            _pair(_table(_settings(frame)), pictures["Training"]),
        ),
        _tag("footer", "Made with logreg-gui"),
    ]
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            _tag("title", heading),
            f"<style>\n{resource('report.css').read_text(encoding='utf-8')}</style>",
            "</head>\n<body>",
            *parts,
            "</body>\n</html>\n",
        ]
    )


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _figure(name: str, svg: bytes) -> str:
    return f'<img alt="{escape(name)}" src="data:image/svg+xml;base64,{b64encode(svg).decode()}">'


def _paragraph(kind: str, text: str) -> str:
    return f'<p class="{kind}">{escape(text)}</p>'


def _list(sentences: Iterable[str]) -> str:
    items = "".join(_tag("li", sentence) for sentence in sentences)
    return items and f"<ul>{items}</ul>"


def _pair(*parts: str) -> str:
    """Two abreast, where the page is wide enough."""
    return f'<div class="pair">{"".join(parts)}</div>' if any(parts) else ""


def _section(heading: str, *parts: str) -> str:
    return "\n".join(["<section>", _tag("h2", heading), *parts, "</section>"]) * any(parts)


def _table(sheet: ReportTable) -> str:
    head = f"<thead>{_row('th', sheet.headings)}</thead>" if sheet.headings else ""
    body = "\n".join(_row("td", row) for row in sheet.rows)
    notes = "".join(_paragraph("note", note) for note in sheet.notes)
    return f'<div class="sheet"><table>{head}<tbody>\n{body}\n</tbody></table>{notes}</div>'


def _row(cell: str, texts: Iterable[str]) -> str:
    return f"<tr>{''.join(_tag(cell, text) for text in texts)}</tr>"
