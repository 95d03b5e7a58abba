"""The arrays that kernels take, a safe quotient of two, and the decorators that compile a kernel."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from nodelens.algorithms.caching import kept_on_disk

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def ratio(top: Array | float, bottom: Array | float) -> Array:
    """0 where ``bottom`` is not positive."""
    return top / np.where(bottom > 0, bottom, np.inf)


def kernel(function: _Function) -> _Function:
    """Compile on first use and keep on disk. Kernels release the GIL, and check no bounds."""
    return kept_on_disk(numba.njit(nogil=True, error_model="numpy")(function))


def inner_kernel(function: _Function) -> _Function:
    """A part of other kernels, which is copied into them, since a call counts references to each array."""
    return numba.njit(nogil=True, error_model="numpy", forceinline=True)(function)


def vector_kernel(function: _Function) -> _Function:
    """A kernel whose sums may be reordered, so that they run in SIMD registers."""
    return kept_on_disk(numba.njit(nogil=True, error_model="numpy", fastmath=True)(function))


@intrinsic
def prefetch(_context: Any, array: Any, _place: Any) -> Any:
    """In a kernel: start fetching an entry from memory, which will soon be needed."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        entry = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [builder.bitcast(entry, cgutils.voidptr_t), word(0), word(3), word(1)])

    return numba.void(array, numba.intp), emit
