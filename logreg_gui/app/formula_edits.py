"""Saying the model: typed formulas, and the clicks that change its terms. See `column_edits`."""

from collections.abc import Sequence
from dataclasses import replace

from logreg_gui.app.column_edits import revised, with_features
from logreg_gui.core.data.column_traits import reason_left_out
from logreg_gui.core.data.formula import (
    Terms,
    columns_in,
    formula_text,
    parse_formula,
    quoted,
    terms_for,
)
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.data.table import Table
from logreg_gui.core.document import Document
from logreg_gui.core.messages import expect

TRANSFORMS = ("{}", "log({})", "log({} + 1)", "sqrt({})", "exp({})")
"""The forms that a column can take, one at a time."""


def terms_of(columns: Columns) -> Terms:
    return terms_for(columns.features, columns.terms)


def formula_of(columns: Columns) -> str:
    marked = {quoted(name): f"C({quoted(name)})" for name in columns.categorical}
    terms = tuple(tuple(marked.get(one, one) for one in term) for term in terms_of(columns))
    return formula_text(columns.label, terms)


def with_formula(document: Document, table: Table, text: str) -> Document:
    """It says the whole model: a number that it names is a category only inside C()."""
    named = parse_formula(text)
    for name in (*filter(None, [named.label]), *columns_in(named.terms), *named.categorical):
        table.column(name)
    # Its terms are set aside first, so that they cannot stand in the way of another label.
    plain = replace(document.columns, terms=())
    document = replace(document, columns=plain, model=replace(document.model, degree=1))
    document = revised(document, table, label=named.label)
    columns, used = document.columns, columns_in(named.terms)
    taken = columns.label, *columns.counting
    for name in used:
        expect(name != columns.label, "“{name}” is the label, so it cannot be a term.", name=name)
        expect(name not in taken, "“{name}” counts the cases, so it cannot be a term.", name=name)

    def rest() -> list[str]:
        others = (columns.read(table, name) for name in table.names if name not in taken)
        usable = (c for c in others if c.name in columns.features or not reason_left_out(c))
        return [column.name for column in usable]

    marks = (*(name for name in columns.categorical if name not in used), *named.categorical)
    words = tuple(name for name in columns.text if name not in named.categorical)
    columns = replace(columns, categorical=tuple(dict.fromkeys(marks)), text=words)
    return _with_terms(replace(document, columns=columns), table, parse_formula(text, rest).terms)


def with_interaction(document: Document, table: Table, names: Sequence[str]) -> Document:
    """As a * b does, it also adds the terms that the product is built on."""
    return _with_added(document, table, "*".join(variable_of(document.columns, n) for n in names))


def with_square(document: Document, table: Table, name: str) -> Document:
    variable = variable_of(document.columns, name)
    return _with_added(document, table, f"{variable} + I({variable}^2)")


def with_transform(document: Document, table: Table, name: str, form: str) -> Document:
    """The column takes this form in its square and its interactions too."""
    old, new = variable_of(document.columns, name), form.format(quoted(name))
    swaps = {old: new, f"I({old}^2)": f"I({new}^2)"}
    terms = [":".join(swaps.get(one, one) for one in term) for term in terms_of(document.columns)]
    return _with_terms(document, table, parse_formula(" + ".join([*terms, new])).terms)


def without_term(document: Document, table: Table, term: tuple[str, ...]) -> Document:
    return _with_terms(document, table, tuple(t for t in terms_of(document.columns) if t != term))


def with_reference(document: Document, table: Table, name: str, level: str) -> Document:
    references = dict(document.columns.reference) | {document.columns.file_name(name): level}
    return revised(document, table, reference=tuple(references.items()))


def variable_of(columns: Columns, name: str) -> str:
    """The form in which the model has the column."""
    forms, terms = [form.format(quoted(name)) for form in TRANSFORMS], terms_of(columns)
    return next((one for term in terms for one in term if one in forms), forms[0])


def _with_added(document: Document, table: Table, more: str) -> Document:
    text = formula_text(document.columns.label, terms_of(document.columns))
    return _with_terms(document, table, parse_formula(f"{text} + {more}").terms)


def _with_terms(document: Document, table: Table, terms: Terms) -> Document:
    expect(terms, "The model needs at least one term.")
    return with_features(document, table, {*columns_in(terms)}, terms=terms)
