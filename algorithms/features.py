"""Columns of a table as a matrix of numbers, in which rows can be compared."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.tables import column_of

SCALES = {"auto": "Automatic", "standard": "Standard scores", "range": "From 0 to 1", "none": "As they are"}
_MOST_CATEGORIES = 100
# Other programs save a drawing and measures with a graph. Both were computed from all of its edges.
_FROM_THE_EDGES = re.compile(
    r"(viz)?(x|y|z|size|colou?r)|[rgb]|(weighted)?(in|out)?(degree|strength)|.*centrality|pageranks?|hub"
    r"|authority|betweenness|closeness|eigenvector|harmonic|eccentricity|clustering|triangles|core(ness)?"
    r"|modularity(class)?|community|(strong)?comp(onent)?(num(ber)?|id)?|eigenmap\d+|spectralcluster"
    r"|predicted|confidence|distance|block|certainty|camp|clique|constraint|effectivesize|participation"
)
_NAMED_AS_A_COUNTER = re.compile(r"(^|[\W_])(no|nr|num|number|id|index|row)$", re.IGNORECASE)
_MEASURED = ("age", "year", "x", "y", "z")  # these can be evenly spaced, and still mean something
_FEWEST_COUNTED = 10
_NAMES = re.compile(r"(node|row)?id|index|no|unnamed0|indexlevel\d")


class Features(NamedTuple):
    values: Array  # a row for each of the table's
    columns: Array  # for each column of ``values``, the name of the table's column that it comes from


def _plain(name: object) -> str:
    return re.sub(r"[\W_]|\(computed\)", "", str(name).casefold())


def is_from_the_edges(name: object) -> bool:
    return bool(_FROM_THE_EDGES.fullmatch(_plain(name)))


def is_number_column(column: pd.Series) -> bool:
    return column.dtype.kind in "biuf"


def _is_usable(column: pd.Series) -> bool:
    if not is_number_column(column):
        return 1 < column.astype(str).nunique() <= min(_MOST_CATEGORIES, column.count() / 2)
    values = column.to_numpy(np.float64, na_value=np.nan)
    values = values[np.isfinite(values)]
    return bool(len(values) and values.min() < values.max())


def usable_columns(table: pd.DataFrame) -> list[str]:
    """Those with numbers that vary, or with categories that repeat."""
    return [name for name, column in table.items() if _is_usable(column)]


def is_named_like_an_id(name: str) -> bool:
    return bool(_NAMES.fullmatch(_plain(name)))


def counts_the_rows(column: pd.Series) -> bool:
    """As a sample's number does. In a table that is sorted by class, it would give the class away."""
    if column.dtype.kind not in "iuf" or len(column) < _FEWEST_COUNTED or not column.is_unique:
        return False
    values = column.to_numpy(np.float64, na_value=np.nan)
    if not np.isfinite(values).all() or _plain(column.name) in _MEASURED:
        return False
    steps = np.diff(np.sort(values))
    is_in_order = column.is_monotonic_increasing or column.is_monotonic_decreasing
    is_even = np.mean(steps == np.median(steps)) >= (0.5 if is_in_order else 0.9)  # some rows may have gone
    is_named = is_in_order and _NAMED_AS_A_COUNTER.search(str(column.name))
    return bool((steps % 1 == 0).all() and (is_even or is_named))


def row_counters(table: pd.DataFrame) -> list[str]:
    return [
        name for name, column in table.items() if counts_the_rows(column) and not is_named_like_an_id(name)
    ]


def describing_columns(table: pd.DataFrame) -> list[str]:
    """The usable ones, without row numbers. One that counts the rows stays only if it is all there is."""
    named = [name for name in usable_columns(table) if not is_named_like_an_id(name)]
    return [name for name in named if not counts_the_rows(table[name])] or named


def independent_columns(nodes: pd.DataFrame) -> list[str]:
    """Those that describe the nodes, unless they are named like something computed from the edges."""
    return [name for name in describing_columns(nodes) if not _FROM_THE_EDGES.fullmatch(_plain(name))]


def _scaled(values: Array, scale: str) -> Array:
    """In place. A gap takes its column's mean."""
    gaps = ~np.isfinite(values)
    values[gaps] = 0
    means = values.sum(axis=0) / np.maximum(len(values) - gaps.sum(axis=0), 1)
    are_flags = ((values == 0) | (values == 1)).all(axis=0)
    are_counts = values.min(initial=0) >= 0 and 2 * np.count_nonzero(values) < values.size - gaps.sum()
    np.copyto(values, means, where=gaps)
    if scale == "none" or (scale == "auto" and are_counts) or not values.size:
        return values
    centre, spread = (
        (values.min(axis=0), np.ptp(values, axis=0)) if scale == "range" else (means, values.std(axis=0))
    )
    kept = are_flags & (scale == "auto")
    values -= np.where(kept, 0, centre)
    values /= np.where(kept | (np.ptp(values, axis=0) == 0), 1, spread)
    return values


def encode(table: pd.DataFrame, columns: Sequence[str], scale: str = "auto") -> Features:
    """Numbers are scaled, and each category becomes a column of 0 and 1.

    "auto" gives standard scores, except to flags, and to a table of counts that are mostly 0.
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
    return Features(np.hstack([numbers, *flags]) if flags else numbers, np.array(origins, object))


def unit_rows(values: Array) -> Array:
    """Rows of length 1, whose products are cosines. A row of zeros stays so."""
    lengths = np.linalg.norm(values, axis=1, keepdims=True)
    return np.ascontiguousarray(values / np.where(lengths > 0, lengths, 1))
