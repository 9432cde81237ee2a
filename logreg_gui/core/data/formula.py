"""R's model formulas, read into terms. A formula is only ever parsed: no code is run.

A *variable* is a column or a function of columns, kept as its text: `age`, `log(dose + 1)`.
A formula's term is the variables that are multiplied together.
"""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple, NoReturn

import numpy as np

from logreg_gui.core.data.table import parse_number
from logreg_gui.core.limits import MAX_TERMS
from logreg_gui.core.messages import InputError, Message, expect, joined

Terms = tuple[tuple[str, ...], ...]
FUNCTIONS = ("log", "sqrt", "exp")
_CATEGORY = ("C", "factor", "as.factor")
_NAME = r"""[^\s`~+\-*/^:(),|%$'"=<>!&;\[\]{}\\#@?]+"""
_TOKEN = re.compile(
    rf"`(?:[^`\\]|\\.)+`|[0-9.]+[eE][+-][0-9]+(?!{_NAME})|{_NAME}|\*\*|\S", re.DOTALL
)
_LONGEST_VARIABLE = 60
"""In tokens. It keeps an expression shallow enough to walk by recursion."""
_IN_NUMPY: dict[str, Callable[..., Any]] = {
    **{"+": lambda *parts: reduce(np.add, parts), "-": np.subtract, "*": np.multiply},
    **{"/": np.divide, "^": np.power, "negative": np.negative, "number": np.float64},
    **{name: getattr(np, name) for name in FUNCTIONS},
}
OPERATORS = (*_IN_NUMPY,)


class Expression(NamedTuple):
    """Arithmetic as a tree. The leaves are "column" and "number", each with its value."""

    operator: str
    """A leaf, one of + - * / ^, "negative", or one of `FUNCTIONS`. A sum may have many parts."""
    operands: tuple[Any, ...]

    def fold(self, operations: Mapping[str, Callable[..., Any]]) -> Any:
        """Applies each operator's operation to the results for its operands."""
        if self.operator in ("column", "number"):
            return operations[self.operator](*self.operands)
        return operations[self.operator](*(part.fold(operations) for part in self.operands))

    def value(self, column: Callable[[Any], Any]) -> Any:
        """Its numbers, from those of each column. It is NaN where it has no finite value."""
        with np.errstate(all="ignore"):
            values = self.fold({**_IN_NUMPY, "column": column})
        return np.where(np.isfinite(values), values, np.nan)

    @property
    def columns(self) -> tuple[Any, ...]:
        if self.operator in ("column", "number"):
            return self.operands if self.operator == "column" else ()
        return tuple(dict.fromkeys(name for part in self.operands for name in part.columns))


class Formula(NamedTuple):
    label: str | None
    terms: Terms
    categorical: tuple[str, ...]
    """The columns that stand in C()."""


def parse_formula(text: str, rest: Callable[[], Sequence[str]] = tuple) -> Formula:
    """`rest` gives the columns that a dot stands for."""
    try:
        return _Parser(text, rest).formula()
    except RecursionError:
        raise InputError("The formula has too many brackets inside each other.") from None


@lru_cache(maxsize=4 * MAX_TERMS)
def expression_of(variable: str) -> Expression:
    parser = _Parser(variable, tuple)
    expression = parser.variable()[1]
    parser.take("")
    return expression


def columns_in(terms: Terms) -> tuple[str, ...]:
    names = (name for term in terms for one in term for name in expression_of(one).columns)
    return tuple(dict.fromkeys(names))


def quoted(name: str) -> str:
    """A column's name as a formula spells it."""
    if re.fullmatch(_NAME, name) and name != "." and math.isnan(parse_number(name)):
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"


def plain(variable: str) -> str:
    """The variable's text without backticks, which is its name in results."""
    return _TOKEN.sub(lambda token: _unquoted(token[0]), variable)


def renamed_in(terms: Terms, old: str, new: str) -> Terms:
    def swap(token: re.Match[str]) -> str:
        is_call = token.string[token.end() :].lstrip().startswith("(")
        return quoted(new) if _column(token[0]) == old and not is_call else token[0]

    return tuple(tuple(_TOKEN.sub(swap, one) for one in term) for term in terms)


def terms_for(features: Sequence[str], terms: Terms) -> Terms:
    """The terms that use only these features, and one for each feature that none of them uses."""
    kept = tuple(term for term in terms if {*columns_in((term,))} <= {*features})
    used = {*columns_in(kept)}
    added = ((quoted(name),) for name in features if name not in used)
    return tuple(sorted((*kept, *added), key=len))


def has_dot(text: str) -> bool:
    return "." in _TOKEN.findall(text)


def with_dot_as(text: str, terms: Terms) -> str:
    """The formula with these terms in place of a dot."""
    own = "(" + " + ".join(map(":".join, terms)) + ")"
    return _TOKEN.sub(lambda token: own if token[0] == "." else token[0], text)


def is_plain(terms: Terms) -> bool:
    """Whether each term is just a column."""
    return all(len(term) == 1 and expression_of(term[0]).operator == "column" for term in terms)


def formula_text(label: str, terms: Terms) -> str:
    return f"{quoted(label)} ~ " + " + ".join(map(":".join, terms))


def _unquoted(token: str) -> str:
    is_quoted = len(token) > 2 and token[0] == "`"
    return re.sub(r"\\(.)", r"\1", token[1:-1], flags=re.DOTALL) if is_quoted else token


def _column(token: str) -> str | None:
    name = _unquoted(token)
    return name if name != token or quoted(token) == token else None


def _key(term: tuple[str, ...]) -> frozenset[Expression]:
    return frozenset(map(expression_of, term))


