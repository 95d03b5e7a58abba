"""Grouping a stream of rows with DuckDB, which goes to disk with what doesn't fit in memory.

Nothing of the user's enters its SQL: the columns have names of ours, and the rows come through Arrow.
"""

import itertools
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import pyarrow as pa

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import THREADS
from nodelens.formats.logs.log import full_disk, new_scratch

_GLANCE = 0.2  # seconds between two reports
_MEMORY_A_THREAD = 250_000_000  # DuckDB runs out with much less


class _Feed:
    """The tables as one stream. DuckDB reads it on threads of its own, which would garble an error."""

    def __init__(self, tables: Iterator[tuple[pa.Table, float]]) -> None:
        first = next(tables)
        self._tables = itertools.chain([first], tables)
        self._schema = first[0].schema
        self.done = 0.0
        self.is_stopped = False
        self.error: Exception | None = None

    def _check(self, _done: float | None) -> None:
        if self.is_stopped:
            raise progress.Cancelled

    def _next(self) -> tuple[pa.Table, float] | None:
        with progress.listening(self._check):  # the next table may be a long wait on a cluster
            return next(self._tables, None)

    def _batches(self) -> Iterator[pa.RecordBatch]:
        try:
            while found := self._next():
                table, self.done = found
                yield from table.to_batches()
        except Exception as error:
            self.error = error
            raise

    def stream(self) -> object:
        # DuckDB would put a scanner around a reader, which reads ahead without a bound.
        return pa.RecordBatchReader.from_batches(self._schema, self._batches()).__arrow_c_stream__()


def grouped(tables: Iterator[tuple[pa.Table, float]], query: str, threads: int = THREADS) -> pa.Table:
    """Return the result of a query of the table "log".

    Each piece of that comes with the share done so far.
    """
    import duckdb  # slow to import

    feed = _Feed(tables)
    memory = limits.LOG_MEMORY_BYTES * threads // THREADS
    with new_scratch() as scratch, ThreadPoolExecutor(1) as thread:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "threads": max(1, min(threads, memory // _MEMORY_A_THREAD)),
            "memory_limit": f"{max(memory, _MEMORY_A_THREAD)}B",
            "temp_directory": scratch,
            "preserve_insertion_order": False,
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
        }
        with duckdb.connect(config=settings) as database:
            database.execute("SET enable_progress_bar = false")
            database.from_arrow(feed.stream()).create_view("log")
            result = thread.submit(lambda: database.sql(query).to_arrow_table())
            try:
                while not wait([result], _GLANCE).done:
                    progress.report(feed.done)
                return result.result()
            except (duckdb.Error, OSError) as error:
                raise feed.error or _in_words(error) from None
            finally:
                feed.is_stopped = True
                while not result.done():
                    database.interrupt()
                    wait([result], _GLANCE)


def _in_words(error: Exception) -> Exception:
    said = str(error)
    if re.search("max_temp_directory_size|IO Error", said):
        return full_disk("the disk is full, or can't be written")
    if "Out of Memory" in said:
        return InputError(
            f"Summing the log needs more memory, and {limits.in_words(limits.LOG_MEMORY_BYTES)}."
        )
    return error
