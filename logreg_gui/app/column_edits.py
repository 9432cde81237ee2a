"""What the choices on the Data page do to a document. Each may raise `InputError`."""

from dataclasses import replace
from typing import Any

import numpy as np

from logreg_gui.app.class_edits import likeliest_classes, with_softmax
from logreg_gui.app.editor import has_words
from logreg_gui.core.arrays import Ints
from logreg_gui.core.data import column_traits, roles
from logreg_gui.core.data.dataset import Coding, Feature
from logreg_gui.core.data.edits import RenameColumn, Revision
from logreg_gui.core.data.encoding import positions_in, read_cells
from logreg_gui.core.data.features import only_text
from logreg_gui.core.data.formula import is_plain, renamed_in
from logreg_gui.core.data.label import MOST_LABEL_VALUES, choose_classes
from logreg_gui.core.data.table import Column, Table, parse_number
from logreg_gui.core.document import Document
from logreg_gui.core.messages import Action, InputError, Message, expect

_NAMING = {"name", "names", "label", "leave_out", "counts", "trials"}
"""The values of a question, and the changes of an answer, that name columns."""


def revised(document: Document, table: Table, **changes: Any) -> Document:
    """Takes the keywords of `roles.revise`, and `label` or `softmax`."""
    before = document.columns
    label, trials = changes.pop("label", None) or before.label, before.trials
    if trials and label != before.label:
        trials = (
            trials if are_successes(*(before.read(table, n) for n in (label, trials))) else None
        )
    document = _with_label(document, table, label, changes.pop("trials", trials))
    columns, had_words = document.columns, has_words(document.columns)
    if (softmax := changes.pop("softmax", None)) is not None:
        columns = with_softmax(columns, columns.read(table, columns.label), softmax)
    columns = roles.revise(columns, **changes)
    columns = replace(columns, terms=() if is_plain(terms := columns.model_terms) else terms)
    # A fault that is there already must not stop the changes that mend it.
    if (fault := _formula_fault(columns, table)) and not _formula_fault(before, table):
        raise InputError(fault)
    document = with_codes(replace(document, columns=columns), table)
    return document if had_words else suited_to_words(document)


def _formula_fault(columns: roles.Columns, table: Table) -> Message | None:
    def feature(name: str) -> Feature:
        is_number = name not in columns.categorical and columns.read(table, name).levels is None
        return Feature(name, None if is_number else (), words=() if name in columns.text else None)

    try:
        if not is_plain(terms := columns.model_terms):
            Coding(tuple(map(feature, columns.features)), terms=terms).check_terms()
    except InputError as error:
        return error.message
    return None


def are_counts(column: Column) -> bool:
    values = column.values[~np.isnan(column.values)]
    return column.levels is None and bool(((values >= 0) & (values == np.floor(values))).all())


def are_successes(column: Column, trials: Column) -> bool:
    """Whether it may count successes out of these trials, and is no ordinary label."""
    fits = (column.values < trials.values).any() and not (column.values > trials.values).any()
    return bool(fits and are_counts(column) and column_traits.few_values(column, 2) is None)


def suited_to_words(document: Document) -> Document:
    """Words nearly always separate the classes, so they need a penalty. They have no powers."""
    model = replace(document.model, l2=document.model.l2 or 1.0, degree=1, firth=False)
    return replace(document, model=model) if has_words(document.columns) else document


def answered(
    document: Document, table: Table, question: Message | None, **changes: Any
) -> Document:
    rest = tuple(other for other in document.questions if other != question)
    return revised(replace(document, questions=rest), table, **changes)


def with_features(document: Document, table: Table, names: set[str], **changes: Any) -> Document:
    """Free text that comes into use becomes words, since as a category it would teach nothing."""
    columns = document.columns
    names = names - {columns.label, *columns.counting}
    features = tuple(name for name in table.names if name in names)
    new = names - {*columns.features, *columns.categorical, *columns.text}
    text = (name for name in features if name in new and only_text(table, columns.label, [name]))
    return revised(document, table, features=features, text=(*columns.text, *text), **changes)


def with_role(document: Document, table: Table, name: str, role: str) -> Document:
    """The role is "feature", "counts", "trials" or "none". It settles questions about it."""
    columns, asked = document.columns, document.questions
    counts, trials = (
        name if role == kind else None if other == name else other
        for kind, other in (("counts", columns.counts), ("trials", columns.trials))
    )
    document = replace(document, questions=tuple(q for q in asked if not _is_about(q, name)))
    document = revised(document, table, counts=counts, trials=trials)
    others = {*document.columns.features} - {name}
    return with_features(document, table, others | {name} if role == "feature" else others)


def _is_about(question: Message, name: str) -> bool:
    return question.action is Action.CHOOSE_FEATURES and question.values.get("name") == name


def with_marks(document: Document, table: Table, field: str, names: set[str], on: bool) -> Document:
    """Marks columns as `categorical` or as `text`, which exclude each other. Words are for use."""
    columns = document.columns
    marks = {
        kind: tuple(name for name in getattr(columns, kind) if name not in names)
        for kind in ("categorical", "text")
    }
    marks[field] += tuple(sorted(names)) * on
    if on and field == "text":
        marks["features"] = tuple(n for n in table.names if n in names or n in columns.features)
    return revised(document, table, **marks)


