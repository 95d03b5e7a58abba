"""Which columns hold categories, and which could say something about the ties."""

from itertools import islice

import numpy as np
import pandas as pd

from nodelens.algorithms.attributes.features import is_from_the_edges
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.answers import is_about_answers
from nodelens.algorithms.meanings.column_names import plain
from nodelens.algorithms.meanings.rules import Meaning, is_on_a_scale, work_out

# Nodes that are linked by what they share have these alike by construction.
_FROM_THE_LINKING = (
    "papers",
    "citations",
    "references",
    "rows",
    "values",
    "nodes",
    "count",
    "meanyear",
    "titles",
)
_MOST_COLUMNS = 30
_MOST_CATEGORIES = 500


def as_numbers(column: pd.Series) -> Array:
    """Return the column as floats, with NaN for a gap. Dates become days since the earliest."""
    if column.dtype.kind == "M":
        column = (column - column.min()) / pd.Timedelta(days=1)
    values = column.to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def meaning_of(column: pd.Series, graph: Graph | None = None) -> Meaning:
    """Return what a column of the graph's nodes means. Other values, such as a program's, are judged here."""
    if graph is None or column.dtype == "category":
        return work_out(column)
    if graph.node_meanings.describes(column):
        return graph.node_meanings[column.name]
    if column.index.equals(graph.ids):
        return work_out(column, (graph.sources, graph.targets))
    return work_out(column)


def is_categorical(column: pd.Series, graph: Graph | None = None) -> bool:
    """Return True if the values are told apart, and not placed on a scale."""
    if column.dtype.kind not in "iufM":
        return True
    return not is_on_a_scale(column, meaning_of(column, graph))


def categories_of(column: pd.Series, graph: Graph | None = None, bins: int = 5) -> tuple[Array, pd.Index]:
    """Return a category code for each node, with −1 for a gap, and the categories' names.

    Numbers are cut into bins of equal size.
    """
    if is_categorical(column, graph):
        sortable = column.astype(str) if column.dtype == object else column
        codes, names = pd.factorize(sortable, sort=True)
        return codes, pd.Index(list(names))
    values = as_numbers(column)
    known = ~np.isnan(values)
    codes = np.full(len(values), -1)
    codes[known] = pd.factorize(
        (pd.Series(values[known]).rank(method="min") - 1) * bins // known.sum(), sort=True
    )[0]
    spans = column[known].groupby(codes[known]).agg(["min", "max"]).map(_short_text)
    return codes, pd.Index([low if low == high else f"{low} to {high}" for low, high in spans.to_numpy()])


def _short_text(value: float | pd.Timestamp) -> str:
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    digits = 4 if abs(value) < 1e4 else 9
    return f"{value:.{digits}g}"


def largest_categories(codes: Array, most: int) -> Array:
    """Return the codes of the ``most`` categories with the most nodes, in rising order of code."""
    return np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:most])


def _is_telling(column: pd.Series, graph: Graph) -> bool:
    name = str(column.name)
    if is_from_the_edges(name) or plain(name) in _FROM_THE_LINKING or is_about_answers(name):
        return False
    distinct = column.astype(str).nunique() if column.dtype == object else column.nunique()
    meaning = graph.node_meanings[name]
    if meaning in ("category", "sign"):
        return 1 < distinct <= min(_MOST_CATEGORIES, column.count() - 1)
    return distinct > 1 and is_on_a_scale(column, meaning)


def telling_columns(graph: Graph) -> list[str]:
    """Return the first thirty node columns that are no names or ids, and weren't computed from the edges."""
    return list(
        islice((name for name, column in graph.nodes.items() if _is_telling(column, graph)), _MOST_COLUMNS)
    )
