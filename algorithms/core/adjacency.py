"""Compressed sparse rows: the form in which kernels see a graph."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from nodelens.algorithms.core.arrays import Array, first_kernel, kernel, prefetch, unit_of
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import THREADS, side_by_side

_CACHED_NODES = 30_000  # beyond so many nodes, rows are fetched ahead
_ARCS_AHEAD = 16


@kernel
def sum_neighbours(
    starts: Array, neighbours: Array, weights: Array, values: Array, first: int, last: int, sums: Array
) -> None:
    """Fill in ``sums`` with the weighted sum of the neighbours' values, from node ``first`` up to ``last``.

    No ``weights`` means 1 each. Two sums take turns, so that neither waits for the last addition.
    """
    one = np.uint64(1)
    for node in range(np.uint32(first), np.uint32(last)):
        edge = np.uint64(starts[node])
        end = np.uint64(starts[node + 1])
        even = odd = 0.0
        if len(weights):
            for place in range(edge, end):
                even, odd = odd, even + weights[place] * values[np.uint32(neighbours[place])]
        else:
            while edge + one < end:
                even += values[np.uint32(neighbours[edge])]
                odd += values[np.uint32(neighbours[edge + one])]
                edge += one + one
            if edge < end:
                even += values[np.uint32(neighbours[edge])]
        sums[node] = even + odd


@kernel
def _are_linked(starts: Array, neighbours: Array, sources: Array, targets: Array) -> Array:
    linked = np.zeros(len(sources), np.bool_)
    for pair in range(len(sources)):
        around = neighbours[starts[sources[pair]] : starts[sources[pair] + 1]]
        place = np.searchsorted(around, targets[pair])
        linked[pair] = place < len(around) and around[place] == targets[pair]
    return linked


@first_kernel
def _sorted_rows(
    n: int, tails: Array, heads: Array, weights: Array, both_ways: bool
) -> tuple[Array, Array, Array]:
    """Return the starts, neighbours and weights of the arcs as sorted rows.

    Arcs are dealt to their heads, and from there in order to their tails. That sorts without comparing. No
    ``weights`` means 1 each.
    """
    starts = np.zeros(n + 2, np.int32)
    arrivals = np.zeros(n + 2, np.int32)
    for arc in range(len(tails)):
        starts[np.uint32(tails[arc]) + 2] += 1
        arrivals[np.uint32(heads[arc]) + 2] += 1
    # Each row's place to write stands one entry on. Once the row is full, it is where the next row starts.
    for node in range(2, n + 2):
        if both_ways:
            starts[node] = arrivals[node] = starts[node] + arrivals[node]
        starts[node] += starts[node - 1]
        arrivals[node] += arrivals[node - 1]
    senders = np.empty(starts[-1], np.uint32)
    neighbours = np.empty(starts[-1], np.int32)
    carried = np.empty(starts[-1] if len(weights) else 0)
    kept = np.ones(starts[-1])
    for side in range(1 + both_ways):
        ends, others = (tails, heads) if side else (heads, tails)
        for arc in range(len(tails)):
            if n > _CACHED_NODES and arc + 2 * _ARCS_AHEAD < len(tails):
                prefetch(arrivals, ends[arc + 2 * _ARCS_AHEAD])
                prefetch(senders, arrivals[ends[arc + _ARCS_AHEAD] + 1])
            place = np.uint32(arrivals[np.uint32(ends[arc]) + 1])
            senders[place], arrivals[np.uint32(ends[arc]) + 1] = others[arc], place + 1
            if len(weights):
                carried[place] = weights[arc]
    for node in range(n):
        for arc in range(np.uint32(arrivals[node]), np.uint32(arrivals[node + 1])):
            if n > _CACHED_NODES and arc + 2 * _ARCS_AHEAD < len(senders):
                prefetch(starts, senders[int(arc) + 2 * _ARCS_AHEAD])
                prefetch(neighbours, starts[senders[int(arc) + _ARCS_AHEAD] + 1])
            place = np.uint32(starts[senders[arc] + 1])
            neighbours[place], starts[senders[arc] + 1] = node, place + 1
            if len(weights):
                kept[place] = carried[arc]
    return starts[:-1], neighbours, kept


class Adjacency(NamedTuple):
    """Node i's neighbours are ``neighbours[starts[i]:starts[i + 1]]``, in order, with ``weights`` alike."""

    starts: Array
    neighbours: Array
    weights: Array

    @classmethod
    def from_matrix(cls, matrix: sparse.csr_array) -> "Adjacency":
        matrix.sort_indices()
        return cls(
            matrix.indptr.astype(np.int32, copy=False),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float64, copy=False),
        )

    @classmethod
    def from_arcs(cls, n: int, sources: Array, targets: Array, weights: Array) -> "Adjacency":
        """Return the adjacency of these arcs. The weights of repeated arcs add up."""
        return cls.from_matrix(sparse.csr_array((weights, (sources, targets)), shape=(n, n)))

    @classmethod
    def from_distinct(
        cls, n: int, sources: Array, targets: Array, weights: Array | None, both_ways: bool
    ) -> "Adjacency":
        """Return what ``from_arcs`` would, and quicker, where no arc repeats. No ``weights`` means 1 each."""
        arrays: list[Array] = [np.ascontiguousarray(end, np.int32).view() for end in (sources, targets)]
        given_weights = () if weights is None else weights
        arrays.append(np.ascontiguousarray(given_weights, np.float64).view())
        for array in arrays:
            array.flags.writeable = False  # as a graph's own are, so that one compiled kernel serves all
        return cls(*_sorted_rows(n, arrays[0], arrays[1], arrays[2], both_ways))

    @property
    def n(self) -> int:
        return len(self.starts) - 1

    def degrees(self) -> Array:
        return np.diff(self.starts)

    def strengths(self) -> Array:
        if len(self.weights_unless_ones()):
            return self.matrix() @ np.ones(self.n)
        return self.degrees() + 0.0

    def around(self, node: int) -> Array:
        return self.neighbours[self.starts[node] : self.starts[node + 1]]

    def are_linked(self, sources: Array, targets: Array) -> Array:
        """Return whether each source has an arc to its target, by bisection.

        SciPy's own indexing would read all of a hub's row for each pair.
        """
        return _are_linked(*self[:2], sources.astype(np.int64), targets.astype(np.int64))

    def matrix(self) -> sparse.csr_array:
        """Return a SciPy view of the same arrays."""
        return sparse.csr_array((self.weights, self.neighbours, self.starts), shape=(self.n, self.n))

    def unweighted(self) -> "Adjacency":
        return self._replace(weights=np.ones(len(self.neighbours)))

    def rescaled(self) -> tuple["Adjacency", float]:
        """Return the adjacency with weights of an ordinary size, and their unit.

        A weight that would vanish is raised to 1e-150.
        """
        if (unit := unit_of(self.weights)) == 1:
            return self, unit
        return self._replace(weights=np.maximum(self.weights / unit, 1e-150)), unit

    def weights_unless_ones(self) -> Array:
        """Return the weights, or an empty array if all are 1, which spares a kernel 2/3 of its reading."""
        return self.weights[:0] if (self.weights == 1).all() else self.weights

    def row_spans(self, least_edges: int) -> list[tuple[int, int]]:
        """Return a run of nodes for each thread, with equally many edges, and at least ``least_edges``."""
        parts = int(np.clip(len(self.neighbours) // least_edges, 1, THREADS))
        cuts = np.searchsorted(self.starts, np.arange(parts) * len(self.neighbours) // parts).tolist()
        return list(zip(cuts, [*cuts[1:], self.n], strict=True))

    def multiplier(self) -> Callable[[Array], Array]:
        """Return a function that multiplies the matrix by a vector, for callers that need many products.

        The function can be cancelled.
        """
        weights = self.weights_unless_ones()
        parts = self.row_spans(150_000)

        def multiply(vector: Array) -> Array:
            progress.report()
            product = np.empty(self.n)
            side_by_side(
                [partial(sum_neighbours, *self[:2], weights, vector, *part, product) for part in parts]
            )
            return product

        return multiply

    def among(self, nodes: Array) -> "Adjacency":
        """Return the graph on ``nodes`` alone, numbered in that order."""
        return self.from_matrix(self.matrix()[nodes][:, nodes])
