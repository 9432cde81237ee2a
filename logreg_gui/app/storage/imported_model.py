"""Setting an exported model on the present data, so that it gives each row the same score."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from logreg_gui.app.column_edits import with_codes
from logreg_gui.app.prepared import PreparedData
from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.column_traits import distinct, value_texts
from logreg_gui.core.data.dataset import Coding, Feature, class_fields
from logreg_gui.core.data.encoding import classes_in, column_of, positions_in, require_columns
from logreg_gui.core.data.formula import Terms, renamed_in
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.table import Column, Table
from logreg_gui.core.document import Document
from logreg_gui.core.messages import Action, InputError, Message, expect, joined
from logreg_gui.core.model.model import Model, class_keys, convert
from logreg_gui.core.model.settings import WATCHED, ModelSettings
from logreg_gui.core.model.terms import Basis, Term
from logreg_gui.core.problem.problem import check_trainable
from logreg_gui.core.solvers.catalogue import SOLVERS
from logreg_gui.core.training.presets import with_usual_penalty
from logreg_gui.files.exports.model_json import load_model


@dataclass(frozen=True, eq=False)
class Imported:
    model: Model
    settings: ModelSettings
    """Those that it was trained with, so that more training lowers the same cost."""


@dataclass(frozen=True, eq=False)
class Placed:
    document: Document
    """With the model's columns, settings and threshold."""
    model: Model
    """In the coding of that document's data."""
    notes: tuple[Message, ...]


def import_model(path: Path) -> Imported:
    model = load_model(path)
    settings = with_usual_penalty(ModelSettings(), {}, model.coding)
    # The record of the run is no part of the model, and one written by hand has none.
    with suppress(OSError, ValueError, KeyError):
        settings = msgspec.convert(json.loads(path.read_bytes())["settings"], ModelSettings)
    scale = settings.scale if model.basis.degree == 1 else model.basis.centre is not None
    return Imported(model, replace(settings, degree=model.basis.degree, scale=scale))


def place(imported: Imported, document: Document) -> Placed:
    """Fits the document to the model, or raises `InputError`. It is slow on large data."""
    model, settings, table = imported.model, imported.settings, document.revision.table()
    coding = _as_named_here(model.coding, table, document.columns)
    features = coding.features
    text = "There is no data to show it on. Open a table that has {names:and} first."
    expect(len(table), text, names=[feature.name for feature in features])
    require_columns(table, features, "data")
    columns, notes = _columns(coding, table, document.columns)
    solver, kind = document.solver, SOLVERS[document.solver.solver]
    if (settings.l1 and not kind.supports_l1) or (settings.firth and kind.stochastic):
        solver = replace(WATCHED, seed=solver.seed)
    document = replace(
        document, columns=columns, model=settings, solver=solver, threshold=model.threshold
    )
    if columns.groups == coding.groups and not columns.label_guessed:  # the model answers these
        settled = Action.CHOOSE_LABEL, Action.CHOOSE_CLASSES
        rest = tuple(asked for asked in document.questions if asked.action not in settled)
        document = replace(document, questions=rest)
    prepared = PreparedData(document := with_codes(document, table))
    if prepared.question:
        advice = Message("First answer the question on the Data page.")
        raise InputError(joined(advice, prepared.question))
    if prepared.error:
        raise InputError(prepared.error)
    check_trainable(prepared.data, settings)
    for own, theirs in zip(prepared.data.coding.features, features, strict=True):
        if own.fill != theirs.fill and np.isnan(table.column(own.name).values).any():
            text = "Gaps in “{name}” are filled from this data, not from the model."
            notes.append(Message(text, name=own.name))
        if own.levels and theirs.levels and len(own.levels) < len(theirs.levels):
            text = "Levels of “{name}” that this data lacks are left out."
            notes.append(Message(text, name=own.name))
        if lost := len({*(theirs.words or ())}.difference(own.words or ())):
            text = (
                "Left out {lost:# word|# words} that fewer than two training rows have here, so "
                "some probabilities may differ from the model's."
            )
            notes.append(Message(text, lost=lost))
    if len(prepared.data.coding.groups) < len(coding.groups):
        notes.append(Message("Classes that have no training rows here are left out."))
    return Placed(document, _recoded(model, prepared.data.coding), tuple(notes))


