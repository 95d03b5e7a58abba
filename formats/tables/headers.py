"""Where a table starts, and whether its first row names the columns."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, counted, whole_number
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.times.dates import holds_dates
from nodelens.formats.cautions import Caution
from nodelens.formats.options import ReadOptions
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Rows, is_empty, matches
from nodelens.formats.tables.values import is_missing, is_number

_SEARCHED = 30
_SMALL_WORDS = frozenset(("in", "of", "the", "for", "and", "by", "between", "among", "with", "on"))


class Table(NamedTuple):
    header: list[str] | None
    body: Rows
    skipped: int  # rows above the table

    def names(self) -> list[str]:
        limits.check("columns", max(self.body.width, len(self.header or [])), limits.COLUMNS)
        limits.check("cells (rows × columns)", self.body.width * len(self.body), limits.TABLE_CELLS)
        return column_names.distinct(self.header or [], self.body.width)

    def check_widths(self) -> None:
        """Raise InputError for a row longer than the header, whose cells are in the wrong columns."""
        if not self.header:
            return
        longer = self.body.widths > len(self.header)
        if not longer.any():
            return
        row = int(longer.argmax())
        if self.body.separator:
            hint = "Does a value hold the separator without quotes around it?"
        else:
            hint = "Does a column lack its name, or is a value split over two cells?"
        raise InputError(
            f"This row has {self.body.widths[row]} cells, but the header names {len(self.header)}. {hint}",
            int(self.body.lines[row]),
        )

    def note_skipped(self, source: Source) -> None:
        if self.skipped:
            source.notes.append(f"Skipped {counted(self.skipped, 'line')} of title above the table.")
        if self.header and not self.header[-1] and (longer := self.body.widths == len(self.header)).any():
            line = self.body.lines[longer.argmax()]
            source.notes.append(
                Caution(f"Line {line:,} goes beyond the header. Are its cells in their columns?")
            )


def occurs_in(rows: Rows, texts: list[str], columns: tuple[int, int] = (0, 1)) -> bool:
    """Return True if any of ``texts`` stands in one of two columns, by default the first two."""
    first_cell = int(rows.starts[0]) if len(rows) else 0
    cells = rows.cells[first_cell:]
    wanted = pa.array(texts, cells.type)
    if not pc.any(pc.is_in(cells, wanted)).as_py():  # as for a header, and far quicker to find out
        return False
    return any(pc.any(pc.is_in(rows.column(index), wanted)).as_py() for index in columns)


def _is_prose(row: list[str], separator: str) -> bool:
    """Return True for a row like "Source: a survey" or, where spaces separate, "Friends in class"."""
    if re.match(r"\w+( \w+){0,2}:( |$)", row[0]):
        return True
    return separator == " " and len(row) > 2 and not _SMALL_WORDS.isdisjoint(row[1:])


def _style(name: str) -> tuple[bool, ...]:
    return name.islower(), name.isupper(), any(map(str.isdigit, name)), " " in name


def stands_out(names: list[str], below: Rows, columns: tuple[int, int] = (0, 1)) -> bool:
    """Return True if any name is spelled unlike all ids at the table's end: in case, digits or spaces."""
    sample = below.take(slice(-200, None))
    usual = {_style(cell) for index in columns for cell in sample.column(index).to_pylist() if cell}
    return not usual.issuperset(map(_style, names))


def _is_title(row: list[str], below: Rows, apart: bool) -> bool:
    """Return True if a row is a title: it names no node, and reads or stands unlike the rows below.

    ``apart`` is True if an empty line follows it.
    """
    filled = [cell for cell in row if cell]
    if len(filled) == 1:
        return below.width > 1 and not occurs_in(below, filled)
    if column_names.find_ends(row[:3]) and below.separator != " ":
        return False
    if is_number(row[:1])[0] or not row[0] or occurs_in(below, row[:1]):
        return False
    if _is_prose(row, below.separator) and not _is_prose(below.row(len(below) - 1), below.separator):
        return True
    if _names_columns(row):
        return False
    widths = below.widths[-200:]
    odd = False
    if len(below) > 1:
        unknown_names = row[:1] if occurs_in(below, row[1:2]) else row[:2]
        odd = stands_out(unknown_names, below)
    if odd and (
        apart or _names_columns(below.row(0)) or _heads_columns(below.row(0), below.take(slice(1, None)))
    ):
        return True
    if len(row) == np.bincount(widths).argmax() or (occurs_in(below, row[:2]) and not odd):
        return False
    if len(row) < widths.min() and (odd or widths.min() > 2):
        return not occurs_in(below, row[1:2])
    return apart or (below.separator == " " and len(row) > 2 and not occurs_in(below, row[:2]))


def _titles_groups(row: list[str], below: Rows) -> bool:
    """Return True for a row with a title here and there, above a full row of names, as NodeXL has it."""
    if len(below) < 2 or 2 * row.count("") < len(row) - 1 or "" not in row:
        return False
    names = below.row(0)
    if len(names) < len(row) or "" in names[1:] or is_number([*row, *names]).any():
        return False
    return len(set(names)) == len(names) and not occurs_in(
        below.take(slice(1, None)), [*filter(None, row + names)]
    )


