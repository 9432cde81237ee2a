"""Which columns are features when the user has not said."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from logreg_gui.core import limits
from logreg_gui.core.data import column_traits
from logreg_gui.core.data.table import Column, Table
from logreg_gui.core.data.words import holds_sentences
from logreg_gui.core.messages import MOST_LISTED, Action, Kind, Message, ask

_MOST_GROUPS = 100


def default_features(
    table: Table,
    label: str,
    categorical: Collection[str],
    fill_missing: bool,
    counted: bool = False,
) -> tuple[tuple[str, ...], list[Message]]:
    """The features, and questions about those that are in doubt."""
    others = [column for column in table.columns if column.name != label]
    # Points placed by hand may well be in line or evenly spaced, and the canvas needs both axes.
    on_canvas = len(others) <= 2 and all(column.levels is None for column in others)
    used, questions = [], []
    for column in others:
        # Where rows are counted groups, a category may well have a level for each row.
        is_group = counted and column.levels and not column_traits.is_id(column)
        if column.name in categorical or (
            is_group and len(column_traits.few_values(column, _MOST_GROUPS) or ()) > 1
        ):
            used.append(column)
        elif on_canvas and _is_coordinate(table, column, len(others)):
            used.append(column)
            questions += [_count_question(table, column)] if len(others) > 1 and not counted else []
        elif not column_traits.reason_left_out(column, fill_missing):
            used.append(column)
            questions += [_id_question(column), None if counted else _count_question(table, column)]
        elif (unit := column_traits.unit_after_numbers(column)) and len(column.levels or ()) > 4:
            text = (
                "“{name}” holds numbers with “{unit}” after them, so it cannot be a feature. "
                "Remove the unit in the file, or go on without the column."
            )
            answers: dict[Message, object] = {Message("Leave it out"): {}}
            questions.append(
                ask(text, Action.CHOOSE_FEATURES, answers, name=column.name, unit=unit)
            )
        if len(used) > limits.MAX_TERMS:
            text = "The table has more than {limit:,} features, which is the limit. Choose fewer."
            question = ask(text, Action.CHOOSE_FEATURES, {}, limit=limits.MAX_TERMS)
            return tuple(column.name for column in used[:MOST_LISTED]), [question]
    if not fill_missing:
        questions.append(_gaps_question(used, len(table)))
    return tuple(column.name for column in used), list(filter(None, questions))


def only_text(table: Table, label: str, features: Sequence[str]) -> str | None:
    """The column of free text that is the only possible feature, if there is one."""
    if len(features) > 1:
        return None
    possible = [c for c in table.columns if c.name in features or not (features or c.name == label)]
    texts = [c for c in possible if holds_sentences(c) and column_traits.reason_left_out(c)]
    return texts[0].name if len(texts) == 1 else None


def left_out_notes(columns: Iterable[Column], fill_missing: bool) -> list[Message]:
    """Why these columns are not features. Those with the same reason share a sentence."""
    reasons: dict[Message | None, list[str]] = {}
    for count, column in enumerate(columns):
        reason = count < limits.MAX_TERMS and column_traits.reason_left_out(column, fill_missing)
        reasons.setdefault(reason or None, []).append(column.name)
    notes = []
    for reason, names in reasons.items():
        why = reason and Message(reason.template, count=len(names), levels=reason.values["levels"])
        text = "Left out {names:and}: {why}." if why else "Left out {names:and}, as you chose."
        kind = Kind.LEFT_OUT if why else Kind.CHOICE
        notes.append(Message(text, kind, Action.CHOOSE_FEATURES, names=names, why=why))
    return notes


def _is_coordinate(table: Table, column: Column, axes: int) -> bool:
    is_empty = len(table) > 0 and column_traits.few_values(column, 0) is not None
    if is_empty or column_traits.has_id_name(column):
        return False
    return not table.has_header or axes == 1 or len(table) < column_traits.FEW_ROWS


def _id_question(column: Column) -> Message | None:
    if not column_traits.may_be_id(column):
        return None
    text = "“{name}” may only number the rows, or it may be a real feature. Choose which."
    answers = {
        Message("It is an id: leave it out"): {"leave_out": [column.name]},
        Message("It is a feature: use it"): {},
    }
    return ask(text, Action.CHOOSE_FEATURES, answers, name=column.name)


def _count_question(table: Table, column: Column) -> Message | None:
    if not column_traits.may_be_counts(table, column):
        return None
    text = (
        "“{name}” may count how many cases each row stands for, or it may be a feature. "
        "Choose which."
    )
    counts = {Message("It counts cases"): {"counts": column.name, "leave_out": [column.name]}}
    feature: dict[Message, object] = {Message("It is a feature: use it"): {}}
    # A table of frequencies has few values in each of its other columns.
    others = (c for c in table.columns if c is not column and not column_traits.is_id(c))
    is_likely = all(column_traits.few_values(other, MOST_LISTED) for other in others)
    answers = {**counts, **feature} if is_likely else {**feature, **counts}
    return ask(text, Action.CHOOSE_FEATURES, answers, name=column.name, more_options=["counts"])


def _gaps_question(used: list[Column], rows: int) -> Message | None:
    dropped, gaps = np.zeros(rows, dtype=bool), {}
    for column in used:
        if (missing := np.isnan(column.values)).any():
            dropped |= missing
            gaps[column.name] = int(missing.sum())
    if 2 * dropped.sum() <= rows:
        return None
    names = sorted(gaps, key=gaps.__getitem__, reverse=True)
    text = (
        "Gaps in {names:and} would cost {dropped:,} of the {rows:,} rows. "
        "Fill the gaps, or choose the features."
    )
    answers = {
        Message("Fill the gaps"): {"fill_missing": True},
        Message("Leave out “{name}”", name=names[0]): {"leave_out": names[:1]},
        Message("Drop those rows"): {},
    }
    return ask(text, Action.FILL_GAPS, answers, names=names, dropped=int(dropped.sum()), rows=rows)
