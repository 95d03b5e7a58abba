"""From a matrix, in whichever format it came, to a graph."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.formats.linking.thresholds import choose_meaning, strong_cells, thresholded_graph
from nodelens.formats.source import Source


def numbered(count: int, first: int) -> pd.Index:
    limits.check("nodes", count, limits.NODES)
    return pd.RangeIndex(first, first + count).astype(str)


def two_mode_nodes(rows: pd.Index, columns: pd.Index) -> pd.DataFrame:
    """Return a node table of the rows and then the columns.

    Where both have the same names, they are still different nodes.
    """
    if len(rows.intersection(columns)):
        rows = "row " + rows
        columns = "column " + columns
    return pd.DataFrame({"mode": ["row"] * len(rows) + ["column"] * len(columns)}, rows.append(columns))


def _check(matrix: sparse.coo_array, rows: pd.Index, columns: pd.Index) -> None:
    if matrix.dtype.kind not in "biuf":
        raise InputError("The matrix must hold real numbers.")
    if (bad := ~np.isfinite(matrix.data)).any():
        row = rows[matrix.row[bad.argmax()]]
        column = columns[matrix.col[bad.argmax()]]
        raise InputError(f"The cell in row {quote(row)} and column {quote(column)} is not a finite number.")
    for names in (rows, columns):
        if not names.is_unique:
            raise InputError(f"The matrix has the name {quote(names[names.duplicated()][0])} twice.")


class Relation(NamedTuple):
    """One matrix or list of ties."""

    nodes: pd.DataFrame | pd.Index
    records: Records
    directed: bool
    has_both_ways: bool  # whether an undirected tie is there as two records


def _note_once(note: str, source: Source) -> None:
    if note not in source.notes:
        source.notes.append(note)


def matrix_relation(matrix: sparse.coo_array, rows: pd.Index, columns: pd.Index, source: Source) -> Relation:
    """Return the nodes and ties of a matrix.

    A square matrix is directed unless symmetric. Rows and columns with different names are two modes.
    """
    _check(matrix, rows, columns)
    matrix = matrix.astype(np.float64)
    matrix.eliminate_zeros()
    if len(rows) != len(columns) or not rows.isin(columns).all():
        _note_once(f"Read as a two-mode matrix of {len(rows):,} rows and {len(columns):,} columns.", source)
        weights = pd.DataFrame({"weight": matrix.data})
        return Relation(
            two_mode_nodes(rows, columns), Records(matrix.row, matrix.col + len(rows), weights), False, False
        )
    square = sparse.csr_array(
        (matrix.data, (matrix.row, rows.get_indexer(columns)[matrix.col])), matrix.shape
    )
    if square.nnz < matrix.nnz:
        source.notes.append("Some cells of the matrix are given more than once. Their values are added up.")
    symmetric = (square != square.T).nnz == 0
    symmetry = "a symmetric" if symmetric else "an asymmetric"
    note = f"Read as {symmetry} adjacency matrix."
    if not symmetric and not (sparse.triu(square, 1).nnz and sparse.tril(square, -1).nnz):
        note += " Only one half is filled: if it stands for both, choose undirected."
    _note_once(note, source)
    is_halved = symmetric and not source.options.directed
    cells = sparse.triu(square, format="coo") if is_halved else square.tocoo()
    return Relation(
        rows,
        Records(cells.row, cells.col, pd.DataFrame({"weight": cells.data})),
        not symmetric,
        not is_halved,
    )


def matrix_graph(matrix: sparse.coo_array, rows: pd.Index, columns: pd.Index, source: Source) -> Graph:
    _check(matrix, rows, columns)
    has_one_mode = len(rows) == len(columns) and rows.isin(columns).all()
    if has_one_mode:
        matrix = sparse.coo_array(
            (matrix.data, (matrix.row, rows.get_indexer(columns)[matrix.col])), matrix.shape
        )
        columns = rows
    if (network := choose_meaning(matrix, has_one_mode, source)) != "matrix":
        return thresholded_graph(matrix, rows, network, source)
    return graph_of_relations(
        {"": matrix_relation(strong_cells(matrix, source), rows, columns, source)}, source
    )


def graph_of_relations(relations: dict[str, Relation], source: Source) -> Graph:
    """Return the graph of relations among the same nodes. Several become kinds of tie, by their names."""
    first, *others = relations.values()
    if not others:
        return source.graph(first.nodes, *first.records, first.directed)
    directed = any(relation.directed for relation in relations.values())
    parts = []
    for kind, (_, records, _, has_both_ways) in relations.items():
        if directed and not has_both_ways and source.options.directed is not False:
            back = records.take(np.flatnonzero(records.sources != records.targets))
            parts.append(Records(back.targets, back.sources, back.data.assign(kind=kind)))
        parts.append(records._replace(data=records.data.assign(kind=kind)))
    sources, targets, tables = zip(*parts, strict=True)
    data = pd.concat(tables, ignore_index=True)
    return source.graph(first.nodes, np.concatenate(sources), np.concatenate(targets), data, directed)
