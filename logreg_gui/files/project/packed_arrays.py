"""Arrays of numbers as entries of a zip archive: exact, small, and quick both ways."""

import zlib
from typing import Annotated
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from logreg_gui.core import progress
from logreg_gui.core.arrays import Floats, Ints
from logreg_gui.core.messages import InputError, expect

Bytes = NDArray[np.uint8]

_MOST_DECIMALS = 12
_MOST_DIFFERENCES = 4
_SAMPLE = 4096


class Packed(Struct):
    """Where an array of series lies, and how it was packed. See docs/file-formats.md."""

    entry: str
    series: Annotated[int, Meta(ge=0)]
    length: Annotated[int, Meta(ge=0)]
    decimals: Annotated[int, Meta(ge=0, le=_MOST_DECIMALS)] | None
    differences: Annotated[int, Meta(ge=0, le=_MOST_DIFFERENCES)]
    width: Annotated[int, Meta(ge=1, le=8)]

    @property
    def cells(self) -> int:
        return self.series * self.length


class Packer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._small: dict[bytes, str] = {}

    def pack(self, values: Floats | Ints) -> Packed:
        """One series, or series × length."""
        progress.report()
        series = np.ascontiguousarray(np.atleast_2d(values), dtype=float)
        decimals, codes = _whole_numbers(series)
        middle = max(0, codes.shape[1] - _SAMPLE) // 2
        sample = codes[:8, middle : middle + _SAMPLE]
        differences = min(range(_MOST_DIFFERENCES + 1), key=lambda times: _bits(sample, times))
        planes = _planes(_differenced(codes, differences))
        entry, (count, length) = self._store(planes), codes.shape
        return Packed(entry, count, length, decimals, differences, len(planes))

    def _store(self, planes: Bytes) -> str:
        entry = f"arrays/{len(self._archive.filelist)}"
        if planes.size <= _SAMPLE:
            known = self._small.setdefault(planes.tobytes(), entry)
            if known != entry:
                return known
        # Deflating noise takes ten times as long as writing it, and saves nothing.
        sample = planes[:, :_SAMPLE].tobytes()
        shrinks = len(zlib.compress(sample, 1)) < 0.8 * len(sample)
        method = ZIP_DEFLATED if shrinks else ZIP_STORED
        self._archive.writestr(entry, planes.ravel().data, method, 1)
        return entry


def unpack(archive: ZipFile, packed: Packed, series: int, length: int) -> Floats:
    """Series × length. The caller has checked that an array of this size is acceptable."""
    progress.report()
    size = packed.cells * packed.width
    if (packed.series, packed.length) != (series, length):
        raise InputError("“{entry}” has the wrong size.", entry=packed.entry)
    planes = np.frombuffer(read_entry(archive, packed.entry, size), np.uint8)
    if len(planes) != size:
        raise InputError("“{entry}” is too short.", entry=packed.entry)
    cells = np.zeros((packed.cells, 8), np.uint8)
    for position, plane in enumerate(planes.reshape(packed.width, packed.cells)):
        cells[:, position] = plane
    folded = cells.view("<u8").reshape(series, length)
    codes = (folded >> 1).view(np.int64) ^ -(folded & 1).view(np.int64)
    for _ in range(packed.differences):
        np.cumsum(codes, axis=1, out=codes)
    return codes.view(float) if packed.decimals is None else _decimal(codes, packed.decimals)


def read_entry(archive: ZipFile, entry: str, most: int) -> bytes:
    try:
        info = archive.getinfo(entry)
    except KeyError:
        raise InputError("Its part “{entry}” is missing.", entry=entry) from None
    if info.file_size > most or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        text = "Its part “{entry}” is too large, or packed in an unknown way."
        raise InputError(text, entry=entry)
    with archive.open(info) as file:
        return file.read(info.file_size + 1)


def _whole_numbers(values: Floats) -> tuple[int | None, Ints]:
    """The values as integers: by their decimals if they have few, and otherwise by their bits."""
    sample = values.ravel()[:: values.size // _SAMPLE + 1]
    for decimals in range(_MOST_DECIMALS + 1):
        if _as_decimal(sample, decimals) is not None:
            codes = _as_decimal(values, decimals)
            if codes is not None:
                return decimals, codes
    return None, values.view(np.int64)


def _as_decimal(values: Floats, decimals: int) -> Ints | None:
    with np.errstate(all="ignore"):
        codes: Ints = np.rint(np.abs(values) * float(10**decimals)).astype(np.int64)
    codes = codes << 1 | np.signbit(values)
    same = np.array_equal(_decimal(codes, decimals).view(np.int64), values.view(np.int64))
    return codes if same else None


def _decimal(codes: Ints, decimals: int) -> Floats:
    return np.asarray((codes >> 1) / float(10**decimals) * (1 - 2 * (codes & 1)))


def _differenced(codes: Ints, times: int) -> Ints:
    """The differences, which are small along a smooth curve. Overflow wraps, and can be undone."""
    for _ in range(times):
        codes = np.diff(codes, axis=1, prepend=0)
    return codes


def _bits(codes: Ints, differences: int) -> float:
    return float(np.log2(np.abs(_differenced(codes, differences).astype(float)) + 1).sum())


def _planes(codes: Ints) -> Bytes:
    """The lowest byte of every number, then the next, as far as any number has one."""
    folded = (codes << 1 ^ codes >> 63).ravel().view(np.uint64).astype("<u8", copy=False)
    width = max(1, (int(folded.max(initial=0)).bit_length() + 7) // 8)
    return np.ascontiguousarray(folded.view(np.uint8).reshape(-1, 8)[:, :width].T)


def unpack_whole(archive: ZipFile, packed: Packed, count: int, low: int, high: int) -> Ints:
    return as_whole(unpack(archive, packed, 1, count)[0], low, high, packed.entry)


def as_whole(values: Floats, low: int, high: int, entry: str) -> Ints:
    possible = np.array_equal(values, np.clip(values, low, high).round())
    expect(possible, "The array “{entry}” has an impossible value.", entry=entry)
    return values.astype(np.int64)
