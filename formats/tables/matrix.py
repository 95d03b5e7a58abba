"""Adjacency matrices written out cell by cell, with or without names."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats import column_names, look_alikes
from nodelens.formats.matrices import matrix_graph, numbered
from nodelens.formats.options import AmbiguousInput
from nodelens.formats.source import Source
from nodelens.formats.tables.rows import Rows, is_empty, matches
from nodelens.formats.tables.values import is_missing, is_number, numbers

_SAMPLE = 50
_TICK = "(?i)^(x|yes|true|✓|✔)$"
_BLANK = "(?i)^(no|false)$"


class _Layout(NamedTuple):
    rows: pd.Index | None  # their names
    columns: pd.Index | None
    cells: Rows


def _without_first_column(rows: Rows) -> Rows:
    return replace(rows, starts=rows.starts + 1, widths=rows.widths - 1)


def _layout(rows: Rows, header: int | None = None) -> _Layout:
    """Whether the first row and the first column hold names or cells."""
    first, rest = pd.Index(rows.row(0), dtype=str), rows.take(slice(1, None))
    side = pd.Index(pd.array(rest.column(0), dtype="str"))
    side_is_text = not is_number(rest.take(slice(_SAMPLE)).column(0)).all() and (side != "").all()
    top_is_text = not _are_cells(rows.take(slice(1)), skip=1)
    if header == 0 or (side_is_text and first[0] and not (header or top_is_text or _same(first[1:], side))):
        names = first[:1].append(side) if side_is_text else None
        return _Layout(names, None, _without_first_column(rows) if side_is_text else rows)
    if rest.width == len(first) + 1 and (side_is_text or _same(first, side)):
        return _Layout(side, first, _without_first_column(rest))  # R leaves out the corner cell
    has_corner = not is_number([first[0]])[0] and side.is_unique and (side != "").all()
    if has_corner and (not first[0] or side_is_text or _same(first[1:], side)):
        return _Layout(side, first[1:], _without_first_column(rest))
    if side_is_text:
        return _Layout(side, first[1:], _without_first_column(rest))
    if header or top_is_text or (len(first) == len(rest) and first.is_unique):
        return _Layout(None, first, rest)
    return _Layout(None, None, rows)


def _folded(names: pd.Index) -> pd.Index:
    return look_alikes.composed(names).str.casefold()


def _same(names: pd.Index, others: pd.Index) -> bool:
    return len(names) == len(others) and set(_folded(names)) == set(_folded(others))


def _are_cells(rows: Rows, skip: int = 0) -> bool:
    """Whether nearly all could stand in a matrix. One slip of the keys must not make it a list."""
    cells, _, column = rows.take(slice(_SAMPLE)).flat()
    fitting = is_number(cells) | is_missing(cells) | matches(cells, _TICK) | matches(cells, _BLANK)
    misfits = (~fitting[column >= skip]).sum()
    return bool(misfits <= (0 if skip else len(cells) // 9))


def _filled(cells: Rows) -> tuple[Array, Array, Array]:
    """For a sample of the cells, whether each is a tie, with its row and column."""
    texts, row, column = cells.take(slice(_SAMPLE)).flat()
    zero = matches(texts, r"^[+-]?0*[.,]?0*([eE][+-]?0+)?$") | is_missing(texts) | matches(texts, _BLANK)
    return ~zero, row, column


def is_matrix(rows: Rows) -> bool:
    if len(rows) < 2 or rows.width < 2 or column_names.find_ends(rows.row(0)):
        return False
    if rows.width < 5 and len(rows) > 100_000:
        return False
    row_names, names, cells = _layout(rows)
    if len(cells) < 2 and cells.width < 2:
        return False
    filled, row, column = _filled(cells)
    gappy = cells.width > 2 and filled.sum() < 0.7 * min(len(cells), _SAMPLE) * cells.width
    if row_names is not None and names is not None:
        shared = _folded(row_names).isin(_folded(names)).sum()
        if shared == len(row_names) > 1 and (not rows.row(0)[0] or _are_cells(cells)):
            return True
        if 2 * shared > max(len(names), 2) and _are_cells(cells):
            return True
        counted_off = list(row_names[:3]) in (["0", "1", "2"], ["1", "2", "3"])  # as pandas and R do
        return _are_cells(cells) and row_names.is_unique and (gappy or not (rows.row(0)[0] or counted_off))
    if not _are_cells(cells):
        return False
    square = (cells.widths <= len(cells)).all() and (cells.width == len(cells) or names is not None)
    if not square or (rows.separator == " " and (cells.widths != cells.width).any()):
        # Rows of only noughts and ones would be an edge list of two nodes, over and over.
        texts = cells.take(slice(_SAMPLE)).flat()[0]
        return len(cells) > 2 and cells.width > 2 and matches(texts, r"^([01]([.,]0+(e\+00)?)?)?$").all()
    if cells.width < len(cells) and len(names if names is not None else []) != len(cells):
        return False
    hollow = not filled[row == column].any()
    if cells.width <= 3 or hollow or gappy or names is not None:
        return cells.width > 1 and (hollow or (gappy and cells.width > 3))
    raise AmbiguousInput(
        f"{cells.width} rows of {cells.width} numbers could be a matrix or a list.",
        "format",
        "matrix, edgelist or adjlist",
    )


def _values(cells: Rows, width: int, source: Source) -> sparse.coo_array:
    wrong = cells.widths != width if cells.separator == " " else cells.widths > width
    if wrong.any():
        at = int(wrong.argmax())
        raise InputError(
            f"This row of the matrix has {cells.widths[at]} cells, not {width}.", int(cells.lines[at])
        )
    texts, row, column = cells.flat()
    spellings = texts.dictionary_encode()
    which = spellings.indices.to_numpy()
    kept = ~(is_empty(spellings.dictionary) | matches(spellings.dictionary, f"^0$|{_BLANK}"))[which]
    ticked = matches(spellings.dictionary, _TICK)[which][kept]
    texts, row, column = texts.filter(kept), row[kept], column[kept]
    values = np.ones(len(texts))
    values[~ticked] = numbers(
        texts.filter(~ticked), cells.lines[row[~ticked]], "cell", source, cells.separator
    )
    return sparse.coo_array((np.nan_to_num(values), (row, column)), shape=(len(cells), width))


def _without_remarks(layout: _Layout, source: Source) -> _Layout:
    """Columns of text to the right of a whole square are no part of it."""
    rows, columns, cells = layout
    if rows is None or columns is None or len(columns) <= len(rows) or not _same(rows, columns[: len(rows)]):
        return layout
    if any(is_number(cells.column(index)).any() for index in range(len(rows), len(columns))):
        return layout
    source.notes.append(f"Skipped {column_names.listed(list(columns[len(rows) :]))} beside the matrix.")
    return _Layout(rows, columns[: len(rows)], replace(cells, widths=np.minimum(cells.widths, len(rows))))


def _without_totals(
    matrix: sparse.coo_array, rows: pd.Index, columns: pd.Index, source: Source
) -> tuple[sparse.coo_array, pd.Index, pd.Index]:
    """A last row or column is a margin if it is named like one and holds the sums of the others."""
    for kind in ("row", "column"):
        if len(rows) > 1 and column_names.plain(rows[-1]) in column_names.TOTALS:
            whole = matrix.tocsr()
            if np.allclose(whole[:-1].sum(axis=0), whole[[-1]].toarray()):
                source.notes.append(f"Skipped the {kind} {quote(rows[-1])}, which holds sums.")
                matrix, rows = whole[:-1].tocoo(), rows[:-1]
        matrix, rows, columns = matrix.T, columns, rows
    return matrix, rows, columns


def _matched(matrix: sparse.coo_array, rows: pd.Index, columns: pd.Index, source: Source) -> pd.Index:
    """The columns' names, spelled as the rows have them. Sides that share only some are a mistake."""
    folded = _folded(rows)
    if _same(rows, columns) and folded.is_unique and not rows.isin(columns).all():
        source.notes.append("The matrix's rows and columns are spelled differently. Took the rows' way.")
        return rows[folded.get_indexer(_folded(columns))]
    shared = rows.intersection(columns)
    if len(odd := rows.symmetric_difference(columns)) and len(shared):
        if not shared.str.isdigit().all():
            raise InputError(
                f"The matrix has {quote(odd[0])} on one side only. Is it misspelled, or the file cut short?"
            )
        if len(rows) < len(columns) and not matrix.diagonal().any() and not source.options.format:
            doubt = f"The matrix has {len(rows):,} rows and {len(columns):,} columns, numbered alike."
            raise AmbiguousInput(
                f"{doubt} It could be cut short.", "format", "matrix, to read it as two-mode"
            )
    return columns


def read_matrix(rows: Rows, source: Source) -> Graph:
    row_names, names, cells = _without_remarks(_layout(rows, source.options.header), source)
    source.account.record("header", 0 if names is None else int(rows.lines[0]))
    if not len(cells):
        raise InputError("The matrix has a header, but no rows.")
    if names is None:
        square = cells.width == len(cells) or (
            cells.separator != " " and cells.width < len(cells) and row_names is not None
        )
        width = (
            len(cells)
            if square
            else int(np.bincount(cells.widths).argmax() if cells.separator == " " else cells.width)
        )
        names = row_names if square and row_names is not None else numbered(width, 0)
    if row_names is None:
        row_names = names if len(names) == len(cells) else numbered(len(cells), 0)
    matrix, row_names, names = _without_totals(_values(cells, len(names), source), row_names, names, source)
    return matrix_graph(matrix, row_names, _matched(matrix, row_names, names, source), source)