def _distinct(terms: Iterable[tuple[str, ...]]) -> Terms:
    found: dict[frozenset[Expression], tuple[str, ...]] = {}
    for term in terms:
        found.setdefault(_key(term), term)
        expect(len(found) <= MAX_TERMS, "The formula has over {most:,} terms.", most=MAX_TERMS)
    return tuple(found.values())


def _crossed(left: Terms, right: Terms) -> Terms:
    return _distinct(
        (*a, *(one for one in b if expression_of(one) not in _key(a))) for a in left for b in right
    )


class _Parser:
    """By recursive descent, with R's order of operators: ^ before : before * before + and -."""

    def __init__(self, text: str, rest: Callable[[], Sequence[str]]) -> None:
        self._text, self._rest = text, rest
        self._tokens, self._at = [*_TOKEN.finditer(text)], 0
        self._categorical: list[str] = []

    def formula(self) -> Formula:
        label = None
        if any(token[0] == "~" for token in self._tokens):
            if self._peek() != "~" and self._peek(1) != "~":
                text = (
                    "Only the label's name may stand before the ~ of a formula. Put backticks "
                    "round a name that has spaces, as in `my column`."
                )
                trials = Message("For successes out of trials, name the column of trials.")
                raise InputError(joined(Message(text), trials if self._peek() == "cbind" else None))
            label = None if self._peek() == "~" else self._name()
            self.take("~")
        terms = self._terms()
        self.take("")
        return Formula(label, tuple(sorted(filter(None, terms), key=len)), (*self._categorical,))

    def variable(self) -> tuple[str, Expression]:
        first = self._at
        if self._peek(1) != "(":
            return quoted(name := self._name()), Expression("column", (name,))
        if self._peek() in _CATEGORY:
            self._at += 2
            self._categorical.append(name := self._name())
            self.take(")")
            return quoted(name), Expression("column", (name,))
        expression = self._operand()
        text = self._text[self._tokens[first].start() : self._tokens[self._at - 1].end()]
        expect(self._at - first <= _LONGEST_VARIABLE, "“{text:.40}…” is too long.", text=text)
        expect(expression.columns, "“{text}” uses no column.", text=text)
        is_column = expression.operator == "column"
        return quoted(expression.operands[0]) if is_column else text, expression

    def take(self, token: str) -> None:
        if not self._skip(token):
            self._refuse()

    def _terms(self) -> Terms:
        terms = () if self._peek() == "-" else self._product()
        while sign := self._skip("+", "-"):
            other = self._product()
            if sign == "+":
                terms = (*terms, *other)
            else:
                expect(() not in other, "The model always has an intercept, so remove the “- 1”.")
                gone = {*map(_key, other)}
                terms = tuple(term for term in terms if _key(term) not in gone)
        return _distinct(terms)

    def _product(self) -> Terms:
        terms = self._interaction()
        while self._skip("*"):
            other = self._interaction()
            terms = _distinct((*terms, *other, *_crossed(terms, other)))
        return terms

    def _interaction(self) -> Terms:
        terms = self._group()
        while self._skip(":"):
            terms = _crossed(terms, self._group())
        return terms

    def _group(self) -> Terms:
        expect(self._peek() != "0", "The model always has an intercept, so remove the “0”.")
        if self._skip("1"):
            return ((),)
        terms: Terms
        if self._skip("."):
            terms = tuple((quoted(name),) for name in self._rest())
        elif self._skip("("):
            terms = self._terms()
            self.take(")")
        else:
            variable = self.variable()[0]
            # R would quietly read x^2 as x.
            text = "For a power, write I({variable}^{power})."
            expect(self._peek() not in ("^", "**"), text, variable=variable, power=self._peek(1))
            return ((variable,),)
        if not self._skip("^", "**"):
            return terms
        if not re.fullmatch("[1-9]", order := self._peek()):
            self._refuse()
        self._at += 1
        return reduce(_crossed, [terms] * int(order))

    def _sum(self) -> Expression:
        left = self._quotient()
        while operator := self._skip("+", "-"):
            left = Expression(operator, (left, self._quotient()))
        return left

    def _quotient(self) -> Expression:
        left = self._power()
        while operator := self._skip("*", "/"):
            left = Expression(operator, (left, self._power()))
        return left

    def _power(self) -> Expression:
        if self._skip("-"):
            return Expression("negative", (self._power(),))
        base = self._operand()
        return Expression("^", (base, self._power())) if self._skip("^", "**") else base

    def _operand(self) -> Expression:
        if not math.isnan(number := parse_number(self._peek())):
            self._at += 1
            return Expression("number", (number,))
        function = "I" if self._peek() == "(" else self._name()
        if not self._skip("("):
            return Expression("column", (function,))
        text = "A formula has no function “{name}”. It has log, sqrt, exp, I and C."
        expect(function in (*FUNCTIONS, "I"), text, name=function)
        inner = self._sum()
        self.take(")")
        return inner if function == "I" else Expression(function, (inner,))

    def _name(self) -> str:
        if not (name := _column(self._peek())):
            self._refuse()
        self._at += 1
        return name

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[at][0] if (at := self._at + ahead) < len(self._tokens) else ""

    def _skip(self, *tokens: str) -> str | None:
        if (token := self._peek()) not in tokens:
            return None
        self._at += 1
        return token or "end"

    def _refuse(self) -> NoReturn:
        expect(self._peek(), "The formula ends too soon.")
        text = (
            "The formula cannot have “{token}” at character {place}. Put backticks round a name "
            "that has spaces or signs, as in `my column`."
        )
        raise InputError(text, token=self._peek(), place=self._tokens[self._at].start() + 1)
