"""Dataclasses from JSON, with every value checked against its field's type."""

import math
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from logreg_gui.core.messages import InputError

Value = TypeVar("Value")

_hints = cache(get_type_hints)


def from_json(kind: type[Value], value: object) -> Value:
    """A field that has a default may be absent, so that files from before it existed open."""
    result: Value = _read(kind, value, "contents")
    return result


def as_json(value: Any) -> Any:
    """For the `default` of `json.dumps`: dataclasses, and numpy's scalars."""
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value.item()


def _read(kind: Any, value: Any, key: str) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is UnionType:
        exact = next((part for part in parts if part is type(value)), parts[0])
        return _read(exact, value, key)
    if origin is tuple and isinstance(value, list):
        # A column of names has millions of levels.
        if parts == (str, ...) and set(map(type, value)) <= {str} and _is_sound("".join(value)):
            return tuple(value)
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        if len(parts) == len(value):
            return tuple(_read(part, item, key) for part, item in zip(parts, value, strict=True))
    elif origin is dict and isinstance(value, dict):
        return {name: _read(parts[1], item, name) for name, item in value.items()}
    elif is_dataclass(kind) and isinstance(value, dict):
        return _read_fields(kind, value)
    elif kind is float and type(value) is int and abs(value) < 1e300:
        return float(value)
    elif kind in (NoneType, bool, int, float, str) and type(value) is kind and _is_sound(value):
        return value
    raise InputError("“{key}” has a value of the wrong kind.", key=key)


def _read_fields(kind: Any, value: dict[str, Any]) -> Any:
    hints, found = _hints(kind), {}
    for field in fields(kind):
        if field.name in value:
            found[field.name] = _read(hints[field.name], value[field.name], field.name)
        elif field.default is MISSING:
            raise InputError("“{name}” is missing.", name=field.name)
    return kind(**found)


def _is_sound(value: object) -> bool:
    """JSON can spell NaN, and half a surrogate pair, which no file or screen can take."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode() == value
    return not isinstance(value, float) or math.isfinite(value)
