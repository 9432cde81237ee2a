"""A project's tables and versions of the data. Rows that versions share are stored once."""

from functools import partial
from zipfile import ZipFile

import numpy as np

from logreg_gui.core.arrays import Floats, Inputs, Ints, is_sparse
from logreg_gui.core.data.dataset import Coding, Dataset, Rows
from logreg_gui.core.data.encoding import column_of, encode, filled_rows, read_features
from logreg_gui.core.data.table import Column, Table
from logreg_gui.core.limits import MAX_CASES, MAX_CLASSES
from logreg_gui.core.messages import InputError, expect
from logreg_gui.files.project import schema
from logreg_gui.files.project.packed_arrays import Packer, as_whole, unpack, unpack_whole

_LAST_LINE = 2**53


def pack_table(packer: Packer, table: Table) -> schema.SavedTable:
    def pack(c: Column) -> schema.SavedColumn:
        written = pack(c.written) if c.written else None
        return schema.SavedColumn(c.name, packer.pack(c.values), c.levels, written)

    columns = tuple(map(pack, table.columns))
    edits = packer.pack(table.deleted), packer.pack(table.changed), table.file_rows
    return schema.SavedTable(columns, packer.pack(table.lines), table.has_header, *edits)


def _unpack_column(archive: ZipFile, saved: schema.SavedColumn, rows: int) -> Column:
    values, written = unpack(archive, saved.values, 1, rows)[0], None
    if saved.levels is not None:
        as_whole(values[~np.isnan(values)], 0, len(saved.levels) - 1, saved.values.entry)
        expect(len(set(saved.levels)) == len(saved.levels), "A level is listed twice.")
    elif saved.written and saved.written.levels:
        written = _unpack_column(archive, saved.written, saved.written.values.length)
    return Column(saved.name, values, saved.levels, written)


def unpack_table(archive: ZipFile, saved: schema.SavedTable) -> Table:
    rows = saved.lines.length
    columns = [_unpack_column(archive, column, rows) for column in saved.columns]
    expect(len({c.name for c in columns}) == len(columns) > 0, "The columns' names are not sound.")
    lines = unpack_whole(archive, saved.lines, rows, 0, _LAST_LINE)
    used = rows + (saved.deleted.length if saved.deleted else 0)
    deleted, changed = (
        unpack_whole(archive, ids, ids.length, 0, used - 1) if ids else lines[:0]
        for ids in (saved.deleted, saved.changed)
    )
    expect((deleted[1:] > deleted[:-1]).all(), "The deleted rows are out of order.")
    file_rows = min(saved.file_rows, used)
    return Table(tuple(columns), lines, saved.has_header, deleted, changed, file_rows)


def pack_data(
    packer: Packer, versions: list[Dataset], present: Dataset | None
) -> tuple[schema.SavedData, ...]:
    """Packs the versions of the data. `present`, if there is one, is the first."""

    def pack_rows(rows: Rows, known: Floats | None) -> schema.SavedRows:
        source, y = packer.pack(rows.source), packer.pack(rows.y)
        counts = None if rows.counts is None else packer.pack(rows.counts)
        saved = partial(schema.SavedRows, source, y, counts=counts)
        if is_sparse(x := rows.x):
            # Even for the present data: what counts as a letter varies with Python's version.
            places = packer.pack(np.diff(x.indptr)), packer.pack(x.indices)
            return saved(None, packer.pack(x.data), places)
        if known is None:
            return saved(None, None)
        shared = _positions(rows.x, known)
        return saved(packer.pack(shared), packer.pack(rows.x[shared < 0].T))

    saved = []
    for position, data in enumerate(versions):
        known = None if data is present else _known_rows(versions[:position], data.coding)
        test = None if data.test is None else pack_rows(data.test, known)
        train, notes = pack_rows(data.train, known), schema.pack_notes(data.notes)
        saved.append(schema.SavedData(data.coding, train, test, notes, data is present))
    return tuple(saved)


