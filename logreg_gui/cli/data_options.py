"""The options that say how to read a table and which columns to use, shared by the commands."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from dataclasses import replace

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.data.formula import parse_formula
from logreg_gui.core.data.preparation import prepare
from logreg_gui.core.data.roles import choose_columns
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.data.table import split_list
from logreg_gui.core.messages import InputError, Message
from logreg_gui.files.reading import ReadOptions, read_table

_NAMES = ("encoding", "separator", "decimal", "header", "skip", "sheet", "missing", "not_missing")
_COLUMN_OPTIONS = (
    *("label", "features", "positive", "negative", "categorical"),
    *("fill_missing", "missing", "not_missing", "softmax", "text"),
    *("formula", "reference", "counts", "trials"),
)
_MARKS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "point": "."}


def add_column_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns").add_argument
    add("--label", metavar="COL", help="the column to predict")
    add("--features", metavar="A,B", type=split_list, help="the columns to predict it from")
    add(
        "--categorical",
        metavar="A,B",
        type=split_list,
        default=(),
        help="numbers that are categories",
    )
    add("--positive", metavar="V[,V]", type=split_list, help="the label's values for class 1")
    add("--negative", metavar="V[,V]", type=split_list, help="the label's values for class 0")
    add("--softmax", action="store_true", help="give each value of the label its own class")
    add("--text", metavar="A,B", type=split_list, default=(), help="columns to turn into words")
    add("--fill-missing", action="store_true", help="fill gaps with the training median or mode")
    add("--formula", metavar="F", help="the terms, as in R: 'y ~ a + b*c + log(d)'")
    add("--reference", metavar="COL=LEVEL,…", type=split_list, default=(), help="reference levels")
    add("--counts", metavar="COL", help="each row stands for this many cases")
    add("--trials", metavar="COL", help="the label counts successes out of this column")


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading (each is guessed unless given)").add_argument
    add("--encoding", metavar="NAME", help="such as utf-8, utf-16, gbk or cp1252")
    add("--separator", metavar="S", type=_mark, help="tab, comma, semicolon, space or a character")
    add("--decimal", metavar="MARK", type=_mark, help="point or comma")
    add("--header", action=BooleanOptionalAction, help="whether the first row holds names")
    add("--skip", metavar="N", type=int, help="the number of lines before the table")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, or the file in a zip archive")
    add("--missing", metavar="A,B", type=split_list, default=(), help="further cells that are gaps")
    add("--not-missing", metavar="A,B", type=split_list, default=(), help="cells that are not gaps")


def reading_options(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**{name: getattr(arguments, name) for name in _NAMES})


def read_dataset(
    arguments: Namespace, seed: int = 0, may_be_sparse: bool = False
) -> tuple[Dataset, tuple[Message, ...]]:
    holdout, options = Holdout(arguments.test_fraction, seed), reading_options(arguments)
    if arguments.test_sheet and not arguments.test:
        raise InputError("--test-sheet needs --test, to name the workbook.")
    coded = parse_formula(arguments.formula).categorical if arguments.formula else ()
    options = replace(options, categorical=(*arguments.categorical, *coded, *arguments.text))
    reading = read_table(arguments.file, options)
    if arguments.test:
        try:
            options = replace(options.knowing(reading.table.columns), sheet=arguments.test_sheet)
            test = read_table(arguments.test, options)
        except InputError as error:
            raise InputError(
                "Test file: {error}", error.message.action, error=error.message
            ) from None
        notes = tuple(Message("Test file: {note}", note.kind, note=note) for note in test.notes)
        holdout = Holdout(table=test.table, notes=notes)
    given = {name: getattr(arguments, name) for name in _COLUMN_OPTIONS}
    columns, column_notes = choose_columns(reading.table, test=holdout.table, **given)
    return prepare(
        reading.table, columns, holdout, may_be_sparse=may_be_sparse
    ), reading.notes + column_notes + holdout.notes


def _mark(text: str) -> str:
    return _MARKS.get(text, text)
