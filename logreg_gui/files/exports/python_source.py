"""A model as a Python module that needs nothing but the standard library."""

from collections.abc import Sequence

from logreg_gui.core.model.model import Model
from logreg_gui.files.exports.model_json import model_to_json

# Names and levels enter the module only through repr(), so none can become code.
_FUNCTIONS = '''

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
    values = [row[f["name"]] for f in FEATURES] if hasattr(row, "keys") else list(row)
    if len(values) != len(FEATURES):
        raise ValueError(f"Expected {len(FEATURES)} values, not {len(values)}")
    inputs = [x for feature, value in zip(FEATURES, values) for x in _inputs(feature, value)]
    terms = (weight * math.prod(inputs[i] for i in factors) for weight, factors in TERMS)
    return INTERCEPT + math.fsum(terms)


def _inputs(feature, value):
    if isinstance(value, str):
        value = value.strip() or None
    if value is None or value != value:
        if "fill" not in feature:
            raise ValueError(f"{feature['name']} is missing")
        value = feature["fill"]
    if "levels" not in feature:
        return [(float(value) - feature.get("mean", 0.0)) / feature.get("deviation", 1.0)]
    level = str(value)
    if level not in feature["levels"]:
        try:
            level = repr(float(value) + 0.0).removesuffix(".0")
        except ValueError:
            pass
    if level not in feature["levels"]:
        raise ValueError(f"{feature['name']} is {value!r}, which the model has not seen")
    return [float(level == other) for other in feature["levels"][1:]]
'''


def python_source(model: Model, remarks: Sequence[str] = ()) -> str:
    """The module's text. `remarks` are single lines, put in comments at the top."""
    features = model_to_json(model)["features"]
    terms = zip(model.weights.tolist(), model.basis.terms, model.basis.names, strict=True)
    lines = [
        '"""A logistic regression model: call probability(row) or predict(row)."""',
        "",
        *(f"# {remark}" for remark in remarks),
        "",
        "import math",
        "",
        f"THRESHOLD = {float(model.threshold)!r}",
        f"INTERCEPT = {float(model.intercept)!r}",
        "# A number gives one input. A category gives a 0/1 input for each level but its first.",
        "FEATURES = [",
        *(f"    {feature!r}," for feature in features),
        "]",
        "# Each weight, with the positions of the inputs that it multiplies.",
        "TERMS = [",
        *(f"    ({weight!r}, {term!r}),  # {name!r}" for weight, term, name in terms),
        "]",
    ]
    return "\n".join(lines) + "\n" + _FUNCTIONS
