"""Columns of a table as a matrix of numbers, in which rows can be compared."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import column_of
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.names import suggests_an_id
from nodelens.algorithms.meanings.rules import counts_the_rows

SCALES = {"auto": "Automatic", "standard": "Standard scores", "range": "From 0 to 1", "none": "As they are"}
_MOST_CATEGORIES = 100
# Other programs save a drawing and measures with a graph. Both were computed from all of its edges.
_FROM_THE_EDGES = re.compile(
    r"(viz)?(x|y|z|size|colou?r)|[rgb]|(weighted)?(in|out)?(degree|strength)|.*centrality|pageranks?|hub"
    r"|authority|betweenness|closeness|eigenvector|harmonic|eccentricity|clustering|triangles|core(ness)?"
    r"|modularity(class)?|community|(strong)?comp(onent)?(num(ber)?|id)?|eigenmap\d+|spectralcluster"
    r"|predicted|confidence|distance|block|certainty|camp|clique|constraint|effectivesize|participation"
    r"|coreorperiphery|ego(size|density)"
)


class Features(NamedTuple):
    values: Array  # a row for each of the table's
    columns: Array  # for each column of ``values``, the name of the table's column that it comes from


def _bare_name(name: object) -> str:
    return re.sub(r"[\W_]|\(computed\)", "", str(name).casefold())


def is_from_the_edges(name: object) -> bool:
    return bool(_FROM_THE_EDGES.fullmatch(_bare_name(name)))


def is_number_column(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf"


def _is_usable(column: pd.Series) -> bool:
    if not is_number_column(column):
        return 1 < column.astype(str).nunique() <= min(_MOST_CATEGORIES, column.count() / 2)
    values = column.to_numpy(np.float64, na_value=np.nan)
    values = values[np.isfinite(values)]
    return bool(len(values) and values.min() < values.max())


def usable_columns(table: pd.DataFrame) -> list[str]:
    """Return the names of the columns with numbers that vary, or with categories that repeat."""
    return [name for name, column in table.items() if _is_usable(column)]


def row_counters(table: pd.DataFrame) -> list[str]:
    return [name for name, column in table.items() if counts_the_rows(column) and not suggests_an_id(name)]


def describing_columns(table: pd.DataFrame) -> list[str]:
    """Return the names of the usable columns, without ids and row numbers.

    A column that counts the rows stays only if there is no other.
    """
    named = [name for name in usable_columns(table) if not suggests_an_id(name)]
    return [name for name in named if not counts_the_rows(table[name])] or named


def independent_columns(graph: Graph) -> list[str]:
    """Return the columns that describe the nodes, without any that were computed from the edges."""
    describing = [name for name in usable_columns(graph.nodes) if graph.node_meanings[name] != "id"]
    return [name for name in describing if not is_from_the_edges(name)]


def feature_table(graph: Graph, columns: Sequence[str]) -> pd.DataFrame:
    """Return these columns of the nodes. Numbers that stand for categories become text, but for flags."""
    nodes = graph.nodes
    table = {name: column_of(nodes, name, "The nodes have no") for name in columns}
    for name, column in table.items():
        if column.dtype.kind in "iuf" and graph.node_meanings[name] == "category" and column.nunique() > 2:
            table[name] = column.astype("str")
    return pd.DataFrame(table, graph.ids)


def _scaled(values: Array, scale: str) -> Array:
    """Scale each column of ``values`` in place, and return the matrix. A gap takes its column's mean."""
    gaps = ~np.isfinite(values)
    values[gaps] = 0
    means = values.sum(axis=0) / np.maximum(len(values) - gaps.sum(axis=0), 1)
    are_flags = ((values == 0) | (values == 1)).all(axis=0)
    are_counts = values.min(initial=0) >= 0 and 2 * np.count_nonzero(values) < values.size - gaps.sum()
    np.copyto(values, means, where=gaps)
    if scale == "none" or (scale == "auto" and are_counts) or not values.size:
        return values
    if scale == "range":
        centre = values.min(axis=0)
        spread = np.ptp(values, axis=0)
    else:
        centre = means
        spread = values.std(axis=0)
    kept = are_flags & (scale == "auto")
    values -= np.where(kept, 0, centre)
    values /= np.where(kept | (np.ptp(values, axis=0) == 0), 1, spread)
    return values


def encode_features(table: pd.DataFrame, columns: Sequence[str], scale: str = "auto") -> Features:
    """Return columns as a matrix, in which numbers are scaled and each category is a column of 0 and 1.

    Parameters
    ----------
    table : DataFrame
        A row for each point.
    columns : Sequence[str]
        Those to use.
    scale : str, default "auto"
        "auto" gives standard scores, except to flags, and to a table of counts that are mostly 0.

    Returns
    -------
    Features
        The matrix, and what its columns stand for.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> features = alg.encode_features(alg.point_set("moons", 20), ["x", "y"])
    """
    one_of("scale", scale, SCALES)
    for name in columns:
        column_of(table, name)
    if not len(columns):
        raise InputError("No column holds features: numbers that vary, or categories that repeat.")
    numeric = [name for name in columns if is_number_column(table[name])]
    coded = {
        name: pd.factorize(table[name].astype(str)) for name in columns if not is_number_column(table[name])
    }
    for name, (_, categories) in coded.items():
        limits.check(f"categories in the column {quote(name)}", len(categories), _MOST_CATEGORIES)
    origins = [*numeric, *(name for name, (_, categories) in coded.items() for _ in categories)]
    limits.check("features (rows × columns)", len(table) * len(origins), limits.FEATURE_CELLS)
    numbers = _scaled(table[numeric].to_numpy(np.float64, copy=True, na_value=np.nan), scale)
    flags = [codes[:, None] == np.arange(len(categories)) for codes, categories in coded.values()]
    matrix = np.hstack([numbers, *flags]) if flags else numbers
    return Features(matrix, np.array(origins, object))


def unit_rows(values: Array) -> Array:
    """Return the rows scaled to length 1, so that their products are cosines. A row of zeros stays so."""
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return np.ascontiguousarray(values / np.where(lengths > 0, lengths, 1))
