"""Chance for a network that was made from rows, such as the authors of papers.

A row links all its members, which makes triangles and groups by itself. So chance deals the members out to
the rows anew, and links them again.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.co_occurrence import divisors
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.shuffling import ClassedEdges


def is_made_from_rows(graph: Graph) -> bool:
    """Return whether the records say which row each came from."""
    return graph.roles.row is not None and graph.roles.row in graph.record_arrays.data


class Rows:
    """Who is in which row, as far as the records tell. A *place* is one member of one row."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        sources, targets, data = graph.record_arrays
        names = pd.factorize(data[graph.roles.row])[0].astype(np.int64)
        unnamed = np.flatnonzero(names < 0)  # such as an edge that was added by hand
        names[unnamed] = names.max(initial=0) + 1 + np.arange(len(unnamed))
        places, keys = pd.factorize((names[:, None] << 32 | np.c_[sources, targets]).ravel())
        self._places = places.reshape(-1, 2)  # of each record's ends
        self._members = keys & 0xFFFFFFFF
        # Two papers may have one title, so a row is what its records hold together.
        linked = sparse.coo_array((np.ones(len(names), bool), tuple(self._places.T)), (len(keys),) * 2)
        self._rows = csgraph.connected_components(linked, directed=False)[1]

    @property
    def of_records(self) -> Array:
        """Each record's row, numbered from 0."""
        return self._rows[self._places[:, 0]]

    def shuffled(self, seed: int, keep_counts: bool) -> Graph:
        """Return a graph whose rows have the same sizes, and other members.

        With ``keep_counts``, each node is also in as many rows as before.
        """
        graph = self._graph
        count = len(self._rows)
        rng = np.random.default_rng(seed)
        # A place is an arc from a row to a member. Rows are numbered after the nodes, so that none is a loop.
        arcs = np.c_[graph.n + self._rows, self._members]
        places = ClassedEdges(arcs, np.zeros(count, int), np.ones(count, bool), directed=True)
        dealt = places.swapped(rng) if keep_counts else places.scattered(np.tile([-1, 0], (count, 1)), rng)
        ends = dealt[:, 1][self._places]
        if not graph.directed:
            ends.sort(axis=1)
        tails, heads = ends.T
        weights = None
        if "weight" in graph.record_arrays.data:
            weights = pd.DataFrame({"weight": self._weights(ends, dealt[:, 1])})
        repeats = graph.merge_rule.repeats
        return Graph(graph.ids, tails, heads, weights, directed=graph.directed, repeats=repeats)

    def _weights(self, ends: Array, members: Array) -> Array:
        """Return the records' weights. If they were normalised, that is done again for their new ends."""
        weights = self._graph.record_arrays.weights
        if self._graph.roles.normalise in (None, "none"):
            return weights
        before = self._divisors(self._members[self._places], self._members)
        return weights * (before / self._divisors(ends, members))

    def _divisors(self, ends: Array, members: Array) -> Array:
        counts = np.bincount(members)[ends]
        pairs = pd.factorize(ends.min(axis=1).astype(np.int64) << 32 | ends.max(axis=1))[0]
        together = np.minimum(np.bincount(pairs)[pairs], counts.min(axis=1))
        return divisors(str(self._graph.roles.normalise), counts[:, 0], counts[:, 1], together, 1)


def rows_to_shuffle(graph: Graph) -> Rows:
    """Return the rows whose shuffles are like this graph.

    Where only the pairs that share several rows were kept, a shuffle would part each into several edges. Then
    each pair stands once, in the first of its rows.
    """
    if np.bincount(graph.edge_of_record).min() > 1:
        data = graph.edge_data
        graph = Graph(
            graph.ids, graph.sources, graph.targets, data, directed=graph.directed, roles=graph.roles
        )
    return Rows(graph)


def rows_in_time(graph: Graph) -> Array | None:
    """Return the row of each record of the chronology, if there are rows with one time each."""
    if not is_made_from_rows(graph):
        return None
    records, starts, _ = graph.timeline.chronology
    rows = pd.factorize(Rows(graph).of_records[records])[0]
    firsts = np.unique(rows, return_index=True)[1]
    return rows if (starts == starts[firsts][rows]).all() else None
