"""What holds a graph together: single edges, single nodes, and the fewest edges between two nodes."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph

_MOST_FLOW = 2**30  # SciPy's flows are 32-bit integers


@kernel
def _search_depth_first(starts: Array, neighbours: Array) -> tuple[Array, Array, Array]:
    """Search depth first for bridges and cut nodes (Hopcroft and Tarjan 1973).

    The search keeps the earliest node that each subtree has an edge to. Returns three numbers for each node:
    its parent, how many nodes are cut off without the edge to that parent, and how many without the node
    itself.
    """
    n = len(starts) - 1
    parent = np.full(n, -1, np.int32)
    entered = np.full(n, -1, np.int32)
    earliest = np.zeros(n, np.int32)
    below = np.ones(n, np.int32)
    hanging = np.zeros(n, np.int32)
    largest = np.zeros(n, np.int32)
    by_edge = np.zeros(n, np.int32)
    by_node = np.zeros(n, np.int32)
    order = np.empty(n, np.int32)
    following = starts[:-1].copy()
    clock = 0
    for root in range(n):
        if entered[root] >= 0:
            continue
        node = np.int64(root)
        first = clock
        while node >= 0:
            if entered[node] < 0:
                entered[node], earliest[node], order[clock], clock = clock, clock, node, clock + 1
            if following[node] < starts[node + 1]:
                other = np.int64(neighbours[following[node]])
                following[node] += 1
                if entered[other] < 0:
                    parent[other], node = node, other
                elif other != parent[node]:
                    earliest[node] = min(earliest[node], entered[other])
                continue
            up = np.int64(parent[node])
            if up >= 0:
                below[up] += below[node]
                earliest[up] = min(earliest[up], earliest[node])
                if earliest[node] >= entered[up]:
                    hanging[up] += below[node]
                    largest[up] = max(largest[up], below[node])
            node = up
        size = clock - first
        for member in order[first:clock]:
            by_node[member] = size - 1 - max(largest[member], size - 1 - hanging[member])
            if earliest[member] == entered[member]:
                by_edge[member] = min(below[member], size - below[member])
    return parent, by_edge, by_node


def bridges(graph: Graph) -> pd.Series:
    """Return, for each of ``graph.edges``, how many nodes are cut off without it.

    Above 0, the edge is a bridge. Arrows are ignored, so two opposite arcs are one edge. The smaller side
    counts as cut off.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Series
        A number for each edge.

    Examples
    --------
    >>> bridges(Graph("abcd", [0, 1, 2], [1, 2, 3])).tolist()
    [1, 2, 1]
    """
    parent, by_edge, _ = _search_depth_first(*graph.adjacency()[:2])
    tails = graph.sources
    heads = graph.targets
    return pd.Series(
        by_edge[tails] * (parent[tails] == heads) + by_edge[heads] * (parent[heads] == tails), name="cuts_off"
    )


def cut_nodes(graph: Graph) -> pd.Series:
    """Return, for each node, how many others lose the largest part of their component without it.

    Above 0, the node is a cut node.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Series
        By id.

    Examples
    --------
    >>> cut_nodes(Graph("abcd", [0, 1, 2], [1, 2, 3])).tolist()
    [0, 1, 1, 0]
    """
    return graph.series(_search_depth_first(*graph.adjacency()[:2])[2], "cuts_off")


@dataclass(frozen=True)
class Cut:
    value: float  # the number of its edges, or their weight
    edges: pd.DataFrame  # those rows of the graph's
    side: pd.Series  # "with the source" for the nodes that it still reaches, and "the rest"


def minimum_cut(graph: Graph, source: Hashable, target: Hashable, weighted: bool = False) -> Cut:
    """Return the fewest edges, or the lightest, without which no path leads from ``source`` to ``target``.

    Arrows are followed. Weights that aren't whole are rounded to about a billionth of the lighter end's
    total.

    Parameters
    ----------
    graph : Graph
        The network.
    source : id
        The id of the node to start from.
    target : id
        The id of the node to reach.
    weighted : bool, default False
        Whether to find the lightest cut.

    Returns
    -------
    Cut
        Its size, its edges and its sides.

    Examples
    --------
    >>> minimum_cut(Graph("abcd", [0, 0, 1, 2], [1, 2, 2, 3]), "a", "d").edges["source"].tolist()
    ['c']
    """
    start, end = graph.positions([source, target]).tolist()
    if start == end:
        raise InputError("A cut needs two different nodes.")
    matrix = graph.strength_adjacency(weighted, "A cut", "out").matrix().copy()
    most = min(matrix[[start]].sum(), matrix[:, [end]].sum())
    if most > _MOST_FLOW / 2 or (matrix.data % 1).any():
        matrix.data = np.ceil(np.minimum(matrix.data, 1.5 * (most or 1)) / (most or 1) * _MOST_FLOW / 2)
    matrix.data = np.minimum(matrix.data, _MOST_FLOW - 1)
    matrix = matrix.astype(np.int32)
    spare = matrix - csgraph.maximum_flow(matrix, start, end).flow
    is_near = np.zeros(graph.n, bool)
    is_near[csgraph.breadth_first_order(spare > 0, start, return_predecessors=False)] = True
    leaves, enters = (
        is_near[one] & ~is_near[other]
        for one, other in ((graph.sources, graph.targets), (graph.targets, graph.sources))
    )
    is_cut = leaves if graph.directed else leaves | enters
    if weighted:
        is_cut &= graph.weights > 0
        value = graph.weights[is_cut].sum()
    else:
        value = is_cut.sum()
    return Cut(
        float(value),
        graph.edges[is_cut],
        graph.series(np.where(is_near, "with the source", "the rest"), "side"),
    )
