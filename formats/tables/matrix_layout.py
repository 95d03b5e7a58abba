"""Whether a table is a matrix, and where its names and its cells are."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.meanings import column_names
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.tables.rows import Rows, matches
from nodelens.formats.tables.values import is_missing, is_number
from nodelens.formats.values import look_alikes

_SAMPLE = 50
TICK = "(?i)^(x|yes|true|✓|✔)$"
UNREACHABLE = r"(?i)^\+?(inf|infinity|∞)$"
BLANK = f"(?i)^(no|false)$|{UNREACHABLE}"


class Layout(NamedTuple):
    rows: pd.Index | None  # their names
    columns: pd.Index | None
    cells: Rows


def _without_first_column(rows: Rows) -> Rows:
    return replace(rows, starts=rows.starts + 1, widths=rows.widths - 1)


def _as_the_rows_have_them(top: pd.Index, side: pd.Index) -> pd.Index:
    """Return the names on top, spelled as those at the side if R has changed them.

    R turns a column's name into Ann.Lee or X3M, or calls it V1, and leaves the rows' names as they are.
    """
    corner = len(top) - len(side)
    if corner not in (0, 1) or len(side) < 2:
        return top
    mangled = side.str.replace(r"[^\pL\pN._]", ".", regex=True).str.replace(
        r"^([\d_]|\.\d)", r"X\1", regex=True
    )
    names = top[corner:].str.replace(r"^X(?=\.)", "", regex=True)
    if mangled.is_unique and set(names) == set(mangled):
        return top[:corner].append(side[mangled.get_indexer(names)])
    return top[:corner].append(side) if names.equals("V" + side) else top


def layout_of(rows: Rows, header: int | None = None) -> Layout:
    """Return a matrix's names and cells, after deciding which its first row and first column hold."""
    first = pd.Index(rows.row(0), dtype=str)
    rest = rows.take(slice(1, None))
    side = pd.Index(pd.array(rest.column(0), dtype="str"))
    first = _as_the_rows_have_them(first, side)
    side_is_text = not is_number(rest.take(slice(_SAMPLE)).column(0)).all() and (side != "").all()
    top_is_text = not _are_cells(rows.take(slice(1)), skip=1)
    if header == 0 or (
        side_is_text and first[0] and not (header or top_is_text or same_names(first[1:], side))
    ):
        if side_is_text:
            return Layout(first[:1].append(side), None, _without_first_column(rows))
        return Layout(None, None, rows)
    if rest.width == len(first) + 1 and (side_is_text or same_names(first, side)):
        return Layout(side, first, _without_first_column(rest))  # R leaves out the corner cell
    has_corner = not is_number([first[0]])[0] and (side != "").all() and side[:1000].is_unique
    if side_is_text or (has_corner and (not first[0] or same_names(first[1:], side))):
        return Layout(side, first[1:], _without_first_column(rest))
    if header or top_is_text or (len(first) == len(rest) and first.is_unique):
        return Layout(None, first, rest)
    return Layout(None, None, rows)


def with_names_on_the_left(rows: Rows) -> Rows:
    """Return the rows with their last column first, if that holds the names of a matrix's rows."""
    if len(rows) != rows.width or len(rows) < 3 or rows.widths[0] != rows.width - 1 or rows.typed:
        return rows
    top = rows.row(0)
    side = rows.take(slice(1, None)).column(rows.width - 1).to_pylist()
    if is_number(top).any() or set(top) != set(side):
        return rows
    moved = [["", *top], *([row[-1], *row[:-1]] for row in rows.head(len(rows))[1:])]
    return replace(Rows.from_lists(moved, rows.lines), separator=rows.separator)


def folded(names: pd.Index) -> pd.Index:
    return look_alikes.composed(names).str.casefold()


def same_names(names: pd.Index, others: pd.Index) -> bool:
    return len(names) == len(others) and set(folded(names)) == set(folded(others))


