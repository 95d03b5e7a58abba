"""The rows for which the records of a summed log stand. Activity and chance go by those."""

from collections.abc import Callable

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph

Places = Array | slice  # of records in the chronology
_MOST_DRAWN_FROM = 10**9 - 1  # rows: NumPy's limit for a draw without replacement


def counts_in_time(graph: Graph) -> Array:
    """Return for how many rows each record of the chronology stands."""
    rows = graph.timeline.chronology.rows
    counts = graph.roles.counts_in(graph.record_arrays.data)
    return np.broadcast_to(1, len(rows)) if counts is None else counts[rows].astype(np.int64)


def dealing_rows(edges: Array, counts: Array, seed: int) -> Callable[[Places], Array]:
    """Return a function that gives the edges of as many random rows as some records stand for.

    Those are the edges that a window would have under shuffled times. The rows are too many to list.
    """
    by_edge = np.bincount(edges, counts).astype(np.int64)
    total = int(by_edge.sum())

    def drawn_edges(places: Places) -> Array:
        size = int(counts[places].sum())
        rng = np.random.default_rng([seed, size])  # windows are measured on several threads
        if total <= _MOST_DRAWN_FROM:
            drawn = rng.multivariate_hypergeometric(by_edge, size)
        else:
            drawn = rng.binomial(by_edge, size / total)
        return np.flatnonzero(drawn).astype(np.int32)

    return drawn_edges
