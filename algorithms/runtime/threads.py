"""Keeps scikit-learn to the thread that calls it.

Its OpenMP threads spin while they wait for each other, so on a busy machine two take many times as long as
one.
"""

from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _openmp() -> ThreadpoolController:
    import sklearn  # noqa: F401 (slow to import, and it loads the library that is to be limited)

    return ThreadpoolController().select(user_api="openmp")


def one_thread() -> AbstractContextManager[object]:
    """Return a block in which OpenMP has one thread. Other threads of the program keep their own number."""
    return _openmp().limit(limits=1)
