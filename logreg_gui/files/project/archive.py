"""A project file: one zip archive of a JSON description and arrays, checked in full when read."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import msgspec

from logreg_gui.core.data.dataset import Dataset
from logreg_gui.core.data.edits import Revision
from logreg_gui.core.data.formula import columns_in, is_plain
from logreg_gui.core.data.split import Holdout, side_width
from logreg_gui.core.document import Document
from logreg_gui.core.limits import MAX_CASES, MAX_CLASSES, MAX_FILE_BYTES
from logreg_gui.core.messages import InputError, Message, expect, joined
from logreg_gui.core.model.settings import ModelSettings, check_threshold
from logreg_gui.core.problem.problem import Problem
from logreg_gui.core.solvers.catalogue import check_supported
from logreg_gui.core.training.history import History
from logreg_gui.core.view import View
from logreg_gui.files.atomic import atomic_write
from logreg_gui.files.checked_json import Header, as_builtins, checking
from logreg_gui.files.project import schema
from logreg_gui.files.project.data import pack_data, pack_table, unpack_data, unpack_table
from logreg_gui.files.project.packed_arrays import Packer, read_entry, unpack_whole
from logreg_gui.files.project.runs import pack_run, unpack_run

_FILE_LIMIT = Message("The limit for a file is {limit} GB.", limit=MAX_FILE_BYTES >> 30)
# What zipfile, zlib and msgspec raise on bytes that they cannot follow.
_UNREADABLE = (BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError, OverflowError)


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    data: Dataset | None = None
    """The document's rows, if they have been worked out. Runs on them hold this very object."""
    view: View = field(default_factory=View)
    history: History = field(default_factory=History)
    title: str = ""
    notes: tuple[Message, ...] = ()


def save_project(path: str | Path, project: Project) -> None:
    """Writes a project whose runs do not change meanwhile: see `History.snapshot`."""
    with atomic_write(path) as file:
        with ZipFile(file, "w") as archive:
            manifest = _write(Packer(archive), project)
            # A file's name, and so the title, may hold bytes that are not text.
            text = json.dumps(as_builtins(manifest), ensure_ascii=False)
            content = text.encode(errors="replace")
            archive.writestr(schema.MANIFEST, content, ZIP_DEFLATED)
            archive.comment = _summary(project).encode(errors="replace")
        # A file that could not be opened must not replace one that can.
        _decode(content, size := file.tell())
        fits = len(content) <= schema.largest_manifest(size)
        expect(fits, "The table has too much text for a project.")
        expect(size <= MAX_FILE_BYTES, joined(Message("The project is too large."), _FILE_LIMIT))


def load_project(path: str | Path) -> Project:
    path = Path(path)
    try:
        size, file = path.stat().st_size, path.open("rb")
    except OSError as error:
        text = "Could not read “{path}”. {cause}."
        raise InputError(text, path=path, cause=error.strerror) from error
    with file:
        if size > MAX_FILE_BYTES:
            raise InputError(joined(Message("“{name}” is too large.", name=path.name), _FILE_LIMIT))
        with _faults_as(Message("“{name}” is damaged or is not a project.", name=path.name)):
            archive = ZipFile(file)
            content = read_entry(archive, schema.MANIFEST, schema.largest_manifest(size))
            header = msgspec.json.decode(content, type=Header)
            expect(header.format == schema.FORMAT, "It was not saved by logreg-gui.")
        header.refuse_newer(schema.VERSION)
        with _faults_as(Message("“{name}” is damaged.", name=path.name)):
            return _read(archive, _decode(content, size))


def describe_project(path: str | Path) -> str:
    """One line about a project, without reading its contents."""
    try:
        with ZipFile(path) as archive:
            return archive.comment.decode(errors="replace")
    except _UNREADABLE:
        return "A damaged project"


def _summary(project: Project) -> str:
    rows, runs = project.document.revision.rows, len(project.history.runs)
    text = "{title}: {rows:# row|# rows}, {runs:# run|# runs}"
    return Message(text, title=project.title[:100] or "Untitled", rows=rows, runs=runs)


def _decode(content: bytes, file_bytes: int) -> schema.Manifest:
    with checking():
        manifest = msgspec.json.decode(content, type=schema.Manifest)
    schema.check_sizes(manifest, file_bytes)
    return manifest


@contextmanager
def _faults_as(verdict: Message) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(joined(verdict, error.message)) from None
    except _UNREADABLE as error:
        cause = Message("It may have been cut short or altered.")
        raise InputError(joined(verdict, cause)) from error