def renamed(document: Document, table: Table, old: str, new: str) -> Document:
    columns, new = document.columns, " ".join(new.split())
    if new == old:
        return document
    expect(new, "A column needs a name.")
    # A file to be scored may use either name, so neither may come to mean another column.
    others = (name for name in table.names if name != old)
    is_free = all(new not in (name, columns.file_name(name)) for name in others)
    expect(is_free, "Another column is called “{name}”, here or in the file.", name=new)

    def swapped(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new if name == old else name for name in names)

    pairs = (*(pair for pair in columns.renamed if pair[0] != old), (new, columns.file_name(old)))
    columns = replace(
        columns,
        label=swapped((columns.label,))[0],
        features=swapped(columns.features),
        categorical=swapped(columns.categorical),
        text=swapped(columns.text),
        terms=renamed_in(columns.model_terms, old, new),
        counts=new if columns.counts == old else columns.counts,
        trials=new if columns.trials == old else columns.trials,
        renamed=tuple(pair for pair in pairs if pair[0] != pair[1]),
    )
    revision = document.revision.edited(RenameColumn(old, new))
    questions = reworded(document.questions, {old: new})
    return replace(document, revision=revision, columns=columns, questions=questions)


def reworded(part: Any, names: dict[str, str], is_name: bool = False) -> Any:
    """Questions, or any part of one, with these new names for columns."""
    if isinstance(part, Message):
        return Message(part.template, part.kind, part.action, **reworded(part.values, names))
    if isinstance(part, dict):
        return {reworded(k, names): reworded(v, names, k in _NAMING) for k, v in part.items()}
    if isinstance(part, list | tuple):
        return type(part)(reworded(item, names, is_name) for item in part)
    return names.get(part, part) if is_name else part


def with_codes(document: Document, table: Table) -> Document:
    """Puts the file's texts in place of the numbers of each category, in the test table too."""
    columns, test = document.columns, document.holdout.table
    names = {*columns.categorical, *(column.name for column in table.columns if column.levels)}
    if coded := _coded(table, names):
        document = replace(document, revision=Revision(coded))
    if test and (coded := _coded(test, {*names, *map(columns.file_name, names)})):
        document = replace(document, holdout=replace(document.holdout, table=coded))
    return document


def _coded(table: Table, names: set[str]) -> Table | None:
    columns = tuple(_as_written(table, c) if c.name in names else c for c in table.columns)
    return None if columns == table.columns else replace(table, columns=columns)


def _as_written(table: Table, column: Column) -> Column:
    if not (column.written and column.written.levels):
        return column
    texts = _written_in(column.written, table.ids)
    # A cell that was edited or added since keeps its number.
    kept = read_cells(Feature(column.name), texts).values == column.values
    parts = [
        replace(c, values=np.where(rows, c.values, np.nan))
        for c, rows in ((texts, kept), (column, ~kept))
    ]
    found = {text for part in parts for text in column_traits.label_values(part)}
    levels = tuple(sorted(sorted(found), key=parse_number))
    return Column(column.name, np.fmax(*(positions_in(part, levels) for part in parts)), levels)


def _written_in(written: Column, ids: Ints) -> Column:
    values = np.append(written.values, np.nan)
    return replace(written, values=values[ids.clip(max=len(written.values))])


def check_label(table: Table, columns: roles.Columns, label: str) -> None:
    if column_traits.few_values(columns.read(table, label), MOST_LABEL_VALUES) is None:
        text = "“{label}” has more than {most:,} different values, so it cannot be the label."
        raise InputError(text, label=label, most=MOST_LABEL_VALUES)


def _with_label(document: Document, table: Table, label: str, trials: str | None) -> Document:
    """The old label takes the new one's place among the features, if it can be one."""
    old = document.columns
    if (label, trials) == (old.label, old.trials):
        return document
    column = old.read(table, label)
    if not trials:
        check_label(table, old, label)
    groups, question = (roles.TRIAL_CLASSES, None) if trials else choose_classes(column)
    used = set(old.features) - {label, trials}
    if not (used and (old.trials or column_traits.reason_left_out(old.read(table, old.label)))):
        used.add(old.label)
    counts = None if old.counts in (label, trials) else old.counts
    columns = replace(old, label=label, counts=counts, trials=trials).with_groups(
        likeliest_classes(column) if question else groups
    )
    text = tuple(name for name in old.text if name != label)
    columns = replace(columns, text=text, class_names=None, label_guessed=False)
    stale = Action.CHOOSE_LABEL, Action.CHOOSE_CLASSES
    others = (other for other in document.questions if other.action not in stale)
    kept = (other for other in others if not (trials and _is_about(other, trials)))
    questions = tuple(filter(None, [question, *kept]))
    return with_features(replace(document, columns=columns, questions=questions), table, used)
