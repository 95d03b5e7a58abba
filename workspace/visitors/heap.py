"""Allocators keep what a program frees, for later. A server that runs for hours must give it back."""

import ctypes
import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if "CS_GNU_LIBC_VERSION" in getattr(os, "confstr_names", ()) else None


@contextmanager
def quick_imports() -> Iterator[None]:
    """Collect no garbage meanwhile. What imports make is kept, so searching it only slows the start."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def one_heap_for_threads() -> None:
    """Make the threads that start from now on allocate from one heap. glibc would give each its own."""
    if _glibc and hasattr(_glibc, "mallopt"):
        _glibc.mallopt(_M_ARENA_MAX, 1)


def share_one_heap() -> None:
    """Make all threads and Arrow allocate from one heap.

    glibc gives each thread a heap of its own, and Arrow has another, which nearly doubles the memory.
    """
    import pyarrow as pa  # a server listens before it loads the numeric libraries

    one_heap_for_threads()
    if _glibc:
        pa.set_memory_pool(pa.system_memory_pool())


def return_freed_memory() -> None:
    import pyarrow as pa

    pa.default_memory_pool().release_unused()
    if _glibc and hasattr(_glibc, "malloc_trim"):
        _glibc.malloc_trim(0)