def _write(packer: Packer, project: Project) -> schema.Manifest:
    document, holdout, history = project.document, project.document.holdout, project.history
    # Newest first, so that each version follows the one that is most like it.
    used = [segment.problem.data for run in history.runs for segment in run.segments][::-1]
    versions = list(dict.fromkeys(filter(None, [project.data, *used])))
    return schema.Manifest(
        schema.FORMAT,
        schema.VERSION,
        project.title,
        schema.pack_notes(project.notes),
        table=pack_table(packer, document.revision.table()),
        columns=document.columns,
        test_fraction=holdout.fraction,
        test_seed=holdout.seed,
        test_table=None if holdout.table is None else pack_table(packer, holdout.table),
        model=document.model,
        solver=document.solver,
        threshold=document.threshold,
        view=_usable(project.view),
        data=pack_data(packer, versions, project.data),
        runs=tuple(
            pack_run(packer, r, r.number in history.overlaid, versions) for r in history.runs
        ),
        current=history.runs.index(history.run) if history.run else None,
        step=history.step,
        test_sides=packer.pack(document.split.sides().astype(float)) if document.split else None,
        questions=schema.pack_notes(document.questions),
    )


def _read(archive: ZipFile, saved: schema.Manifest) -> Project:
    view = _usable(saved.view)
    document = _read_document(archive, saved)
    table, test_table = document.revision.table(), document.holdout.table
    tables = table, table if test_table is None else test_table
    versions: list[Dataset] = []
    for data in saved.data:
        versions.append(unpack_data(archive, data, versions, tables))
    present = versions[0] if versions and saved.data[0].is_present else None
    if present:
        names = tuple(feature.name for feature in present.coding.features)
        places = present.coding.places or range(len(present.coding.groups))
        agree = names == saved.columns.features and max(places) < len(saved.columns.groups)
        terms, is_counted = saved.columns.model_terms, present.train.counts is not None
        agree &= present.coding.terms == (() if is_plain(terms) else terms)
        expect(
            agree and is_counted == bool(saved.columns.counting),
            "The data and the chosen columns disagree.",
        )

    @cache
    def problem(data: int, settings: ModelSettings) -> Problem:
        return Problem(versions[data], settings)

    runs = tuple(unpack_run(archive, run, problem) for run in saved.runs)
    expect(len({run.number for run in runs}) == len(runs), "Two runs have the same number.")
    expect(saved.current in (None, *range(len(runs))), "The current run is not in the file.")
    current = None if saved.current is None else runs[saved.current].number
    history = History(runs, current, frozenset(r.number for r in saved.runs if r.shown), saved.step)
    return Project(document, present, view, history, saved.title, schema.unpack_notes(saved.notes))


def _read_document(archive: ZipFile, saved: schema.Manifest) -> Document:
    check_supported(ModelSettings(), saved.solver)
    expect(not saved.solver.only_rows, "The settings name single rows.")
    table, columns = unpack_table(archive, saved.table), saved.columns
    expect(all(columns.terms), "A term of the formula is empty.")
    columns_in(columns.terms)  # this only parses it
    for name in (columns.label, *columns.features, *columns.counting):
        table.column(name)
    count = len(columns.groups)
    sound = 2 <= count == len(columns.class_names or columns.groups) <= MAX_CLASSES
    expect(sound and not (columns.trials and columns.classes), "The classes are not sound.")
    test_table = None if saved.test_table is None else unpack_table(archive, saved.test_table)
    holdout = Holdout(saved.test_fraction, saved.test_seed, test_table)
    threshold = check_threshold(saved.threshold)
    document = Document(Revision(table), columns, holdout, saved.model, saved.solver, threshold)
    document = replace(document, questions=schema.unpack_notes(saved.questions))
    if not (document.split and (packed := saved.test_sides)):
        return document
    width = side_width(2 if columns.trials else 1, bool(columns.counting))
    length = min(packed.length // width, table.ids_used) * width
    held = unpack_whole(archive, packed, length, 0, MAX_CASES if columns.counting else 1)
    sides = held if columns.counting else held > 0
    return replace(document, split=document.split._replace(sides=lambda: sides))


def _usable(view: View) -> View:
    """No work is refused over where its author was looking: an absurd extent fits the data."""
    expect(min(view.speed or 0, *(view.surface_axes or (0,))) >= 0, "The view is impossible.")
    left, right, bottom, top = view.extent or (0, 0, 0, 0)
    sound = all(1e-300 < span < 1e300 for span in (right - left, top - bottom))
    return view if sound else replace(view, extent=None)
