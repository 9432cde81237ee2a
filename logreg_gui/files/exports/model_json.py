"""A complete model as versioned JSON, checked in full when it is read."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct, field

from logreg_gui.core.data.dataset import Coding, Feature, class_fields
from logreg_gui.core.data.formula import Terms, parse_formula
from logreg_gui.core.limits import MAX_FILE_BYTES, check_size, check_sparse_size
from logreg_gui.core.messages import InputError, Message, expect, joined
from logreg_gui.core.model.model import Model, by_class, class_keys, named_weights
from logreg_gui.core.model.settings import ModelSettings, check_threshold
from logreg_gui.core.model.terms import Basis, count_terms, standardisation, term_names
from logreg_gui.files.checked_json import Header, as_builtins, checking

FORMAT = "logreg-gui model"
VERSION = 2
MAX_BYTES = MAX_FILE_BYTES // 2
"""Room for the most weights that a model may have, with names of 300 bytes."""

_Number = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
_Text = Annotated[str, Meta(pattern=r"^[^\ud800-\udfff]*$")]
"""JSON can spell half a surrogate pair, which no file or screen can take."""


class _SavedFeature(Struct, omit_defaults=True):
    name: _Text
    levels: Annotated[Sequence[_Text], Meta(min_length=1)] | None = None
    fill: _Number | _Text | None = None
    mean: _Number | None = None
    deviation: Annotated[float, Meta(gt=0, le=sys.float_info.max)] | None = None
    missing: list[_Text] = field(default_factory=list)
    renamed_from: _Text | None = None
    words: Sequence[_Text] | None = None
    binary: bool = False


class _SavedModel(Struct, omit_defaults=True):
    format: str
    version: Annotated[int, Meta(ge=1)]
    intercept: _Number
    weights: dict[str, _Number]
    threshold: float
    degree: int
    label: _Text
    positive: list[_Text]
    negative: list[_Text]
    features: Annotated[list[_SavedFeature], Meta(min_length=1)]
    class_names: Annotated[list[_Text], Meta(min_length=2, max_length=2)] | None = None
    formula: _Text | None = None
    """What follows the ~."""


class _SavedSoftmax(Struct, omit_defaults=True):
    format: str
    version: Annotated[int, Meta(ge=2)]
    classes: Annotated[list[_Text], Meta(min_length=3)]
    intercept: dict[str, _Number]
    weights: dict[str, dict[str, _Number]]
    degree: int
    label: _Text
    features: Annotated[list[_SavedFeature], Meta(min_length=1)]
    class_values: Annotated[list[list[_Text]], Meta(min_length=3)] | None = None
    """The label's values for each class, unless each is just the text in `classes`."""
    class_names: Annotated[list[_Text], Meta(min_length=3)] | None = None
    formula: _Text | None = None


def model_to_json(model: Model) -> dict[str, Any]:
    coding, features = model.coding, _saved_features(model.basis)
    weights, degree = named_weights(model), int(model.basis.degree)
    saved: _SavedModel | _SavedSoftmax
    if coding.classes:
        keys, intercepts = class_keys(coding), by_class(coding, model.intercept.tolist())
        saved = _SavedSoftmax(
            FORMAT, VERSION, keys, intercepts, weights, degree, coding.label, features
        )
        if coding.classes != tuple((key,) for key in keys):
            saved.class_values = [*map(list, coding.classes)]
    else:
        numbers = float(model.intercept), weights, float(model.threshold)
        classes = coding.label, [*coding.positive], [*coding.negative]
        saved = _SavedModel(FORMAT, VERSION, *numbers, degree, *classes, features)
    saved.class_names = [*coding.class_names] if coding.class_names else None
    saved.formula = " + ".join(map(":".join, coding.terms)) or None
    return dict(as_builtins(saved))


def features_to_json(basis: Basis) -> list[dict[str, Any]]:
    return list(as_builtins(_saved_features(basis)))


def model_from_json(value: object) -> Model:
    with checking():
        header = msgspec.convert(value if isinstance(value, dict) else {}, Header)
    expect(header.format == FORMAT, "This is not a model exported by logreg-gui.")
    header.refuse_newer(VERSION)
    try:
        with checking():
            if isinstance(value, dict) and "classes" in value:
                return _softmax_model(msgspec.convert(value, _SavedSoftmax))
            return _model(msgspec.convert(value, _SavedModel))
    except InputError as error:
        raise InputError(joined(Message("The model is damaged."), error.message)) from None


