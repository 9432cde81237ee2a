"""The terms of a model, and how they are named wherever they leave the program."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count, groupby, product
from typing import Any, NamedTuple

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.formula import OPERATORS, Expression, expression_of, plain, quoted
from logreg_gui.core.data.table import unique_names

Term = tuple[int, ...]
"""The positions of the factors that are multiplied: (0, 0, 1) is x1²·x2.

The factors are the inputs, and after them whatever a formula derives from the inputs.
"""
INTERCEPT = "intercept"


def count_terms(coding: Coding, degree: int) -> int:
    """Without making them, since they may be far too many. A formula may have a few fewer."""
    if coding.terms:
        return sum(math.prod(map(len, codes)) for codes in _formula_factors(coding)[1])
    binary = sum(feature.binary for feature in coding.features)
    others = len(coding.numeric) - binary
    products = sum(
        math.comb(binary, k) * math.comb(others + degree - k, others) for k in range(degree + 1)
    )
    return products - 1 + len(coding.input_names) - len(coding.numeric)


class Part(NamedTuple):
    """The terms that belong together: those of one column, or of one term of a formula."""

    name: str
    variables: frozenset[object]
    terms: list[int]


@dataclass(frozen=True, eq=False)
class Basis:
    """A model's terms: a formula's, or its inputs and the products of numbers up to `degree`."""

    coding: Coding
    degree: int = 1
    centre: Floats | None = None
    spread: Floats | None = None
    """With these, terms are built from u = (x − centre) / spread, one pair for each input."""

    @property
    def is_linear(self) -> bool:
        """Whether the terms are just the inputs."""
        return self.degree == 1 and not self.coding.terms

    @property
    def is_plain(self) -> bool:
        """Whether they are also in the data's own units, so that a score is a sum over inputs."""
        return self.is_linear and self.centre is None

    @cached_property
    def derived(self) -> dict[Expression, str]:
        """The factors that follow the inputs, with their names. Their columns are positions."""
        return _formula_factors(self.coding)[0]

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        if self.coding.terms:
            return tuple(term for terms in self._by_formula_term for term in terms)
        inputs = len(self.coding.input_names)
        terms: list[Term] = [(i,) for i in range(inputs)]
        if self.degree > 1:
            numeric, owners = self.coding.numeric, self.coding.owners
            last: list[Term] = [(i,) for i in numeric]
            for _ in range(1, self.degree):
                last = [(*t, i) for t in last for i in numeric if i >= t[-1] + owners[i].binary]
                terms += last
        return tuple(terms)

    @cached_property
    def factor_names(self) -> tuple[str, ...]:
        standardised = () if self.centre is None else self.coding.numeric
        inputs = (
            f"u({name})" if i in standardised else name
            for i, name in enumerate(self.coding.input_names)
        )
        return (*inputs, *self.derived.values())

    @cached_property
    def names(self) -> tuple[str, ...]:
        if self.is_linear:
            return self.factor_names
        return tuple(
            (":" if self.coding.terms else "*").join(
                self.factor_names[i] + (f"^{power}" if power > 1 else "")
                for i, power in powers(term)
            )
            for term in self.terms
        )

    @cached_property
    def parts(self) -> list[Part]:
        """Each term is in one part. With a degree, x and x² are one part, and x·y is another."""
        if self.coding.terms:
            places, said = count(), self.coding.terms
            names = unique_names(":".join(map(plain, term)) for term in said)
            return [
                Part(name, frozenset(map(expression_of, term)), [next(places) for _ in terms])
                for name, term, terms in zip(names, said, self._by_formula_term, strict=True)
            ]
        groups, owners = defaultdict[tuple[str, ...], list[int]](list), self.coding.owners
        for position, term in enumerate(self.terms):
            groups[tuple(dict.fromkeys(owners[i].name for i in term))].append(position)
        return [Part("*".join(names), frozenset(names), terms) for names, terms in groups.items()]

    def factors(self, x: Floats) -> Floats:
        """Rows × inputs to rows × factors."""
        if self.derived:
            values = (one.value(lambda i: x[:, i]) for one in self.derived)
            return np.column_stack([x, *(np.broadcast_to(one, len(x)) for one in values)])
        if self.centre is None or self.spread is None:
            return x
        return (x - self.centre) / self.spread

    def expand(self, x: Floats) -> Floats:
        """Rows × inputs to rows × terms."""
        if self.is_linear:
            return self.factors(x)
        factors = np.ascontiguousarray(self.factors(x).T)
        columns, made = np.empty((len(self.terms), len(x))), dict[Term, Floats]()
        with np.errstate(over="ignore", invalid="ignore"):
            for term, column in zip(self.terms, columns, strict=True):
                shorter: Any = made.get(term[:-1])
                shorter = math.prod(factors[i] for i in term[:-1]) if shorter is None else shorter
                made[term] = np.multiply(shorter, factors[term[-1]], out=column)
        return columns.T

    @cached_property
    def _by_formula_term(self) -> list[list[Term]]:
        """In R's order, where the first variable's levels change fastest."""
        each = _formula_factors(self.coding)[1]
        crossed = [[term[::-1] for term in product(*codes[::-1])] for codes in each]
        levels = {quoted(f.name): len(f.levels or ()) for f in self.coding.features}
        # Where every cell of a table of categories has a term, the intercept is the first one's.
        return [
            terms[[*map(levels.get, said)] == [*map(len, codes)] :]
            for said, codes, terms in zip(self.coding.terms, each, crossed, strict=True)
        ]


