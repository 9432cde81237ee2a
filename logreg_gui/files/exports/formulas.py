"""A model written out: as an equation, as LaTeX and as a spreadsheet formula."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np

from logreg_gui.core.arrays import Floats
from logreg_gui.core.data.dataset import Feature
from logreg_gui.core.data.formula import Expression
from logreg_gui.core.data.table import canonical, is_padded, number_text, parse_number
from logreg_gui.core.messages import InputError, Message, expect, joined
from logreg_gui.core.model.model import Model, class_keys
from logreg_gui.core.model.terms import Basis, Term, centred, powers, standardisation

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LATEX_ESCAPES = str.maketrans(
    {c: "\\" + c for c in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_IN_CELLS = {"^": "({}^{})", "log": "LN({})", "sqrt": "SQRT({})", "exp": "EXP({})"}
_SUM, _PRODUCT, _POWER, _WHOLE = range(4)
"""How tightly a piece of maths holds together."""
_IN_LATEX: dict[str, tuple[str, int, *tuple[int, ...]]] = {
    "+": ("{} + {}", _SUM, _SUM, _PRODUCT),
    "-": ("{} - {}", _SUM, _SUM, _PRODUCT),
    "negative": ("-{}", _SUM, _PRODUCT),
    "*": (r"{} \cdot {}", _PRODUCT, _PRODUCT, _PRODUCT),
    "/": (r"\frac{{{}}}{{{}}}", _PRODUCT, _SUM, _SUM),
    "^": ("{}^{{{}}}", _POWER, _WHOLE, _SUM),
    "log": (r"\ln\left({}\right)", _POWER, _SUM),
    "exp": (r"\exp\left({}\right)", _POWER, _SUM),
    "sqrt": (r"\sqrt{{{}}}", _POWER, _SUM),
}
"""Each operator's form, how tightly it holds, and how tightly each bare operand must."""
_LONGEST_FORMULA = 8192
"""Excel's limit, in characters."""
_MOST_WEIGHTS = 20_000
_EXPORT_INSTEAD = Message("Export the model as Python, or score the file here.")


def equation_text(model: Model, digits: int | None = None, max_terms: int | None = None) -> str:
    """The equation, to `digits` significant digits. Only a whole one defines its u(…) terms.

    Several classes take a line each. With words, a shortened sum has the largest weights.
    """

    def number(value: float) -> str:
        text = number_text(value if digits is None else float(f"{value:.{digits}g}"))
        return text.replace("-", "−")

    def factor(i: int) -> str:
        return basis.factor_names[i] if i in numeric else f"[{basis.factor_names[i]}]"

    def score(row: Floats) -> str:
        weights = row[1:]
        shown = np.arange(len(weights))[:max_terms]
        if coding.has_words and (most := len(shown)) < len(weights):
            shown = np.argpartition(-np.abs(weights), most)[:most]
            shown = shown[np.argsort(-np.abs(weights[shown]))]
        chosen = [(i,) if basis.is_linear else basis.terms[i] for i in shown]
        terms = _terms(chosen, factor, "·", lambda n: str(n).translate(_SUPERSCRIPTS))
        z = _sum(row[[0, *shown + 1]], terms, number, plus=" + ", minus=" − ", times="·")
        hidden = len(weights) - len(terms)
        return z + (
            Message(" + … {terms:# more term|# more terms}", terms=hidden) if hidden else ""
        )

    basis, coding, numeric = model.basis, model.coding, _numeric_factors(model.basis)
    table = _whole_table(model) if max_terms is None else model.table
    scales = standardisation(basis) if max_terms is None else {}
    definitions = [
        f"u({name}) = {centred(name, mean, number)}/{number(deviation)}"
        for name, (mean, deviation) in scales.items()
    ]
    where = [f"where {', '.join(definitions)}"] if definitions else []
    if not coding.classes:
        return ", ".join([f"p = σ({score(table[0])})", *where])
    rows = zip(class_keys(coding), table, strict=True)
    return "\n".join(["p = softmax(z)", *(f"z({k}) = {score(r)}" for k, r in rows), *where])


