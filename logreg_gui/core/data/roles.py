"""What each column is for: choosing that, asking where it is unclear, and changing it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from logreg_gui.core.data import column_traits
from logreg_gui.core.data.dataset import Classes, Feature, class_fields
from logreg_gui.core.data.encoding import column_of, read_cells, with_gaps
from logreg_gui.core.data.features import default_features, left_out_notes, only_text
from logreg_gui.core.data.formula import (
    Formula,
    Terms,
    columns_in,
    has_dot,
    is_plain,
    parse_formula,
    terms_for,
)
from logreg_gui.core.data.label import choose_classes, find_label
from logreg_gui.core.data.table import Column, Table, canonical, is_padded, places
from logreg_gui.core.messages import Action, InputError, Message, ask, expect, joined

TRIAL_CLASSES = ("no",), ("yes",)
"""What a failure and a success are called, where the label counts successes out of trials."""


@dataclass(frozen=True)
class Columns:
    label: str
    features: tuple[str, ...]
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    """Rows whose label is in no class are not used."""
    categorical: tuple[str, ...] = ()
    """Columns of numbers to treat as categories. Text is a category without being named here."""
    fill_missing: bool = False
    missing: tuple[str, ...] = ()
    """Further cells that mean a gap."""
    not_missing: tuple[str, ...] = ()
    """Cells that look like codes for a gap, but are real."""
    class_names: tuple[str, ...] | None = None
    renamed: tuple[tuple[str, str], ...] = ()
    """The present name of each renamed column, with its name in the file."""
    missing_in: tuple[tuple[str, str], ...] = ()
    """A column's name in the file, with a cell that means a gap in that column alone."""
    not_missing_in: tuple[tuple[str, str], ...] = ()
    """Likewise for a cell that is real."""
    classes: Classes = ()
    """With three or more classes, these take the place of `positive` and `negative`."""
    text: tuple[str, ...] = ()
    """Columns to turn into words."""
    terms: Terms = ()
    """A formula's terms. See `model_terms`, which squares them with `features`."""
    reference: tuple[tuple[str, str], ...] = ()
    """A category's name in the file, with the level that the others are compared with."""
    counts: str | None = None
    """The column that says how many cases each row stands for."""
    trials: str | None = None
    """The column of trials, of which the label counts the successes."""
    label_guessed: bool = field(default=False, compare=False)

    @property
    def groups(self) -> Classes:
        """The label's values for class 0, class 1 and so on."""
        return self.classes or (self.negative, self.positive)

    @property
    def model_terms(self) -> Terms:
        return terms_for(self.features, self.terms) if self.terms else ()

    @property
    def counting(self) -> tuple[str, ...]:
        return tuple(name for name in (self.counts, self.trials) if name)

    @property
    def class_values(self) -> list[str]:
        return [value for group in self.groups for value in group]

    def with_groups(self, groups: Classes) -> "Columns":
        """With these classes. Their names stay only if their number does."""
        names = self.class_names if len(groups) == len(self.groups) else None
        return replace(self, class_names=names, **class_fields(groups))

    def file_name(self, name: str) -> str:
        return dict(self.renamed).get(name, name)

    def feature(self, name: str) -> Feature:
        """What is known of the column before any row is looked at."""
        own = (
            cell for cell in self.cells_of(name, self.missing_in) if cell not in self.not_missing
        )
        return Feature(
            name, missing=(*self.missing, *own), renamed_from=dict(self.renamed).get(name)
        )

    def cells_of(self, name: str, pairs: Sequence[tuple[str, str]]) -> list[str]:
        return [cell for column, cell in pairs if column == self.file_name(name)]

    def read(self, table: Table, name: str) -> Column:
        """The column with its gaps. A test table may have it under its name in the file."""
        feature = self.feature(name)
        return as_read(column_of(table, feature), feature.missing)


def as_read(column: Column, missing: Sequence[str]) -> Column:
    """The column with these cells as gaps. If they were its only words, it holds numbers."""
    column = with_gaps(column, missing)
    return as_numbers(column) if missing and {*missing} & {*(column.levels or ())} else column


