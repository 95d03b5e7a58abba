"""A chunk of a table's rows, and what it takes to be a piece that yields some."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.formats.options import ReadOptions
from nodelens.formats.source import Source
from nodelens.formats.tables.feature_table import ALSO_MISSING
from nodelens.formats.tables.rows import Cells, matches
from nodelens.formats.tables.values import numbers

_USUAL_GAPS = pa.array(["NA", "N/A", "?", "NULL", "null", "None", "-"])


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def one_array(column: pa.ChunkedArray) -> pa.Array:
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


@dataclass(frozen=True)
class Chunk:
    table: pa.Table  # from a text file, every column is text, and an empty cell is null
    file: str
    lines: Array  # of each row in its file
    order: int  # of its first row; it grows from chunk to chunk, with room for their rows
    decimal: str = "."

    def only(self, flags: Array) -> Self:
        """Return the chunk with the flagged rows alone."""
        if flags.all():
            return self
        return replace(self, table=self.table.filter(flags), lines=self.lines[flags])

    def texts(self, name: str) -> Cells:
        """Return a column of labels as trimmed text, whatever its type. A gap is an empty text."""
        return pc.utf8_trim_whitespace(one_array(self.table[name]).cast(pa.string())).fill_null("")

    def _parsed(self, cells: Cells, name: str, lines: Array) -> Array:
        """Return the numbers in a column of text.

        Arrow reads plain numbers ten times as fast, so only other spellings take the general way.
        """
        plain = pc.if_else(pc.is_in(cells, _USUAL_GAPS), None, cells)
        try:
            if self.decimal == ",":
                plain = pc.replace_substring(pc.replace_substring(plain, ".", "'"), ",", ".")
            return plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
        except pa.ArrowInvalid:
            cells = pc.utf8_trim_whitespace(cells.fill_null(""))
        source = Source(self.file, options=ReadOptions(decimal=self.decimal))
        try:
            cells = pc.if_else(matches(cells, ALSO_MISSING), "", cells)
            return numbers(cells, lines, f"value in the column {quote(name)},", source, "")
        except InputError as error:
            raise error.detached(f"{self.file}: ") from error

    def values(self, names: Sequence[str], rows: Array | None = None) -> Array:
        """Return the numbers in these columns as a row for each, with NaN for a gap."""
        lines = self.lines if rows is None else self.lines[rows]
        values = np.empty((len(names), len(lines)))
        for place, name in enumerate(names):
            column = self.table[name] if rows is None else self.table[name].take(rows)
            cells = one_array(column)
            if is_text(cells.type):
                values[place] = self._parsed(cells.cast(pa.string()), name, lines)
            else:
                values[place] = cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        return values


class Piece(Protocol):
    """A part of a file that a worker can read by itself."""

    @property
    def rows(self) -> int:
        """Return the number of its rows, or for a text of its lines."""

    @property
    def last_line(self) -> int:
        """Return the number of its last row or line in its file."""

    def only(self, places: Sequence[int]) -> Self:
        """Return the piece whose chunks have only these columns of the file, in this order."""

    def loaders(self, order: int) -> Iterator[Callable[[], Chunk]]:
        """Yield functions that each return a chunk, and may be called on any thread."""
