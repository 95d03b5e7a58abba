"""The arrays that kernels take, a safe quotient of two, and the decorators that compile a kernel."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from nodelens.algorithms.runtime.caching import kept_on_disk
from nodelens.algorithms.runtime.interpreting import interpreted_at_first

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def ratio(top: Array | float, bottom: Array | float) -> Array:
    """Return ``top / bottom``, or 0 where ``bottom`` is not positive."""
    return top / np.where(bottom > 0, bottom, np.inf)


def unit_of(values: Array) -> float:
    """Return what to divide the values by, so that their squares neither overflow nor vanish.

    It is 1 for values of ordinary size. Otherwise it is a power of two, which changes no digit.
    """
    largest = max(values.max(initial=0), -values.min(initial=0))
    if 1e-3 < largest < 1e20 or not 0 < largest < np.inf:
        return 1.0
    return float(2 ** np.floor(np.log2(largest)))


def kernel(function: _Function) -> _Function:
    """Compile on first use and keep on disk. Kernels release the GIL, and check no bounds."""
    return kept_on_disk(numba.njit(nogil=True, error_model="numpy")(function))


def first_kernel(function: _Function) -> _Function:
    """Compile a kernel of the first picture or the summary. It must also run as plain Python: no lanes."""
    return interpreted_at_first(kernel(function))


def inner_kernel(function: _Function) -> _Function:
    """Compile a part of other kernels.

    It is copied into them, since a call counts references to each array.
    """
    return numba.njit(nogil=True, error_model="numpy", forceinline=True)(function)


def lean_kernel(function: _Function) -> _Function:
    """Compile a kernel that makes no array.

    It counts no references, which is costly with tuples of arrays.
    """
    return kept_on_disk(numba.njit(nogil=True, error_model="numpy", _nrt=False)(function))


def vector_kernel(function: _Function) -> _Function:
    """Compile a kernel whose sums may be reordered, so that they run in SIMD registers."""
    return kept_on_disk(numba.njit(nogil=True, error_model="numpy", fastmath=True)(function))


@intrinsic
def prefetch(_context: Any, array: Any, _place: Any) -> Any:
    """Start fetching an entry that a kernel will soon need from memory."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        entry = builder.gep(context.make_array(array)(context, builder, arguments[0]).data, [arguments[1]])
        word = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [builder.bitcast(entry, cgutils.voidptr_t), word(0), word(3), word(1)])

    return numba.void(array, numba.intp), emit


@intrinsic
def count_bits(_context: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return word(word), emit