def as_numbers(column: Column) -> Column:
    """The text column as one of numbers, if no word is left in it. Otherwise it is unchanged."""
    if (
        column.levels is None
        or np.isnan(column.values).all()
        or len(column_traits.word_rows(column))
    ):
        return column
    return Column(column.name, read_cells(Feature(column.name), column).values)


def propose_columns(
    table: Table,
    *,
    label: str | None = None,
    features: Sequence[str] | None = None,
    positive: Sequence[str] | None = None,
    negative: Sequence[str] | None = None,
    categorical: Sequence[str] = (),
    fill_missing: bool = False,
    missing: Sequence[str] = (),
    not_missing: Sequence[str] = (),
    test: Table | None = None,
    softmax: bool = False,
    text: Sequence[str] = (),
    formula: str | None = None,
    reference: Sequence[str] = (),
    counts: str | None = None,
    trials: str | None = None,
) -> tuple[Columns, tuple[Message, ...]]:
    """Fills in whatever is not given, and returns the questions about its doubtful guesses.

    Each `reference` is COLUMN=LEVEL. With a `formula`, `features` is what its dot stands for.
    """
    said = parse_formula(formula) if formula is not None else Formula(None, (), ())
    if said.label and label not in (None, said.label):
        fault = "The label is “{label}”, but the formula predicts “{other}”."
        raise InputError(fault, label=label, other=said.label)
    label, counting = label or said.label, [name for name in (counts, trials) if name]
    # A comma inside a level, as in (20, 30], has split the list.
    pairs = re.split("\0(?=[^\0]*=)", "\0".join(reference)) if reference else ()
    references = dict(_reference(table, pair.replace("\0", ", ")) for pair in pairs)
    numbered = (n for n in references if n != label and table.column(n).levels is None)
    categorical = tuple(dict.fromkeys((*categorical, *said.categorical, *numbered)))
    named = (*(features or ()), *text, *columns_in(said.terms))
    for name in (*named, *categorical, *counting):
        table.column(name)
    for name in counting:
        fault = "“{name}” counts the cases, so it cannot have another role too."
        expect(name not in (label, *named, *categorical) and counts != trials, fault, name=name)
    if trials and (positive or negative or softmax):
        raise InputError("With trials, the label counts successes, so it has no classes to choose.")
    expect(label or not trials, "With trials, name the label: the column that counts successes.")
    if twice := [name for name in text if name in categorical]:
        raise InputError("{names:and} cannot be both text and a category.", names=twice)
    expect(len(table.columns) >= 2, "The table needs at least two columns: a feature and a label.")
    # From Python, a code such as 01 has become a number unless its column is a category.
    spelt = [
        cell
        for cell in filter(is_padded, missing)
        if table.file_rows or any(cell in (column.levels or ()) for column in table.columns)
    ]
    missing = tuple(cell if cell in spelt else canonical(cell) for cell in missing)
    not_missing = tuple(map(canonical, not_missing))
    if both := [cell for cell in missing if cell in not_missing]:
        raise InputError("{both:and} cannot be both missing and not missing.", both=both)
    if missing:
        table = replace(table, columns=tuple(as_read(c, missing) for c in table.columns))
    table = replace(table, columns=tuple(c for c in table.columns if c.name not in counting))
    questions: list[Message | None] = []
    if label is None:
        taken = {*named, *(name for name in categorical if name != table.names[-1])}
        found, question = find_label(table, taken, [*(positive or ()), *(negative or ())])
        label, questions = found.name, [question]
    in_test = column_traits.label_values(test.column(label)) if test and label in test.names else ()
    try:
        column = table.column(label)
        classes, question = (
            (TRIAL_CLASSES, None)
            if trials
            else choose_classes(column, positive, negative, in_test, softmax)
        )
    except InputError as error:
        raise InputError(next(filter(None, questions), error.message)) from None
    questions.append(question)
    if first := references.pop(label, None):
        fault = "The classes of “{label}” are already chosen, so it takes no reference level."
        expect(not (positive or negative or trials), fault, label=label)
        classes = tuple(sorted(classes, key=lambda group: first not in group))
    given, marked, terms = features, {*categorical, *text}, said.terms

    def rest() -> Sequence[str]:
        if given is not None:
            return given
        usual, doubts = default_features(table, column.name, marked, fill_missing, bool(counting))
        questions.extend(doubts)
        return usual

    if formula is None:
        features = rest()
    else:
        terms = parse_formula(formula, rest).terms
        expect(features := columns_in(terms), "The formula needs at least one term after the ~.")
        if unused := [
            name for name in given or () if name not in features and not has_dot(formula)
        ]:
            raise InputError(
                "{names:and} is not in the formula, so it cannot be a feature.", names=unused
            )
    if not (text or categorical) and (only := only_text(table, label, features)):
        features = text = (only,)
    features = (*features, *text)
    if not any(questions) and label in features:
        raise InputError("“{name}” is the label, so it cannot also be a feature.", name=label)
    features, kinds = tuple(dict.fromkeys(features)), tuple(categorical)
    if not features:
        others = [column for column in table.columns if column.name != label]
        lack = ask("No column is a feature: choose at least one.", Action.CHOOSE_FEATURES, {})
        features = (others[0].name,)
        questions.append(joined(lack, *left_out_notes(others, fill_missing)))
    columns = Columns(label, features, (), (), kinds, fill_missing, missing, not_missing)
    columns = replace(
        columns, text=tuple(dict.fromkeys(text)), terms=() if is_plain(terms) else terms
    )
    columns = replace(columns, reference=tuple(references.items()), counts=counts, trials=trials)
    return columns.with_groups(classes), tuple(filter(None, questions))


