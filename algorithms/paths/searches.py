"""Breadth-first search, depth-first search and Dijkstra's, with their state at every step."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csgraph

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.dijkstra import search_from
from nodelens.algorithms.paths.edge_lengths import path_adjacency

SEARCHES = {"breadth": "Breadth-first", "depth": "Depth-first", "dijkstra": "Dijkstra"}
_NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True)
class Search:
    """Nodes are given by position. At step 0 only the source is waiting."""

    kind: str
    order: Array  # the nodes reached, as they are visited
    parent: Array  # in the search tree, and negative for the source and for nodes that are not reached
    found: Array  # the step at which a node joins the queue or the stack
    done: Array  # the step at which it leaves
    distance: Array  # from the source, along the tree
    offers: tuple[Array, Array, Array] | None = None  # Dijkstra's: the step, node and distance of each

    @property
    def steps(self) -> int:
        return int(self.done[self.order].max())

    @property
    def visited(self) -> Array:
        """The step at which each node is visited, and its edge joins the tree."""
        return self.found if self.kind == "depth" else self.done

    def waiting(self, step: int) -> tuple[Array, Array]:
        """Return the queue from its front, or the stack from its top, and each node's distance by then."""
        nodes = np.flatnonzero((self.found <= step) & (step < self.done))
        if self.offers is None:
            nodes = nodes[np.argsort(self.done[nodes])]
            return nodes, self.distance[nodes]
        steps, to, through = self.offers
        known = np.full(len(self.found), np.inf)
        made = np.searchsorted(steps, step, "right")
        np.minimum.at(known, to[:made], through[:made])
        nodes = nodes[np.lexsort((nodes, known[nodes]))]
        return nodes, known[nodes]


@kernel
def walk_depth_first(starts: Array, neighbours: Array, source: int) -> tuple[Array, Array, Array, Array]:
    """Return each node's parent, the steps at which it is found and done, and its depth.

    A step pushes the top node's next unseen neighbour, or pops it if it has none.
    """
    n = len(starts) - 1
    parent = np.full(n, -1)
    found = np.full(n, _NEVER)
    done = np.full(n, _NEVER)
    depth = np.full(n, np.inf)
    next_edge = starts[:-1].copy()
    node = source
    step = 0
    found[source] = depth[source] = 0
    while node >= 0:
        step += 1
        while next_edge[node] < starts[node + 1] and found[neighbours[next_edge[node]]] != _NEVER:
            next_edge[node] += 1
        if next_edge[node] == starts[node + 1]:
            done[node], node = step, parent[node]
        else:
            other = neighbours[next_edge[node]]
            parent[other], found[other], depth[other] = node, step, depth[node] + 1
            node = other
    return parent, found, done, depth


def _steps_of(order: Array, n: int) -> Array:
    done = np.full(n, _NEVER)
    done[order] = np.arange(1, len(order) + 1)
    return done


def _dijkstra(lengths: Adjacency, source: int) -> Search:
    distance, order = search_from(lengths, source)
    done = _steps_of(order, lengths.n)
    found = np.full(lengths.n, _NEVER)
    parent = np.full(lengths.n, -1)
    arcs = lengths.matrix()[order].tocoo()
    ahead = done[arcs.col] > arcs.row + 1
    steps = np.r_[0, arcs.row[ahead] + 1]
    to = np.r_[source, arcs.col[ahead]]
    through = np.r_[0, (distance[order][arcs.row] + arcs.data)[ahead]]
    np.minimum.at(found, to, steps)
    best = np.flatnonzero(through == distance[to])[1:]
    nodes, first = np.unique(to[best], return_index=True)
    parent[nodes] = order[steps[best[first]] - 1]
    return Search("dijkstra", order, parent, found, done, distance, (steps, to, through))


def search(
    graph: Graph, source: Hashable, kind: str = "breadth", weighted: bool = False, length: str = "weight"
) -> Search:
    """Search from ``source`` along the arrows, taking neighbours in the order of the node table.

    The ``kind`` is "breadth", "depth" or "dijkstra". Only the last uses ``weighted`` and ``length``.

    Parameters
    ----------
    graph : Graph
        The network.
    source : id
        The id of the node to start from.
    kind : str, default "breadth"
        "breadth", "depth" or "dijkstra".
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    length : str, default "weight"
        What an edge's length is: "weight", "inverse", "auto", or a column such as "km" or "1/calls".

    Returns
    -------
    Search
        The order of the visits, and the tree.

    Examples
    --------
    >>> search(Graph("abcd", [0, 0, 1], [1, 2, 3]), "a", "depth").order.tolist()
    [0, 1, 3, 2]
    """
    start = int(graph.positions([source])[0])
    if one_of("kind", kind, SEARCHES) == "dijkstra":
        return _dijkstra(path_adjacency(graph, weighted, length), start)
    hops = path_adjacency(graph, False, "weight")
    if kind == "depth":
        parent, found, done, depth = walk_depth_first(hops.starts, hops.neighbours, start)
        return Search(
            kind, np.argsort(found)[: np.count_nonzero(found != _NEVER)], parent, found, done, depth
        )
    order, parent = csgraph.breadth_first_order(hops.matrix(), start)
    done = _steps_of(order, graph.n)
    found = np.where(parent >= 0, done[np.maximum(parent, 0)], _NEVER)
    found[start] = 0
    return Search(kind, order, parent, found, done, search_from(hops, start)[0])
