"""The description inside a project file.

These field names, and those of the settings classes used here, are the file format. Files of
every released version must go on opening: give a new field a default, and raise `VERSION`.
"""

from typing import Annotated, TypedDict

from msgspec import Meta, Struct

from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.limits import (
    MAX_CELLS,
    MAX_FILE_BYTES,
    MAX_TERMS,
    check_size,
    check_sparse_size,
)
from logreg_gui.core.messages import Action, Kind, Message, expect, value_of
from logreg_gui.core.model.settings import MAX_STEPS, ModelSettings, SolverSettings
from logreg_gui.core.model.terms import count_terms
from logreg_gui.core.problem.state import Status
from logreg_gui.core.training.finding import Finding
from logreg_gui.core.training.segment import SegmentPlan
from logreg_gui.core.view import View
from logreg_gui.files.project.packed_arrays import Packed

FORMAT = "logreg-gui project"
VERSION = 2
MANIFEST = "project.json"
_HISTORY_CELLS = 64 << 20
"""Twice what the window keeps of records, and of earlier data. It may never be lowered."""
_MOST_SEGMENTS = 10_000


class SavedAnswer(TypedDict, total=False):
    """Every change that an answer to one of a document's questions may make."""

    label: str
    counts: str
    trials: str | None
    leave_out: list[str]
    fill_missing: bool


class SavedNote(Struct):
    text: str
    kind: Kind
    action: Action | None
    answers: tuple[tuple[str, SavedAnswer], ...] = ()


Notes = tuple[SavedNote | str, ...]
"""Version 1 has only their texts."""


class SavedColumn(Struct):
    name: str
    values: Packed
    levels: tuple[str, ...] | None
    written: "SavedColumn | None" = None


class SavedTable(Struct):
    columns: tuple[SavedColumn, ...]
    lines: Packed
    has_header: bool
    deleted: Packed | None = None
    changed: Packed | None = None
    file_rows: int = -1


class SavedRows(Struct):
    source: Packed
    y: Packed
    shared: Packed | None
    """Each row's position among the rows of the data listed before, or −1 for one in `x`."""
    x: Packed | None
    """Inputs × rows. Without it, the inputs are read from the project's table."""
    sparse: tuple[Packed, Packed] | None = None
    """With words, `x` lists the cells that are not 0. Here are their counts by row, and inputs."""
    counts: Packed | None = None


class SavedData(Struct):
    coding: Coding
    train: SavedRows
    test: SavedRows | None
    notes: Notes
    present: bool = False
    """Its rows are those of the table. Without words, the lack of `x` says so too."""

    @property
    def parts(self) -> list[SavedRows]:
        return [self.train, self.test] if self.test else [self.train]

    @property
    def is_present(self) -> bool:
        return self.present or self.train.x is None


class SavedSegment(Struct, rename={"plan": "course"}):
    data: int
    model: ModelSettings
    solver: SolverSettings
    plan: SegmentPlan
    status: Status | None
    steps: Packed
    costs: Packed
    test_costs: Packed | None
    theta: Packed
    memory: dict[str, Packed]


class SavedRun(Struct, rename={"segments": "legs"}):
    number: Annotated[int, Meta(gt=0, le=MAX_STEPS)]
    name: str
    own_start: bool
    shown: bool
    first_step: Annotated[int, Meta(ge=0, le=MAX_STEPS)]
    segments: Annotated[tuple[SavedSegment, ...], Meta(min_length=1)]
    typed_name: bool = False
    origin: str | None = None
    """For a name that is made from the settings, its last words. None for any other name."""
    finding: Finding | None = None


class Manifest(Struct):
    format: str
    version: Annotated[int, Meta(ge=1)]
    title: str
    notes: Notes
    table: SavedTable
    columns: Columns
    test_fraction: float
    test_seed: int
    test_table: SavedTable | None
    model: ModelSettings
    solver: SolverSettings
    threshold: float
    view: View
    data: tuple[SavedData, ...]
    """The versions of the data. Only the first can be the present one."""
    runs: tuple[SavedRun, ...]
    current: int | None
    step: int
    test_sides: Packed | None = None
    """See `draw_sides`. Version 1 drew them afresh from the saved table."""
    questions: Notes = ()