def _are_cells(rows: Rows, skip: int = 0) -> bool:
    """Return True if nearly all cells could stand in a matrix.

    One slip of the keys must not make it a list.
    """
    cells, _, column = rows.take(slice(_SAMPLE)).flat()
    fitting = is_number(cells) | is_missing(cells) | matches(cells, TICK) | matches(cells, BLANK)
    misfits = (~fitting[column >= skip]).sum()
    allowed = 0 if skip else len(cells) // 9
    return bool(misfits <= allowed)


class _Look(NamedTuple):
    """How a sample of the cells looks."""

    gappy: bool  # many are zero
    hollow: bool  # the diagonal is zero
    binary: bool
    symmetric: bool
    no_list: bool  # as an edge list, it would join node 0 to itself again and again

    @classmethod
    def of(cls, cells: Rows) -> "_Look":
        sample = cells.take(slice(_SAMPLE))
        texts, row, column = sample.flat()
        zero = matches(texts, r"^[+-]?0*[.,]?0*([eE][+-]?0+)?$") | is_missing(texts) | matches(texts, BLANK)
        one = matches(texts, r"^1([.,]0+(e\+00)?)?$") | matches(texts, TICK)
        small = sample.head(_SAMPLE) if cells.width == len(cells) <= _SAMPLE else []
        return cls(
            gappy=cells.width > 2 and (~zero).sum() < 0.7 * len(sample) * cells.width,
            hollow=zero[row == column].all(),
            binary=bool((zero | one).all()),
            symmetric=bool(small) and small == [list(column) for column in zip(*small, strict=False)],
            no_list=(np.bincount(row[zero & (column < 2)]) == 2).sum() > 1,
        )


def _doubt(what: str) -> AmbiguousInput:
    return AmbiguousInput(f"{what} could be a matrix or a list.", "format", "matrix, edgelist or adjlist")


def _is_named_matrix(corner: str, rows: pd.Index, columns: pd.Index, cells: Rows) -> bool:
    shared = folded(rows[: len(columns) + 1]).isin(folded(columns)).sum()
    if not _are_cells(cells):
        return shared == len(rows) > 1 and not corner
    if shared == len(rows) > 1 or 2 * shared > max(len(columns), 2):
        return True
    if len(columns) < 2 or not rows.is_unique:
        return False
    counted_off = list(rows[:3]) in (
        ["0", "1", "2"],
        ["1", "2", "3"],
    )  # as pandas and R number a table's rows
    look = _Look.of(cells)
    if look.gappy or look.binary or not (corner or counted_off):
        return True
    if corner and not is_number(list(rows[:_SAMPLE])).any():
        raise _doubt("Names followed only by numbers")
    return False


def is_matrix(rows: Rows) -> bool:
    if len(rows) < 2 or rows.width < 2 or column_names.find_ends(rows.row(0)):
        return False
    if rows.width < 3 and len(rows) > 3:
        return False
    row_names, names, cells = layout_of(rows)
    if row_names is not None and names is not None:
        return cells.width > 0 and _is_named_matrix(rows.row(0)[0], row_names, names, cells)
    if len(cells) < 2 or not _are_cells(cells):
        return False
    look = _Look.of(cells)
    width = cells.width if names is None else len(names)
    if look.binary and width > 2:
        return True
    if width == len(cells) >= cells.width and (rows.separator != " " or (cells.widths == width).all()):
        if look.hollow or (width > 3 and look.gappy) or (width > 2 and look.symmetric):
            return True
        if width > 3 and names is None:
            raise _doubt(f"{width} rows of {width} numbers")
    elif width > 3 and look.gappy and 2 * (cells.widths == width).sum() > len(cells):
        if (look.hollow and len(cells) < width) or (look.no_list and names is None):
            return True
        if look.no_list or (width > 4 and names is None):
            raise _doubt("Rows of numbers with many zeros")
    return False


def has_one_mode(rows: Rows) -> bool:
    """Return True if a matrix's rows and columns are the same nodes."""
    row_names, names, cells = layout_of(rows)
    if row_names is None or names is None:
        return len(cells) == cells.width
    return same_names(row_names, names)
