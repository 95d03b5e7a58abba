"""Single shortest paths: between two nodes, from one to all, and the longest of them."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.breadth_first import WORD, arcs_of, search_in_words
from nodelens.algorithms.paths.dijkstra import search_from
from nodelens.algorithms.paths.edge_lengths import has_lengths, path_adjacency
from nodelens.algorithms.paths.sampling import choose_sources, source_chunks
from nodelens.algorithms.runtime.pool import map_chunks
from nodelens.algorithms.structure.components import components

_SWEEPS = 4


@dataclass(frozen=True)
class Route:
    steps: pd.Series  # the distance from the start, by id and in order; empty if there is no path
    exact: bool = True  # false for a diameter that is only a lower bound

    @property
    def nodes(self) -> list[str]:
        return self.steps.index.tolist()

    @property
    def length(self) -> float:
        return float(self.steps.iloc[-1]) if len(self.steps) else np.inf


def trace_back(incoming: Adjacency, distance: Array, order: Array, target: int) -> list[int]:
    """Return the nodes of a shortest path to ``target``, given what ``search_from`` found."""
    rank = np.full(len(distance), len(order))
    rank[order] = np.arange(len(order))
    path = [target] if np.isfinite(distance[target]) else []
    while path and rank[path[-1]]:
        edges = slice(*incoming.starts[path[-1] : path[-1] + 2])
        before = incoming.neighbours[edges]
        through = np.where(rank[before] < rank[path[-1]], distance[before] + incoming.weights[edges], np.inf)
        path.append(int(before[through.argmin()]))
    return path[::-1]


def distances(graph: Graph, source: Hashable, weighted: bool = False, length: str = "weight") -> pd.Series:
    """Return each node's distance from ``source`` along the arrows, and infinity where there is no path.

    ``weighted`` and ``length`` are as for ``closeness``.

    Parameters
    ----------
    graph : Graph
        The network.
    source : id
        The id of the node to start from.
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    length : str, default "weight"
        What an edge's length is: "weight", "inverse", "auto", or a column such as "km" or "1/calls".

    Returns
    -------
    Series
        By id.

    Examples
    --------
    >>> distances(Graph("abc", [0], [1]), "a").tolist()
    [0.0, 1.0, inf]
    """
    found = search_from(path_adjacency(graph, weighted, length), graph.positions([source])[0])[0]
    return graph.series(found, "distance")


def shortest_path(
    graph: Graph, source: Hashable, target: Hashable, weighted: bool = False, length: str = "weight"
) -> Route:
    """Return one shortest path along the arrows.

    Without any path, the route has no nodes and an infinite length.

    Parameters
    ----------
    graph : Graph
        The network.
    source : id
        The id of the node to start from.
    target : id
        The id of the node to reach.
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    length : str, default "weight"
        What an edge's length is: "weight", "inverse", "auto", or a column such as "km" or "1/calls".

    Returns
    -------
    Route
        The path and its length.

    Examples
    --------
    >>> shortest_path(Graph("abc", [0, 1], [1, 2]), "a", "c").nodes
    ['a', 'b', 'c']
    """
    start, end = graph.positions([source, target])
    distance, order = search_from(path_adjacency(graph, weighted, length), start)
    path = trace_back(path_adjacency(graph, weighted, length, "in"), distance, order, end)
    return Route(graph.series(distance, "distance").iloc[path])


def _farthest(lengths: Adjacency, source: int) -> tuple[float, int, int]:
    distance, order = search_from(lengths, source)
    # Rounded, so that the last digits don't choose between a path and its reverse.
    return float(f"{distance[order[-1]]:.12g}"), source, int(order[-1])


def _most_remote(graph: Graph, sources: Array) -> int:
    """Return the source from which a search in hops goes deepest, found by halving the deepest batch."""
    arcs = arcs_of(graph)
    chunks = source_chunks(graph, sources, WORD, is_whole=True)
    while len(sources) > 1:
        depths = map_chunks(lambda chunk: len(search_in_words(arcs, chunk, False)[1]), chunks)
        sources = chunks[np.argmax(list(depths))]
        chunks = np.array_split(sources, 2)
    return int(sources[0])


def diameter_path(
    graph: Graph, weighted: bool = False, length: str = "weight", samples: int | None = None, seed: int = 0
) -> Route:
    """Return a longest shortest path of the largest component.

    With ``samples``, searches start from so many nodes and then from the far ends that they find, and the
    result is a lower bound.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    length : str, default "weight"
        What an edge's length is: "weight", "inverse", "auto", or a column such as "km" or "1/calls".
    samples : int, optional
        Estimate from so many nodes, and not from all.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Route
        The path and its length.

    Examples
    --------
    >>> diameter_path(Graph("abc", [0, 1], [1, 2])).length
    2.0
    """
    if not graph.n:
        raise InputError("The graph has no nodes, and so no paths.")
    members = np.flatnonzero(components(graph) == 0)
    sources = choose_sources(members, samples, seed)
    forward = path_adjacency(graph, weighted, length)
    backward = path_adjacency(graph, weighted, length, "in")
    if has_lengths(graph, weighted, length):
        chunks = source_chunks(graph, sources)
        _, start, end = max(map_chunks(lambda chunk: max(_farthest(forward, node) for node in chunk), chunks))
    else:
        _, start, end = _farthest(forward, _most_remote(graph, sources))
    if len(sources) < len(members):
        for _ in range(_SWEEPS):
            _, start, end = _farthest(forward, _farthest(backward, end)[2])
    route = shortest_path(graph, graph.ids[start], graph.ids[end], weighted, length)
    return Route(route.steps, exact=len(sources) == len(members))
