"""Giving a newly read table's columns their roles, or gathering the facts for a question."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from logreg_gui.app.prepared import PreparedData
from logreg_gui.core import progress
from logreg_gui.core.data import column_traits
from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.roles import ChoiceNeeded, Columns, choose_classes, choose_columns
from logreg_gui.core.data.table import Column, Table, places
from logreg_gui.core.document import Document
from logreg_gui.core.messages import Message
from logreg_gui.files.reading import Reading

MOST_LABEL_VALUES = 1000


@dataclass(frozen=True)
class ColumnFacts:
    name: str
    is_text: bool
    gaps: int
    kinds: int
    """The number of different values."""
    ends: tuple[str, ...]
    """The first and last of them in sorted order."""
    counts: dict[str, int]
    """The rows for each value; empty if there are too many for a label."""
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    """The classes to suggest, should this be the label."""
    left_out: Message | None
    """Why it is no feature by default."""
    first_word: tuple[str, Message] | None
    """The first word among its numbers, and where that is."""


@dataclass(frozen=True)
class OpenedTable:
    document: Document
    prepared: PreparedData
    notes: tuple[Message, ...]


@dataclass(frozen=True)
class ColumnQuestion:
    text: Message
    draft: Document
    facts: dict[str, ColumnFacts]
    notes: tuple[Message, ...]


def choose_or_ask(reading: Reading) -> OpenedTable | ColumnQuestion:
    """Gives the columns their roles, or returns the question that the user must answer."""
    table = reading.table
    try:
        columns, notes = choose_columns(table)
    except ChoiceNeeded as choice:
        text, columns = choice.message, first_draft(table)
    else:
        prepared = PreparedData(document := Document(Revision(table), columns))
        if prepared.is_usable:
            return OpenedTable(document, prepared, (*reading.notes, *notes))
        text = prepared.error or Message(
            "Every row has a gap. Leave out a column, or fill the gaps."
        )
    return ColumnQuestion(text, Document(Revision(table), columns), survey(table), reading.notes)


def survey(table: Table) -> dict[str, ColumnFacts]:
    facts: dict[str, ColumnFacts] = {}
    for column in table.columns:
        progress.report(len(facts) / len(table.columns))
        facts[column.name] = _facts(table, column)
    return facts


def first_draft(table: Table) -> Columns:
    """A start for a table whose roles are in doubt. The features include the label."""
    try:
        # As categories, no column can be the obstacle, which leaves only the label.
        label = choose_columns(table, categorical=table.names)[0].label
    except ChoiceNeeded:
        label = next(filter(_is_outcome, table.columns), table.columns[-1]).name
    features = tuple(
        column.name for column in table.columns if not column_traits.reason_left_out(column)
    )
    facts = _facts(table, table.column(label))
    return Columns(label, features, facts.positive, facts.negative)


def _is_outcome(column: Column) -> bool:
    values = column_traits.few_values(column, 2) or ()
    return len(values) == 2 and column_traits.outcome_pair(values) is not None


def _facts(table: Table, column: Column) -> ColumnFacts:
    present = column.values[~np.isnan(column.values)]
    kinds, counts = column_traits.distinct(present), {}
    if len(kinds) <= MOST_LABEL_VALUES:
        rows = np.bincount(np.searchsorted(kinds, present)).tolist()
        counts = dict(zip(column_traits.value_texts(column, kinds), rows, strict=True))
    words = column_traits.words_among_numbers(column)[:1]
    return ColumnFacts(
        column.name,
        column.levels is not None,
        len(table) - len(present),
        len(kinds),
        column_traits.value_texts(column, kinds[[0, -1]]) if len(kinds) else (),
        counts,
        *_suggested_classes(column, tuple(counts)),
        column_traits.reason_left_out(column),
        (column.text(words[0]), places(table, words)) if len(words) else None,
    )


def _suggested_classes(
    column: Column, values: tuple[str, ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if values:
        with suppress(ChoiceNeeded):
            return choose_classes(column, None, None)
    # An outcome with a remark in it, such as 0, 1 and "not tested".
    answers = tuple(value for value in values if column_traits.outcome_pair((value,)))
    if column.levels and len(answers) == 2 and (pair := column_traits.outcome_pair(answers)):
        yes, no = (tuple(v for v in answers if v.casefold() == word) for word in pair)
        return yes, no
    return (), values
