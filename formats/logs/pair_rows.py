"""Fetching the rows that some records of a summed log stand for."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_lazily
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.logs.cells import keys_in
from nodelens.formats.logs.log import new_scratch
from nodelens.formats.logs.opening import Summed
from nodelens.formats.logs.planning import start_of
from nodelens.formats.logs.skipping import parts_to_read
from nodelens.formats.options import ReadReport


class Fetched(NamedTuple):
    rows: pd.DataFrame  # the first ones, as the log has them
    count: int  # type: ignore[assignment]


def _keys(chunk: Chunk, names: list[str], rows: Array) -> list[tuple[object, ...]]:
    return list(zip(*(keys_in(chunk, name).take(rows).to_pylist() for name in names), strict=True))


def _with_keys(chunk: Chunk, names: list[str], keys: set[tuple[object, ...]]) -> Chunk:
    """Return the rows that have one of these keys. Arrow first narrows them down, a column at a time."""
    for name, values in zip(names, zip(*keys, strict=True), strict=True):
        column = keys_in(chunk, name)
        chunk = chunk.only(pc.is_in(column, pa.array(values, column.type)).to_numpy(zero_copy_only=False))
    return chunk.only(
        np.array([key in keys for key in _keys(chunk, names, np.arange(len(chunk.lines)))], bool)
    )


def rows_of_records(summed: Summed, first_rows: Array) -> Fetched:
    """Return all the rows that have the same ends as these first rows of records.

    The ends are taken from those rows, since a node's id may be spelled otherwise by now.
    """
    with new_scratch() as scratch:
        with progress.aside():
            start = start_of(summed.log, summed.options, ReadReport(), Path(scratch))
            plan = start.plan()
            parts = parts_to_read(start.dataset.parts, plan)
        names = [name for role, name in plan.keys.items() if role != "kind"]
        tasks = ((part, load) for part in parts for load in part.loaders())
        keys: set[tuple[object, ...]] = set()
        found = [start.dataset.schema.empty_table()]
        count = 0
        for part, chunk in map_lazily(lambda task: (task[0], task[1]()), tasks):
            progress.report(part.number / len(start.dataset.parts))
            keys.update(
                _keys(chunk, names, np.flatnonzero(np.isin(chunk.lines, first_rows - part.lines_before)))
            )
            if keys:
                rows = plan.rows_passing(_with_keys(chunk, names, keys)).table
                found.append(rows.slice(0, max(limits.FETCHED_ROWS - count, 0)))
                count += len(rows)
    return Fetched(pa.concat_tables(found).to_pandas(ignore_metadata=True), count)