def load_model(path: str | Path) -> Model:
    try:
        with Path(path).open("rb") as file:
            # A pipe has no size to go by.
            size = os.fstat(file.fileno()).st_size
            content = b"" if size > MAX_BYTES else file.read(size or MAX_BYTES + 1)
    except OSError as error:
        text = "Could not read “{path}”. {cause}."
        raise InputError(text, path=path, cause=error.strerror) from error
    if max(size, len(content)) > MAX_BYTES:
        raise InputError("“{path}” is too large to be a model.", path=path)
    try:
        value = json.loads(content)
    except (ValueError, RecursionError) as error:
        text = "“{path}” is damaged or is not a model: it is not valid JSON."
        if line := getattr(error, "lineno", None):
            text = "“{path}” is damaged or is not a model: it is not valid JSON (line {line})."
        advice = Message("Only a model exported as .json can be loaded.")
        raise InputError(joined(Message(text, path=path, line=line), advice)) from None
    try:
        return model_from_json(value)
    except InputError as error:
        raise InputError("“{path}”: {error}", path=path, error=error.message) from None


def _saved_features(basis: Basis) -> list[_SavedFeature]:
    scales, saved = standardisation(basis), []
    for f in basis.coding.features:
        levels, words = (None if texts is None else [*texts] for texts in (f.levels, f.words))
        mean, deviation = scales.get(f.name, (None, None))
        reading = [*f.missing], f.renamed_from, words, f.binary and basis.degree > 1
        saved.append(_SavedFeature(f.name, levels, f.fill, mean, deviation, *reading))
    return saved


def _feature(saved: _SavedFeature) -> Feature:
    name, binary = saved.name, saved.binary
    levels, words = (None if texts is None else (*texts,) for texts in (saved.levels, saved.words))
    text = "“{name}” does not hold numbers, so it cannot be “binary”."
    expect(not binary or levels is words is None, text, name=name)
    return Feature(name, levels, saved.fill, (*saved.missing,), saved.renamed_from, words, binary)


def _terms(saved: _SavedModel | _SavedSoftmax) -> Terms:
    if saved.formula is None:
        return ()
    label, terms, categorical = parse_formula(saved.formula)
    categories = {feature.name for feature in saved.features if feature.levels}
    sound = terms and label in (None, saved.label) and {*categorical} <= categories
    expect(sound, "The formula and the features disagree.")
    is_plain = saved.degree == 1 and all(f.mean is f.deviation is None for f in saved.features)
    expect(is_plain, "A model with a formula cannot have a degree above 1 or a “mean”.")
    return terms


def _model(saved: _SavedModel) -> Model:
    basis = _basis(saved, [saved.negative, saved.positive])
    weights = _in_order(saved.weights, term_names(basis))
    return Model(basis, saved.intercept, np.array(weights), check_threshold(saved.threshold))


def _softmax_model(saved: _SavedSoftmax) -> Model:
    basis = _basis(saved, saved.class_values or [[key] for key in saved.classes])
    expect(class_keys(basis.coding) == saved.classes, "The classes are not sound.")
    text = "The weights and the classes disagree about {names:and}."
    intercepts, names = _in_order(saved.intercept, saved.classes, text), term_names(basis)
    weights = [_in_order(row, names) for row in _in_order(saved.weights, saved.classes, text)]
    return Model(basis, np.array(intercepts), np.array(weights))


def _basis(saved: _SavedModel | _SavedSoftmax, groups: list[list[str]]) -> Basis:
    called = tuple(saved.class_names or ()) or None
    fields: dict[str, Any] = {**class_fields(tuple(map(tuple, groups))), "terms": _terms(saved)}
    coding = Coding((*map(_feature, saved.features),), saved.label, class_names=called, **fields)
    coding.check()
    degree, inputs = ModelSettings(degree=saved.degree).degree, len(coding.input_names)
    check_sparse_size(0, inputs, 0, coding.outputs)
    scales = [(f.mean, f.deviation) for f in saved.features if f.levels is f.words is None]
    is_scaled = any(scale != (None, None) for scale in scales)
    if degree > 1 or is_scaled or coding.terms:
        expect(not coding.has_words, "A model with words cannot have powers or a “mean”.")
        check_size(0, inputs)
        check_size(0, count_terms(coding, degree))
    if not is_scaled:
        return Basis(coding, degree)
    expect(all(None not in s for s in scales), "A feature lacks its “mean” or “deviation”.")
    centre, spread = np.zeros(inputs), np.ones(inputs)
    centre[[*coding.numeric]], spread[[*coding.numeric]] = np.array(scales).T
    return Basis(coding, degree, centre, spread)


def _in_order(
    named: dict[str, Any],
    names: list[str],
    text: str = "The weights and the features disagree about {names:and}.",
) -> list[Any]:
    odd = sorted(named.keys() ^ set(names))
    expect(not odd, text, names=odd)
    return [named[name] for name in names]
