"""Breadth-first search from 64 sources at once, a bit of one word for each."""

from typing import Any

import numpy as np
from numba.extending import intrinsic

from nodelens.algorithms.arrays import Array, kernel

WORD = 64


@intrinsic
def _count_bits(_context: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return word(word), emit


@kernel
def gather_in_balls(starts: Array, neighbours: Array, wanted: Array) -> Array:
    """The ``wanted`` nodes, in an order in which each word of them lies close together.

    Sources that are close reach a node at nearly the same depth, so on a long, thin graph it is visited less.
    """
    waiting, queued = wanted.copy(), np.full(len(wanted), -1, np.int32)
    order, queue, count = np.empty(wanted.sum(), np.int32), np.empty(len(wanted), np.int32), 0
    for centre in range(len(wanted)):
        if not waiting[centre]:
            continue
        queue[0], queued[centre], visited, size, full = centre, centre, 0, 1, (count // WORD + 1) * WORD
        while visited < size and count < full:
            node, visited = queue[visited], visited + 1
            if waiting[node]:
                order[count], waiting[node], count = node, False, count + 1
            for other in neighbours[starts[node] : starts[node + 1]]:
                if queued[other] != centre:
                    queue[size], queued[other], size = other, centre, size + 1
    return order


@kernel
def search_in_words(
    starts: Array,
    neighbours: Array,
    in_starts: Array,
    in_neighbours: Array,
    sources: Array,
    inverse: bool = False,
) -> tuple[Array, Array, Array]:
    """For each node, how many sources reach it and their summed distance; and the pairs at each distance.

    With ``inverse``, the sum is of 1 / distance.
    A small frontier pushes its bits along its edges. A large one is cheaper to pull from, node by node.
    """
    n = len(starts) - 1
    reached, distance_sum, pairs = np.zeros(n), np.zeros(n), np.zeros(n + 1, np.int64)
    seen, fresh, arriving = np.zeros(n, np.uint64), np.zeros(n, np.uint64), np.zeros(n, np.uint64)
    frontier, following = np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32)
    deepest = 0
    for first in range(0, len(sources), WORD):
        size = min(WORD, len(sources) - first)
        everyone = ~np.uint64(0) >> np.uint64(WORD - size)
        seen[:] = 0
        for bit in range(size):
            frontier[bit] = sources[first + bit]
            seen[frontier[bit]] = fresh[frontier[bit]] = np.uint64(1) << np.uint64(bit)
        depth = frontier_edges = 0
        while size:
            depth += 1
            found, worth = 0, 1 / depth if inverse else depth
            if 3 * frontier_edges > len(neighbours) + n:
                for node in range(n):
                    if seen[node] != everyone:
                        bits = np.uint64(0)
                        for other in in_neighbours[in_starts[node] : in_starts[node + 1]]:
                            bits |= fresh[np.uint32(other)]
                        arriving[node] = bits & ~seen[node]
                        following[found] = node
                        found += arriving[node] != 0
            else:
                for node in frontier[:size]:
                    for edge in range(starts[node], starts[node + 1]):
                        other = np.uint32(neighbours[np.uint32(edge)])
                        bits = fresh[node] & ~seen[other]
                        following[found] = other
                        found += (bits != 0) & (arriving[other] == 0)
                        arriving[other] |= bits
            for node in frontier[:size]:
                fresh[node] = 0
            frontier_edges = 0
            for node in following[:found]:
                count = np.int64(_count_bits(arriving[node]))
                seen[node] |= arriving[node]
                reached[node] += count
                distance_sum[node] += count * worth
                pairs[depth] += count
                frontier_edges += starts[node + 1] - starts[node]
            frontier, following, size = following, frontier, found
            fresh, arriving = arriving, fresh
        deepest = max(deepest, depth - 1)
    return reached, distance_sum, pairs[: deepest + 1].copy()
