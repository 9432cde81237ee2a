"""How kernels are compiled and cached, and two machine operations that numba has no name for."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba import njit, types
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
_COMMON = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Sums may be reordered, which lets them vectorise. NaN and infinity keep their meaning.

    One with a private name is only for other kernels, and is quicker to compile for that.
    """
    options = {"no_cpython_wrapper": function.__name__.startswith("_"), **_COMMON}
    compiled: Function = njit(fastmath={"reassoc", "contract"}, **options)(function)
    with suppress(RuntimeError, OSError):  # no folder is writable
        vars(compiled)["_cache"] = _CheckedCache(function)
    return compiled


def in_order(function: Function) -> Function:
    """A helper of kernels whose accuracy depends on the order of its operations."""
    options = {"forceinline": True, "no_cpython_wrapper": True, **_COMMON}
    compiled: Function = njit(fastmath={"contract"}, **options)(function)
    return compiled


class _CheckedCache(FunctionCache):  # type: ignore[misc]
    """One file for each signature, with a checksum. A file that fails is compiled again.

    numba's own cache raises on a cut-short file or a full disk, and runs damaged machine code.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._source = repr(self._impl.locator.get_source_stamp()).encode()

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler. Finished code needs only its allocator.
        rtsys.initialize(context)
        path, origin = self._place(signature, context.codegen())
        with suppress(OSError):
            content = path.read_bytes()
            if content[:32] == sha256(origin + content[32:]).digest():
                return self._impl.rebuild(context, pickle.loads(content[32:]))
        return None

    def _save_overload(self, signature: Any, compiled: Any) -> None:
        if self._impl.check_cachable(compiled):
            path, origin = self._place(signature, compiled.codegen)
            code = dumps(self._impl.reduce(compiled))
            with suppress(OSError):
                path.write_bytes(sha256(origin + code).digest() + code)

    def _place(self, signature: Any, codegen: Any) -> tuple[Path, bytes]:
        """The file, and all that its code was made from."""
        target = repr((signature, codegen.magic_tuple())).encode()
        name = f"{self._impl.filename_base}.{sha256(target).hexdigest()[:16]}.nbc"
        return Path(self.cache_path, name), target + numba.__version__.encode() + self._source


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
