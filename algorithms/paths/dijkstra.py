"""Shortest paths where edges have lengths."""

import heapq

import numpy as np

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.runtime.pool import map_chunks, spans


@kernel
def settle_nodes(
    starts: Array, neighbours: Array, lengths: Array, source: int, distance: Array, order: Array
) -> int:
    """Fill in ``distance`` by Dijkstra's search, list the nodes reached in ``order``, and return how many."""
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
            other = neighbours[edge]
            through = so_far + lengths[edge]
            if through < distance[other]:
                distance[other] = through
                heapq.heappush(heap, (through, np.int64(other)))
    return count


def search_from(lengths: Adjacency, source: int) -> tuple[Array, Array]:
    """Return each node's distance, infinite without a path, and the nodes reached, nearest first."""
    distance = np.empty(lengths.n)
    order = np.empty(lengths.n, np.int32)
    return distance, order[: settle_nodes(*lengths, int(source), distance, order)]


def distances_between(lengths: Adjacency, nodes: Array) -> Array:
    """Return the square table of distances from each of ``nodes`` to each."""

    def rows(span: tuple[int, int]) -> list[Array]:
        return [search_from(lengths, source)[0][nodes] for source in nodes[slice(*span)]]

    chunks = spans(len(nodes), 2_000_000 // (lengths.n + len(lengths.neighbours) + 1))
    return np.array([row for chunk in map_chunks(rows, chunks) for row in chunk])
