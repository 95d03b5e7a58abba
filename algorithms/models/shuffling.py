"""Shuffles of edges' ends that stay within classes of edges, such as the kinds of tie."""

from dataclasses import dataclass

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.models.rewiring import edge_table, move_ends, swap_ends
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans

_TRIES_AN_EDGE = 10
_TRIES_A_CHUNK = 250_000


def _random_mates(classes: Array, sorted_classes: Array, rng: np.random.Generator) -> Array:
    """Return for each of ``classes`` a random place in ``sorted_classes`` that has the same class."""
    sizes = np.bincount(sorted_classes)
    starts = np.cumsum(sizes) - sizes
    return starts[classes] + (rng.random(len(classes)) * sizes[classes]).astype(np.int64)


@dataclass(frozen=True)
class ClassedEdges:
    """Distinct edges without loops. No shuffle makes a loop or a repeat, and each edge keeps its place."""

    ends: Array  # a row an edge
    classes: Array  # of each edge, numbered from 0
    is_oriented: Array  # of each edge: whether its first end must stay a first end
    directed: bool  # whether a → b and b → a are two edges

    def swapped(self, rng: np.random.Generator) -> Array:
        """Return new ends, with which every node keeps its degree in each class."""
        ends = self.ends.astype(np.int32).ravel()
        table = edge_table(ends, self.directed)
        by_class = np.argsort(self.classes, kind="stable")
        sorted_classes = self.classes[by_class]
        total = _TRIES_AN_EDGE * len(self.ends)
        for start, end in spans(total, _TRIES_A_CHUNK):
            progress.report(start / total)
            first = rng.integers(len(self.ends), size=end - start)
            second = by_class[_random_mates(self.classes[first], sorted_classes, rng)]
            edges = np.c_[first, second]
            sides = rng.integers(2, size=edges.shape) | self.is_oriented[edges]
            swap_ends(ends, self.directed, table, 2 * edges + sides)
        return ends.reshape(-1, 2)

    def scattered(self, pools: Array, rng: np.random.Generator) -> Array:
        """Return new ends, each drawn evenly from the nodes of its pool, of which none is left out.

        ``pools`` has a number for each end, or −1 for an end that stays. A node is known to be in a pool only
        by having an end there, so a draw that left some out would not be like the graph.
        """
        ends = self.swapped(rng).ravel()
        table = edge_table(ends, self.directed)
        pools = pools.ravel().astype(np.int64)
        movable = np.flatnonzero(pools >= 0)
        # A seat is a node in a pool.
        seats, places = np.unique(pools[movable] << 32 | ends[movable], return_inverse=True)
        seat_nodes = (seats & 0xFFFFFFFF).astype(np.int32)
        seat_of_end = np.zeros(len(ends), np.int64)
        seat_of_end[movable] = places
        seated = np.bincount(places)
        for start, end in spans(_TRIES_AN_EDGE * len(movable), _TRIES_A_CHUNK):
            progress.report()
            picked = rng.choice(movable, end - start)
            offers = _random_mates(pools[picked], seats >> 32, rng)
            move_ends(ends, self.directed, table, np.c_[picked, offers], seat_of_end, seat_nodes, seated)
        return ends.reshape(-1, 2)
