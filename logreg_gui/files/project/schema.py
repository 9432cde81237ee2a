"""The description inside a project file.

These field names, and those of the settings classes used here, are the file format. Files of
every released version must go on opening: give a new field a default, and raise `VERSION`.
"""

from dataclasses import dataclass

from logreg_gui.core.data.dataset import Coding
from logreg_gui.core.data.roles import Columns
from logreg_gui.core.limits import MAX_CELLS, MAX_FILE_BYTES, check_size
from logreg_gui.core.messages import InputError
from logreg_gui.core.model.settings import ModelSettings, SolverSettings
from logreg_gui.core.model.terms import count_terms
from logreg_gui.core.training.segment import SegmentPlan
from logreg_gui.core.view import View
from logreg_gui.files.project.packed_arrays import Packed

FORMAT = "logreg-gui project"
VERSION = 1
MANIFEST = "project.json"
_HISTORY_CELLS = 64 << 20
"""Twice what the window keeps of records, and of earlier data. It may never be lowered."""
_MOST_SEGMENTS = 10_000


@dataclass(frozen=True)
class SavedColumn:
    name: str
    values: Packed
    levels: tuple[str, ...] | None


@dataclass(frozen=True)
class SavedTable:
    columns: tuple[SavedColumn, ...]
    lines: Packed
    has_header: bool


@dataclass(frozen=True)
class SavedRows:
    source: Packed
    y: Packed
    shared: Packed | None
    """Each row's position among the rows of the data listed before, or −1 for one in `x`."""
    x: Packed | None
    """Inputs × rows. Without it, the inputs are read from the project's table."""


@dataclass(frozen=True)
class SavedData:
    coding: Coding
    train: SavedRows
    test: SavedRows | None
    notes: tuple[str, ...]

    @property
    def rows(self) -> int:
        return self.train.source.length + (self.test.source.length if self.test else 0)


@dataclass(frozen=True)
class SavedSegment:
    data: int
    model: ModelSettings
    solver: SolverSettings
    course: SegmentPlan
    status: str | None
    steps: Packed
    costs: Packed
    test_costs: Packed | None
    theta: Packed
    memory: dict[str, Packed]


@dataclass(frozen=True)
class SavedRun:
    number: int
    name: str
    own_start: bool
    shown: bool
    first_step: int
    legs: tuple[SavedSegment, ...]


@dataclass(frozen=True)
class Manifest:
    format: str
    version: int
    title: str
    notes: tuple[str, ...]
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
    """The versions of the data. Only the first can be the present one, read from the table."""
    runs: tuple[SavedRun, ...]
    current: int | None
    step: int


def expect(holds: object, fault: str, **values: object) -> None:
    """`fault` is the template of the message if it does not hold."""
    if not holds:
        raise InputError(fault, **values)


def largest_manifest(file_bytes: int) -> int:
    """A small file may not unpack into a huge description."""
    return min(max(32 << 20, 100 * file_bytes), MAX_FILE_BYTES // 2)


def check_sizes(manifest: Manifest) -> None:
    """From the description alone, so that a small file cannot ask for all the memory."""
    for table in filter(None, (manifest.table, manifest.test_table)):
        check_size(table.lines.length, 0)
        _within(table.lines.length * len(table.columns), MAX_CELLS, "cells in a table")
    inputs = 0
    for data in manifest.data:
        for rows in filter(None, (data.train, data.test)):
            check_size(rows.source.length, len(data.coding.input_names))
        inputs += data.rows * (len(data.coding.input_names) + 2)
    segments = [segment for run in manifest.runs for segment in run.legs]
    _within(len(segments), _MOST_SEGMENTS, "legs of runs")
    designs = 0
    for position, model in {(segment.data, segment.model) for segment in segments}:
        expect(0 <= position < len(manifest.data), "A run is on data that is not in the file.")
        data = manifest.data[position]
        terms = count_terms(data.coding, model.degree)
        check_size(data.train.source.length, terms)
        designs += data.rows * terms
    _within(max(inputs, designs), 2 * MAX_CELLS + _HISTORY_CELLS, "cells of data")
    records = sum(
        segment.steps.length
        * (3 + sum(part.series for part in (segment.theta, *segment.memory.values())))
        for segment in segments
    )
    _within(records, _HISTORY_CELLS, "recorded numbers")


def _within(count: int, limit: int, things: str) -> None:
    expect(
        count <= limit,
        "There are {count:,} {things}; the limit is {limit:,}.",
        count=count,
        things=things,
        limit=limit,
    )
