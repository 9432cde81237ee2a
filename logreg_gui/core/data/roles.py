"""Which column is the label, which of its values is class 1, and which columns are features."""

from collections.abc import Sequence
from dataclasses import dataclass

from logreg_gui.core.data import column_traits
from logreg_gui.core.data.table import Column, Table, canonical, places
from logreg_gui.core.messages import Action, InputError, Kind, Message, joined

_MOST_SPELLINGS = 6
"""Of an outcome's two values: "yes", "Yes", "YES" and the same for no."""


class ChoiceNeeded(InputError):
    """The table can be used once the user has said what a column is for."""


@dataclass(frozen=True)
class Columns:
    label: str
    features: tuple[str, ...]
    positive: tuple[str, ...]
    negative: tuple[str, ...]
    """Rows whose label is neither positive nor negative are not used."""
    categorical: tuple[str, ...] = ()
    """Columns of numbers to treat as categories. Text is a category without being named here."""
    fill_missing: bool = False


def choose_columns(
    table: Table,
    *,
    label: str | None = None,
    features: Sequence[str] | None = None,
    positive: Sequence[str] | None = None,
    negative: Sequence[str] | None = None,
    categorical: Sequence[str] = (),
    fill_missing: bool = False,
) -> tuple[Columns, tuple[Message, ...]]:
    """Fills in whatever is not given. The notes tell the user which columns were left out."""
    for name in (*(features or ()), *categorical):
        table.column(name)
    if len(table.columns) < 2:
        raise InputError("The table needs at least two columns: a feature and a label.")
    if label is None:
        label = _find_label(table, features or (), [*(positive or ()), *(negative or ())]).name
    outcome = table.column(label)
    positive, negative = choose_classes(outcome, positive, negative)
    notes: tuple[Message, ...] = ()
    if features is None:
        features, notes = _default_features(table, outcome, categorical)
    if outcome.name in features:
        text = "“{name}” is the label, so it cannot also be a feature."
        raise InputError(text, name=outcome.name)
    if not features:
        raise ChoiceNeeded(joined(Message("No column is a feature: choose at least one."), *notes))
    features = tuple(dict.fromkeys(features))
    for name in features:
        if name not in categorical:
            check_numbers(table, table.column(name))
    columns = Columns(outcome.name, features, positive, negative, tuple(categorical), fill_missing)
    return columns, notes


def check_numbers(table: Table, column: Column) -> None:
    """Refuses a column of numbers that a few words would turn into categories."""
    if len(rows := column_traits.words_among_numbers(column)):
        name, place, word = column.name, places(table, rows[:1]), column.text(rows[0])
        text = "Column “{name}” holds numbers, but {place} has “{word}”."
        first = Message(text, name=name, place=place, word=word)
        more = Message("There are more words on {places}.", places=places(table, rows[1:]))
        advice = Message("Correct that, leave the column out, or mark it as categorical.")
        raise ChoiceNeeded(joined(first, more if len(rows) > 1 else None, advice))


