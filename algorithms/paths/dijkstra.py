"""Shortest paths where edges have lengths."""

import heapq

import numpy as np

from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array, kernel
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.graph import Direction, Graph
from nodelens.algorithms.measure import Parameter
from nodelens.algorithms.pool import map_chunks, spans

LENGTHS = {"inverse": "1 / weight (heavy is close)", "weight": "weight (heavy is far)"}
PARAMETERS = (
    Parameter("weighted", "Use weights", False, "Otherwise paths count hops.", needs="weighted"),
    Parameter("length", "An edge's length", "inverse", choices=LENGTHS, needs="weighted", advanced=True),
)


def edge_lengths(graph: Graph, length: str, direction: Direction = "out") -> Adjacency:
    """Edges with lengths in the place of weights. Of two opposite arcs, "both" keeps the shorter.

    A signed graph's paths run along its positive edges alone.
    """
    if direction == "both" and graph.directed:
        arcs = edge_lengths(graph, length).matrix().power(-1)
        return Adjacency.from_matrix(arcs.maximum(arcs.T).tocsr().power(-1))
    adjacency = graph.strength_adjacency(True, "", direction) if graph.signed else graph.adjacency(direction)
    if (adjacency.weights <= 0).any():
        raise InputError(
            "Path lengths can't use a weight of zero. To count hops, switch off “Use weights”, or "
            "pass weighted=False."
        )
    return (
        adjacency
        if one_of("length", length, LENGTHS) == "weight"
        else adjacency._replace(weights=1 / adjacency.weights)
    )


def path_adjacency(graph: Graph, weighted: bool, length: str, direction: Direction = "out") -> Adjacency:
    """As ``edge_lengths``, but every length is 1 unless ``weighted``."""
    if weighted and graph.weighted:
        return edge_lengths(graph, length, direction)
    return graph.strength_adjacency(False, "", direction)


def describe_lengths(graph: Graph, weighted: bool, length: str) -> str:
    """What a result says about how it measured paths."""
    if not (weighted and graph.weighted):
        return "Paths count hops" + (" along the arrows." if graph.directed else ".")
    return "An edge's length is " + ("its weight." if length == "weight" else "1 / its weight.")


@kernel
def settle_nodes(
    starts: Array, neighbours: Array, lengths: Array, source: int, distance: Array, order: Array
) -> int:
    """Dijkstra's search. Fills ``distance``, lists the nodes reached in ``order``, and returns how many."""
    distance[:] = np.inf
    distance[source] = 0
    heap = [(0.0, np.int64(source))]
    count = 0
    while heap:
        so_far, node = heapq.heappop(heap)
        if so_far > distance[node]:
            continue
        order[count] = node
        count += 1
        for edge in range(starts[node], starts[node + 1]):
            other, through = neighbours[edge], so_far + lengths[edge]
            if through < distance[other]:
                distance[other] = through
                heapq.heappush(heap, (through, np.int64(other)))
    return count


def search_from(lengths: Adjacency, source: int) -> tuple[Array, Array]:
    """Each node's distance, infinite without a path, and the nodes reached in order of it."""
    distance, order = np.empty(lengths.n), np.empty(lengths.n, np.int32)
    return distance, order[: settle_nodes(*lengths, int(source), distance, order)]


def distances_between(lengths: Adjacency, nodes: Array) -> Array:
    """The square table of distances from each of ``nodes`` to each."""

    def rows(span: tuple[int, int]) -> list[Array]:
        return [search_from(lengths, source)[0][nodes] for source in nodes[slice(*span)]]

    chunks = spans(len(nodes), 2_000_000 // (lengths.n + len(lengths.neighbours) + 1))
    return np.array([row for chunk in map_chunks(rows, chunks) for row in chunk])