def pack_notes(notes: tuple[Message, ...]) -> Notes:
    def answers(note: Message) -> tuple[tuple[str, SavedAnswer], ...]:
        return tuple((str(text), a) for text, a in (value_of(note, "answers") or {}).items())

    return tuple(SavedNote(str(note), note.kind, note.action, answers(note)) for note in notes)


def unpack_notes(notes: Notes) -> tuple[Message, ...]:
    # The Data page shows all the notes, so it suits those whose action was not saved.
    saved = (
        SavedNote(n, Kind.NOTE, Action.REVIEW_COLUMNS) if isinstance(n, str) else n for n in notes
    )
    return tuple(
        Message("{text}", n.kind, n.action, text=n.text, answers=dict(n.answers)) for n in saved
    )


def largest_manifest(file_bytes: int) -> int:
    """A small file may not unpack into a huge description."""
    return min(max(32 << 20, 100 * file_bytes), MAX_FILE_BYTES // 2)


def check_sizes(manifest: Manifest, file_bytes: int) -> None:
    """Refuses sizes past the limits, so that a small file cannot ask for all the memory."""
    for table in filter(None, (manifest.table, manifest.test_table)):
        check_size(table.lines.length, 0)
        for ids in filter(None, (table.deleted, table.changed)):
            _within(ids.length, MAX_CELLS, "edited rows")
        _within(table.lines.length * len(table.columns), MAX_CELLS, "cells in a table")
        _within(
            sum(c.written.values.length for c in table.columns if c.written), MAX_CELLS, "codes"
        )
    for formula in (manifest.columns.terms, *(data.coding.terms for data in manifest.data)):
        _within(len(formula), 2 * MAX_TERMS, "terms in a formula")
        _within(sum(map(len, formula)), 20 * MAX_TERMS, "variables in a formula")
    for data in manifest.data:
        data.coding.check()  # only a sound formula's terms can be counted
    inputs = sum(
        _cells(data.coding, rows, len(data.coding.input_names))
        + (3 if rows.counts else 2) * rows.source.length
        for data in manifest.data
        for rows in data.parts
    )
    segments = [segment for run in manifest.runs for segment in run.segments]
    _within(len(segments), _MOST_SEGMENTS, "segments of runs")
    designs = 0
    for position, model in {(segment.data, segment.model) for segment in segments}:
        expect(0 <= position < len(manifest.data), "A run is on data that is not in the file.")
        data = manifest.data[position]
        terms = count_terms(data.coding, model.degree)
        cells = _cells(data.coding, data.train, terms)
        tested = data.test.source.length if data.test else 0
        designs += cells + tested * cells // max(1, data.train.source.length)
    _within(max(inputs, designs), 2 * MAX_CELLS + _HISTORY_CELLS, "cells of data")
    records = sum(
        segment.steps.length
        * (3 + sum(part.series for part in (segment.theta, *segment.memory.values())))
        for segment in segments
    )
    # One run with very many weights may pass the window's budget, but only in a large file.
    _within(records, max(_HISTORY_CELLS, 16 * file_bytes), "recorded numbers")


def _cells(coding: Coding, rows: SavedRows, terms: int) -> int:
    """How many numbers these rows hold in memory, if that is within the limits."""
    count = rows.source.length
    if not coding.has_words:
        check_size(count, terms)
        return count * terms
    cells = rows.x.length if rows.x else 0
    check_sparse_size(count, terms, cells, coding.outputs)
    return 2 * cells + terms


def _within(count: int, limit: int, things: str) -> None:
    text = "There are {count:,} {things}; the limit is {limit:,}."
    expect(count <= limit, text, count=count, things=things, limit=limit)
