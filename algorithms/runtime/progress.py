"""How a long computation tells its caller how far it is, and learns that it should stop."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[float | None], None]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Cancelled(Exception):
    """Raised by a listener to stop the computation that reports to it."""


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send every report made inside the block to ``listener``."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(fraction: float | None = None) -> None:
    """Say how much is done, or with None only give the listener a chance to cancel."""
    listener = _listener.get()
    if listener:
        listener(fraction)


@contextmanager
def stage(start: float, end: float) -> Iterator[None]:
    """Count the block's own 0 to 1 as the part of the whole from ``start`` to ``end``."""
    outer = _listener.get()

    def rescale(fraction: float | None) -> None:
        if not outer:
            return
        if fraction is None:
            outer(None)
        else:
            outer(start + fraction * (end - start))

    with listening(rescale):
        report(0)
        yield


def part(done: int, count: int) -> AbstractContextManager[None]:
    """Return the stage of one among ``count`` equal parts, of which ``done`` are finished."""
    return stage(done / count, (done + 1) / count)


@contextmanager
def only_forward() -> Iterator[None]:
    """Ignore a report that is behind an earlier one, as when the block's jobs each count from 0."""
    outer = _listener.get()
    furthest = 0.0

    def hold(fraction: float | None) -> None:
        nonlocal furthest
        furthest = max(furthest, fraction or 0)
        if outer:
            outer(furthest)

    with listening(hold):
        yield


@contextmanager
def aside() -> Iterator[None]:
    """Let the block be cancelled, but ignore its own progress, which says nothing about the whole."""
    outer = _listener.get()

    def only_check_for_cancel(_fraction: float | None) -> None:
        if outer:
            outer(None)

    with listening(only_check_for_cancel):
        yield
