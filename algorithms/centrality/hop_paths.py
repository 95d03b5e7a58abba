"""Brandes's counting of shortest paths in hops, from eight sources at once, a lane for each.

A node's row of ``cells`` holds its number of paths on the way out, and its credit on the way back. What the
present level must not read is kept negative, so each step is a plain sum over a node's neighbours.
"""

import numpy as np

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.paths.breadth_first import Arcs, spread_bits
from nodelens.algorithms.runtime.lanes import LANES, choose, load, positive, repeat, store


@kernel
def _list_levels(arcs: Arcs, sources: Array, nodes: Array, lanes: Array, ends: Array) -> int:
    """List the nodes that are reached and in which lanes, level by level. Return the number of levels."""
    n = len(arcs[0]) - 1
    seen = np.zeros(n, np.uint8)
    fresh = np.zeros(n, np.uint8)
    arriving = np.zeros(n, np.uint8)
    for lane, source in enumerate(sources):
        nodes[lane], arriving[source] = source, 1 << lane
    everyone = np.uint8((1 << len(sources)) - 1)
    levels = 0
    ends[1] = len(sources)
    while ends[levels + 1] > ends[levels]:
        first = ends[levels]
        last = ends[levels + 1]
        edges = np.int64(0)
        for place in range(first, last):
            node = nodes[place]
            lanes[place] = arriving[node]
            seen[node] |= arriving[node]
            edges += arcs[0][node + 1] - arcs[0][node]
        fresh, arriving, levels = arriving, fresh, levels + 1
        found = spread_bits(arcs, nodes[first:last], edges, everyone, seen, fresh, arriving, nodes[last:])
        ends[levels + 1] = last + found
    return levels


@kernel
def credit_hop_paths(arcs: Arcs, stands_for: Array, sources: Array, cells: Array, total: Array) -> None:
    """Add each node's share of the paths from ``sources`` to its lanes of ``total``.

    As the start or the end of a path, a node counts for as many as it ``stands_for``.
    """
    starts, neighbours, in_starts, in_neighbours = arcs
    n = len(stands_for)
    zero = repeat(0.0)
    nodes = np.empty(LANES * n + 1, np.uint32)
    lanes = np.empty(LANES * n, np.uint8)
    ends = np.zeros(n + 2, np.int64)
    senders = np.zeros((1, LANES))
    for first in range(0, len(sources), LANES):
        some = sources[first : first + LANES]
        levels = _list_levels(arcs, some, nodes, lanes, ends)
        for node in range(n):
            store(cells, node, zero)
        for lane, source in enumerate(some):
            cells[source, lane], senders[0, lane] = 1, stands_for[source]
        for level in range(1, levels):
            for place in range(ends[level], ends[level + 1]):
                node = nodes[place]
                paths = zero
                for edge in range(np.uint32(in_starts[node]), np.uint32(in_starts[node + 1])):
                    paths += positive(load(cells, np.uint32(in_neighbours[edge])))
                store(cells, node, choose(lanes[place], zero - paths, load(cells, node)))
            _turn_signs(cells, nodes, lanes, ends[level], ends[level + 1])
        for node in range(n):
            store(cells, node, zero - load(cells, node))
        for level in range(levels - 1, 0, -1):
            for place in range(ends[level], ends[level + 1]):
                node = nodes[place]
                beyond = zero
                if level < levels - 1:
                    for edge in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
                        beyond += positive(load(cells, np.uint32(neighbours[edge])))
                own = load(cells, node)  # minus its paths
                store(
                    total,
                    node,
                    load(total, node) - choose(lanes[place], load(senders, 0) * own * beyond, zero),
                )
                store(cells, node, choose(lanes[place], repeat(stands_for[node]) / own - beyond, own))
            _turn_signs(cells, nodes, lanes, ends[level], ends[level + 1])


@kernel
def _turn_signs(cells: Array, nodes: Array, lanes: Array, first: int, last: int) -> None:
    for place in range(first, last):
        row = load(cells, nodes[place])
        store(cells, nodes[place], choose(lanes[place], repeat(0.0) - row, row))