def _reference(table: Table, pair: str) -> tuple[str, str]:
    """The column and the level in COLUMN=LEVEL, either of which may itself have an equals sign."""
    expect("=" in pair, "Give a reference level as COLUMN=LEVEL, not as “{pair}”.", pair=pair)
    ways = [(pair[:at].strip(), pair[at + 1 :].strip()) for at, c in enumerate(pair) if c == "="]
    name, level = next((way for way in ways if way[0] in table.names), ways[0])
    levels = column_traits.label_values(table.column(name))
    found = [one for one in levels if one == level] or [
        one for one in levels if canonical(one) == canonical(level)
    ]
    text = "“{name}” has no level “{level}”. Its levels are {levels:and}."
    expect(found, text, name=name, level=level, levels=levels)
    return name, found[0]


def choose_columns(table: Table, **given: Any) -> tuple[Columns, tuple[Message, ...]]:
    """Like `propose_columns`, but any question is raised. Notes name the columns left out."""
    columns, questions = propose_columns(table, **given)
    # To name a value as a class says that it is real, and to name both, that no other is wanted.
    positive, negative = given.get("positive") or (), given.get("negative") or ()
    named = columns.class_values if given.get("softmax") else (*positive, *negative)
    settled = revise(columns, real=[(columns.label, value) for value in named])
    is_closed = (positive and negative) or given.get("softmax")
    cells = cell_questions(table, settled, given.get("test"), not is_closed)
    if question := next(iter(questions), None) or next(cells, None):
        raise InputError(question)
    is_named = given.get("features") or (given.get("formula") and not has_dot(given["formula"]))
    return columns, () if is_named else tuple(unused_notes(table, columns))


def unused_notes(table: Table, columns: Columns) -> list[Message]:
    used = {columns.label, *columns.features, *columns.counting}
    unused = (columns.read(table, name) for name in table.names if name not in used)
    return left_out_notes(unused, columns.fill_missing)


def cell_questions(
    table: Table, columns: Columns, test: Table | None = None, open_classes: bool = True
) -> Iterator[Message]:
    """Questions about cells in use whose meaning is unclear."""
    numbers = [
        name for name in columns.features if name not in (*columns.categorical, *columns.text)
    ]
    for name in numbers:
        if question := word_question(table, columns.read(table, name)):
            yield question
    for source in filter(None, (table, test)):
        present = {*source.names}
        for name in (columns.label, *columns.features, *columns.counting):
            if {name, columns.file_name(name)} & present and (
                question := _code_question(source, name, columns)
            ):
                yield question
    is_open = open_classes and not columns.trials
    if test and is_open and {columns.label, columns.file_name(columns.label)} & {*test.names}:
        yield from _test_class_questions(table, test, columns)


