"""From a matrix, in whichever format it came, to a graph."""

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.source import Source


def numbered(count: int, first: int) -> pd.Index:
    limits.check("nodes", count, limits.NODES)
    return pd.RangeIndex(first, first + count).astype(str)


def two_mode_nodes(rows: pd.Index, columns: pd.Index) -> pd.DataFrame:
    """The rows and then the columns. Where both have the same names, they are still different nodes."""
    if len(rows.intersection(columns)):
        rows, columns = "row " + rows, "column " + columns
    return pd.DataFrame({"mode": ["row"] * len(rows) + ["column"] * len(columns)}, rows.append(columns))


def _check(matrix: sparse.coo_array, rows: pd.Index, columns: pd.Index) -> None:
    if matrix.dtype.kind not in "biuf":
        raise InputError("The matrix must hold real numbers.")
    if (bad := ~np.isfinite(matrix.data)).any():
        row, column = rows[matrix.row[bad.argmax()]], columns[matrix.col[bad.argmax()]]
        raise InputError(f"The cell in row {quote(row)} and column {quote(column)} is not a finite number.")
    for names in (rows, columns):
        if not names.is_unique:
            raise InputError(f"The matrix has the name {quote(names[names.duplicated()][0])} twice.")


def matrix_graph(matrix: sparse.coo_array, rows: pd.Index, columns: pd.Index, source: Source) -> Graph:
    """A square matrix is directed unless symmetric. Rows and columns with different names are two modes."""
    _check(matrix, rows, columns)
    matrix = matrix.astype(np.float64)
    matrix.eliminate_zeros()
    if len(rows) != len(columns) or not rows.isin(columns).all():
        source.notes.append(f"Read as a two-mode matrix of {len(rows):,} rows and {len(columns):,} columns.")
        weights = pd.DataFrame({"weight": matrix.data})
        return source.graph(two_mode_nodes(rows, columns), matrix.row, matrix.col + len(rows), weights, False)
    square = sparse.csr_array(
        (matrix.data, (matrix.row, rows.get_indexer(columns)[matrix.col])), matrix.shape
    )
    if square.nnz < matrix.nnz:
        source.notes.append("Some cells of the matrix are given more than once. Their values are added up.")
    symmetric = (square != square.T).nnz == 0
    note = f"Read as {'a symmetric' if symmetric else 'an asymmetric'} adjacency matrix."
    if not symmetric and not (sparse.triu(square, 1).nnz and sparse.tril(square, -1).nnz):
        note += " Only one half is filled: if it stands for both, choose undirected."
    source.notes.append(note)
    cells = sparse.triu(square, format="coo") if symmetric and not source.options.directed else square.tocoo()
    return source.graph(rows, cells.row, cells.col, pd.DataFrame({"weight": cells.data}), not symmetric)
