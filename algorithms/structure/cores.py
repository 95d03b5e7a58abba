"""Cores: what is left as the least linked nodes are peeled away (Seidman 1983)."""

import heapq

import numpy as np
import pandas as pd

from nodelens.algorithms.centrality.degree import MODES
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph


@kernel
def peel(starts: Array, neighbours: Array, weights: Array, left: Array) -> Array:
    """Return each node's core number, by removing the node with the least degree ``left`` again and again.

    A node's core number is the highest such degree so far.
    """
    core = np.full(len(left), -1.0)
    heap = [(left[node], np.int64(node)) for node in range(len(left))]
    heapq.heapify(heap)
    level = 0.0
    while heap:
        degree, node = heapq.heappop(heap)
        if core[node] >= 0:
            continue
        core[node] = level = max(level, degree)
        for edge in range(starts[node], starts[node + 1]):
            other = neighbours[edge]
            if core[other] < 0 and left[other] > level:
                left[other] -= weights[edge]
                heapq.heappush(heap, (left[other], np.int64(other)))
    return core


@kernel
def peel_by_counts(starts: Array, neighbours: Array, left: Array) -> Array:
    """Return the core numbers as ``peel`` does, for whole degrees.

    Those stay sorted by one swap each (Batagelj and Zaveršnik 2003).
    """
    order = np.argsort(left, kind="mergesort").astype(np.int32)
    first = np.searchsorted(left[order], np.arange(left.max() + 1))
    place = np.empty(len(left), np.int32)
    for at in range(len(order)):
        place[order[at]] = at
    for at in range(len(order)):
        node = order[at]
        for other in neighbours[starts[node] : starts[node + 1]]:
            if left[other] > left[node]:
                front = first[left[other]]
                displaced = order[front]
                order[place[other]], place[displaced] = displaced, place[other]
                order[front], place[other] = other, front
                first[left[other]] += 1
                left[other] -= 1
    return left


def core_number(graph: Graph, weighted: bool = False, mode: str = "total") -> pd.Series:
    """Return, for each node, the largest k such that it is in a subgraph whose degrees are all k or more.

    ``weighted`` and ``mode`` say how a degree is counted, as for ``degree``. With weights these are s-cores.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default False
        Whether a heavier edge counts as a stronger tie.
    mode : str, default "total"
        In a directed graph, the arcs that count: "in", "out" or "total".

    Returns
    -------
    Series
        By id.

    References
    ----------
    Seidman (1983). Network structure and minimum degree.

    Examples
    --------
    >>> core_number(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3])).tolist()
    [2, 2, 2, 1]
    """
    mode = one_of("mode", mode, MODES)
    arcs = graph.strength_adjacency(weighted, "Core number", "out").matrix()
    if graph.directed and mode == "out":
        arcs = arcs.T.tocsr()
    elif graph.directed and mode == "total":
        arcs = (arcs + arcs.T).tocsr()
    adjacency = Adjacency.from_matrix(arcs)
    cores = np.ones(graph.n) @ arcs
    if len(adjacency.weights_unless_ones()):
        cores = peel(*adjacency, cores)
    elif graph.n:
        cores = peel_by_counts(*adjacency[:2], cores.astype(np.int32)).astype(np.float64)
    if not (weighted and graph.weighted):
        cores = cores.astype(np.int64)
    return graph.series(cores, "core")


def core_sizes(cores: pd.Series) -> pd.Series:
    """Return, for each core number k that occurs, the share of nodes in the k-core."""
    return cores.value_counts(normalize=True).sort_index(ascending=False).cumsum()[::-1]