def _as_named_here(coding: Coding, table: Table, present: Columns) -> Coding:
    """The model and the table may each have renamed a column, but they share the file's names."""
    here: dict[str | None, str] = {present.file_name(name): name for name in table.names}
    features = tuple(
        replace(f, name=here.get(f.renamed_from) or here.get(f.name, f.name), renamed_from=None)
        for f in coding.features
    )
    label = here.get(coding.label, coding.label)
    return replace(coding, features=features, label=label, terms=_terms_in(coding, features))


def _terms_in(coding: Coding, features: Sequence[Feature]) -> Terms:
    """The formula in these features' names. It takes two steps, since names may have swapped."""
    pairs = zip(coding.features, features, strict=True)
    moves, terms = [(a.name, b.name) for a, b in pairs if a.name != b.name], coding.terms
    for old, new in (*((a, f"\0{b}") for a, b in moves), *((f"\0{b}", b) for _, b in moves)):
        terms = renamed_in(terms, old, new)
    return terms


def _columns(coding: Coding, table: Table, present: Columns) -> tuple[Columns, list[Message]]:
    found = [column_of(table, feature) for feature in coding.features]
    names = tuple(column.name for column in found)
    # A text column is a category without being named as one.
    categorical = tuple(
        c.name for f, c in zip(coding.features, found, strict=True) if f.levels and not c.levels
    )
    fill = any(feature.fill is not None for feature in coding.features)
    codes = (cell for feature in coding.features for cell in feature.missing)
    missing = tuple(dict.fromkeys([*present.missing, *codes]))
    columns = replace(present, features=names, categorical=categorical)
    texts = tuple(feature.name for feature in coding.features if feature.words is not None)
    columns = replace(columns, fill_missing=fill, missing=missing, text=texts)
    terms = _terms_in(coding, [Feature(name) for name in names])
    columns = replace(columns, terms=terms, reference=(*_references(coding, table, columns),))
    for name in {*names} & {*present.counting}:
        raise InputError("“{name}” counts cases here, but the model reads it.", name=name)
    if present.trials and (present.label, present.groups) == (coding.label, coding.groups):
        return columns, []
    # Several classes cannot be paired with others, so the data's own label must have the same.
    several = coding.classes or present.classes
    for label in (coding.label, present.label) if several else (coding.label,):
        if label not in table.names or label in names or present.trials:
            continue
        if len(distinct(classes_in(table.column(label), coding.groups))) > 1:
            columns = replace(columns, class_names=coding.class_names, label_guessed=False)
            text = "It predicts “{label}”, and is judged here against “{own}”."
            notes = [Message(text, label=coding.label, own=label)] if label != coding.label else []
            return replace(columns, label=label, **class_fields(coding.groups)), notes
    if several:
        text = (
            "The model predicts “{label}”, and the data has no label with its classes, {names:and}."
        )
        raise InputError(text, label=coding.label, names=class_keys(coding))
    if present.label in names:
        text = (
            "The model predicts “{label}”, and the data has no such column with both of its "
            "classes. The data's label, “{own}”, is one of the model's features."
        )
        raise InputError(text, label=coding.label, own=present.label)
    text = (
        "It predicts “{label}” = {yes:list}, and is judged here against “{own}” = {own_yes:list}."
    )
    theirs = {"label": coding.label, "yes": coding.positive}
    return columns, [Message(text, **theirs, own=present.label, own_yes=present.positive)]


def _references(coding: Coding, table: Table, columns: Columns) -> Iterator[tuple[str, str]]:
    """The model's reference levels as they are spelt here, where they do not come first anyway."""
    own = [*map(columns.file_name, columns.features)]
    yield from (pair for pair in columns.reference if pair[0] not in own)
    for name, feature in zip(columns.features, coding.features, strict=True):
        if feature.levels:
            column = columns.read(table, name)
            values = distinct(column.values[~np.isnan(column.values)])
            is_it = positions_in(replace(column, values=values), feature.levels) == 0
            if is_it[1:].any():
                yield columns.file_name(name), value_texts(column, values[is_it])[0]


