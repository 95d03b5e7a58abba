"""A large Parquet file as runs of row groups."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nodelens.algorithms import limits
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.storage.failures import unreadable

CHUNK_CELLS = 2_000_000


@dataclass(frozen=True)
class ParquetPiece:
    path: Path
    file: str
    groups: list[int]
    first_row: int
    rows: int
    columns: list[str]

    @property
    def last_line(self) -> int:
        return self.first_row + self.rows - 1

    def only(self, places: Sequence[int]) -> Self:
        return replace(self, columns=[self.columns[place] for place in places])

    def loaders(self, order: int) -> Iterator[Callable[[], Chunk]]:
        """Yield a function for each batch of rows, which returns it as a chunk.

        A row group may be of any size, so it is streamed.
        """
        done = 0
        try:
            with pq.ParquetFile(self.path, buffer_size=1 << 20, pre_buffer=False) as file:
                for batch in file.iter_batches(CHUNK_CELLS // len(self.columns), self.groups, self.columns):
                    rows = self.first_row + done + np.arange(len(batch))
                    yield partial(Chunk, pa.Table.from_batches([batch]), self.file, rows, order + done)
                    done += len(batch)
        except (pa.ArrowException, OSError) as error:
            raise unreadable(f"{self.file}: The Parquet file", error) from error


def parquet_pieces(path: Path, name: str) -> tuple[list[ParquetPiece], pa.Schema]:
    try:
        metadata, schema = pq.read_metadata(path), pq.read_schema(path)
    except (pa.ArrowException, OSError) as error:
        raise unreadable(f"{name}: The Parquet file", error) from error
    limits.check("columns", metadata.num_columns, limits.COLUMNS)
    pieces = []
    groups = []
    first = 1
    rows = 0
    for group in range(metadata.num_row_groups):
        groups.append(group)
        rows += metadata.row_group(group).num_rows
        if rows * metadata.num_columns >= CHUNK_CELLS or (rows and group == metadata.num_row_groups - 1):
            pieces.append(ParquetPiece(path.resolve(), name, groups, first, rows, schema.names))
            groups = []
            first = first + rows
            rows = 0
    return pieces, schema
