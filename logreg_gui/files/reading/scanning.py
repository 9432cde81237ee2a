"""Compiled loops over the bytes of a large table. Only a large file waits for their import."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy import uint64

from logreg_gui.core.arrays import Floats
from logreg_gui.core.problem.kernels.compiling import in_order, kernel
from logreg_gui.files.reading.records import Bytes, Offsets

_QUOTE, _NEWLINE, _PLUS, _MINUS, _ZERO, _E = b'"\n+-0e'
_POWERS = np.array([float(10**n) for n in range(23)])
"""Those that a float holds exactly."""
_ONE = uint64(1)  # Signed positions would each be checked for counting from the end.


@kernel
def scan(
    data: Bytes, separator: int, point: int, edges: Offsets, values: Floats, first: int, end: int
) -> bool:
    """Fills rows `first` to `end` of `edges` and `values`. False if a row has another width.

    A cell that is more than a number is left as NaN.
    """

    # As a function of its own, it would count references to `data`, which doubles the time.
    def read_digits(at: uint64, total: uint64) -> tuple[uint64, uint64]:
        while uint64(data[at] - _ZERO) < uint64(10):
            total, at = total * uint64(10) + uint64(data[at] - _ZERO), at + _ONE
        return total, at

    at, width = uint64(edges[0, first]), len(values)
    for row in range(first, end):
        for column in range(width):
            quoted, is_negative = data[at] == _QUOTE, data[at] == _MINUS
            if quoted:
                at += _ONE
                is_negative = data[at] == _MINUS
            start = at + uint64(is_negative)
            digits, at = read_digits(start, uint64(0))
            count, places = np.int64(at - start), np.int64(0)
            if data[at] == point:
                start = at + _ONE
                digits, at = read_digits(start, digits)
                places = np.int64(at - start)
            is_sure = 0 < count + places <= 19
            if data[at] | 32 == _E:
                sign = data[at + _ONE]
                start = at + _ONE + uint64((sign == _MINUS) | (sign == _PLUS))
                exponent, at = read_digits(start, uint64(0))
                places += np.int64(exponent) if sign == _MINUS else -np.int64(exponent)
                is_sure &= start < at < start + uint64(4)
            value = _quotient(digits, _POWERS[places]) if is_sure and 0 <= places <= 22 else np.nan
            value *= 1 - 2 * is_negative
            if quoted and data[at] == _QUOTE:
                quoted, at = False, at + _ONE
            while quoted or (data[at] != separator and data[at] != _NEWLINE):
                value, quoted, at = np.nan, quoted != (data[at] == _QUOTE), at + _ONE
            if (data[at] == _NEWLINE) != (column == width - 1):
                return False
            at += _ONE
            values[column, row], edges[column + 1, row] = value, at
        edges[0, row + 1] = at
    return True


@kernel
def gather(data: Bytes, starts: Offsets, ends: Offsets, ending: Bytes, out: Bytes) -> None:
    """Copies the spans one after the other, each followed by `ending`."""
    at = uint64(0)
    for span in range(len(starts)):
        start, length = uint64(starts[span]), uint64(ends[span] - starts[span])
        for i in range(length):
            out[at + uint64(i)] = data[start + uint64(i)]
        at += length
        for code in ending:
            out[at], at = code, at + _ONE


@kernel
def match(data: Bytes, starts: Offsets, ends: Offsets, slots: Offsets, firsts: Offsets) -> None:
    """Finds the first span that equals each. `slots` is a hash table: zeros, a power of two."""
    for span in range(len(starts)):
        start, length, key = uint64(starts[span]), uint64(ends[span] - starts[span]), uint64(0)
        for i in range(length):
            key = (key + uint64(data[start + uint64(i)])) * uint64(0x9E3779B97F4A7C15)
        slot, same = key >> uint64(32), False
        while not same:
            slot = (slot + _ONE) & uint64(len(slots) - 1)
            if not slots[slot]:
                slots[slot] = span + 1
            firsts[span] = other = uint64(slots[slot]) - _ONE
            same = ends[other] - starts[other] == length
            for i in range(length if same else uint64(0)):
                same &= data[start + uint64(i)] == data[starts[other] + uint64(i)]


@in_order
def _quotient(digits: uint64, power: float) -> float:
    """Correctly rounded, or NaN if it is too near the middle between two floats to tell."""
    if digits <= uint64(2**53):
        return float(np.int64(digits)) / power
    high = float(digits)
    rough = high / power
    rest = (_fused(-rough, power, high) + float(np.int64(digits - uint64(high)))) / power
    value = rough + rest * (1 + 1e-9)
    return value if value == rough + rest * (1 - 1e-9) else np.nan


def _multiply_add(_context: Any, _a: Any, _b: Any, _c: Any) -> Any:
    signature = types.float64(types.float64, types.float64, types.float64)
    return signature, lambda _context, builder, _signature, arguments: builder.fma(*arguments)


_fused: Callable[[float, float, float], float] = intrinsic(_multiply_add)
"""a·b + c, rounded once."""
