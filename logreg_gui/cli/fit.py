"""`logreg fit`: train on a table and report the model."""

import json
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Callable
from typing import Any

from logreg_gui.cli.data_options import (
    add_column_options,
    add_reading_options,
    read_dataset,
)
from logreg_gui.cli.fit_report import fit_report
from logreg_gui.cli.terminal import print_notes, showing_progress
from logreg_gui.core.data.formula import parse_formula, terms_for, with_dot_as
from logreg_gui.core.data.table import split_list
from logreg_gui.core.evaluation.answers import explanations
from logreg_gui.core.evaluation.summary import Summary, finite
from logreg_gui.core.messages import expect
from logreg_gui.core.model.settings import SOLVER_OPTIONS, STARTS, check_threshold
from logreg_gui.core.problem.state import Status, describe_ending
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training.presets import OPTIONS, PRESETS
from logreg_gui.core.training.request import FitRequest
from logreg_gui.files.atomic import refuse_to_replace
from logreg_gui.files.exports.weights import check_export_path, export_model
from logreg_gui.files.reading import ReadOptions, read_table


def configure(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [options]"
    add = parser.add_argument
    add("file", metavar="FILE", help="a table, in any format that can be read")
    add("--json", action="store_true", help="print the result as one JSON object")
    add("-o", "--output", metavar="PATH", help="export the model as .json, .csv, .txt or .py")

    add_column_options(parser)

    add = parser.add_argument_group(
        "model (cross-validation chooses a D or an L of `auto`)"
    ).add_argument
    add("--degree", metavar="D", type=_or_auto(int), help="add powers and products up to this")
    add("--l2", metavar="L", type=_or_auto(float), help="1/C in scikit-learn (default 0; words 1)")
    add("--l1", metavar="L", type=_or_auto(float), help="the L1 penalty (default 0)")
    add("--firth", action="store_true", help="Firth's bias-reduced fit")
    add("--scale", action=BooleanOptionalAction, help="standardise the terms (default on)")
    add("--threshold", metavar="T", type=float, default=0.5, help="for class 1 (default 0.5)")

    add = parser.add_argument_group("further results").add_argument
    add("--profile", action="store_true", help="profile intervals, and a test of each term")
    add("--cv", metavar="K", type=int, help="the cross-validated loss over K folds")
    add("--evaluate", action="store_true", help="errors, calibration, a threshold, the worst rows")
    add("--effects", metavar="COL[,BY]", type=split_list, help="probability against a feature")
    add("--explain", metavar="FILE", help="these rows' probabilities, with intervals and reasons")
    add("--compare", metavar="F", help="a likelihood-ratio test against this formula's model")

    add = parser.add_argument_group("solver").add_argument
    add("--solver", choices=SOLVERS, help="default newton")
    add(
        "--preset",
        choices=PRESETS,
        help="a textbook's or a course's settings; other options override them",
    )
    add("--steps", metavar="N", type=int, help="the most updates of the weights")
    add("--epochs", metavar="N", type=int, help="the most passes over the rows")
    add("--init", choices=STARTS, help="the starting weights")
    add("--seed", metavar="N", type=int, help="for the start, the shuffling and the test split")
    for option in SOLVER_OPTIONS:
        flag = "--" + option.name.replace("_", "-")
        kind = float if option.default is None else type(option.default)
        if kind is bool:
            add(flag, action=BooleanOptionalAction, help=option.help)
        else:
            metavar = {int: "N", float: option.name[0].upper()}.get(kind)
            add(flag, type=kind, choices=option.choices, metavar=metavar, help=option.help)

    testing = parser.add_argument_group("testing")
    add = testing.add_mutually_exclusive_group().add_argument
    add("--test", metavar="FILE", help="a table of test rows")
    add("--test-fraction", metavar="F", type=float, default=0.0, help="the share to hold back")
    testing.add_argument("--test-sheet", metavar="NAME", help="the sheet of the test workbook")
    add_reading_options(parser)


def run(arguments: Namespace) -> None:
    # Whatever can be refused is refused before the long work.
    options = {name: value for name, value in vars(arguments).items() if name in OPTIONS}
    request = FitRequest(options)
    check_threshold(arguments.threshold)
    if arguments.output:
        check_export_path(arguments.output)
        for source in filter(None, [arguments.file, arguments.test, arguments.explain]):
            refuse_to_replace(source, arguments.output)

    expect(len(arguments.effects or ()) <= 2, "--effects takes one feature, or two.")

    with showing_progress("Reading"):
        data, notes = read_dataset(arguments, request.solver.seed, request.may_be_sparse)
    print_notes(*request.notes, *notes, *data.notes)
    with showing_progress("Training"):
        summary = request.fit(data, arguments.threshold, notes, Summary)
    if (result := summary.result).status is not Status.CONVERGED:
        print_notes(f"{describe_ending(result.ending, result.steps)} (status {result.status}).")
    with showing_progress("Evaluating"):
        further = _further_results(arguments, request, summary)
        if arguments.json:
            text = json.dumps(
                summary.to_json() | {k: finite(v) for k, v in further.items()}, indent=2
            )
        else:
            text = fit_report(summary, further)
    if arguments.output:
        export_model(result, arguments.output)
    print(text)


def _further_results(arguments: Namespace, request: FitRequest, summary: Summary) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if arguments.evaluate:
        found["evaluation"] = summary.evaluation
    if arguments.effects:
        found["effects"] = summary.effects(*arguments.effects)
    if arguments.explain:
        options = ReadOptions(missing=arguments.missing, not_missing=arguments.not_missing)
        options = options.knowing(summary.result.model.coding.features)
        table = read_table(arguments.explain, options).table
        found["explanations"] = explanations(summary.result, table, summary.covariance)
    if arguments.compare:
        coding, other = summary.result.model.coding, None
        own = terms_for([feature.name for feature in coding.features], coding.terms)
        formula = with_dot_as(arguments.compare, own)
        if parse_formula(formula).terms:
            changes = {"formula": formula, "features": None, "label": coding.label}
            data = read_dataset(Namespace(**vars(arguments) | changes), request.solver.seed)[0]
            other = FitRequest({}).fit(data, 0.5, (), Summary)
        found["comparison"] = summary.compare(other)
    return found


def _or_auto(kind: Callable[[str], float]) -> Callable[[str], float | str]:
    def number(text: str) -> float | str:
        return text if text == "auto" else kind(text)

    return number
