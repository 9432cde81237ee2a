"""A model as a Python module that needs nothing but the standard library."""

import json
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from logreg_gui.core.data.encoding import MISSING_MARKS
from logreg_gui.core.data.formula import FUNCTIONS
from logreg_gui.core.data.words import WORD
from logreg_gui.core.model.model import Model, class_keys
from logreg_gui.core.model.terms import Term
from logreg_gui.files.exports.formulas import infix
from logreg_gui.files.exports.model_json import features_to_json

_LONGEST_LIST = 20_000
"""Compiling takes kilobytes for each item, so a longer list is written as JSON."""
_IN_PYTHON = {"^": "math.pow({}, {})"} | {name: f"math.{name}({{}})" for name in FUNCTIONS}

# Names and levels enter the module only through repr(), so none can become code.
_TWO_CLASSES = '''

def probability(row):
    """The probability of the positive class.

    `row` maps feature names to raw values, or lists the values in the order of FEATURES.
    """
    z = score(row)
    return 1 / (1 + math.exp(-z)) if z > -700 else math.exp(z)


def predict(row):
    """1 for the positive class, otherwise 0."""
    return int(score(row) >= math.log(THRESHOLD / (1 - THRESHOLD)))


def score(row):
    return INTERCEPT + math.fsum(weight * value for weight, value in _terms(row))
'''
_SEVERAL_CLASSES = '''

def probability(row):
    """A list of the probabilities of the CLASSES.

    `row` maps feature names to raw values, or lists the values in the order of FEATURES.
    """
    z = score(row)
    powers = [math.exp(one - max(z)) for one in z]
    return [power / sum(powers) for power in powers]


def predict(row):
    """The position in CLASSES of the most probable class."""
    z = score(row)
    return z.index(max(z))


def score(row):
    terms = _terms(row)
    return [b + math.fsum(w[k] * value for w, value in terms) for k, b in enumerate(INTERCEPT)]
'''
_FUNCTIONS = '''

def _terms(row):
    """Each term's weight and value, leaving out the words that the row lacks."""
    values = [row[_key(f, row)] for f in FEATURES] if hasattr(row, "keys") else list(row)
    if len(values) != len(FEATURES):
        raise ValueError(f"Expected {len(FEATURES)} values, not {len(values)}")
    inputs, words = [], []
    for feature, value in zip(FEATURES, values):
        value = value.strip() if isinstance(value, str) else value
        if feature["name"] not in WORDS:
            inputs += _inputs(feature, value)
        elif not _is_gap(feature, value):
            known, text = WORDS[feature["name"]], unicodedata.normalize("NFC", str(value))
            found = {pair or run for pair, run in re.findall(WORD, text.lower())}
            words += [(known[word], 1.0) for word in found if word in known]
    inputs += [_derived(name, function, inputs) for name, function in DERIVED]
    return [(weight, math.prod(inputs[i] for i in factors)) for weight, factors in TERMS] + words


def _derived(name, function, inputs):
    try:
        if math.isfinite(value := function(inputs)):
            return value
    except (ArithmeticError, ValueError):
        pass
    raise ValueError(f"{name} has no value for this row")


def _key(feature, row):
    old = feature.get("renamed_from")
    return old if old is not None and old in row.keys() else feature["name"]


def _meaning(value):
    """One spelling for all the ways to write a number or a truth value."""
    text = {"true": "1", "false": "0"}.get(str(value).lower(), str(value))
    return repr(float(text) + 0.0).removesuffix(".0") if _is_number(text) else text


def _is_number(text):
    plain = re.fullmatch("[+-]?([0-9]+([.][0-9]*)?|[.][0-9]+)([eE][+-]?[0-9]+)?", text)
    return bool(plain) and math.isfinite(float(text))


def _matches(value, gap):
    """A code such as 01 matches by its spelling, and a fraction also in single precision."""
    if re.fullmatch("0[0-9]+", gap):
        return str(value) == gap
    single = array("f", [float(gap)])[0] if _is_number(gap) and float(gap) % 1 else gap
    return _meaning(value) in (_meaning(gap), _meaning(single))


def _is_gap(feature, value):
    is_gap = value is None or (str(value) in GAPS and str(value) not in feature.get("levels", []))
    return is_gap or value != value or any(_matches(value, x) for x in feature.get("missing", []))


def _inputs(feature, value):
    levels = feature.get("levels", [])
    if _is_gap(feature, value):
        if "fill" not in feature:
            raise ValueError(f"{feature['name']} is missing")
        value = feature["fill"]
    if not levels:
        if not _is_number(_meaning(value)):
            raise ValueError(f"{feature['name']} is {value!r}, which is not a finite number")
        number = float(_meaning(value))
        return [(number - feature.get("mean", 0.0)) / feature.get("deviation", 1.0)]
    level = str(value)
    # 1.0 is the level 1, unless the levels are codes that are told apart by their spelling.
    if level not in levels and all(_meaning(x) == x or x.isalpha() for x in levels):
        level = {_meaning(x): x for x in levels}.get(_meaning(value))
    if level not in levels:
        raise ValueError(f"{feature['name']} is {value!r}, which the model has not seen")
    return [float(level == other) for other in levels[1:]]
'''


