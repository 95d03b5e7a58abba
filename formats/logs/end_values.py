"""A log's columns that describe an end, such as a station's name. The nodes get them, as they do in memory.

The first rows suggest which those are. A pass of their own then finds every value that each end has.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records
from nodelens.formats.large.chunks import one_array
from nodelens.formats.logs.planning import Start
from nodelens.formats.logs.summing import Passes, Queries
from nodelens.formats.source import Source
from nodelens.formats.tables.attributes import describing
from nodelens.formats.tables.typed_rows import rows_from_frame
from nodelens.formats.tables.values import typed_column

_ENDS = ("source", "target")
_TELLING_RECORDS = 50_000  # with repeats enough to show that a value goes with its node


class EndValues(NamedTuple):
    end: str  # one of _ENDS
    keys: pa.Array  # the cells of that end
    values: pd.Series  # one for each


def _typed(cells: pa.ChunkedArray, name: str, start: Start) -> pd.Series:
    is_whole = pa.types.is_integer(cells.type)
    rows = rows_from_frame(cells.to_pandas(integer_object_nulls=is_whole).to_frame(name)).take(slice(1, None))
    if separator := start.dataset.separator:
        rows = replace(rows, cells=pc.utf8_trim_whitespace(rows.cells), typed=(), separator=separator)
    options = replace(start.options, decimal=start.spelling.decimal)
    return typed_column(rows, 0, name, Source("", options=options))


def values_at_ends(start: Start, passes: Passes) -> dict[str, EndValues]:
    """Return those of the suggested columns in which no end has two values, by name."""
    ends = {
        name: end for name, end in start.report.end_columns.items() if name in start.report.offered["source"]
    }
    if not ends:
        return {}
    aliases = {name: f"value{place}" for place, name in enumerate(ends)}
    groups = [", ".join([end, *(aliases[name] for name in ends if ends[name] == end)]) for end in _ENDS]
    most = 2 * limits.NODES
    queries = Queries(
        f"SELECT grouping(source) AS side, {', '.join(groups)} FROM log "
        f"GROUP BY GROUPING SETS (({groups[0]}), ({groups[1]})) LIMIT {most + 1:d}",
        f"SELECT DISTINCT * FROM log LIMIT {most + 1:d}",
    )
    keys = {end: passes.plan.keys[end] for end in _ENDS} | {
        aliases[name]: start.column(name) for name in ends
    }
    table = replace(passes, plan=replace(passes.plan, keys=keys, clocks={}, weighing=None)).run(queries).table
    if len(table) > most:  # so they vary from row to row after all
        return {}
    found = {}
    for name, end in ends.items():
        own = table.filter(pc.equal(table["side"], _ENDS.index(end))).filter(pc.field(end).is_valid())
        cells = one_array(own[end]).dictionary_encode()
        values = describing(
            _typed(own[aliases[name]], name, start), cells.indices.to_numpy(), len(cells.dictionary)
        )
        if values is not None:
            found[name] = EndValues(end, cells.dictionary, values)
    return found


def records_with(
    found: dict[str, EndValues], sums: pa.Table, ends: tuple[Array, Array], places: Array
) -> Records:
    """Return some records with those columns, among which each node has one for each end that it is.

    ``places`` has each record's row in the sums.
    """
    is_kept = np.arange(len(places)) < _TELLING_RECORDS
    for nodes in ends:
        is_kept |= ~pd.Index(nodes).duplicated()
    data = {}
    for name, (end, keys, values) in found.items():
        owners = pc.index_in(sums[end].take(places[is_kept]), keys)
        data[name] = values.iloc[owners.to_numpy()].reset_index(drop=True)
    return Records(ends[0][is_kept], ends[1][is_kept], pd.DataFrame(data))
