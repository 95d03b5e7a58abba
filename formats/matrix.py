"""Adjacency matrices written out cell by cell, with or without names."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.column_names import find_ends
from nodelens.formats.rows import Rows, is_empty
from nodelens.formats.source import AmbiguousInput, Source
from nodelens.formats.values import is_missing, is_number, numbers


def _all_numbers(rows: Rows) -> bool:
    cells = rows.take(slice(50)).flat()[0]
    return bool((is_number(cells) | is_missing(cells)).all())


def _without_first_column(rows: Rows) -> Rows:
    return replace(rows, starts=rows.starts + 1, widths=rows.widths - 1)


def _parts(rows: Rows) -> tuple[list[str] | None, list[str] | None, Rows]:
    """The names of the rows, the names of the columns, and the cells."""
    first, rest = rows.row(0), rows.take(slice(1, None))
    names = rest.column(0).to_pylist() if len(rest) <= 100_000 else []
    if len(first) == len(rest) and (set(first) == set(names)) and rest.width > len(first):
        return names, first, _without_first_column(rest)  # R leaves out the corner cell
    if (
        names
        and (not first[0] or not is_number(first[:1])[0])
        and (set(first[1:]) == set(names) or not is_number(names).all() or not first[0])
    ):
        if is_number(first[1:]).all() and first[0] and set(first[1:]) != set(names):
            return [first[0], *names], None, _without_first_column(rows)
        return names, first[1:], _without_first_column(rest)
    if len(first) == len(rest) and len(set(first)) == len(first):
        return None, first, rest
    return None, None, rows


def is_matrix(rows: Rows) -> bool:
    if len(rows) < 2 or rows.width < 2 or len(rows) > 100_000 or find_ends(rows.row(0)):
        return False
    row_names, column_names, cells = _parts(rows)
    if not _all_numbers(cells):
        return False
    if row_names and column_names:
        two_mode = not rows.row(0)[0] and len(set(row_names)) == len(row_names)
        if two_mode and row_names[:3] in (["0", "1", "2"], ["1", "2", "3"]):  # or just a table's row numbers
            two_mode = False
        return set(row_names) == set(column_names) or two_mode or _mostly_zero(cells)
    if cells.width != len(cells) or (cells.widths != cells.width).any():
        return False
    if cells.width > 3 or (cells.width > 1 and _zero_diagonal(cells)):
        if column_names and not _zero_diagonal(cells) and not _mostly_zero(cells):
            return False
        if not (_zero_diagonal(cells) or _mostly_zero(cells)):
            raise AmbiguousInput(
                f"{cells.width} rows of {cells.width} numbers could be a matrix or a list. "
                "Choose the format (format='matrix', 'edgelist' or 'adjlist')."
            )
        return True
    return False


def _zero(cells: Rows) -> np.ndarray:
    return np.isin(
        np.array(cells.flat()[0].to_pylist(), object), ("", "0", "0.0", "0,0", "0.000000000000000000e+00")
    )


def _zero_diagonal(cells: Rows) -> bool:
    sample = cells.take(slice(50))
    _, row, column = sample.flat()
    return bool(_zero(sample)[row == column].all())


def _mostly_zero(cells: Rows) -> bool:
    sample = cells.take(slice(50))
    return cells.width > 2 and (~_zero(sample)).sum() < 0.7 * len(sample) * cells.width


def read_matrix(rows: Rows, source: Source) -> Graph:
    row_names, column_names, cells = _parts(rows)
    width = len(column_names) if column_names else len(cells)
    wrong = cells.widths != width if rows.separator == " " else cells.widths > width
    if wrong.any():
        at = int(wrong.argmax())
        raise InputError(
            f"This row of the matrix has {cells.widths[at]} cells, not {width}.", int(cells.lines[at])
        )
    texts, row, column = cells.flat()
    filled = ~is_empty(texts)
    values = np.nan_to_num(
        numbers(texts.filter(filled), cells.lines[row[filled]], "cell", source, rows.separator)
    )
    matrix = sparse.coo_array((values, (row[filled], column[filled])), shape=(len(cells), width))
    numbered = [str(index) for index in range(width)]
    return matrix_graph(
        matrix, row_names or column_names or numbered, column_names or row_names or numbered, source
    )


def matrix_graph(
    matrix: sparse.coo_array, row_names: list[str], column_names: list[str], source: Source
) -> Graph:
    """A square matrix is directed unless symmetric. Rows and columns with different names are two modes."""
    matrix.eliminate_zeros()
    rows, columns = pd.Index(row_names), pd.Index(column_names)
    for names in (rows, columns):
        if not names.is_unique:
            raise InputError(f"The matrix has the name {quote(names[names.duplicated()][0])} twice.")
    if set(rows) == set(columns):
        square = sparse.csr_array(
            (matrix.data, (matrix.row, rows.get_indexer(columns)[matrix.col])), matrix.shape
        )
        symmetric = (square != square.T).nnz == 0
        source.notes.append(f"Read as {'a symmetric' if symmetric else 'an asymmetric'} adjacency matrix.")
        cells = (
            sparse.triu(square, format="coo") if symmetric and not source.options.directed else square.tocoo()
        )
        return source.graph(rows, cells.row, cells.col, pd.DataFrame({"weight": cells.data}), not symmetric)
    shared = rows.intersection(columns)
    if len(shared) and not all(name.isdigit() for name in shared):
        odd = rows.symmetric_difference(columns)[0]
        raise InputError(
            f"The matrix has {quote(odd)} on one side only. Is it misspelled, or the file cut short?"
        )
    if len(shared):
        rows, columns = "row " + rows, "column " + columns
    source.notes.append(f"Read as a two-mode matrix of {len(rows):,} rows and {len(columns):,} columns.")
    nodes = pd.DataFrame({"mode": ["row"] * len(rows) + ["column"] * len(columns)}, rows.append(columns))
    return source.graph(
        nodes, matrix.row, matrix.col + len(rows), pd.DataFrame({"weight": matrix.data}), False
    )
