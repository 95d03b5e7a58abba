"""Breadth-first search from 64 sources at once, a bit of one word for each."""

from typing import Any

import numpy as np

from nodelens.algorithms.core.arrays import Array, count_bits, first_kernel
from nodelens.algorithms.graph import Graph

WORD = 64
STRANDS = 4  # a word's sources count apart in so many batches, whose spread gives a sample's error
_FIRST_STRAND = np.uint64(0x1111_1111_1111_1111)
Arcs = tuple[Array, Array, Array, Array]  # the starts and neighbours of the way out, and of the way in


def arcs_of(graph: Graph, backwards: bool = False) -> Arcs:
    ways = graph.adjacency("out"), graph.adjacency("in")
    out, back = ways[::-1] if backwards else ways
    return out.starts, out.neighbours, back.starts, back.neighbours


@first_kernel
def gather_in_balls(starts: Array, neighbours: Array, wanted: Array, ball: int) -> Array:
    """Return the ``wanted`` nodes, in an order in which each ``ball`` of them lies close together.

    Sources that are close reach a node at nearly the same depth, so on a long, thin graph it is visited less.
    """
    waiting = wanted.copy()
    queued = np.full(len(wanted), -1, np.int32)
    order = np.empty(wanted.sum(), np.int32)
    queue = np.empty(len(wanted), np.int32)
    count = 0
    for centre in range(len(wanted)):
        if not waiting[centre]:
            continue
        queue[0], queued[centre], visited, size, full = centre, centre, 0, 1, (count // ball + 1) * ball
        while visited < size and count < full:
            node = queue[visited]
            visited = visited + 1
            if waiting[node]:
                order[count], waiting[node], count = node, False, count + 1
            for other in neighbours[starts[node] : starts[node + 1]]:
                if queued[other] != centre:
                    queue[size], queued[other], size = other, centre, size + 1
    return order


@first_kernel
def spread_bits(
    arcs: Arcs,
    frontier: Array,
    frontier_edges: Any,
    everyone: Any,
    seen: Array,
    fresh: Array,
    arriving: Array,
    following: Array,
) -> int:
    """Take one step of the search, in which the ``fresh`` bits move on to ``arriving``.

    Lists the nodes that get any bits in ``following``, and returns how many they are. A small frontier pushes
    its bits along its edges. A large one is cheaper to pull from, node by node.
    """
    starts, neighbours, in_starts, in_neighbours = arcs
    found = 0
    if 3 * frontier_edges > len(neighbours) + len(seen):
        for node in range(len(seen)):
            if seen[node] != everyone:
                bits = seen[node]
                for edge in range(np.uint32(in_starts[node]), np.uint32(in_starts[node + 1])):
                    bits |= fresh[np.uint32(in_neighbours[edge])]
                    if bits == everyone:
                        break
                arriving[node] = bits ^ seen[node]
                following[np.uint32(found)] = node
                found += bits != seen[node]
    else:
        for sender in frontier:
            sent = fresh[sender]
            for edge in range(np.uint32(starts[sender]), np.uint32(starts[sender + 1])):
                other = np.uint32(neighbours[edge])
                bits = sent & ~seen[other]
                following[np.uint32(found)] = other
                found += (bits != 0) & (arriving[other] == 0)
                arriving[other] |= bits
    for sender in frontier:
        fresh[sender] = 0
    return found


@first_kernel
def search_in_words(arcs: Arcs, sources: Array, inverse: bool) -> tuple[Array, Array]:
    """Return, for each node, the sources that reach it, their summed distance, and its sum of squares.

    With ``inverse``, the sums are of 1 / distance. Second come the pairs at each distance, for each of
    ``STRANDS`` that take the sources in turn.
    """
    starts = arcs[0]
    n = len(arcs[0]) - 1
    sums = np.zeros((n, 3))
    pairs = np.empty((n + 1, STRANDS), np.int64)
    seen = np.zeros(n, np.uint64)
    fresh = np.zeros(n, np.uint64)
    arriving = np.zeros(n, np.uint64)
    frontier = np.empty(n + 1, np.uint32)
    following = np.empty(n + 1, np.uint32)
    deepest = 0
    pairs[0] = 0
    for first in range(0, len(sources), WORD):
        size = min(WORD, len(sources) - first)
        everyone = ~np.uint64(0) >> np.uint64(WORD - size)
        seen[:] = 0
        for bit in range(size):
            frontier[bit] = sources[first + bit]
            seen[frontier[bit]] = fresh[frontier[bit]] = np.uint64(1) << np.uint64(bit)
        depth = 0
        edges = np.int64(0)
        while True:
            size = spread_bits(arcs, frontier[:size], edges, everyone, seen, fresh, arriving, following)
            if not size:
                break
            depth = depth + 1
            edges = np.int64(0)
            if depth > deepest:
                deepest = depth
                pairs[depth] = 0
            worth = 1 / depth if inverse else depth
            for node in following[:size]:
                bits = arriving[node]
                count = np.int64(count_bits(bits))
                seen[node] |= bits
                sums[node, 0] += count
                sums[node, 1] += count * worth
                sums[node, 2] += count * worth * worth
                for strand in range(STRANDS):
                    pairs[depth, strand] += np.int64(count_bits(bits & _FIRST_STRAND << np.uint64(strand)))
                edges += starts[node + 1] - starts[node]
            frontier, following, fresh, arriving = following, frontier, arriving, fresh
    return sums, pairs[: deepest + 1].copy()
