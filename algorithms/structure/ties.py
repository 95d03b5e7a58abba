"""The pairs of nodes that are linked either way, and the triangles among them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans

_TRIANGLES_A_CHUNK = 500_000
_CHUNKS_OF_NODES = 50


@kernel
def _list_triangles(starts: Array, high: Array, first: int, marks: Array, found: Array) -> tuple[int, int]:
    """List triangles in ``found`` while it has room, from the tie ``first`` on.

    Returns the next tie, and the number of triangles listed.
    """
    count = 0
    for low in range(np.searchsorted(starts, first, "right") - 1, len(starts) - 1):
        own = range(starts[low], starts[low + 1])
        for tie in own:
            marks[high[tie]] = tie
        for tie in range(max(first, starts[low]), starts[low + 1]):
            if count + len(own) > found.shape[1]:
                return tie, count
            for far in range(starts[high[tie]], starts[high[tie] + 1]):
                if starts[low] <= marks[high[far]] < starts[low + 1]:
                    found[0, count], found[1, count], found[2, count] = tie, marks[high[far]], far
                    count += 1
    return len(high), count


@kernel
def _count_by_kinds(
    starts: Array, high: Array, kinds: Array, first: int, last: int, marks: Array, counts: Array
) -> None:
    """Add to ``counts`` the triangles whose lowest corner is among the nodes from ``first`` up to ``last``.

    A missing tie has the kind 0, so that open triples are counted apart without a branch.
    """
    for low in range(first, last):
        for tie in range(starts[low], starts[low + 1]):
            marks[high[tie]] = kinds[tie]
        for tie in range(starts[low], starts[low + 1]):
            of_this_kind = counts[kinds[tie]]
            for far in range(np.uint64(starts[high[tie]]), np.uint64(starts[high[tie] + 1])):
                of_this_kind[marks[np.uint64(high[far])], kinds[far]] += 1
        for tie in range(starts[low], starts[low + 1]):
            marks[high[tie]] = 0


class Ties(NamedTuple):
    """Each pair once, in the order of its end of lower degree, which leaves no node over √(2m) of them."""

    n: int
    low: Array
    high: Array
    forth: Array  # the weight from low to high, and 0 for no arc. An undirected edge goes both ways
    back: Array

    @classmethod
    def of(cls, graph: Graph, weights: Array | None = None) -> "Ties":
        """Return the graph's ties.

        ``weights`` has a weight for each edge, by default 1. Edges of weight 0 are left out.
        """
        weights = np.ones(len(graph.sources)) if weights is None else weights
        links = (graph.sources != graph.targets) & (weights != 0)
        tails = graph.sources[links]
        heads = graph.targets[links]
        weights = weights[links]
        ranks = np.bincount(np.r_[tails, heads], minlength=graph.n) << 32 | np.arange(graph.n)
        rises = ranks[tails] < ranks[heads]
        keys = np.where(rises, tails, heads).astype(np.int64) << 32 | np.where(rises, heads, tails)
        keys, tie = np.unique(keys, return_inverse=True)
        forth, back = (np.bincount(tie, weights * way, len(keys)).astype(float) for way in (rises, ~rises))
        if not graph.directed:
            forth = back = forth + back
        return cls(graph.n, keys >> 32, keys & 0xFFFFFFFF, forth, back)

    @property
    def starts(self) -> Array:
        return np.searchsorted(self.low, np.arange(self.n + 1))

    def at_nodes(self, at_low: Array, at_high: Array) -> Array:
        """Return, for each node, the sum of what its ties give their low end or their high end."""
        return np.bincount(self.low, at_low, self.n) + np.bincount(self.high, at_high, self.n).astype(float)

    def triangles_by_kinds(self, kinds: Array) -> Array:
        """Return the number of triangles by the kinds of their ties ab, ac and bc, without listing them.

        ``kinds`` has a byte from 1 to 3 for each tie.
        """
        starts = self.starts
        marks = np.zeros(self.n, np.uint8)
        counts = np.zeros((4, 4, 4), np.int64)
        for first, last in spans(self.n, self.n // _CHUNKS_OF_NODES):
            progress.report(first / self.n)
            _count_by_kinds(starts, self.high, kinds, first, last, marks, counts)
        counts[:, 0] = 0
        return counts

    def triangles(self) -> Iterator[Array]:
        """Yield the triangles, in chunks of three rows.

        With corners a, b and c from low to high, the rows are the ties ab, ac and bc.
        """
        starts = self.starts
        marks = np.full(self.n, -1)
        first = 0
        room = max(_TRIANGLES_A_CHUNK, len(self.low))  # so that a sum over all ties is cheap beside a chunk
        while first < len(self.low):
            progress.report(first / len(self.low))
            found = np.empty((3, room), np.int32)
            first, count = _list_triangles(starts, self.high, first, marks, found)
            yield found[:, :count]
