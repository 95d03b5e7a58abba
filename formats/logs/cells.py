"""A chunk's columns as ids, numbers and times, by the same rules as a file that is read into memory."""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.times.dates import in_utc
from nodelens.formats.large.chunks import Chunk, is_text, one_array
from nodelens.formats.options import ReadOptions
from nodelens.formats.source import Source
from nodelens.formats.tables.values import amounts
from nodelens.formats.values.timing import with_times


def without_headers(chunk: Chunk, names: list[str]) -> Chunk:
    """Return the chunk without rows that repeat these columns' names, as files do that were joined."""
    if not all(is_text(chunk.table[name].type) for name in names):
        return chunk
    is_header = reduce(pc.and_, (pc.equal(chunk.table[name], name) for name in names))
    return chunk.only(~is_header.fill_null(False).to_numpy())


def keys_in(chunk: Chunk, name: str) -> pa.Array:
    """Return a column by which rows are grouped. Numbers stay numbers, which is far quicker."""
    cells = one_array(chunk.table[name])
    is_plain = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type) or is_text(cells.type)
    return cells if is_plain else cells.cast(pa.string())


def numbers_in(chunk: Chunk, name: str, options: ReadOptions, noun: str, like: str = "") -> Array:
    """Return a column as floats, with NaN for a gap.

    ``like`` is a cell from the log's start. It is read with them, so that they can't be in another currency.
    """
    cells = one_array(chunk.table[name])
    if not (is_text(cells.type) or pa.types.is_dictionary(cells.type)):
        values = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        if (is_infinite := np.isinf(values)).any():
            raise InputError(f"The {noun} is infinite.", int(chunk.lines[is_infinite.argmax()]))
        return values
    texts = pa.concat_arrays([chunk.texts(name), pa.array([like])])
    source = Source(chunk.file, options=options)
    return amounts(texts, np.r_[chunk.lines, 1], source, options.separator or "", noun)[:-1]


def untimed(chunk: Chunk, name: str) -> pd.Series:
    """Return a column of times as dates or numbers if it has that type, and otherwise as text."""
    cells = one_array(chunk.table[name])
    if pa.types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("us"))
    elif pa.types.is_decimal(cells.type):
        cells = cells.cast(pa.float64())
    elif not (
        pa.types.is_timestamp(cells.type)
        or pa.types.is_integer(cells.type)
        or pa.types.is_floating(cells.type)
    ):
        cells = cells.cast(pa.string())
        with suppress(pa.ArrowInvalid):
            cells[:1].cast(pa.int64())  # fails early for dates
            cells = cells.cast(pa.int64())
    return cells.to_pandas()


@dataclass(frozen=True)
class Clock:
    """How a column of times is read. The log's start settles that for all its chunks."""

    column: str
    beside: tuple[str, ...]  # the columns that may complete it, such as the time of day
    options: ReadOptions
    has_dates: bool
    how: str  # what was assumed, for a note

    def times_in(self, chunk: Chunk) -> pd.Series:
        """Return dates in UTC, or floats."""
        data = pd.DataFrame({name: untimed(chunk, name) for name in (self.column, *self.beside)}, copy=False)
        if not data[self.column].count():
            return pd.Series(index=data.index, dtype="datetime64[us, UTC]" if self.has_dates else float)
        source = Source(chunk.file, options=self.options)
        ends = np.zeros(len(data), np.int32)
        timed = with_times(
            Records(ends, ends, data),
            Roles(time=self.column),
            False,
            source,
            lambda row: int(chunk.lines[row]),
        )
        times = timed.records.data[timed.roles.time]
        if times.dtype.kind not in ("M" if self.has_dates else "iuf"):
            raise InputError(
                f"From here on, {quote(self.column)} doesn't hold times like those at the start of the log.",
                int(chunk.lines[0]),
            )
        return in_utc(times).dt.as_unit("us") if self.has_dates else times.astype(float)
