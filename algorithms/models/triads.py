"""Preferential attachment that also closes triangles."""

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph

_TRIES = 30  # at finding a neighbour that the newcomer has yet to link to


@kernel
def _enter_end(end: int, node: int, ends: Array, lists: Array, first: Array, degree: Array, free: int) -> int:
    """List an end under its node. A full list moves to twice the room at ``free``, which is returned."""
    ends[end] = node
    count = degree[node]
    if count & (count - 1) == 0:
        lists[free : free + count] = lists[first[node] : first[node] + count]
        first[node] = free
        free += max(2 * count, 1)
    lists[first[node] + count] = end
    degree[node] += 1
    return free


@kernel
def attach_with_triads(n: int, m: int, triads: float, rng: np.random.Generator) -> Array:
    """Return the edges' ends, in pairs.

    A draw from all ends is by degree, and one from a node's ends finds a neighbour.
    """
    ends = np.empty(2 * m * (n - m), np.int32)
    lists = np.empty(4 * len(ends), np.int32)
    first = np.zeros(n, np.int64)
    degree = np.zeros(n, np.int64)
    picked_by = np.zeros(n, np.int32)
    targets = np.arange(m)
    filled = free = 0
    for node in range(m, n):
        anchor = -1  # the last node that was picked by degree
        for link in range(m if node > m else 0):
            target = -1
            for _ in range(_TRIES if anchor >= 0 and rng.random() < triads else 0):
                neighbour = ends[lists[first[anchor] + int(rng.random() * degree[anchor])] ^ 1]
                if picked_by[neighbour] != node:
                    target = neighbour
                    break
            while target < 0 or picked_by[target] == node:
                target = anchor = ends[int(rng.random() * filled)]
            picked_by[target], targets[link] = node, target
        for link in range(m):
            free = _enter_end(filled, node, ends, lists, first, degree, free)
            free = _enter_end(filled + 1, int(targets[link]), ends, lists, first, degree, free)
            filled += 2
    return ends


def holme_kim(n: int, m: int, triads: float = 0.8, seed: int = 0) -> Graph:
    """Grow a Barabási–Albert graph with clustering (Holme and Kim 2002).

    After its first link, a new node makes each of its others, with probability ``triads``, to a neighbour of
    the last node that it picked by degree.

    Parameters
    ----------
    n : int
        The number of nodes.
    m : int
        The links of each new node.
    triads : float, default 0.8
        The probability that a link closes a triangle.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The grown graph.

    References
    ----------
    Holme and Kim (2002). Growing scale-free networks with tunable clustering.

    Examples
    --------
    >>> holme_kim(100, 2).m
    196
    """
    n = whole_number("n", n, 2, limits.NODES)
    m = whole_number("m", m, 1, n - 1)
    triads = real_number("triads", triads, 0, 1)
    limits.check("edges", m * (n - m), limits.EDGES)
    ends = attach_with_triads(n, m, triads, np.random.default_rng(whole_number("seed", seed)))
    return Graph(range(n), ends[::2], ends[1::2], name=f"Holme–Kim (n={n:,}, m={m}, triads={triads:g})")
