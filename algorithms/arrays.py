"""Names for the arrays that kernels take, and the decorator that compiles a kernel."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use and keep on disk. Kernels release the GIL, and check no bounds."""
    return numba.njit(nogil=True, cache=True, error_model="numpy")(function)


def vector_kernel(function: _Function) -> _Function:
    """A kernel whose sums may be reordered, so that they run in SIMD registers."""
    return numba.njit(nogil=True, cache=True, error_model="numpy", fastmath=True)(function)