def python_source(model: Model, remarks: Sequence[str] = ()) -> str:
    """The module's text. `remarks` are single lines, put in comments at the top."""
    coding, features = model.coding, features_to_json(model.basis)
    table = model.table.T if coding.classes else model.table[0]
    intercept, *weights = table.tolist()
    every = zip(weights, model.basis.terms, model.basis.names, strict=True)
    terms, words = list[tuple[Any, Term, str]](), {}
    if coding.has_words:
        # There are no products, and the words are looked up rather than counted as inputs.
        for feature, saved in zip(coding.features, features, strict=True):
            if saved.pop("words", None) is not None:
                words[feature.name] = {word: next(every)[0] for word in feature.words or ()}
            else:
                for weight, _, name in islice(every, len(feature.input_names)):
                    terms.append((weight, (len(terms),), name))
    else:
        terms = [*every]
    inputs = [f"x[{i}]" for i in range(len(coding.input_names))] if coding.terms else []
    derived = [
        f"    ({name!r}, lambda x: {infix(expression, inputs, _IN_PYTHON)}),"
        for expression, name in model.basis.derived.items()
    ]
    classes = class_keys(coding) if coding.classes else [*map(coding.class_name, (0, 1))]
    lines = [
        '"""A logistic regression model: call probability(row) or predict(row)."""',
        "",
        *(f"# {remark}" for remark in remarks),
        "",
        *(f"import {module}" for module in ("json", "math", "re", "unicodedata")),
        "from array import array",
        "",
        *([] if coding.classes else [f"THRESHOLD = {float(model.threshold)!r}"]),
        f"INTERCEPT = {intercept!r}",
        "# What the numbers from predict stand for.",
        f"CLASSES = {[*map(str, classes)]!r}",
        f"GAPS = {sorted(MISSING_MARKS)!r}",
        "# A number gives one input. A category gives a 0/1 input for each level but its first.",
        f"FEATURES = {_literal(features, (f'{feature!r},' for feature in features))}",
        "# Further inputs, which a formula works out from those inputs x.",
        "\n".join(["DERIVED = [", *derived, "]"]),
        "# Each weight, with the positions of the inputs that it multiplies.",
        f"TERMS = {_literal([t[:2] for t in terms], (f'{t[:2]!r},  # {t[2]!r}' for t in terms))}",
        "# For each column of text, the weight of each word. A word counts once in a row.",
        f"WORD = {WORD.pattern!r}",
        "WORDS = {}",
        *(
            f"WORDS[{name!r}] = {_literal(known, (f'{w!r}: {x!r},' for w, x in known.items()))}"
            for name, known in words.items()
        ),
    ]
    head = _SEVERAL_CLASSES if coding.classes else _TWO_CLASSES
    return "\n".join(lines) + "\n" + head + _FUNCTIONS


def _literal(items: list[Any] | dict[str, Any], lines: Iterable[str]) -> str:
    if len(items) > _LONGEST_LIST:
        return f"json.loads({json.dumps(items, ensure_ascii=False)!r})"
    opening, closing = "{}" if isinstance(items, dict) else "[]"
    return "\n    ".join([opening, *lines]) + f"\n{closing}"
