"""Allocators keep what a program frees, for later. A server that runs for hours must give it back."""

import ctypes
import os

import pyarrow as pa

_M_ARENA_MAX = -8
_glibc = ctypes.CDLL(None) if "CS_GNU_LIBC_VERSION" in getattr(os, "confstr_names", ()) else None


def share_one_heap() -> None:
    """Make all threads and Arrow allocate from one heap.

    glibc gives each thread a heap of its own, and Arrow has another, which nearly doubles the memory.
    """
    if _glibc and hasattr(_glibc, "mallopt"):
        _glibc.mallopt(_M_ARENA_MAX, 1)
        pa.set_memory_pool(pa.system_memory_pool())


def return_freed_memory() -> None:
    pa.default_memory_pool().release_unused()
    if _glibc and hasattr(_glibc, "malloc_trim"):
        _glibc.malloc_trim(0)
