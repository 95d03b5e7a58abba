"""Random graphs with given degrees, by swapping the ends of edges (Maslov and Sneppen 2002)."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel, prefetch
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans

_SWAPS_A_CHUNK = 250_000
_FREE = -1
_AHEAD = 8


@kernel
def _key(tail: int, head: int, directed: bool) -> int:
    if not directed and tail > head:
        tail, head = head, tail
    return int(np.int64(tail) << 32 | head)


@kernel
def _home(table: Array, key: int) -> int:
    return int(np.int64(np.uint64(key) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(33)) & (len(table) - 1))


@kernel
def _slot(table: Array, key: int) -> int:
    """Return where ``key`` is in an open-addressed table, or where it would go."""
    slot = _home(table, key)
    while table[slot] != key and table[slot] != _FREE:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def _remove(table: Array, key: int) -> None:
    """Remove ``key`` from an open-addressed table.

    Later keys move back into the gap. numba's own set fills up with tombstones and slows down.
    """
    mask = len(table) - 1
    gap = _slot(table, key)
    slot = (gap + 1) & mask
    while table[slot] != _FREE:
        if (slot - _home(table, table[slot])) & mask >= (slot - gap) & mask:
            table[gap], gap = table[slot], slot
        slot = (slot + 1) & mask
    table[gap] = _FREE


@kernel
def enter_edges(ends: Array, directed: bool, table: Array) -> None:
    for edge in range(0, len(ends), 2):
        key = _key(ends[edge], ends[edge + 1], directed)
        table[_slot(table, key)] = key


@kernel
def swap_ends(ends: Array, directed: bool, table: Array, picks: Array) -> None:
    """Swap each pair of picked ends, unless that makes a loop or a repeat.

    A swap turns a–b and c–d into a–d and c–b.
    """
    for swap in range(len(picks)):
        if swap + 2 * _AHEAD < len(picks):  # or a large graph spends its time waiting for memory
            prefetch(ends, picks[swap + 2 * _AHEAD, 0])
            prefetch(ends, picks[swap + 2 * _AHEAD, 1])
            first = picks[swap + _AHEAD, 0] | directed
            second = picks[swap + _AHEAD, 1] | directed
            for tail in (ends[first ^ 1], ends[second ^ 1]):
                prefetch(table, _home(table, _key(tail, ends[first], directed)))
                prefetch(table, _home(table, _key(tail, ends[second], directed)))
        first, second = picks[swap, 0] | directed, picks[swap, 1] | directed  # arcs swap only their heads
        a = ends[first ^ 1]
        b = ends[first]
        c = ends[second ^ 1]
        d = ends[second]
        one = _key(a, d, directed)
        other = _key(c, b, directed)
        if a == d or c == b or table[_slot(table, one)] == one or table[_slot(table, other)] == other:
            continue
        _remove(table, _key(a, b, directed))
        _remove(table, _key(c, d, directed))
        table[_slot(table, one)] = one
        table[_slot(table, other)] = other
        ends[first], ends[second] = d, b


@kernel
def move_ends(
    ends: Array, directed: bool, table: Array, moves: Array, seats: Array, nodes: Array, seated: Array
) -> None:
    """Move each picked end to the seat on offer, unless that makes a loop or a repeat, or empties its own.

    ``seats`` has each end's seat. ``nodes`` has each seat's node, and ``seated`` its number of ends.
    """
    for move in range(len(moves)):
        end = moves[move, 0]
        seat = moves[move, 1]
        other = ends[end ^ 1]
        old = ends[end]
        new = nodes[seat]
        if end % 2:
            old_key = _key(other, old, directed)
            new_key = _key(other, new, directed)
        else:
            old_key = _key(old, other, directed)
            new_key = _key(new, other, directed)
        if seated[seats[end]] == 1 or new == other or table[_slot(table, new_key)] == new_key:
            continue
        _remove(table, old_key)
        table[_slot(table, new_key)] = new_key
        seated[seats[end]] -= 1
        seated[seat] += 1
        seats[end] = seat
        ends[end] = new


def edge_table(ends: Array, directed: bool) -> Array:
    """Return the hash table of the edges whose ends stand in turn in ``ends``."""
    table = np.full(1 << (3 * len(ends) // 2 + 1).bit_length(), _FREE, np.int64)
    enter_edges(ends, directed, table)
    return table


def rewired(graph: Graph, seed: int = 0, swaps: int = 10) -> Graph:
    """Return a random graph in which every node has its degree in ``graph``, both in and out.

    ``swaps`` swaps are tried for each edge. Weights stay with their edges, and self-loops are left out.

    Parameters
    ----------
    graph : Graph
        The network.
    seed : int, default 0
        The same seed gives the same result.
    swaps : int, default 10
        How many to try for each edge.

    Returns
    -------
    Graph
        The random graph.

    Examples
    --------
    >>> rewired(Graph("abcd", [0, 2], [1, 3])).adjacency().degrees().tolist()
    [1, 1, 1, 1]
    """
    rng = np.random.default_rng(whole_number("seed", seed))
    links = graph.sources != graph.targets
    ends = np.c_[graph.sources[links], graph.targets[links]].ravel()
    table = edge_table(ends, graph.directed)
    total = whole_number("swaps", swaps) * graph.m
    for start, end in spans(total, _SWAPS_A_CHUNK):
        progress.report(start / total)
        swap_ends(ends, graph.directed, table, rng.integers(len(ends), size=(end - start, 2)))
    weights = pd.DataFrame({"weight": graph.weights[links]}) if graph.weighted else None
    return Graph(graph.ids, ends[::2], ends[1::2], weights, directed=graph.directed, name="Rewired graph")
