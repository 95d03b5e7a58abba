"""The user's files as they came. They are kept with the work, compressed."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.assembling import parts_of
from nodelens.formats.logs.database import Query
from nodelens.formats.logs.log import Log, first_rows
from nodelens.formats.options import ReadOptions
from nodelens.formats.source import Source
from nodelens.formats.stacking import columns_of

PASTED = "Pasted text"
_START = 100  # bytes


class Packed(NamedTuple):
    content: bytes  # in the Zstandard format
    size: int  # unpacked


class FileLeftOut(InputError):
    """The work names a file, but was saved without it."""


class SourceFile:
    """A file's name and its content. That is fetched once, so a later change on disk changes nothing here.

    Without either ``fetch`` or ``packed`` it only stands for a file, as in a recipe that is saved alone.
    """

    def __init__(
        self,
        name: str,
        fetch: Callable[[], Source] | None = None,
        packed: Packed | None = None,
        columns: tuple[str, ...] | None = None,
        query: Query | None = None,
    ) -> None:
        self.name = name
        self.query = query  # if it holds the result of one
        self._fetch = fetch
        self._packed = packed
        self._columns = columns
        self._lock = threading.Lock()

    @classmethod
    def at(cls, path: Path) -> "SourceFile":
        return cls(path.name, partial(Source.load, path))

    @property
    def is_present(self) -> bool:
        return bool(self._fetch or self._packed)

    @property
    def packed(self) -> Packed:
        if not self._packed:
            self.load()
        assert self._packed
        return self._packed

    def load(self) -> Source:
        with self._lock:
            if self._fetch:
                data = self._fetch().data
                self._packed = Packed(pa.compress(data, "zstd", asbytes=True), len(data))
                self._fetch = None
                return Source(self.name, data)
        if not self._packed:
            raise FileLeftOut(f"It needs the file {quote(self.name)}, which was not saved with it.")
        content, size = self._packed
        limits.check("bytes in the file", size, limits.FILE_BYTES)
        try:
            return Source(self.name, pa.decompress(content, size, "zstd", asbytes=True))
        except (OSError, ValueError) as error:
            raise InputError(f"The saved copy of {quote(self.name)} is damaged.") from error

    def peek(self) -> Source:
        """Return its content without keeping a copy, for a reading that is done only once."""
        return self._fetch() if self._fetch else self.load()

    def start(self) -> Source:
        """Return only its first bytes, by which a kind of file is recognised."""
        with pa.CompressedInputStream(pa.BufferReader(self.packed.content), "zstd") as stream:
            return Source(self.name, stream.read(_START))

    @property
    def columns(self) -> tuple[str, ...]:
        """Return the names of its columns if it is one table.

        A newer version of it is recognised by those.
        """
        if self._columns is None:
            parts = parts_of([self.load()], ReadOptions())
            found = columns_of(parts[0], ReadOptions()) if len(parts) == 1 else None
            self._columns = found.names if found else ()
        return self._columns

    def renamed(self, name: str) -> "SourceFile":
        return SourceFile(name, self._fetch, self._packed, self._columns, self.query)

    def left_out(self, is_a_node_table: bool) -> "SourceFile":
        """Return what stands for it where its rows must not go."""
        columns = self.columns if is_a_node_table else ()
        return SourceFile(self.name, columns=columns)


class LogFile(SourceFile):
    """A log that is not yet summed. Its content is only its first rows, by which it is recognised.

    ``Reading.summed`` puts the graph of its sums in its place, so it is never saved.
    """

    def __init__(self, log: Log, query: Query | None = None) -> None:
        super().__init__(log.name, partial(first_rows, *log.files[0]), query=query)
        self.log = log
