"""Shortest paths where edges have lengths."""

import heapq

import numpy as np

from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array, kernel
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Parameter

LENGTHS = {"inverse": "1 / weight (heavy is close)", "weight": "weight (heavy is far)"}
PARAMETERS = (
    Parameter("weighted", "Use weights", False, "Otherwise paths count hops.", needs="weighted"),
    Parameter("length", "An edge's length", "inverse", choices=LENGTHS, needs="weighted", advanced=True),
)


def edge_lengths(graph: Graph, length: str) -> Adjacency:
    """Outgoing edges, with lengths in the place of weights."""
    adjacency = graph.adjacency("out")
    if (adjacency.weights <= 0).any():
        raise InputError(
            "Path lengths can't use zero or negative weights. "
            "Ignore the weights (weighted=False) to count hops."
        )
    return (
        adjacency
        if one_of("length", length, LENGTHS) == "weight"
        else adjacency._replace(weights=1 / adjacency.weights)
    )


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