def unpack_data(
    archive: ZipFile, saved: schema.SavedData, before: list[Dataset], tables: tuple[Table, Table]
) -> Dataset:
    """Unpacks one version. `tables` are those of the training rows and of the test rows."""
    coding = saved.coding
    expect({*coding.places} <= {*range(MAX_CLASSES)}, "The classes are not sound.")
    known = _known_rows(before, coding)
    train = _unpack_rows(archive, saved, saved.train, known, tables[0])
    test = saved.test and _unpack_rows(archive, saved, saved.test, known, tables[1])
    return Dataset(coding, train, test or None, schema.unpack_notes(saved.notes))


def _unpack_rows(
    archive: ZipFile, data: schema.SavedData, saved: schema.SavedRows, known: Floats, table: Table
) -> Rows:
    coding, count = data.coding, saved.source.length
    last = len(table) - 1 if data.is_present or saved.x is None else _LAST_LINE
    source = unpack_whole(archive, saved.source, count, 0, last)
    y = unpack_whole(archive, saved.y, count, 0, len(coding.groups) - 1)
    counts, order, cells = None, source, []
    if saved.counts:
        counts = unpack_whole(archive, saved.counts, count, 1, MAX_CASES).astype(float)
        expect(counts.sum() <= MAX_CASES, "The counts add up to too many cases.")
        order = source if coding.classes else 2 * source - y  # successes, then failures
    expect((order[1:] > order[:-1]).all(), "The rows are out of order.")
    if data.is_present or saved.x is None:
        cells = read_features(coding, (column_of(table, feature) for feature in coding.features))
        expect(all(one.usable[source].all() for one in cells), "A row that is in use has a gap.")
    if coding.has_words:
        x = _unpack_sparse(archive, saved, len(coding.input_names))
    elif saved.x is None or saved.shared is None:
        expect(saved.x is saved.shared, "Some rows are described in part.")
        x = encode(coding, cells, source)
    else:
        shared = unpack_whole(archive, saved.shared, count, -1, len(known) - 1)
        own, x = shared < 0, np.empty((count, known.shape[1]))
        x[own] = unpack(archive, saved.x, known.shape[1], int(own.sum())).T
        x[~own] = known[shared[~own]]
        expect(np.isfinite(x).all(), "A row that is in use has a gap.")
    return Rows(x, y.astype(float), source, counts, filled_rows(cells, source))


def _unpack_sparse(archive: ZipFile, saved: schema.SavedRows, width: int) -> Inputs:
    from scipy.sparse import csr_array

    if saved.x is None or saved.sparse is None:
        raise InputError("Some rows are described in part.")
    rows, cells = saved.source.length, saved.x.length
    starts = np.append(0, unpack_whole(archive, saved.sparse[0], rows, 0, width).cumsum())
    expect(starts[-1] == cells, "Some rows are described in part.")
    inputs = unpack_whole(archive, saved.sparse[1], cells, 0, width - 1)
    values = unpack(archive, saved.x, 1, cells)[0]
    expect(np.isfinite(values).all(), "A row that is in use has a gap.")
    return csr_array((values, inputs, starts), shape=(rows, width))


def _known_rows(before: list[Dataset], coding: Coding) -> Floats:
    """The training and then the test rows of the last of `before`, if they are as wide."""
    inputs = len(coding.input_names)
    if not before or before[-1].coding.has_words or before[-1].train.x.shape[1] != inputs:
        return np.empty((0, inputs))
    train, test = before[-1].train, before[-1].test
    return train.x if test is None else np.concatenate([train.x, test.x])


def _positions(x: Floats, known: Floats) -> Ints:
    """For each row, an identical row of `known`, or −1."""
    if not known.size:
        return np.full(len(x), -1)
    bits, known_bits = (np.ascontiguousarray(rows).view(np.uint64) for rows in (x, known))
    factors = np.random.default_rng(0).integers(1 << 63, size=x.shape[1], dtype=np.uint64) | 1
    keys, known_keys = ((b ^ b >> 32) @ factors for b in (bits, known_bits))
    order, asked = np.argsort(known_keys), np.argsort(keys)
    found = np.empty(len(x), dtype=np.int64)
    found[asked] = order[np.searchsorted(known_keys[order], keys[asked]).clip(max=len(known) - 1)]
    # Among repeated rows, the one in the same place makes the list of positions smooth.
    both = min(len(x), len(known))
    in_place = np.flatnonzero(keys[:both] == known_keys[:both])
    found[in_place] = in_place
    return np.where((known_bits[found] == bits).all(axis=1), found, -1)
