"""The labelled table on its way to a file."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.large.chunks import Chunk, is_text, one_array
from nodelens.formats.tables.rows import Cells
from nodelens.formats.tables.spreadsheet_text import guard

SUFFIXES = (".csv", ".tsv", ".parquet")


def _bytes_of(cells: Cells) -> pa.Buffer:
    """Return all the cells' text, end to end."""
    _, offsets, data = cells.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]].tolist()
    return (data or pa.py_buffer(b""))[start:end]


def _quoted(cells: Cells, separator: str) -> Cells:
    marks = (separator, '"', "\r", "\n")
    text = _bytes_of(cells).to_pybytes()
    if not any(mark.encode() in text for mark in marks):
        return cells
    needy = pc.match_substring_regex(cells, "[" + "".join(rf"\x{{{ord(mark):x}}}" for mark in marks) + "]")
    return pc.if_else(
        needy, pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', ""), cells
    )


@dataclass(frozen=True)
class Output:
    separator: str  # "" for Parquet
    features: list[str]

    def _lines(self, columns: list[Cells]) -> pa.Buffer:
        """Return the columns as lines of CSV.

        Arrow's own writer would put every cell that was read as text in quotes.
        """
        *others, last = (_quoted(cells, self.separator) for cells in columns)
        ended = pc.binary_join_element_wise(last, "\r\n", "", null_handling="replace")
        return _bytes_of(pc.binary_join_element_wise(*others, ended, self.separator, null_handling="replace"))

    def _cells(self, column: pa.Array, name: str, decimal: str) -> Cells:
        try:
            cells = column.cast(pa.string())
        except pa.ArrowException as error:
            raise InputError(f"A text file can't hold the column {quote(name)}. Write Parquet.") from error
        if pa.types.is_floating(column.type):
            return pc.replace_substring(cells, ".", ",") if decimal == "," else cells
        return cells if name in self.features else guard(cells)

    def encoded(self, table: pa.Table, chunk: Chunk, values: Any) -> Any:
        """Return a chunk's table in the form that ``writing`` takes.

        In Parquet, features that were read as text become their ``values``.
        """
        if self.separator:
            columns = zip(map(one_array, table.columns), table.column_names, strict=True)
            return table.column_names, self._lines(
                [self._cells(*column, chunk.decimal) for column in columns]
            )
        for name, numbers in zip(self.features, values, strict=True):
            if is_text(table[name].type):
                table = table.set_column(
                    table.column_names.index(name), name, pa.array(numbers, from_pandas=True)
                )
        return table

    def _opened(self, path: Path, first: Any, files: ExitStack) -> Callable[[Any], Any]:
        if not self.separator:
            # Measurements seldom repeat, and the search for repeats would take most of the time.
            repeating = [field.name for field in first.schema if not pa.types.is_floating(field.type)]
            packing = {name: "snappy" if name in repeating else "none" for name in first.column_names}
            writer = pq.ParquetWriter(
                path, first.schema, use_dictionary=repeating, compression=packing, write_batch_size=65_536
            )
            return files.enter_context(writer).write_table
        file = files.enter_context(path.open("wb"))
        file.write(
            "\ufeff".encode() + self._lines([guard(pa.array([name])) for name in first[0]]).to_pybytes()
        )
        return lambda encoded: file.write(encoded[1])

    @contextmanager
    def writing(self, path: Path) -> Iterator[Callable[[Any], None]]:
        """Yield a function that appends an encoded chunk to the file.

        A chunk is written while the next is made.
        """
        with ExitStack() as files, ThreadPoolExecutor(1, "nodelens-writer") as thread:
            write: Callable[[Any], Any] | None = None
            pending: Future[Any] = thread.submit(int)

            def append(encoded: Any) -> None:
                nonlocal write, pending
                write = write or self._opened(path, encoded, files)
                pending.result()
                pending = thread.submit(write, encoded)

            yield append
            pending.result()
