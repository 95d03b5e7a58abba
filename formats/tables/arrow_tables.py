"""A Parquet file as an Arrow table, once it is known to be within the limits."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nodelens.algorithms import limits


def _spelled_out(column: pa.ChunkedArray) -> int:
    chunks = column.chunks if pa.types.is_dictionary(column.type) else ()
    return sum(
        pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0 for cells in chunks
    )


def _check_size(data: bytes, metadata: pq.FileMetaData) -> None:
    """Raise InputError if the table would take too many bytes once it is read.

    A text is stored once for all the rows that have it, so a small file can spell out to any size. This asks
    for no column chunk's metadata: where that is damaged, Arrow aborts the whole process.
    """
    columns = map(metadata.schema.column, range(metadata.num_columns))
    texts = [column.path for column in columns if column.physical_type == "BYTE_ARRAY"]
    file = pq.ParquetFile(pa.BufferReader(data), metadata=metadata, read_dictionary=texts)
    size = 0
    for group in range(metadata.num_row_groups):
        size += metadata.row_group(group).total_byte_size
        limits.check("bytes in the table", size, limits.PARQUET_BYTES)
        for name in texts:
            with suppress(OSError, NotImplementedError):  # DELTA encodings, which have no dictionary
                size += sum(map(_spelled_out, file.read_row_group(group, [name]).columns))
    limits.check("bytes in the table", size, limits.PARQUET_BYTES)


def checked_parquet(data: bytes, most_columns: int, most_cells: int) -> pq.ParquetFile:
    file = pq.ParquetFile(pa.BufferReader(data))
    rows = file.metadata.num_rows
    columns = file.metadata.num_columns
    limits.check("rows", rows, limits.EDGES)
    limits.check("columns", columns, most_columns)
    limits.check("cells (rows × columns)", rows * columns, most_cells)
    _check_size(data, file.metadata)
    return file


def read_parquet(data: bytes, most_columns: int, most_cells: int) -> pa.Table:
    """Return the table in a Parquet file. A damaged one raises whatever Arrow makes of it."""
    table = checked_parquet(data, most_columns, most_cells).read()
    table.validate(full=True)
    return table
