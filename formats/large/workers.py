"""Where a pass over the chunks runs: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from itertools import chain
from typing import Any

from threadpoolctl import threadpool_limits

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import in_order, map_lazily
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.large.dataset import Part

Work = Callable[[Chunk], Any]
Pass = Callable[[Work, Sequence[Part]], Iterator[Any]]  # yields each chunk's result, in order
_PATIENCE = 30  # seconds, for a scheduler and for a worker while it has none
_GLANCE = 1  # seconds between two chances to cancel


def on_threads(work: Work, parts: Sequence[Part]) -> Iterator[Any]:
    with threadpool_limits(1, "blas"):  # the chunks already fill the cores
        yield from map_lazily(lambda load: work(load()), (load for part in parts for load in part.loaders()))


def _whole_part(work: Work, part: Part) -> list[Any]:
    return [work(load()) for load in part.loaders()]


def _result_or_error(work: Callable[[Any], Any], piece: Any) -> Any:
    """Return the work's result, or else the error in its input, which a worker would log as a fault."""
    try:
        return work(piece)
    except InputError as error:
        return error.detached()


class _Task:
    """A future that can be cancelled, and gives up without a worker, where Dask's own would wait for ever."""

    def __init__(self, client: Any, work: Callable[[Any], Any], piece: Any) -> None:
        self._client = client
        self._future = client.submit(_result_or_error, work, piece, pure=False)

    def cancel(self) -> None:
        self._future.cancel()

    def result(self) -> Any:
        while True:
            with suppress(TimeoutError):
                self._future.exception(_GLANCE)  # waits, and doesn't raise the task's own errors
            if self._future.done():
                return self._future.result()
            progress.report()
            self._client.wait_for_workers(1, _PATIENCE)


def _check_installs(client: Any, scheduler: str) -> None:
    """Raise InputError if the scheduler or a worker lacks nodelens.

    A worker that can't unpack a task leaves without a word. A lambda travels whole, so any can run it.
    """
    has_it = lambda: find_spec("nodelens") is not None  # noqa: E731
    for address, found in {scheduler: client.run_on_scheduler(has_it), **client.run(has_it)}.items():
        if not found:
            raise InputError(
                f"Dask at {quote(address)} lacks nodelens. Install it for the scheduler and for each worker."
            )


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self.threads = max(sum(client.nthreads().values()), 1)

    def map(self, work: Callable[[Any], Any], pieces: Sequence[Any]) -> Iterator[Any]:
        """Yield the work's result for each piece, in order.

        Nothing is scattered, so the scheduler can make again whatever a lost worker held.
        """
        for result in in_order(partial(_Task, self._client, work), pieces, 2 * self.threads):
            if isinstance(result, InputError):
                raise result
            yield result

    def over_chunks(self, work: Work, parts: Sequence[Part]) -> Iterator[Any]:
        return chain.from_iterable(self.map(partial(_whole_part, work), parts))


@contextmanager
def cluster_at(scheduler: str) -> Iterator[Cluster]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError, FutureCancelledError
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise InputError(
            "A scheduler needs Dask. Install nodelens with its extra: pip install '.[scale]'"
        ) from error
    try:
        client = Client(scheduler, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {quote(scheduler)}.") from error
    with client:
        try:
            client.wait_for_workers(1, _PATIENCE)
            _check_installs(client, scheduler)
            yield Cluster(client)
        except TimeoutError as error:
            raise InputError(f"The scheduler at {quote(scheduler)} has no worker.") from error
        except (OSError, ClosedClientError, FutureCancelledError) as error:
            if client.status == "running" and not isinstance(error, CommClosedError | CancelledError):
                raise
            raise InputError(f"The connection to the scheduler at {quote(scheduler)} was lost.") from error
        except (KilledWorker, CancelledError, ModuleNotFoundError) as error:
            raise InputError(
                f"The cluster gave up. Has each worker nodelens, and enough memory? ({error})"
            ) from error


@contextmanager
def workers(scheduler: str | None) -> Iterator[Pass]:
    if not scheduler:
        yield on_threads
        return
    with cluster_at(scheduler) as cluster:
        yield cluster.over_chunks
