"""How kernels are compiled, and the two machine operations that numba has no name for."""

from collections.abc import Callable
from typing import Any, TypeVar

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Sums may be reordered, which lets them vectorise. NaN and infinity keep their meaning."""
    compiled: Function = njit(cache=True, fastmath={"reassoc", "contract"}, **_COMMON)(function)
    return compiled


def in_order(function: Function) -> Function:
    """A helper of kernels whose accuracy depends on the order of its operations."""
    compiled: Function = njit(forceinline=True, fastmath={"contract"}, **_COMMON)(function)
    return compiled


def _float_from_bits(_context: Any, _bits: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], ir.DoubleType())

    return types.float64(types.int64), generate


def _prefetch(_context: Any, _address: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(function, [pointer, word(0), word(3), word(1)])  # read, keep, data

    return types.void(types.int64), generate


float_from_bits: Callable[[int], float] = intrinsic(_float_from_bits)
prefetch: Callable[[int], None] = intrinsic(_prefetch)
