"""The one thread pool on which all kernels run in chunks."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import Generic, Protocol, TypeVar

from nodelens.algorithms.runtime import progress

_Chunk = TypeVar("_Chunk")
_Result = TypeVar("_Result")
_Promised = TypeVar("_Promised", covariant=True)

THREADS = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lower_priority() -> None:
    """Lower the priority of this thread, so that a server answers promptly while kernels fill the cores.

    Only Linux ranks threads singly.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            os.nice(5)


_pool = ThreadPoolExecutor(THREADS, "nodelens-kernel", lower_priority)


class _Pending(Protocol[_Promised]):
    def cancel(self) -> object: ...

    def result(self) -> _Promised: ...


class _Piece(Generic[_Result]):
    """Work that its caller takes back, if the pool is too busy with others' to have begun it."""

    def __init__(self, work: Callable[[], _Result]) -> None:
        self._work = work
        try:
            self._queued = _pool.submit(work)
        except RuntimeError as error:
            if "shutdown" not in str(error):
                raise
            raise progress.Cancelled from None  # the program is ending, as after Ctrl+C

    def cancel(self) -> bool:
        return self._queued.cancel()

    def result(self) -> _Result:
        return self._work() if self._queued.cancel() else self._queued.result()


def in_order(
    submit: Callable[[_Chunk], _Pending[_Result]], chunks: Iterable[_Chunk], ahead: int
) -> Iterator[_Result]:
    """Yield each chunk's result in order, with at most ``ahead`` chunks under way."""
    queued: deque[_Pending[_Result]] = deque()
    try:
        for chunk in chunks:
            queued.append(submit(chunk))
            if len(queued) >= ahead:
                yield queued.popleft().result()
        while queued:
            yield queued.popleft().result()
    finally:
        for future in queued:
            future.cancel()


def map_lazily(work: Callable[[_Chunk], _Result], chunks: Iterable[_Chunk]) -> Iterator[_Result]:
    """Do as ``map_chunks`` does, for chunks that are made as they are needed, and without progress."""
    return in_order(lambda chunk: _Piece(partial(work, chunk)), chunks, 2 * THREADS)


def map_chunks(work: Callable[[_Chunk], _Result], chunks: Sequence[_Chunk]) -> Iterator[_Result]:
    """Yield ``work(chunk)`` in order, reporting progress.

    Few chunks are queued at a time, so callers take turns and a cancelled one stops soon. Results come in
    order so that sums of them don't depend on the number of threads.
    """
    if len(chunks) == 1:
        progress.report()
        yield work(chunks[0])
        return
    progress.report(0)
    for done, result in enumerate(map_lazily(work, chunks), 1):
        yield result
        if done < len(chunks):
            progress.report(done / len(chunks))


def map_jobs(
    work: Callable[[_Chunk], _Result], chunks: Sequence[_Chunk], at_once: int = THREADS
) -> Iterator[_Result]:
    """Do as ``map_chunks`` does, for long pieces of work, which can be cancelled on their way."""
    with progress.aside():
        cancellable = copy_context()

    def run(chunk: _Chunk) -> _Result:
        return cancellable.copy().run(work, chunk)

    if at_once > 1:
        results = in_order(lambda chunk: _Piece(partial(run, chunk)), chunks, at_once)
    else:
        results = map(run, chunks)
    for done, result in enumerate(results, 1):
        yield result
        progress.report(done / len(chunks))


def side_by_side(works: Sequence[Callable[[], _Result]]) -> list[_Result]:
    """Run brief pieces of work at the same time, and return their results in order.

    The caller does the pieces that the pool hasn't begun, so it waits in no queue.
    """
    pieces = [_Piece(work) for work in works[1:]]
    return [works[0](), *[piece.result() for piece in reversed(pieces)][::-1]]


def spans(count: int, size: int) -> list[tuple[int, int]]:
    """Cut 0..count into consecutive (start, end) pairs of at most ``size``."""
    size = max(size, 1)
    return [(start, min(start + size, count)) for start in range(0, count, size)]
