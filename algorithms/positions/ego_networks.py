"""Each node's ego network: its contacts, how they are tied to each other, and how like it they are."""

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.attributes.kinds import as_numbers, categories_of, is_categorical
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.given_labels import Labels, labels_by_id
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.clustering import linked_shares


def _means(nodes: Array, values: Array, n: int) -> Array:
    counts = np.bincount(nodes, minlength=n)
    return np.bincount(nodes, values, n) / np.where(counts > 0, counts, np.nan)


def _of_categories(codes: Array, egos: Array, alters: Array) -> dict[str, Array]:
    n = len(codes)
    has_both = codes[egos] >= 0
    tallies = sparse.csr_array(
        (np.ones(len(egos)), (egos, codes[alters])), shape=(n, codes.max(initial=0) + 1)
    )
    known = tallies.sum(axis=1)
    return {
        "share alike": _means(egos[has_both], (codes[egos] == codes[alters])[has_both], n),
        "diversity": 1 - tallies.power(2).sum(axis=1) / np.where(known > 0, known, np.nan) ** 2,
    }


def _of_numbers(values: Array, egos: Array, alters: Array) -> dict[str, Array]:
    n = len(values)
    around = _means(egos, values[alters], n)
    return {
        "mean difference": _means(egos, abs(values[egos] - values[alters]), n),
        "diversity": np.sqrt(_means(egos, (values[alters] - around[egos]) ** 2, n)),
    }


def alike_by_chance(column: pd.Series, is_a_category: bool) -> pd.Series:
    """Return each node's share alike, or its mean difference, if all the other nodes were its contacts."""
    others = max(column.count() - 1, 1)
    if is_a_category:
        return (column.groupby(column, observed=True).transform("size") - 1) / others
    values = as_numbers(column)
    ordered = np.sort(values[~np.isnan(values)])
    below = np.searchsorted(ordered, values)
    sums = np.r_[0, np.cumsum(ordered)]
    return pd.Series(values * (2 * below - len(ordered)) + sums[-1] - 2 * sums[below], column.index) / others


def ego_networks(graph: Graph, column: Labels | None = None) -> pd.DataFrame:
    """Return the size and the density of each node's contacts, and how they stand in a column.

    A contact has a positive tie either way. Contacts with a gap in the column are left out of its figures.

    Parameters
    ----------
    graph : Graph
        The network.
    column : str, Series, dict or list, optional
        Its name, or the values by id.

    Returns
    -------
    DataFrame
        By id: ``size``, and the ``density`` of ties among the contacts. For a category, the ``share alike``
        and Blau's ``diversity``. For a number, the ``mean difference`` from the node's own, and as
        ``diversity`` their standard deviation. What is undefined is NaN.

    Examples
    --------
    >>> ego_networks(Graph("abc", [0, 0], [1, 2]), ["x", "x", "y"]).loc["a"].to_dict()
    {'size': 2.0, 'density': 0.0, 'share alike': 0.5, 'diversity': 0.5}
    """
    around = graph.strength_adjacency(graph.signed, "Ego networks").unweighted()
    sizes = around.degrees()
    found = {"size": sizes, "density": np.where(sizes > 1, linked_shares(around), np.nan)}
    if column is not None:
        values = by_id(labels_by_id(graph, column), graph.ids)
        is_known = values.notna().to_numpy()[around.neighbours]
        ends = np.repeat(np.arange(graph.n), sizes)[is_known], around.neighbours[is_known]
        if is_categorical(values, graph):
            found |= _of_categories(categories_of(values, graph)[0], *ends)
        else:
            found |= _of_numbers(as_numbers(values), *ends)
    return pd.DataFrame(found, graph.ids)
