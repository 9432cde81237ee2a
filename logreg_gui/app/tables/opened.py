"""A newly read table as a document, with its columns' roles guessed."""

import re
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

from logreg_gui.app import column_edits
from logreg_gui.app.class_edits import likeliest_classes
from logreg_gui.app.column_edits import check_label, reworded, suited_to_words, with_codes
from logreg_gui.app.editor import suited
from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.data.column_traits import is_id, label_values, two_values
from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.outcomes import outcome_pair
from logreg_gui.core.data.roles import Columns, propose_columns
from logreg_gui.core.data.table import Table
from logreg_gui.core.document import Document
from logreg_gui.core.messages import MOST_LISTED, Action, Message, ask, value_of
from logreg_gui.files.reading import Reading

_TRIALS_NAME = re.compile(r"(?i)(.*[\W_])?(n|totals?|trials|attempts|tested)([\W_].*)?|总数")


@dataclass(frozen=True)
class OpenedTable:
    document: Document
    prepared: PreparedData
    notes: tuple[Message, ...]


def open_reading(reading: Reading, earlier: Document | None = None) -> OpenedTable:
    """The choices made on an `earlier` reading of the same file stay, if they still fit."""
    table = reading.table
    document = earlier and _carried_over(earlier, table)
    if document and (prepared := PreparedData(document)).has_both_classes:
        return OpenedTable(suited(document)[0], prepared, reading.notes)
    columns, questions = propose_columns(table, not_missing=reading.options.not_missing)
    document = Document(Revision(table), replace(columns, label_guessed=True), questions=questions)
    document = _offering_trials(document, table)
    if not (columns := document.columns).trials:
        check_label(table, columns, columns.label)
    columns = _with_likeliest(columns, table, document.questions)
    document = suited_to_words(replace(document, columns=columns))
    return OpenedTable(document, PreparedData(document), reading.notes)


def _offering_trials(document: Document, table: Table) -> Document:
    """A table without a column of outcomes may count successes out of a column of totals."""
    asked = next((q for q in document.questions if q.action is Action.CHOOSE_LABEL), None)
    is_outcome = outcome_pair(two_values(table.column(document.columns.label)) or ("",))
    if not asked or is_outcome or len(table.columns) < 3:
        return document
    counts = [c for c in table.columns[:MOST_LISTED] if column_edits.are_counts(c) and not is_id(c)]
    offers: dict[Message, Any] = {}
    for trials, column in permutations(counts[::-1], 2):
        if _TRIALS_NAME.fullmatch(trials.name) and column_edits.are_successes(column, trials):
            roles = {"label": column.name, "trials": trials.name}
            offers[Message("Predict “{label}” out of “{trials}”", **roles)] = roles
    if not offers:
        return document
    roles = next(iter(offers.values()))
    document = column_edits.revised(document, table, **roles)
    offers |= {text: {**a, "trials": None} for text, a in value_of(asked, "answers").items()}
    text = "Choose what to predict. “{label}” may count the successes out of “{trials}”."
    question = ask(text, Action.CHOOSE_LABEL, offers, **roles)
    return replace(document, questions=(question, *document.questions))


def _with_likeliest(columns: Columns, table: Table, questions: tuple[Message, ...]) -> Columns:
    if any(question.action is Action.CHOOSE_CLASSES for question in questions):
        return columns.with_groups(likeliest_classes(columns.read(table, columns.label)))
    return columns


def _carried_over(earlier: Document, table: Table) -> Document | None:
    """The earlier choices on this table, with the questions that they do not settle."""
    columns, before = earlier.columns, earlier.revision.table()
    if tuple(map(columns.file_name, before.names)) != table.names:
        return None
    given: dict[str, Any] = {"label": columns.file_name(columns.label), "missing": columns.missing}
    given["fill_missing"] = columns.fill_missing
    given["counts"], given["trials"] = (
        name and columns.file_name(name) for name in (columns.counts, columns.trials)
    )
    names = dict(zip(table.names, before.names, strict=True))
    fresh, asked = propose_columns(table, **given)
    fresh = _with_likeliest(fresh, table, asked)
    settled = propose_columns(_named(before, table.names), **given)[1]
    table = _named(table, before.names)
    old, new = ({*label_values(columns.read(t, columns.label))} for t in (before, table))
    questions = [q for q in earlier.questions if q.action is Action.CHOOSE_LABEL]
    if new_values := [] if columns.trials else sorted(new - old - {*columns.class_values}):
        check_label(table, columns, columns.label)
        columns = replace(columns.with_groups(fresh.groups), class_names=None)
        if fresh.classes and all(q.action is not Action.CHOOSE_CLASSES for q in asked):
            text = "The label “{name}” now has {values:and} too. Choose the classes again."
            facts = {"name": columns.label, "values": new_values}
            questions.append(ask(text, Action.CHOOSE_CLASSES, {}, **facts))
    used = {*columns.features}
    for question, renamed in zip(asked, reworded(asked, names), strict=True):
        name = question.values.get("name")
        is_new = question not in settled and (new_values or name != fresh.label)
        if is_new or renamed in earlier.questions:
            questions.append(renamed)
            used |= {names[name]} if name in fresh.features else set()
    if used != {*columns.features}:
        columns = replace(columns, features=tuple(name for name in table.names if name in used))
    document = replace(earlier, revision=Revision(table), columns=columns, split=None)
    return with_codes(replace(document, questions=tuple(questions)), table)


def _named(table: Table, names: tuple[str, ...]) -> Table:
    pairs = zip(table.columns, names, strict=True)
    return replace(table, columns=tuple(replace(column, name=name) for column, name in pairs))
