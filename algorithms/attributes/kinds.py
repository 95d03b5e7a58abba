"""Which columns hold categories, and which could say something about the ties."""

import re
from itertools import islice

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array
from nodelens.algorithms.column_names import plain
from nodelens.algorithms.features import is_from_the_edges
from nodelens.algorithms.graph import Graph

_COUNT_NAMES = ("papers", "citations", "references", "rows", "values", "nodes", "count", "meanyear")
_CLASS_NAMES = (
    "class",
    "group",
    "community",
    "cluster",
    "category",
    "label",
    "department",
    "modularityclass",
)
_NAMED_AS_AN_ID = re.compile(r"(?i)(^|[\W_])(id|index)$")
_MOST_COLUMNS, _MOST_CATEGORIES = 30, 500


def as_numbers(column: pd.Series) -> Array:
    """With NaN for a gap. Dates are days."""
    if column.dtype.kind == "M":
        column = (column - column.min()) / pd.Timedelta(days=1)
    values = column.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def is_categorical(column: pd.Series) -> bool:
    """Whole numbers are categories if they are few and repeat, or if the column is named like classes."""
    if column.dtype.kind == "M":
        return False
    if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
        return True
    values = as_numbers(column)
    values = values[~np.isnan(values)]
    if (values % 1).any() or plain(str(column.name)) in _COUNT_NAMES:
        return False
    return plain(str(column.name)) in _CLASS_NAMES or len(pd.unique(values)) <= min(12, len(values) / 3)


def categories_of(column: pd.Series, bins: int = 5) -> tuple[Array, pd.Index]:
    """A code for each node, with −1 for a gap, and their names. Numbers are cut into bins of equal size."""
    if is_categorical(column):
        codes, names = pd.factorize(column.astype(str) if column.dtype == object else column, sort=True)
        return codes, pd.Index(list(names))
    values = as_numbers(column)
    known, codes = ~np.isnan(values), np.full(len(values), -1)
    codes[known] = pd.factorize(
        (pd.Series(values[known]).rank(method="min") - 1) * bins // known.sum(), sort=True
    )[0]
    spans = column[known].groupby(codes[known]).agg(["min", "max"]).map(_short)
    return codes, pd.Index([low if low == high else f"{low} to {high}" for low, high in spans.to_numpy()])


def _short(value: float | pd.Timestamp) -> str:
    return (
        f"{value:%Y-%m-%d}"
        if isinstance(value, pd.Timestamp)
        else f"{value:.{4 if abs(value) < 1e4 else 9}g}"
    )


def largest_categories(codes: Array, most: int) -> Array:
    """The codes with the most nodes, in their own order."""
    return np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:most])


def _is_telling(column: pd.Series) -> bool:
    name = str(column.name)
    # Nodes that are linked by what they share have those counts and titles alike by construction.
    if is_from_the_edges(name) or plain(name) in (*_COUNT_NAMES, "titles") or _NAMED_AS_AN_ID.search(name):
        return False
    distinct = column.astype(str).nunique() if column.dtype == object else column.nunique()
    if is_categorical(column):
        return bool(1 < distinct <= min(_MOST_CATEGORIES, column.count() / 2))
    is_an_id = column.dtype.kind in "iu" and distinct > max(0.95 * column.count(), 100)
    return distinct > 1 and not is_an_id


def telling_columns(graph: Graph) -> list[str]:
    """The first thirty that are no names or ids, and that weren't computed from the edges."""
    return list(islice((name for name, column in graph.nodes.items() if _is_telling(column)), _MOST_COLUMNS))
