"""The largest groups in which everyone is linked to everyone."""

import heapq

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.ties import Ties

# The problem is NP-hard, so the search ends after looking at so many pairs: from one node, and in all.
_WORK_A_NODE = 50_000_000
_WORK = 3_000_000_000


@kernel
def _colour(linked: Array, nodes: Array, colours: Array) -> None:
    """Sort ``nodes`` in place into sets of unlinked nodes, whose numbers go in ``colours``.

    A clique has no more nodes than there are sets up to its last one. It takes those with the most links
    first, which have the lowest numbers, as that gives the fewest sets.
    """
    waiting = np.sort(nodes)
    left = len(nodes)
    done = 0
    colour = 0
    while left:
        first = done
        colour = colour + 1
        count = left
        left = 0
        for at in range(count):
            node = waiting[at]
            other = first
            while other < done and not linked[node, nodes[other]]:
                other += 1
            if other == done:
                nodes[done], colours[done], done = node, colour, done + 1
            else:
                waiting[left], left = node, left + 1


@kernel
def _largest_among(starts: Array, high: Array, nodes: Array, to_beat: int) -> tuple[Array, int]:
    """Return the largest clique among ``nodes``, and the work done to find it.

    The search is by branch and bound (Tomita and Seki 2003). The clique is empty unless it is larger than
    ``to_beat``. ``nodes`` are sorted.
    """
    size = len(nodes)
    linked = np.zeros((size, size), np.bool_)
    for one in range(size):
        other = 0
        for node in high[starts[nodes[one]] : starts[nodes[one] + 1]]:
            while other < size - 1 and nodes[other] < node:
                other += 1
            if nodes[other] == node:
                linked[one, other] = linked[other, one] = True
    order = np.argsort(-linked.sum(axis=1))
    linked = linked[order][:, order].copy()
    candidates = np.zeros((size + 1, size), np.int32)
    colours = np.zeros((size + 1, size), np.int32)
    left = np.zeros(size + 1, np.int64)
    chosen = np.zeros(size, np.int64)
    best = np.zeros(0, np.int64)
    candidates[0], left[0], depth, work = np.arange(size), size, 0, size * size
    _colour(linked, candidates[0], colours[0])
    while depth >= 0 and (work < _WORK_A_NODE or not to_beat):
        if not left[depth] or depth + colours[depth, left[depth] - 1] <= to_beat:
            depth -= 1
            continue
        left[depth] -= 1
        chosen[depth], count = candidates[depth, left[depth]], 0
        for other in candidates[depth, : left[depth]]:
            candidates[depth + 1, count] = other
            count += linked[chosen[depth], other]
        depth, work = depth + 1, work + count * count + left[depth]
        left[depth] = count
        _colour(linked, candidates[depth, :count], colours[depth])
        if not count and depth > to_beat:
            best = chosen[:depth].copy()
            to_beat = depth
    return nodes[order[best]], work


def _friendly_ties(graph: Graph) -> Ties:
    """Return the linked pairs, without those in which either is hostile to the other."""
    if not graph.signed:
        return Ties.of(graph)
    ties = Ties.of(graph, graph.weights)
    is_friendly = (ties.forth >= 0) & (ties.back >= 0)
    return Ties(graph.n, *(array[is_friendly] for array in ties[1:]))


def cliques(graph: Graph, top: int = 10) -> pd.Series:
    """Return each node's clique, or NA. Clique 0 is a largest one, clique 1 a largest in the rest, and so on.

    A clique has three nodes or more, and no negative edge. Arrows are ignored. ``attrs["exact"]`` is false if
    the search was cut short, so that there may be larger ones.

    Parameters
    ----------
    graph : Graph
        The network.
    top : int, default 10
        How many to find.

    Returns
    -------
    Series
        By id.

    Examples
    --------
    >>> cliques(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3])).tolist()
    [0, 0, 0, <NA>]
    """
    ties = _friendly_ties(graph)
    top = whole_number("top", top, 1)
    starts = ties.starts
    clique = np.full(graph.n, -1)
    found = 0
    spent = 0
    exact = True
    shared = np.zeros(len(ties.low), np.int64)
    for ab, ac, _ in ties.triangles():
        shared += np.bincount(np.r_[ab, ac], minlength=len(shared))
    bounds = np.zeros(graph.n, np.int64)
    np.maximum.at(bounds, ties.low, shared + 2)
    # Each node waits with a bound on the cliques whose lowest node it is. One that it has found comes first.
    waiting: list[tuple[int, bool, int, list[int]]] = [
        (-int(bounds[node]), True, node, []) for node in np.flatnonzero(bounds > 2).tolist()
    ]
    heapq.heapify(waiting)
    largest = 0  # of those found since the last one was taken
    while waiting and found < top:
        progress.report(found / top)
        _, _, node, members = heapq.heappop(waiting)
        if members and (clique[members] < 0).all():
            clique[members], found, largest = found, found + 1, 0
        elif clique[node] < 0 and spent < _WORK:
            around = ties.high[starts[node] : starts[node + 1]]
            others, work = _largest_among(starts, ties.high, around[clique[around] < 0], max(largest - 1, 0))
            spent += work
            exact &= work < _WORK_A_NODE and spent < _WORK
            if len(others) >= 2:
                heapq.heappush(waiting, (-1 - len(others), False, node, [node, *others.tolist()]))
                largest = 1 + len(others)
            elif largest:
                heapq.heappush(waiting, (-largest, True, node, []))
    result = graph.series(pd.arrays.IntegerArray(clique, clique < 0), "clique")
    result.attrs = {"exact": exact}
    return result
