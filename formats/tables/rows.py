"""A table as ragged rows of text, held in Arrow arrays so that a million of them stay cheap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms.core.arrays import Array

Cells: TypeAlias = pa.Array


@dataclass(frozen=True)
class Rows:
    """Row i is ``cells[starts[i]:starts[i] + widths[i]]``, from line ``lines[i]``.

    Cells are trimmed. Empty rows, and empty cells at the end of a row, are gone.
    """

    cells: Cells
    starts: Array
    widths: Array
    lines: Array
    separator: str = ""
    comments: tuple[str, ...] = ()
    stops_in_a_row: bool = False  # whether the text ends with neither a line end nor a separator
    starts_with_a_quote: bool = False
    typed: tuple[pd.Series, ...] = ()  # the columns below the header, where the file gives them types

    @classmethod
    def from_arrow(cls, rows: pa.ListArray, lines: Array, is_trimmed: bool = False) -> "Rows":
        cells = rows.flatten() if is_trimmed else pc.utf8_trim_whitespace(rows.flatten())
        offsets = rows.offsets.to_numpy()
        starts = offsets[:-1] - offsets[0]
        lengths = np.diff(offsets)
        filled = ~is_empty(cells)
        if not filled.all():
            counted_off = np.arange(1, len(cells) + 1, dtype=np.int32)
            last_filled = np.r_[np.int32(0), np.maximum.accumulate(counted_off * filled)]
            lengths = last_filled[starts + lengths] - starts
        whole = cls(cells, starts, lengths, lines)
        return whole if lengths.min(initial=1) > 0 else whole.take(lengths > 0)

    @classmethod
    def from_lists(cls, rows: Sequence[Sequence[str]], lines: Iterable[int]) -> "Rows":
        return cls.from_arrow(pa.array(rows, pa.list_(pa.string())), np.fromiter(lines, np.int64))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def width(self) -> int:
        return int(self.widths.max(initial=0))

    def take(self, rows: Array | slice) -> "Rows":
        return replace(self, starts=self.starts[rows], widths=self.widths[rows], lines=self.lines[rows])

    def row(self, index: int) -> list[str]:
        return self.cells[self.starts[index] : self.starts[index] + self.widths[index]].to_pylist()

    def head(self, count: int) -> list[list[str]]:
        return [self.row(index) for index in range(min(count, len(self)))]

    def column(self, index: int) -> Cells:
        """Return the cells of a column. Rows too short for it give an empty cell."""
        if (short := self.widths <= index).any():
            return self.cells.take(pa.array(self.starts + index, mask=short)).fill_null("")
        return self.cells.take(self.starts + index)

    def flat(self) -> tuple[Cells, Array, Array]:
        """Return every cell in reading order, with its row and its column."""
        row = np.repeat(np.arange(len(self)), self.widths)
        column = np.arange(len(row)) - (np.cumsum(self.widths) - self.widths)[row]
        return self.cells.take(self.starts[row] + column), row, column

    def without_margin(self) -> "Rows":
        """Return the rows without the empty columns on the left, as when a table starts in cell C3."""
        rows = self
        while (
            len(rows) and not rows.typed and not rows.row(len(rows) - 1)[0] and is_empty(rows.column(0)).all()
        ):
            rows = replace(rows, starts=rows.starts + 1, widths=rows.widths - 1)
        return rows


def is_empty(cells: Cells) -> Array:
    return pc.binary_length(cells).to_numpy() == 0


def has_repeats(cells: Cells) -> bool:
    return len(cells.unique()) < len(cells)


def matches(cells: Cells, pattern: str) -> Array:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)