def latex(model: Model, digits: int = 6) -> str:
    """The equation for LaTeX's maths mode, with amsmath."""
    number = partial(_latex_number, digits=digits)
    basis, table = model.basis, _whole_table(model)
    scales, numeric = standardisation(basis), _numeric_factors(basis)
    factors = []
    for i, name in enumerate(model.coding.input_names):
        form = "[{}]" if i not in numeric else "u({})" if scales else "{}"
        factors.append(form.format(_latex_name(name)))
    for i, (expression, name) in enumerate(basis.derived.items(), start=len(factors)):
        is_transform = i in numeric
        factors.append(_latex_of(expression, factors) if is_transform else f"[{_latex_name(name)}]")
    terms = _terms(basis.terms, factors.__getitem__, r" \cdot ", lambda n: f"^{{{n}}}")
    sums = [_sum(row, terms, number, plus=" + ", minus=" - ", times=r" \cdot ") for row in table]
    parts = [("p", rf"\sigma\left({sums[0]}\right)")]
    if model.coding.classes:
        scores = (f"z_{{{_latex_name(key)}}}" for key in class_keys(model.coding))
        parts = [("p_k", r"\frac{e^{z_k}}{\sum_j e^{z_j}}"), *zip(scores, sums, strict=True)]
    for name, (mean, deviation) in scales.items():
        # A mean far from zero needs as many more digits as it has before those of the spread.
        extra = math.ceil(math.log10(max(abs(mean), deviation)) - math.log10(deviation))
        shift = f"{'+' if mean < 0 else '-'} {_latex_number(abs(mean), min(17, digits + extra))}"
        symbol = _latex_name(name)
        parts.append((f"u({symbol})", rf"\frac{{{symbol} {shift}}}{{{number(deviation)}}}"))
    if not model.coding.classes:
        return r", \quad ".join(map(" = ".join, parts))
    return "\\begin{aligned}\n" + " \\\\\n".join(map(" &= ".join, parts)) + "\n\\end{aligned}"


def spreadsheet_formula(model: Model) -> str:
    """Reads the features from A2, B2, … in the model's order; #N/A if they cannot be scored.

    Several classes get one formula each, with tabs between them, to paste into a row of cells.
    """
    fault = Message("A spreadsheet formula cannot find the words in a text.")
    expect(not model.coding.has_words, joined(fault, _EXPORT_INSTEAD))
    table, scales = _whole_table(model), standardisation(model.basis)
    factors, checks = [], []
    for position, feature in enumerate(model.coding.features):
        cell = f"{_column_letters(position)}2"
        value, fill = cell, '""' if feature.fill is None else _fill(feature)
        if feature.missing or feature.fill is not None:
            codes = (gap if is_padded(gap) else canonical(gap) for gap in feature.missing)
            gaps = [f'{cell}=""', *(_is_level(cell, code) for code in codes)]
            is_gap = f"OR({','.join(gaps)})" if feature.missing else gaps[0]
            value = f"IF({is_gap},{fill},{cell})"
        if feature.levels is not None:
            marks = [_is_level(value, level) for level in feature.levels]
            factors += marks[1:]
            # A blank cell equals 0, which may be a level.
            checks += [f'({value}<>"")', f"({'+'.join(marks)})"]
            continue
        checks.append(f"ISNUMBER({value})")
        if feature.name in scales:
            mean, deviation = scales[feature.name]
            value = f"(({value}{-mean:+})/{deviation!r})"
        factors.append(value)
    derived = [infix(expression, factors, _IN_CELLS) for expression in model.basis.derived]
    factors, checks = factors + derived, checks + [f"ISNUMBER({one})" for one in derived]
    terms = _terms(model.basis.terms, factors.__getitem__, "*", lambda n: f"^{n}")

    def formula(leads: Floats) -> str:
        """From how far a class's score is ahead of each other class's."""
        sums = (_sum(lead, terms, number_text, plus="+", minus="-", times="*") for lead in leads)
        # EXP gives an error, not infinity, past 709, and so does a sum that overflows.
        odds = "+".join(f"EXP(MIN({709 if len(leads) == 1 else 700},-({z})))" for z in sums)
        cell = f"=IF({'*'.join(checks)},1/(1+{odds}),NA())"
        if len(cell) > _LONGEST_FORMULA:
            text = (
                "The formula would have {length:,} characters, and a spreadsheet takes {limit:,}."
            )
            fault = Message(text, length=len(cell), limit=_LONGEST_FORMULA)
            raise InputError(joined(fault, _EXPORT_INSTEAD))
        return cell

    if not model.coding.classes:
        return formula(table)
    return "\t".join(formula(row - np.delete(table, k, axis=0)) for k, row in enumerate(table))


