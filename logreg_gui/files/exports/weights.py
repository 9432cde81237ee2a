"""A result as a file, in the format that the file's extension names."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

import msgspec
import numpy as np

from logreg_gui.core.evaluation.result import Result
from logreg_gui.core.messages import InputError, Message, expect, joined
from logreg_gui.core.model.model import Model, class_keys
from logreg_gui.core.model.terms import INTERCEPT, definitions, term_names
from logreg_gui.core.problem.state import Status
from logreg_gui.files.atomic import atomic_write
from logreg_gui.files.checked_json import as_builtins
from logreg_gui.files.exports.model_json import MAX_BYTES, model_to_json
from logreg_gui.files.exports.python_source import python_source
from logreg_gui.files.exports.tables import save_csv

_ENDINGS = {
    Status.CONVERGED: "Converged at step {step}.",
    Status.STEP_LIMIT: "Unfinished run: it reached its limit at step {step}, before converging.",
    Status.STOPPED: "Unfinished run: it was stopped at step {step}, before converging.",
    Status.ROUNDING: "Unfinished run: rounding errors stopped it at step {step}.",
    Status.DIVERGED: "Unfinished run: it diverged at step {step}, so these weights are not a fit.",
    Status.SEPARABLE: "The classes are separable, so no finite weights are best: "
    "these are from step {step}.",
}


def export_model(result: Result, path: str | Path) -> None:
    check_export_path(path)
    if not np.isfinite(result.model.table).all():
        raise InputError("The weights are not finite, so there is no model to export.")
    _WRITERS[Path(path).suffix.lower()](result, Path(path))


def check_export_path(path: str | Path) -> None:
    if Path(path).suffix.lower() not in _WRITERS:
        text = "The extension of “{path}” must name a format: {formats:list}."
        raise InputError(text, path=path, formats=_WRITERS)


def _export_json(result: Result, path: Path) -> None:
    content = model_to_json(result.model) | {
        "status": result.status.value,
        "note": _note(result),
        "steps": result.steps,
        "cost": result.cost if math.isfinite(result.cost) else None,
        "rows": len(result.data.train),
        **({} if result.data.train.counts is None else {"cases": result.data.train.cases}),
        "settings": asdict(result.model_settings) | asdict(result.solver_settings),
    }
    # Python's own indenting is many times slower.
    text = msgspec.json.format(json.dumps(as_builtins(content), ensure_ascii=False).encode())
    fault = "The model would be too large to load again. Give the columns shorter names."
    expect(len(text) < MAX_BYTES, fault)
    _save(path, text + b"\n")


def _export_csv(result: Result, path: Path) -> None:
    model = result.model
    notes = definitions(model.basis) | {INTERCEPT: _note(result)}
    rows = ([name, *weights, notes.get(name)] for name, weights in _by_term(model))
    names = (
        [f"weight_{k}" for k in class_keys(model.coding)] if model.coding.classes else ["weight"]
    )
    save_csv(path, ["term", *names, "note"], rows)


def _export_text(result: Result, path: Path) -> None:
    lines = [
        *(f"# {remark}" for remark in _remarks(result)),
        *(f"# {definition!r}" for definition in definitions(result.model.basis).values()),
        *(f"{' '.join(map(repr, row))}  # {name!r}" for name, row in _by_term(result.model)),
    ]
    # numpy.loadtxt decodes with the system's encoding, and every one of them takes ASCII.
    _save(path, ("\n".join(lines) + "\n").encode("ascii", "backslashreplace"))


def _export_python(result: Result, path: Path) -> None:
    _save(path, python_source(result.model, _remarks(result)).encode())


def _by_term(model: Model) -> Iterator[tuple[str, list[float]]]:
    return zip([INTERCEPT, *term_names(model.basis)], model.table.T.tolist(), strict=True)


def _note(result: Result) -> str:
    return joined(Message(_ENDINGS[result.ending], step=result.steps), result.data.edits_note)


def _remarks(result: Result) -> list[str]:
    coding = result.model.coding
    if coding.classes:
        return [_note(result), f"Classes of {coding.label!r}, in order: {class_keys(coding)!r}."]
    return [_note(result), f"Positive class: {coding.label!r} is {coding.class_name(1)!r}."]


def _save(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


_WRITERS: dict[str, Callable[[Result, Path], None]] = {
    ".json": _export_json,
    ".csv": _export_csv,
    ".txt": _export_text,
    ".py": _export_python,
}
