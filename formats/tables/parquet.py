"""Parquet: a table whose columns have types."""

from typing import BinaryIO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.formats.source import Source
from nodelens.formats.storage.failures import unreadable
from nodelens.formats.tables import saving
from nodelens.formats.tables.arrow_tables import read_parquet
from nodelens.formats.tables.typed_rows import rows_from_frame

START = b"PAR1\x15"


def tables(source: Source) -> list[Source]:
    try:
        table = read_parquet(source.data, limits.COLUMNS, limits.TABLE_CELLS)
        whole = {kind: pd.Int64Dtype() for kind in (pa.int8(), pa.int16(), pa.int32(), pa.int64())}
        frame = table.to_pandas(types_mapper=whole.get)
    except InputError:
        raise
    except Exception as error:  # pandas' own metadata can be damaged in any way
        raise unreadable("The Parquet file", error) from error
    if frame.index.names != [None] or not isinstance(frame.index, pd.RangeIndex):
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    return [Source(source.name, rows=rows_from_frame(frame), container=source.container)]


def _write(table: pd.DataFrame, file: BinaryIO) -> None:
    mixed = [name for name, column in table.items() if column.dtype == object]
    pq.write_table(
        pa.Table.from_pandas(table.astype(dict.fromkeys(mixed, "str")), preserve_index=False), file
    )


def write_edges(graph: Graph, file: BinaryIO) -> None:
    if "" in graph.ids:
        raise InputError("A table would not keep an empty id. Write JSON or GraphML.")
    _write(saving.edge_table(graph), file)


def write_nodes(graph: Graph, file: BinaryIO) -> None:
    _write(saving.node_table(graph), file)
