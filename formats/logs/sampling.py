"""A few of a log's rows, from its start or from all over it."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from nodelens.formats.large.chunks import Chunk
from nodelens.formats.large.dataset import Dataset, Part
from nodelens.formats.logs.cells import without_headers

_PARTS = 16
_CELLS_A_PART = 15_000


def first_chunk(part: Part) -> Chunk:
    """Return the part's first chunk, without any row in which a cell repeats the header."""
    chunk = next(part.loaders())()
    for name in chunk.table.column_names:
        chunk = without_headers(chunk, [name])
    return chunk


def rows_from_all_over(dataset: Dataset, names: Sequence[str] = ()) -> pa.Table:
    """Return evenly spread rows, of these columns and the first, or else of all."""
    names = [dataset.schema.names[0], *names] if names else dataset.schema.names  # one must be in the files
    parts = dataset.parts
    tables = []
    for part in (*parts[: -1 : 1 + len(parts) // _PARTS], parts[-1]):
        table = first_chunk(part.only(names)).table
        tables.append(
            table.take(np.arange(0, len(table), 1 + len(table) * table.num_columns // _CELLS_A_PART))
        )
    return pa.concat_tables(tables)
