"""Where a pass over the chunks runs: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

from threadpoolctl import threadpool_limits

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.pool import in_order, map_lazily
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.large.dataset import Part

Work = Callable[[Chunk], Any]
Pass = Callable[[Work, Sequence[Part]], Iterator[Any]]  # yields each chunk's result, in order
_PATIENCE = 30  # seconds, for a scheduler and for its first worker


def on_threads(work: Work, parts: Sequence[Part]) -> Iterator[Any]:
    with threadpool_limits(1, "blas"):  # the chunks already fill the cores
        yield from map_lazily(lambda load: work(load()), (load for part in parts for load in part.loaders()))


def _whole_part(work: Work, part: Part) -> list[Any] | InputError:
    """Bad input is a result, since a worker would log it as a fault."""
    try:
        return [work(load()) for load in part.loaders()]
    except InputError as error:
        return error.detached()


def _on_cluster(client: Any, work: Work, parts: Sequence[Part]) -> Iterator[Any]:
    """Nothing is scattered, so the scheduler can make again whatever a lost worker held."""
    ahead = 2 * max(sum(client.nthreads().values()), 1)
    for results in in_order(lambda part: client.submit(_whole_part, work, part, pure=False), parts, ahead):
        if isinstance(results, InputError):
            raise results
        yield from results


@contextmanager
def workers(scheduler: str | None) -> Iterator[Pass]:
    if not scheduler:
        yield on_threads
        return
    try:
        from distributed import Client, KilledWorker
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
            yield partial(_on_cluster, client)
        except TimeoutError as error:
            raise InputError(f"The scheduler at {quote(scheduler)} has no worker.") from error
        except (KilledWorker, CancelledError, ModuleNotFoundError) as error:
            raise InputError(
                f"The cluster gave up. Has each worker nodelens, and enough memory? ({error})"
            ) from error