def infix(expression: Expression, inputs: Sequence[str], forms: dict[str, str]) -> str:
    """As code, with brackets round every operation: a spreadsheet would read -x^2 as (-x)^2."""
    forms = {"-": "({} - {})", "*": "({} * {})", "/": "({} / {})", "negative": "(-{})"} | forms
    writers: dict[str, Callable[..., str]] = {name: form.format for name, form in forms.items()}
    writers |= {"column": inputs.__getitem__, "number": repr}
    return str(expression.fold(writers | {"+": lambda *parts: f"({' + '.join(parts)})"}))


def _numeric_factors(basis: Basis) -> set[int]:
    """The numbers and their transforms. Every other factor is a 0/1 mark."""
    numeric, derived = {*basis.coding.numeric}, enumerate(basis.derived, len(basis.coding.owners))
    return numeric | {i for i, expression in derived if numeric.intersection(expression.columns)}


def _latex_of(expression: Expression, inputs: Sequence[str]) -> str:
    def bracketed(part: tuple[str, int], least: int) -> str:
        return part[0] if part[1] >= least else rf"\left({part[0]}\right)"

    def apply(operator: str, *parts: tuple[str, int]) -> tuple[str, int]:
        form, own, *needed = _IN_LATEX[operator]
        return form.format(*map(bracketed, parts, needed)), own

    def number(value: float) -> tuple[str, int]:
        return (text := _latex_number(value, 15)), _PRODUCT if "times" in text else _WHOLE

    leaves = {"column": lambda i: (inputs[i], _WHOLE), "number": number}
    return bracketed(expression.fold({o: partial(apply, o) for o in _IN_LATEX} | leaves), _PRODUCT)


def _latex_number(value: float, digits: int) -> str:
    mantissa, _, exponent = f"{value:.{digits}g}".partition("e")
    return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa


def _whole_table(model: Model) -> Floats:
    text = "The model has {count:,} weights, and a formula can show {limit:,}."
    fault = Message(text, count=model.weights.size, limit=_MOST_WEIGHTS)
    expect(model.weights.size <= _MOST_WEIGHTS, joined(fault, _EXPORT_INSTEAD))
    return model.table


def _terms(
    terms: Iterable[Term], factor: Callable[[int], str], times: str, exponent: Callable[[int], str]
) -> list[str]:
    return [
        times.join(factor(i) + (exponent(n) if n > 1 else "") for i, n in powers(term))
        for term in terms
    ]


def _sum(
    row: Floats,
    terms: Iterable[str],
    number: Callable[[float], str],
    *,
    plus: str,
    minus: str,
    times: str,
) -> str:
    intercept, *weights = row.tolist()
    return number(intercept) + "".join(
        f"{minus if weight < 0 else plus}{number(abs(weight))}{times}{term}"
        for weight, term in zip(weights, terms, strict=True)
    )


def _latex_name(name: str) -> str:
    if numbered := re.fullmatch(r"x([0-9]+)", name):
        return f"x_{{{numbered[1]}}}"
    return rf"\text{{{' '.join(name.split()).translate(_LATEX_ESCAPES)}}}"


def _column_letters(position: int) -> str:
    before, letter = divmod(position, 26)
    return (_column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def _fill(feature: Feature) -> str:
    return _literal(feature.fill) if isinstance(feature.fill, str) else repr(feature.fill)


def _is_level(value: str, level: str) -> str:
    """= ignores case, which levels do not."""
    return f"({value}={level})" if _is_number(level) else f"EXACT({value},{_literal(level)})"


def _is_number(level: str) -> bool:
    """A code such as 01 or 250.10 is text, or it would match 1 or 250.1."""
    return not math.isnan(parse_number(level)) and canonical(level) == level


def _literal(level: str) -> str:
    if _is_number(level):
        return level
    # A raw tab or line break would end the cell when the formula is pasted.
    text = re.sub(r"[\x00-\x1f]", lambda c: f'"&CHAR({ord(c[0])})&"', level.replace('"', '""'))
    return f'"{text}"'
