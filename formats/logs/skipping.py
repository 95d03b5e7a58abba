"""Leaving unread the parts of a log in which no row can pass its tests.

A folder's name, such as year=2023, gives a value, and Parquet notes each row group's least and greatest.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from nodelens.algorithms.errors import InputError
from nodelens.algorithms.runtime import progress
from nodelens.formats.large.chunks import Chunk
from nodelens.formats.large.dataset import Part
from nodelens.formats.large.parquet_pieces import ParquetPiece
from nodelens.formats.logs.plan import Plan, Test


class _Range(NamedTuple):
    least: Any
    greatest: Any
    is_constant: bool  # all rows have the one value, and none has a gap


def _noted_range(piece: ParquetPiece, column: str, metadata: pq.FileMetaData) -> _Range | None:
    paths = [metadata.schema.column(place).path for place in range(metadata.num_columns)]
    if column not in paths:  # it is nested
        return None
    noted = [metadata.row_group(group).column(paths.index(column)).statistics for group in piece.groups]
    if not all(one is not None and one.has_min_max for one in noted):
        return None
    least = min(one.min for one in noted)
    greatest = max(one.max for one in noted)
    may_have_gaps = isinstance(least, float) or any(one.null_count != 0 for one in noted)  # NaN is no null
    return _Range(least, greatest, least == greatest and not may_have_gaps)


def _range_of(part: Part, name: str, metadata: pq.FileMetaData | None) -> _Range | None:
    place = part.schema.get_field_index(name)
    if place >= len(part.sources):
        value = part.constants[place - len(part.sources)]
        return _Range(value, value, is_constant=True)
    if isinstance(part.piece, ParquetPiece):
        return _noted_range(part.piece, part.piece.columns[part.sources[place]], metadata)
    return None


def _keeps_the_order(test: Test, kind: pa.DataType) -> bool:
    """Return whether the test reads a greater cell as a greater value. It doesn't with dates as text."""
    is_number = pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)
    if not test.clock:
        return is_number and test.is_numeric
    if test.clock.beside or test.clock.options.zone:  # a zone's clock is put back each autumn
        return False
    if is_number:
        return test.clock.options.time_unit is not None
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind))


def _may_pass(part: Part, test: Test, plan: Plan, metadata: pq.FileMetaData | None) -> bool:
    ranges = {name: found for name in test.columns if (found := _range_of(part, name, metadata))}
    if len(ranges) < len(test.columns):
        return True
    with suppress(InputError, pa.ArrowException):  # reading the part says in which line something is wrong
        cells = {
            name: pa.array([one.least, one.greatest]).cast(part.schema.field(name).type)
            for name, one in ranges.items()
        }
        extremes = Chunk(pa.table(cells), "", np.ones(2, int), 0)
        if all(one.is_constant for one in ranges.values()):
            return bool(test.passing(extremes, plan.spelling).any())
        if _keeps_the_order(test, part.schema.field(test.column).type):
            return test.condition.may_pass_between(test.values_in(extremes, plan.spelling))
    return True


def parts_to_read(parts: Sequence[Part], plan: Plan) -> Sequence[Part]:
    """Return the parts in which a row may pass. If there is none, the first stands for the empty log."""
    if not plan.tests:
        return parts
    metadata_of = lru_cache(1)(pq.read_metadata)  # a file's parts come in a row
    kept = []
    for part in parts:
        progress.report()
        metadata = metadata_of(part.piece.path) if isinstance(part.piece, ParquetPiece) else None
        if all(_may_pass(part, test, plan, metadata) for test in plan.tests):
            kept.append(part)
    return kept or parts[:1]
