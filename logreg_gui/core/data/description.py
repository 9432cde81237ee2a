"""What was done to a table on its way to a model, in sentences."""

import numpy as np

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.data.roles import Columns, unused_notes
from logreg_gui.core.data.split import Holdout
from logreg_gui.core.data.table import Table
from logreg_gui.core.messages import Action, Kind, Message, listed


def headline(table: Table, data: Dataset) -> Message:
    coding, source = data.coding, data.train.source
    rows = len(source) if data.train.counts is None else len(np.unique(source))
    event = coding.class_name(1) or "?"
    if len(coding.positive) > 5 and not coding.class_names:
        event = listed(coding.positive[:3], len(coding.positive), "or")
    target = "{label} ({classes} classes)" if coding.classes else "{label} = {event}"
    words = sum(len(feature.words or ()) for feature in coding.features)
    columns = sum(feature.words is None for feature in coding.features)
    inputs = [
        *[Message("{words:# word|# words}", words=words)] * coding.has_words,
        *[Message("{columns:# column|# columns}", columns=columns)] * bool(columns),
    ]
    share = "{rows:# row|# rows}" if rows == len(table) else "{rows:,} of {total:# row|# rows}"
    text = "Predicting {target} from {inputs}, on {share}"
    if data.train.counts is not None:
        text = "Predicting {target} from {inputs}, on {cases:# case|# cases} in {share}"
    return Message(
        text,
        cases=data.train.cases,
        target=Message(target, label=coding.label, classes=coding.outputs, event=event),
        inputs=listed(inputs, len(inputs)),
        share=Message(share, rows=rows, total=len(table)),
    )


def describe(table: Table, columns: Columns, holdout: Holdout) -> list[Message]:
    """Everything that was guessed, left out, chosen or edited, other than dropped rows."""
    notes = unused_notes(table, columns)

    def add(text: str, action: Action | None, **values: object) -> None:
        notes.append(Message(text, Kind.CHOICE, action, **values))

    if columns.label_guessed:
        text = "Guessed that “{label}” is the label, and that {positive:and} is class 1."
        if columns.classes:
            text = "Guessed that “{label}” is the label, with a class for each of its values."
        add(text, Action.CHOOSE_LABEL, label=columns.label, positive=columns.positive)
    if words := [name for name in columns.text if name in columns.features]:
        text = "Turned {names:and} into the words that are in two or more training rows."
        add(text, Action.CHOOSE_FEATURES, names=words)
    if columns.counts:
        text = "Each row stands for as many cases as “{name}” says."
        add(text, Action.CHOOSE_FEATURES, name=columns.counts)
    if columns.trials:
        text = "“{label}” counts the successes out of “{name}”."
        add(text, Action.CHOOSE_LABEL, label=columns.label, name=columns.trials)
    if columns.missing:
        add("Read {cells:and} as missing.", Action.CHOOSE_MISSING, cells=columns.missing)
    if columns.not_missing:
        text = "Kept {cells:and} as real, and not as missing."
        add(text, Action.CHOOSE_MISSING, cells=columns.not_missing)
    present = {old: new for new, old in columns.renamed}
    for text, pairs, overruled in (
        ("Read {cell} in “{name}” as missing.", columns.missing_in, columns.not_missing),
        ("Kept {cell} in “{name}” as real.", columns.not_missing_in, columns.missing),
    ):
        for name, cell in (pair for pair in pairs if pair[1] not in overruled):
            add(text, Action.CHOOSE_MISSING, cell=cell, name=present.get(name, name))
    for new, old in columns.renamed:
        add("Renamed “{old}” to “{new}”.", Action.CHOOSE_FEATURES, old=old, new=new)
    if holdout.splits:
        text = "Held back {percent:g}% of each class for testing, drawn with seed {seed}."
        add(text, Action.CHOOSE_TEST_ROWS, percent=100 * holdout.fraction, seed=holdout.seed)
    elif holdout.table is not None:
        text = "The test rows come from a separate table of {rows:# row|# rows}."
        add(text, Action.CHOOSE_TEST_ROWS, rows=len(holdout.table))
    return [*notes, *holdout.notes, *filter(None, [edits_note(table)])]


def reference_notes(columns: Columns, data: Dataset) -> list[Message]:
    """About chosen reference levels that the model cannot have."""
    chosen, notes = dict(columns.reference), []
    text = "No training row has “{level}” in “{name}”, so the reference is “{used}”."
    for feature in data.coding.features:
        level = chosen.get(columns.file_name(feature.name))
        if feature.levels and level not in (None, used := feature.levels[0]):
            facts = {"level": level, "name": feature.name, "used": used}
            notes.append(Message(text, Kind.NOTE, Action.CHOOSE_FEATURES, **facts))
    return notes


def edits_note(table: Table) -> Message | None:
    """How the table differs from its file, if it has one."""
    own = table.file_rows
    deleted = int(np.searchsorted(table.deleted, own))
    counts = {
        "{rows:# row|# rows} changed": len(
            np.setdiff1d(table.changed[table.changed < own], table.deleted, assume_unique=True)
        ),
        "{rows:# row|# rows} added": len(table) - (own - deleted),
        "{rows:# row|# rows} deleted": deleted,
    }
    parts = [Message(text, rows=rows) for text, rows in counts.items() if rows]
    text = "The data differs from its file: {parts:list}."
    return Message(text, Kind.EDITED, parts=parts) if own and parts else None