def _recoded(model: Model, coding: Coding) -> Model:
    basis, table = (_by_name if model.coding.terms else _by_position)(model, coding)
    if coding.places:  # some of the model's classes have no rows here
        table = table[[*coding.places]]
        table = table if coding.classes else table[1] - table[0]
    return Model.of_table(basis, table, model.threshold)


def _by_name(model: Model, coding: Coding) -> tuple[Basis, Floats]:
    """For a formula. Levels that this data lacks have marks of 0, so their terms can go."""
    features, terms = [], _terms_in(model.coding, coding.features)
    for theirs, own in zip(model.coding.features, coding.features, strict=True):
        here = dict(zip(_level_positions(own.levels or (), theirs), own.levels or (), strict=True))
        if theirs.levels and next(iter(here)):
            text = "The model compares “{name}” with “{level}”, which no training row has here."
            raise InputError(text, name=own.name, level=theirs.levels[0])
        levels = theirs.levels and tuple(here.get(*pair) for pair in enumerate(theirs.levels))
        features.append(replace(own, levels=levels))
    spelt = Basis(replace(model.coding, features=(*features,), terms=terms))
    narrowed = Basis(replace(spelt.coding, features=coding.features, terms=coding.terms))
    return Basis(coding), convert(replace(model, basis=spelt), narrowed).table


def _by_position(model: Model, coding: Coding) -> tuple[Basis, Floats]:
    """A category's reference may be another level here. Numbers keep their order."""
    intercept, first, weights, old = model.table[:, :1], 1, [], model.basis
    for theirs, own in zip(model.coding.features, coding.features, strict=True):
        block = model.table[:, first : first + len(theirs.input_names)]
        first += block.shape[1]
        padded = np.pad(block, ((0, 0), (1, 0)))  # 0 for the reference, or for an unknown word
        if own.words is not None:
            position = {word: i for i, word in enumerate(theirs.words or (), start=1)}
            block = padded[:, [position.get(word, 0) for word in own.words]]
        elif own.levels is not None:
            by_level = padded[:, _level_positions(own.levels, theirs)]
            intercept, block = intercept + by_level[:, :1], by_level[:, 1:] - by_level[:, :1]
        weights.append(block)
    basis, inputs = Basis(coding, old.degree), len(coding.input_names)
    table = np.hstack([intercept, *weights])
    if old.degree == 1 and old.centre is None:
        return basis, table
    centre, spread = np.zeros(inputs), np.ones(inputs)
    here, there = list(coding.numeric), list(model.coding.numeric)
    if old.centre is not None and old.spread is not None:
        centre[here], spread[here] = old.centre[there], old.spread[there]
        basis = Basis(coding, old.degree, centre, spread)
    place = {term: i for i, term in enumerate(((), *basis.terms))}
    table = np.pad(table, ((0, 0), (0, len(place) - 1 - inputs)))

    def add(term: Term, weight: Floats) -> None:
        """A 0/1 column has no powers here. With only the values a and b, u² = (a + b)·u − a·b."""
        if term in place:
            table[:, place[term]] += weight
            return
        k, i = next((k, i) for k, i in enumerate(term) if coding.owners[i].binary and i in term[:k])
        a, b = (np.arange(2) - centre[i]) / spread[i]
        add(term[:k] + term[k + 1 :], (a + b) * weight)
        add(term[: k - 1] + term[k + 1 :], -a * b * weight)

    for term, weight in zip(old.terms[first - 1 :], model.table.T[first:], strict=True):
        add(tuple(here[there.index(i)] for i in term), weight)
    return basis, table


def _level_positions(levels: tuple[str, ...], feature: Feature) -> list[int]:
    if not levels:
        return []
    if feature.levels is None:
        text = "The model reads “{name}” as numbers, but here it holds text."
        raise InputError(text, name=feature.name)
    found = positions_in(Column("", np.arange(len(levels), dtype=float), levels), feature.levels)
    if unseen := [level for level, at in zip(levels, found, strict=True) if np.isnan(at)]:
        text = (
            "“{name}” has {unseen:and} here, which the model has not seen. It knows {levels:and}."
        )
        raise InputError(text, name=feature.name, unseen=unseen, levels=feature.levels)
    return [int(at) for at in found]
