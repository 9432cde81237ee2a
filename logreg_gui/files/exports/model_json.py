"""A complete model as versioned JSON, checked in full when it is read."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from logreg_gui.core.data.dataset import Coding, Feature
from logreg_gui.core.limits import check_size
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.model import Model, named_weights
from logreg_gui.core.model.settings import ModelSettings, check_threshold
from logreg_gui.core.model.terms import Basis, count_terms, standardisation, term_names

FORMAT = "logreg-gui model"
VERSION = 1
_MAX_BYTES = 64 * 1024**2


def model_to_json(model: Model) -> dict[str, Any]:
    coding, scales = model.coding, standardisation(model.basis)
    return {
        "format": FORMAT,
        "version": VERSION,
        "intercept": float(model.intercept),
        "weights": named_weights(model),
        "threshold": float(model.threshold),
        "degree": int(model.basis.degree),
        "label": coding.label,
        "positive": list(coding.positive),
        "negative": list(coding.negative),
        "features": [_feature_to_json(f, scales.get(f.name)) for f in coding.features],
    }


def model_from_json(value: object) -> Model:
    if not isinstance(value, dict) or value.get("format") != FORMAT:
        raise InputError("This is not a model exported by logreg-gui.")
    version = value.get("version")
    if type(version) is int and version > VERSION:
        text = (
            "The model has format version {version}, and this program reads up to version "
            "{newest}. Update logreg-gui to open it."
        )
        raise InputError(text, version=version, newest=VERSION)
    try:
        _expect(type(version) is int and version == VERSION, "version", "a known version")
        return _read_model(value)
    except InputError as error:
        raise InputError("The model is damaged. {error}", error=error) from None


def load_model(path: str | Path) -> Model:
    try:
        with Path(path).open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
    except OSError as error:
        text = "Could not read “{path}”. {cause}."
        raise InputError(text, path=path, cause=error.strerror) from error
    if len(content) > _MAX_BYTES:
        raise InputError("“{path}” is too large to be a model.", path=path)
    try:
        value = json.loads(content)
    except (ValueError, RecursionError) as error:
        where = f" (line {error.lineno})" if isinstance(error, json.JSONDecodeError) else ""
        text = (
            "“{path}” is damaged or is not a model: it is not valid JSON{where}. Only a model "
            "exported as .json can be loaded."
        )
        raise InputError(text, path=path, where=where) from None
    try:
        return model_from_json(value)
    except InputError as error:
        raise InputError("“{path}”: {error}", path=path, error=error) from None


def _feature_to_json(feature: Feature, scale: tuple[float, float] | None) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": feature.name}
    if feature.levels is not None:
        entry["levels"] = list(feature.levels)
    if feature.fill is not None:
        entry["fill"] = feature.fill
    if scale is not None:
        entry["mean"], entry["deviation"] = scale
    return entry


def _read_model(value: dict[str, Any]) -> Model:
    basis = _read_basis(value)
    names, weights = term_names(basis), value.get("weights")
    if not isinstance(weights, dict):
        raise InputError("“weights” must give a number for each term.")
    if unmatched := sorted(map(str, weights.keys() ^ set(names))):
        text = "The weights and the features disagree about {unmatched:and}."
        raise InputError(text, unmatched=unmatched)
    return Model(
        basis,
        _number(value, "intercept"),
        np.array([_number(weights, name) for name in names]),
        check_threshold(_number(value, "threshold")),
    )


def _read_basis(value: dict[str, Any]) -> Basis:
    entries: Any = value.get("features")
    is_list = isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)
    _expect(is_list and bool(entries), "features", "a list of features")
    features = tuple(map(_read_feature, entries))
    _expect(_all_differ([f.name for f in features]), "features", "named differently")
    positive, negative = _texts(value, "positive"), _texts(value, "negative")
    _expect(not set(positive) & set(negative), "negative", "different from “positive”")
    coding = Coding(features, _text(value, "label"), positive, negative)
    _expect(type(value.get("degree")) is int, "degree", "a whole number")
    degree = ModelSettings(degree=value["degree"]).degree
    check_size(0, len(coding.input_names))
    check_size(0, count_terms(coding, degree))

    if not any("mean" in entry or "deviation" in entry for entry in entries):
        return Basis(coding, degree)
    centre, spread = np.zeros(len(coding.input_names)), np.ones(len(coding.input_names))
    numbers = [entry for entry in entries if "levels" not in entry]
    for position, entry in zip(coding.numeric, numbers, strict=True):
        centre[position], spread[position] = _number(entry, "mean"), _number(entry, "deviation")
    _expect(bool((spread > 0).all()), "deviation", "above 0")
    return Basis(coding, degree, centre, spread)


def _read_feature(entry: dict[str, Any]) -> Feature:
    name = _text(entry, "name")
    if "levels" not in entry:
        return Feature(name, fill=_number(entry, "fill") if "fill" in entry else None)
    levels = _texts(entry, "levels")
    _expect(bool(levels), "levels", "a list of at least one level")
    _expect("fill" not in entry or entry["fill"] in levels, "fill", f"a level of “{name}”")
    return Feature(name, levels, entry.get("fill"))


def _number(entry: dict[str, Any], key: str) -> float:
    value = entry.get(key)
    try:
        number = float(value) if isinstance(value, int | float) else math.nan
    except OverflowError:
        number = math.inf
    _expect(math.isfinite(number) and not isinstance(value, bool), key, "a finite number")
    return number


def _text(entry: dict[str, Any], key: str) -> str:
    _expect(_is_text(entry.get(key)), key, "text")
    return str(entry[key])


def _texts(entry: dict[str, Any], key: str) -> tuple[str, ...]:
    value = entry.get(key)
    is_valid = isinstance(value, list) and all(map(_is_text, value)) and _all_differ(value)
    _expect(is_valid, key, "a list of different texts")
    return tuple(entry[key])


def _is_text(value: object) -> bool:
    """JSON can spell half a surrogate pair, which no file or screen can take."""
    return isinstance(value, str) and not any("\ud800" <= c <= "\udfff" for c in value)


def _all_differ(names: list[str]) -> bool:
    return len(set(names)) == len(names)


def _expect(holds: bool, key: str, wanted: str) -> None:
    if not holds:
        raise InputError("“{key}” must be {wanted}.", key=key, wanted=wanted)
