"""On the very first start, a small graph doesn't wait for the compiler: its kernels run as plain Python.

This replaces a method of numba's dispatcher, which is why pyproject.toml bounds numba's version.
"""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np
from numba.extending import is_jitted

is_wanted = threading.Event()  # such as while another process compiles the first kernels
_MOST_ENTRIES = 2_500  # in a call's arrays. Python then takes less time than the compiler
_TINY = 400  # nodes and edges


@cache
def as_python(kernel: Any) -> Callable[..., Any]:
    """Return the kernel as plain Python, which also calls other kernels as plain Python.

    Fetching ahead changes no result.
    """
    function = inspect.unwrap(kernel)
    names = dict(function.__globals__, prefetch=lambda *_: None, count_bits=np.bitwise_count)
    names |= {
        name: as_python(names[name]) for name in function.__code__.co_names if is_jitted(names.get(name))
    }
    return np.errstate(all="ignore")(FunctionType(function.__code__, names, argdefs=function.__defaults__))


def _entries(argument: Any) -> int:
    return sum(map(_entries, argument)) if isinstance(argument, tuple) else int(np.size(argument))


@contextmanager
def for_one_use(nodes_and_edges: int) -> Iterator[None]:
    """Run a tiny graph's kernels as plain Python, in a program that ends soon after.

    That takes less time than numba needs to load them.
    """
    if nodes_and_edges <= _TINY:
        is_wanted.set()
    try:
        yield
    finally:
        is_wanted.clear()


def interpreted_at_first(kernel: Any) -> Any:
    if not is_jitted(kernel):  # with NUMBA_DISABLE_JIT
        return kernel
    compile_for = kernel._compile_for_args

    def choose(*arguments: Any) -> Any:
        """Return the kernel as plain Python if that is quicker for now, and otherwise compiled.

        numba calls this if it has no machine code for the arguments, and then calls what it returns.
        """
        if is_wanted.is_set() and _entries(arguments) <= _MOST_ENTRIES:
            return as_python(kernel)
        return compile_for(*arguments)

    kernel._compile_for_args = choose
    return kernel
