"""Where a table starts, and whether its first row names the columns."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, counted, whole_number
from nodelens.formats import column_names
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Rows, is_empty
from nodelens.formats.tables.values import is_missing, is_number

_SEARCHED = 30


class Table(NamedTuple):
    header: list[str] | None
    body: Rows
    skipped: int  # rows above the table

    def names(self) -> list[str]:
        limits.check("columns", max(self.body.width, len(self.header or [])), limits.COLUMNS)
        return column_names.distinct(self.header or [], self.body.width)

    def check_widths(self) -> None:
        """A row longer than the header has its cells in the wrong columns."""
        if self.header and len(self.body):
            longer = self.body.widths > len(self.header)
            if longer.any():
                row = int(longer.argmax())
                raise InputError(
                    f"This row has {self.body.widths[row]} cells, but the header names {len(self.header)}. "
                    "Does a value hold the separator without quotes around it?",
                    int(self.body.lines[row]),
                )

    def note_skipped(self, source: Source) -> None:
        if self.skipped:
            source.notes.append(f"Skipped {counted(self.skipped, 'line')} of title above the table.")


def occurs_in(rows: Rows, texts: list[str]) -> bool:
    """Whether any of ``texts`` stands in the first two columns."""
    wanted = pa.array(texts, pa.string())
    return any(pc.any(pc.is_in(rows.column(index), wanted)).as_py() for index in (0, 1))


def _title_rows(rows: Rows) -> int:
    usual = np.bincount(rows.widths[-200:]).argmax()
    for index, row in enumerate(rows.head(min(_SEARCHED, len(rows) - 1))):
        filled = [cell for cell in row if cell]
        lone = (
            len(filled) == 1 and rows.width > 1 and not occurs_in(rows.take(slice(index + 1, None)), filled)
        )
        prose = rows.separator == " " and len(row) > 2 and len(row) != usual and not is_number(row[:1])[0]
        apart = rows.lines[index + 1] > rows.lines[index] + 1 and len(row) != usual
        if not (lone or ((prose or apart) and not occurs_in(rows.take(slice(index + 1, None)), row[:2]))):
            return index
    return min(_SEARCHED, len(rows) - 1)


def _heads_columns(first: list[str], body: Rows) -> bool:
    """Whether the row is text above a column of numbers, or otherwise reads like a header."""
    if occurs_in(body, [cell for cell in first[:2] if cell]) or not len(body):
        return False
    if column_names.looks_numbered(first) or column_names.find(first, column_names.TELLING) is not None:
        return True
    sample = body.take(slice(1000))
    for index, name in enumerate(first[:50]):
        cells = sample.column(index)
        cells = cells.filter(~is_empty(cells))
        named = pa.array([name])
        if len(cells) and is_number(cells).all() and not (is_number(named) | is_missing(named))[0]:
            return True
    return False


def find_table(rows: Rows, source: Source, of_nodes: bool = False) -> Table:
    def headed_at(index: int) -> Table:
        table = rows.take(slice(index, None)).without_margin()
        return Table(table.row(0), table.take(slice(1, None)), index)

    if rows.typed:
        return headed_at(0)
    chosen = source.options.header
    if chosen is not None and whole_number("header", chosen):
        if chosen not in rows.lines:
            raise InputError(
                "This line is empty, a comment or past the end, so it can't be the header.", chosen
            )
        return headed_at(int(np.searchsorted(rows.lines, chosen)))
    start = _title_rows(rows)
    if chosen is None:
        for index, row in enumerate(rows.head(_SEARCHED)):
            if of_nodes:
                named = column_names.find(row, column_names.IDS) is not None and (
                    index == start or len(row) == rows.width > 1
                )
            else:
                named = bool(column_names.find_ends(row)) or {
                    source.options.source,
                    source.options.target,
                } <= set(row)
            if named and (index <= start or _is_preamble(rows, index)):
                return headed_at(index)
        if _heads_columns(rows.row(start), rows.take(slice(start + 1, None))):
            return headed_at(start)
    return Table(None, rows.take(slice(start, None)).without_margin(), start)


def _is_preamble(rows: Rows, header: int) -> bool:
    """Whether the rows above a would-be header stand apart, and aren't edges before one named "from, to"."""
    above = [row[0] for row in rows.head(header) if len(row) == rows.widths[header]]
    return not occurs_in(rows.take(slice(header, None)), above)