def choose_classes(
    label: Column, positive: Sequence[str] | None, negative: Sequence[str] | None
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The label's positive and negative values. A side that is not given takes the rest."""
    if not positive and not negative:
        return _default_classes(label)
    values = column_traits.label_values(label)
    yes, no = (_find_values(label, values, given or ()) for given in (positive, negative))
    if both := [value for value in yes if value in no]:
        raise InputError("{both:and} cannot be both positive and negative.", both=both)
    chosen = {*yes, *no}
    rest = tuple(value for value in values if value not in chosen)
    return yes or rest, no or rest


def _find_label(table: Table, features: Sequence[str], classes: Sequence[str]) -> Column:
    last = table.columns[-1]
    last_values = None if last.name in features else column_traits.few_values(last, 2)
    if last_values is not None and len(last_values) == 2:
        return last
    outcomes = [c for c in table.columns if c.name not in features and _is_outcome(c)]
    # Points that were saved before the second class was drawn.
    one_class = last_values is not None and column_traits.outcome_pair(last_values) is not None
    if one_class and (last_values or not len(table)) and (not outcomes or _is_points_file(table)):
        return last
    if len(outcomes) == 1:
        return outcomes[0]
    if outcomes:
        names = [column.name for column in outcomes]
        raise ChoiceNeeded("Choose the label column: it could be any of {names:and}.", names=names)
    values = column_traits.label_values(last)
    # To name values of the last column as classes is to choose it.
    if classes and last.name not in features and set(map(canonical, classes)) <= set(values):
        return last
    if last.name in features:
        text = (
            "Choose the label column: the last one, “{name}”, is a feature, and no other reads as "
            "an outcome (0/1, ±1, yes/no, true/false). The columns are {columns:and}."
        )
    else:
        text = (
            "Choose the label column: the last one, “{name}”, has {count:# value|# values}{few}, "
            "and no other reads as an outcome (0/1, ±1, yes/no, true/false). "
            "The columns are {columns:and}."
        )
    few = Message(" ({values:and})", values=values) if 0 < len(values) <= _MOST_SPELLINGS else ""
    raise ChoiceNeeded(text, name=last.name, count=len(values), few=few, columns=table.names)


def _is_outcome(column: Column) -> bool:
    values = column_traits.few_values(column, _MOST_SPELLINGS) or ()
    return (
        len({value.casefold() for value in values}) == 2
        and column_traits.outcome_pair(values) is not None
    )


def _is_points_file(table: Table) -> bool:
    return not table.has_header and len(table.columns) <= 3


def _default_classes(label: Column) -> tuple[tuple[str, ...], tuple[str, ...]]:
    values = column_traits.few_values(label, _MOST_SPELLINGS)
    if values is not None and (pair := column_traits.outcome_pair(values)):
        yes, no = (tuple(v for v in values if v.casefold() == word) or (word,) for word in pair)
        return yes, no
    if values is not None and len(values) <= 2:
        return values[-1:], values[:-1]
    values = column_traits.label_values(label)
    text = (
        "The label “{name}” has {count:,} values: {values:and}. Choose which are positive and "
        "which are negative."
    )
    raise ChoiceNeeded(text, name=label.name, count=len(values), values=values)


def _find_values(label: Column, values: tuple[str, ...], given: Sequence[str]) -> tuple[str, ...]:
    found = tuple(dict.fromkeys(text if text in values else canonical(text) for text in given))
    # With fewer than two values, a class may be named before it has any rows.
    if len(values) >= 2 and (unknown := [text for text in found if text not in values]):
        wording = "The label “{name}” is never “{value}”. Its values are {values:and}."
        raise InputError(wording, name=label.name, value=unknown[0], values=values)
    return found


def _default_features(
    table: Table, label: Column, categorical: Sequence[str]
) -> tuple[tuple[str, ...], tuple[Message, ...]]:
    others = [column for column in table.columns if column is not label]
    # Points placed by hand may well be in line or evenly spaced, and the canvas needs both axes.
    on_canvas = len(others) <= 2 and all(column.levels is None for column in others)
    features, notes = [], []
    left_out: dict[Message, list[str]] = {}
    for column in others:
        reason = None if column.name in categorical else column_traits.reason_left_out(column)
        if reason and not (on_canvas and _is_coordinate(table, column, len(others))):
            left_out.setdefault(reason, []).append(column.name)
            continue
        features.append(column.name)
        if reason and len(table) >= column_traits.FEW_ROWS:
            text = "Kept “{name}” as a coordinate, although {why}."
            notes.append(Message(text, name=column.name, why=reason))
    for reason, names in left_out.items():
        why = Message(reason.template, count=len(names), levels=reason.values["levels"])
        text = "Left out {names:and}: {why}."
        notes.append(Message(text, Kind.LEFT_OUT, Action.REVIEW_COLUMNS, names=names, why=why))
    return tuple(features), tuple(notes)


def _is_coordinate(table: Table, column: Column, axes: int) -> bool:
    is_empty = len(table) > 0 and column_traits.few_values(column, 0) is not None
    if is_empty or column_traits.has_id_name(column):
        return False
    return not table.has_header or axes == 1 or len(table) < column_traits.FEW_ROWS
