"""Fetching the rows that some records of a summed log stand for."""

from dataclasses import replace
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
from nodelens.formats.logs import steps
from nodelens.formats.logs.cells import keys_in
from nodelens.formats.logs.log import new_scratch
from nodelens.formats.logs.opening import Summed
from nodelens.formats.logs.plan import Plan
from nodelens.formats.logs.planning import start_of
from nodelens.formats.logs.skipping import parts_to_read
from nodelens.formats.logs.steps import Step
from nodelens.formats.options import ReadReport


class Fetched(NamedTuple):
    rows: pd.DataFrame  # the first ones, as the log has them
    count: int  # type: ignore[assignment]


def _with_values(chunk: Chunk, names: list[str], keys: set[tuple[object, ...]]) -> Chunk:
    """Return the rows that may have such keys. Arrow narrows them down quickly, a column at a time."""
    for name, values in zip(names, zip(*keys, strict=True), strict=True):
        column = keys_in(chunk, name)
        chunk = chunk.only(pc.is_in(column, pa.array(values, column.type)).to_numpy(zero_copy_only=False))
    return chunk


def _groups(chunk: Chunk, plan: Plan, step: Step, lines_before: int) -> list[tuple[object, ...]]:
    """Return for each row what it shares with the others in its sum. Its keys come first."""
    rows, _ = replace(plan, weighing=None).rows_of(chunk, lines_before)
    columns = [rows[role] for role in plan.keys]
    if step == steps.EXACT:
        columns.append(rows["first"])
    elif step != steps.ALL:
        columns += [steps.step_of_each(rows[role], step) for role in plan.clocks]
    return list(zip(*(column.to_pylist() for column in columns), strict=True))


def rows_of_records(summed: Summed, first_rows: Array) -> Fetched:
    """Return the rows that were summed together with these first rows of records.

    Their ends, kinds and steps are taken from those rows, since a record may have been edited by now.
    """
    with new_scratch() as scratch:
        with progress.aside():
            start = start_of(summed.log, summed.options, ReadReport(), Path(scratch))
            plan = start.plan()
            parts = parts_to_read(start.dataset.parts, plan)
        step: Step = steps.ALL
        if plan.clocks:
            step = steps.checked_step(summed.choices["step"], plan.clocks["time"].has_dates)
        names = list(plan.keys.values())
        tasks = ((part, load) for part in parts for load in part.loaders())
        groups: set[tuple[object, ...]] = set()
        found = [start.dataset.schema.empty_table()]
        count = 0
        # No row of a sum comes before its first, so one pass is enough.
        for part, chunk in map_lazily(lambda task: (task[0], task[1]()), tasks):
            progress.report(part.number / len(start.dataset.parts))
            if (is_first := np.isin(chunk.lines, first_rows - part.lines_before)).any():
                groups.update(_groups(chunk.only(is_first), plan, step, part.lines_before))
            if not groups:
                continue
            chunk = plan.rows_passing(_with_values(chunk, names, {one[: len(names)] for one in groups}))
            if len(chunk.table):
                own = _groups(chunk, plan, step, part.lines_before)
                rows = chunk.only(np.array([one in groups for one in own])).table
                found.append(rows.slice(0, max(limits.FETCHED_ROWS - count, 0)))
                count += len(rows)
    return Fetched(pa.concat_tables(found).to_pandas(ignore_metadata=True), count)