def _formula_factors(coding: Coding) -> tuple[dict[Expression, str], list[list[list[int]]]]:
    """The derived factors, and for each variable of each term of the formula, its factors."""
    if not coding.terms:
        return {}, []
    inputs = defaultdict[str, list[int]](list)
    for position, owner in enumerate(coding.owners):
        inputs[owner.name].append(position)
    levels = {feature.name: feature.levels for feature in coding.features}
    derived: dict[Expression, str] = {}
    placed = {name: partial(_node, name) for name in OPERATORS}
    placed["column"] = partial(lambda name: _node("column", inputs[name][0]))

    def derive(expression: Expression, name: str) -> int:
        derived.setdefault(expression, name)
        return len(coding.owners) + [*derived].index(expression)

    def factors(variable: str, has_margin: bool) -> list[int]:
        if (expression := expression_of(variable)).operator != "column":
            return [derive(expression.fold(placed), plain(variable))]
        own, known = inputs[name := expression.operands[0]], levels[name]
        if has_margin or not known:
            return own
        # As in R, every level has a weight where the model lacks the term without the category.
        others = _node("+", _node("number", 0.0), *(_node("column", i) for i in own))
        return [derive(_node("-", _node("number", 1.0), others), f"{name}={known[0]}"), *own]

    said = [frozenset(map(expression_of, term)) for term in coding.terms]
    codes = [
        [
            factors(
                one, any(said[k] - {expression_of(one)} <= other for other in (set(), *said[:k]))
            )
            for one in term
        ]
        for k, term in enumerate(coding.terms)
    ]
    return derived, codes


def _node(operator: str, *operands: object) -> Expression:
    return Expression(operator, operands)


def powers(term: Term) -> list[tuple[int, int]]:
    """The term as pairs of an input's position and its exponent."""
    return [(i, len(list(repeats))) for i, repeats in groupby(term)]


def term_names(basis: Basis) -> list[str]:
    """The terms' names as keys: a column may itself be called "intercept", "a*b" or "a=b"."""
    return unique_names([INTERCEPT, *basis.names])[1:]


def standardisation(basis: Basis) -> dict[str, tuple[float, float]]:
    """μ and σ for each feature whose terms are built from u = (x − μ)/σ."""
    if basis.centre is None or basis.spread is None:
        return {}
    names = basis.coding.input_names
    return {
        names[i]: (float(basis.centre[i]), float(basis.spread[i])) for i in basis.coding.numeric
    }


def centred(name: str, mean: float, number: Callable[[float], str], minus: str = "−") -> str:
    """(name − mean), with a plus where the mean is negative."""
    return f"({name} {'+' if mean < 0 else minus} {number(abs(mean))})"


def definitions(basis: Basis) -> dict[str, str]:
    """What each u(…) stands for, at full precision."""
    return {
        f"u({name})": f"u({name}) = {centred(name, mean, str, '-')} / {deviation}"
        for name, (mean, deviation) in standardisation(basis).items()
    }


def parameter_names(basis: Basis) -> list[str]:
    """A name for each cell of a model's table."""
    names, coding = [INTERCEPT, *term_names(basis)], basis.coding
    if not coding.classes:
        return names
    return unique_names(
        f"{coding.class_name(k)}: {n}" for k in range(coding.outputs) for n in names
    )
