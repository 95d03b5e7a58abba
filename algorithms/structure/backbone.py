"""The edges that matter most to their ends, for drawing a dense graph."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import minimum_spanning_tree

from nodelens.algorithms.core.arrays import Array, first_kernel
from nodelens.algorithms.errors import real_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.clustering import orient_by_degree


@first_kernel
def _triangles_on_edges(starts: Array, higher: Array) -> Array:
    n = len(starts) - 1
    triangles = np.zeros(len(higher), np.int32)
    edge_to = np.full(n, -1)
    for low in range(n):
        for edge in range(starts[low], starts[low + 1]):
            edge_to[higher[edge]] = edge
        for first in range(starts[low], starts[low + 1]):
            for second in range(starts[higher[first]], starts[higher[first] + 1]):
                third = edge_to[higher[second]]
                if third >= starts[low]:
                    triangles[first] += 1
                    triangles[second] += 1
                    triangles[third] += 1
    return triangles


def _shared_neighbours(graph: Graph, tails: Array, heads: Array) -> Array:
    adjacency = graph.adjacency()
    starts, higher = orient_by_degree(adjacency.starts, adjacency.neighbours)
    higher = higher[: starts[-1]]
    lower = np.repeat(np.arange(graph.n), np.diff(starts))
    keys = np.minimum(lower, higher) * graph.n + np.maximum(lower, higher)
    order = np.argsort(keys)
    wanted = np.minimum(tails, heads).astype(np.int64) * graph.n + np.maximum(tails, heads)
    return _triangles_on_edges(starts, higher)[order[np.searchsorted(keys, wanted, sorter=order)]]


def _ranks(ends: Array, merits: Array) -> Array:
    """Return the rank of each entry among the entries with the same end, from 0 for the best."""
    order = np.lexsort((-merits, ends))
    counts = np.bincount(ends)
    ranks = np.empty(len(ends), int)
    ranks[order] = np.arange(len(ends)) - (np.cumsum(counts) - counts)[ends[order]]
    return ranks


def _doubts(graph: Graph) -> tuple[Array, Array]:
    """Return, for each edge but self-loops, the least α that keeps it, and whether it is an end's best."""
    links = graph.sources != graph.targets
    tails = graph.sources[links]
    heads = graph.targets[links]
    weights = abs(graph.weights[links])
    ends = np.r_[tails, heads]
    others = np.r_[heads, tails]
    if len(weights) and weights.min() < weights.max():
        merits = np.r_[weights, weights]
        sides = np.r_[tails, heads + graph.n] if graph.directed else ends  # arcs out, and arcs in
        counts = np.bincount(sides)[sides]
        strengths = np.bincount(sides, merits)[sides]
        doubts = (1 - merits / np.where(strengths > 0, strengths, 1)) ** (counts - 1)
        return doubts.reshape(2, -1).min(axis=0), (_ranks(ends, merits) == 0).reshape(2, -1).any(axis=0)
    shared = _shared_neighbours(graph, tails, heads)
    degrees = np.bincount(ends)
    ranks = _ranks(ends, np.r_[shared, shared] + 1 / (1 + degrees[others]))  # of equals, the less of a hub
    return (ranks / degrees[ends]).reshape(2, -1).min(axis=0), (ranks == 0).reshape(2, -1).any(axis=0)


def backbone(graph: Graph, alpha: float = 0.05) -> Graph:
    """Return the graph with all its nodes, but only the edges that stand out at one of their ends.

    With weights, this is the disparity filter (Serrano, Boguñá and Vespignani 2009): an edge stays if
    (1 − w/s)^(k−1) < ``alpha`` at an end of degree k and strength s. An arc is judged among its source's
    arcs out and its target's arcs in, and a negative weight by its size. Without weights, each node keeps the
    share ``alpha`` of its edges, and at least one: those whose ends share the most neighbours.

    Parameters
    ----------
    graph : Graph
        The network.
    alpha : float, default 0.05
        The lower it is, the fewer edges stay.

    Returns
    -------
    Graph
        The graph with fewer edges.

    References
    ----------
    Serrano, Boguñá and Vespignani (2009). Extracting the multiscale backbone of complex weighted networks.

    Examples
    --------
    >>> import pandas as pd
    >>> backbone(Graph("abcd", [0, 0, 0], [1, 2, 3], pd.DataFrame({"weight": [98, 1, 1]}))).m
    1
    """
    kept = np.zeros(len(graph.sources), bool)
    kept[graph.sources != graph.targets] = _doubts(graph)[0] < real_number("alpha", alpha, 0, 1)
    return graph.subgraph(edges=kept)


def backbone_order(graph: Graph) -> tuple[Array, int]:
    """Return the edges' rows in the order for drawing, without self-loops, and how many are needed.

    The needed edges are each node's best, and a spanning forest, so that nothing looks cut off that isn't.
    The rest follow as a growing α keeps them.
    """
    doubts, is_best = _doubts(graph)
    rows = np.flatnonzero(graph.sources != graph.targets)[np.lexsort((doubts, ~is_best))]
    ranks = csr_array(
        (np.arange(1.0, len(rows) + 1), (graph.sources[rows], graph.targets[rows])), (graph.n, graph.n)
    )
    is_needed = np.arange(len(rows)) < is_best.sum()
    is_needed[minimum_spanning_tree(ranks).data.astype(int) - 1] = True
    return np.r_[rows[is_needed], rows[~is_needed]], int(is_needed.sum())