def word_question(table: Table, column: Column) -> Message | None:
    """About a column of numbers that a few words would turn into categories."""
    if not len(rows := column_traits.words_among_numbers(column)):
        return None
    words = column_traits.value_texts(column, column_traits.distinct(column.values[rows]))
    answers = {
        Message("Read {words:and} as missing", words=words): {
            "gaps": [(column.name, w) for w in words]
        },
        Message("Leave the column out"): {"leave_out": [column.name]},
        Message("Treat the column as a category"): {"category": [column.name]},
    }
    text = "Column “{name}” holds numbers, but {place} has “{word}”.{more}"
    more = Message(" There are more words on {places}.", places=places(table, rows[1:]))
    facts = {"name": column.name, "place": places(table, rows[:1]), "word": column.text(rows[0])}
    return ask(text, Action.REVIEW_COLUMNS, answers, more=more if len(rows) > 1 else "", **facts)


def revise(
    columns: Columns,
    *,
    leave_out: Sequence[str] = (),
    category: Sequence[str] = (),
    gaps: Sequence[tuple[str, str]] = (),
    real: Sequence[tuple[str, str]] = (),
    **fields: Any,
) -> Columns:
    """The columns after an answer, or with other values for some `fields`.

    `gaps` and `real` pair a column's name with a cell, and say nothing about other columns.
    """
    gone = set(leave_out)
    changes: dict[str, Any] = {
        "features": tuple(name for name in columns.features if name not in gone),
        "categorical": (*columns.categorical, *category),
        "missing_in": (*columns.missing_in, *((columns.file_name(n), c) for n, c in gaps)),
        "not_missing_in": (*columns.not_missing_in, *((columns.file_name(n), c) for n, c in real)),
    }
    columns = replace(columns, **changes | fields)
    expect(columns.features, "At least one column must be a feature. Tick another one first.")
    return columns


def _code_question(table: Table, name: str, columns: Columns) -> Message | None:
    column = columns.read(table, name)
    answered = columns.cells_of(name, columns.missing_in + columns.not_missing_in)
    code = column_traits.missing_code(column, (*columns.missing, *columns.not_missing, *answered))
    # Only a file leaves the text NA in doubt, and among categories 999 is just another level.
    if code is None or (not table.file_rows if column.levels else name in columns.categorical):
        return None
    if name in columns.text or (
        name == columns.label and code not in columns.class_values and not columns.trials
    ):
        return None
    rows = np.flatnonzero(np.isnan(with_gaps(column, [code]).values) & ~np.isnan(column.values))
    gap = {Message("{code} means a gap", code=code): {"gaps": [(name, code)]}}
    real = {Message("{code} is a real value", code=code): {"real": [(name, code)]}}
    text = "In “{name}”, {code} ({places}) may mean a gap, or it may be a real value. Choose which."
    answers = {**real, **gap} if column.levels else {**gap, **real}
    where = places(table, rows)
    return ask(text, Action.CHOOSE_MISSING, answers, name=name, code=code, places=where)


def _test_class_questions(table: Table, test: Table, columns: Columns) -> Iterator[Message]:
    own, theirs = (
        column_traits.label_values(columns.read(t, columns.label)) for t in (table, test)
    )
    known = {*own, *columns.class_values}
    if not (new := [value for value in theirs if value not in known]):
        return

    def extended(side: tuple[str, ...]) -> tuple[str, ...]:
        bare = {value.strip(" .").casefold() for value in side}
        return *side, *(value for value in new if value.strip(" .").casefold() in bare)

    groups = tuple(map(extended, columns.groups))
    alike, sides = [v for v in new if any(v in group for group in groups)], class_fields(groups)
    answers: dict[Message, Any] = {
        Message("Match {alike:and} to the like values", alike=alike): sides
    }
    drop = {"gaps": [(columns.label, value) for value in new]}
    answers = (answers if alike else {}) | {Message("Drop those test rows"): drop}
    text = (
        "The test table's “{label}” has {new:and}, which the training rows never have. "
        "They have {own:and}. Choose the class of each value."
    )
    if columns.classes:
        text = (
            "The test table's “{label}” has {new:and}, which the training rows never have. "
            "They have {own:and}. Correct those test rows, or confirm the classes to drop them."
        )
    facts = {"new": new, "own": own, "more_options": ["softmax"] * bool(columns.classes)}
    yield ask(text, Action.CHOOSE_CLASSES, answers, label=columns.label, **facts)