def _title_rows(rows: Rows) -> int:
    most = min(_SEARCHED, len(rows) - 1)
    apart = np.diff(rows.lines[: most + 2]) > 1

    def is_title(index: int) -> bool:
        row = rows.row(index)
        below = rows.take(slice(index + 1, None))
        return _titles_groups(row, below) or _is_title(row, below, bool(apart[index]))

    def has_subtitle(index: int) -> bool:
        if index + 1 == most or not apart[index + 1] or _names_columns(row := rows.row(index)):
            return False
        return is_title(index + 1) and not occurs_in(rows.take(slice(index + 1, None)), row[:2])

    return next((index for index in range(most) if not (is_title(index) or has_subtitle(index))), most)


def _names_columns(row: list[str]) -> bool:
    roles = len(row) > 1 and column_names.name_roles(row[:2])
    return (
        roles or column_names.looks_numbered(row) or column_names.find(row, column_names.TELLING) is not None
    )


def _are_words_above_codes(first: list[str], below: Rows) -> bool:
    """Return True for "customer, artist" above "u1, a7", or above many names that all have capitals."""
    if len(first) < 2 or len(below) < 3 or not all(re.fullmatch(r"[^\W\d]\D*", name) for name in first[:2]):
        return False
    are_small = first[0].islower() and first[1].islower() and len(below) >= 20
    unlike = r"\d|@|^\p{Lu}" if are_small else r"\d|@"
    return all(matches(below.column(place), unlike).all() for place in (0, 1))


def _heads_columns(first: list[str], body: Rows) -> bool:
    """Return True if the row is text above a column of numbers or dates, or else reads like a header."""
    if occurs_in(body, [cell for cell in first[:2] if cell]) or not len(body):
        return False
    if _names_columns(first):
        return True
    sample = body.take(slice(1000))
    if _are_words_above_codes(first, sample):
        return True
    is_odd = len(sample) >= 20 and len(first) > 2 and stands_out(first[:1], sample, (0, 0))
    enough = 0.5 if is_odd else 0.95  # of a column's cells, the share that are numbers
    for index, name in enumerate(first[:50]):
        cells = sample.column(index)
        cells = cells.filter(~is_empty(cells))
        named = pa.array([name])
        if len(cells) and is_number(cells).mean() >= enough and not (is_number(named) | is_missing(named))[0]:
            return True
        if name and not any(map(str.isdigit, name)) and holds_dates(cells[:50].to_pandas(), name):
            return not is_missing(named)[0]
    return False


def _has_asked_columns(row: list[str], options: ReadOptions) -> bool:
    asked = [name for name in (*(options.link or ()), options.by) if name and not name.isdecimal()]
    if not asked:
        return {options.source, options.target} <= set(row)
    names = [*row, *column_names.numbered_groups(row)]
    return all(column_names.find(names, (column_names.plain(name),)) is not None for name in asked)


def _has_remarks_beside(table: Rows) -> bool:
    """Return True for a sheet, or a CSV saved from one, in which a few cells stand right of the header."""
    longer = table.widths > table.widths[0]
    if not longer.any() or 2 * longer.sum() > len(table):
        return False
    last = [table.row(row)[-1] for row in np.flatnonzero(longer)[:_SEARCHED]]
    if occurs_in(table, last, (0, int(table.widths[0]) - 1)):
        return False  # a value of the table, which a split cell has pushed to the right
    cells = np.diff(table.starts)  # with the empty ones, of which a spreadsheet writes as many in each row
    if table.separator and longer[-1] and len(table.cells) - table.starts[-1] > cells.min():
        return False
    return table.separator != " " and cells.min() >= table.width and not (cells % cells.min()).any()


def find_table(rows: Rows, source: Source, of_nodes: bool = False) -> Table:
    def headed_at(index: int) -> Table:
        table = rows.take(slice(index, None)).without_margin()
        header = table.row(0)
        body = table.take(slice(1, None))
        if rows.separator:  # a header may be marked as a comment
            header[0] = re.sub(r"^#+ *(?=\w)", "", header[0])
        numbers = body.take(slice(_SEARCHED)).column(0).to_pylist()
        counted_off = body.separator in (" ", "\t") and numbers == [str(n + 1) for n in range(len(numbers))]
        if numbers and counted_off and rows.starts_with_a_quote and (body.widths == len(header) + 1).all():
            header = ["", *header]  # R's write.table numbers the rows, and gives that column no name
        elif _has_remarks_beside(table):
            header += [""] * (table.width - len(header))
        return Table(header, body, index)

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
                named = bool(column_names.find_ends(row)) or _has_asked_columns(row, source.options)
            if named and (index <= start or _is_preamble(rows, index)):
                return headed_at(index)
        if _heads_columns(rows.row(start), rows.take(slice(start + 1, None))):
            return headed_at(start)
    return Table(None, rows.take(slice(start, None)).without_margin(), start)


def _is_preamble(rows: Rows, header: int) -> bool:
    """Return True if the rows above a would-be header stand apart from the table.

    They might instead be edges that come before one named "from, to".
    """
    above = [row[0] for row in rows.head(header) if len(row) == rows.widths[header]]
    return not occurs_in(rows.take(slice(header, None)), above)
