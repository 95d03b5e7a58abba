"""What the learned score knows of a pair of nodes. Each trait takes a bounded effort a pair."""

from functools import partial

import numpy as np

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel, vector_kernel
from nodelens.algorithms.links.known import Known
from nodelens.algorithms.links.likeness import row_products
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, side_by_side, spans
from nodelens.algorithms.structure.clustering import linked_shares
from nodelens.algorithms.structure.components import component_numbers

_MOST_NEIGHBOURS = 400  # a longer list of neighbours is sampled evenly
_MOST_SEARCHED = 1500  # edges, before the search for a distance gives up
_FAR = 99
_SKETCH_STEPS = (3, 8, 24)
_SKETCH_ENTRIES = 12_000_000  # a sketch has 32 numbers a node, or down to 8 to stay within this

# The columns of ``Traits.of``, by what they speak of.
TOPICS = {
    "shared neighbours": range(4),
    "longer paths": range(4, 10),
    "the ends' degrees": range(10, 21),
    "lying in one region": range(21, 24),
    "likeness of features": range(24, 25),
}
TWO_STEP_WALKS = 3
THREE_STEP_WALKS = 6


@kernel
def _two_steps(starts: Array, neighbours: Array, node: int, reach: Array, met: Array) -> int:
    """Add up the walks of two steps to each node, and return how many nodes they reach.

    The three sums weigh a walk by 1, by 1/√degree and by 1/degree of its middle.
    """
    count = 0
    stride = 1 + (starts[node + 1] - starts[node]) // _MOST_NEIGHBOURS
    for edge in range(starts[node], starts[node + 1], stride):
        middle = neighbours[edge]
        degree = starts[middle + 1] - starts[middle]
        leap = 1 + degree // _MOST_NEIGHBOURS
        whole = np.float32(stride * leap)
        by_root = np.float32(whole / np.sqrt(degree))
        by_degree = np.float32(whole / degree)
        for onward in range(starts[middle], starts[middle + 1], leap):
            other = np.uint32(neighbours[onward])
            met[count] = other
            count += reach[other, 0] == 0
            reach[other, 0] += whole
            reach[other, 1] += by_root
            reach[other, 2] += by_degree
    return count


@kernel
def _distance(starts: Array, neighbours: Array, ends: Array, owner: Array, queues: Array) -> int:
    """Return the distance between the two ``ends``, or ``_FAR`` if the search doesn't find it.

    The search runs from both ends, always from the one with less ahead of it.
    """
    heads = np.zeros(2, np.int64)
    tails = np.ones(2, np.int64)
    found = _FAR
    steps = 0
    effort = 0
    for end in range(2):
        queues[end, 0], owner[ends[end]] = ends[end], end + 1
    while found == _FAR and effort < _MOST_SEARCHED and heads[0] < tails[0] and heads[1] < tails[1]:
        end = 0 if tails[0] - heads[0] <= tails[1] - heads[1] else 1
        steps += 1
        level = queues[end, heads[end] : tails[end]]
        heads[end] = tails[end]
        for node in level:
            for other in neighbours[starts[node] : starts[node + 1]]:
                effort += 1
                if owner[other] == 2 - end:
                    found = steps
                if found < _FAR or effort >= _MOST_SEARCHED:
                    break
                if owner[other] == 0:
                    owner[other], queues[end, tails[end]] = end + 1, other
                    tails[end] += 1
    for end in range(2):
        for node in queues[end, : tails[end]]:
            owner[node] = 0
    return found


@kernel
def path_traits(starts: Array, neighbours: Array, lesser: Array, greater: Array) -> Array:
    """Return a row a pair, with its paths of two, three and four steps, and its distance.

    ``lesser`` is the end with fewer links.
    """
    n = len(starts) - 1
    table = np.zeros((len(lesser), 10), np.float32)
    reach = np.zeros((n, 3), np.float32)
    met = np.empty(n + 1, np.uint32)
    owner = np.zeros(n, np.int8)
    queues = np.empty((2, _MOST_SEARCHED + 2), np.int64)
    # In a dense graph, the pairs of one source have most of their middles in common.
    fours = np.empty(n)
    summed_for = np.full(n, -1, np.int32)
    count = 0
    for pair in range(len(lesser)):
        source = greater[pair]
        target = lesser[pair]
        row = table[pair]
        if pair == 0 or source != greater[pair - 1]:
            for other in met[:count]:
                reach[other, 0] = reach[other, 1] = reach[other, 2] = 0
            count = _two_steps(starts, neighbours, source, reach, met)
        around = neighbours[starts[source] : starts[source + 1]]
        own = starts[target + 1] - starts[target]
        stride = 1 + own // _MOST_NEIGHBOURS
        for edge in range(starts[target], starts[target + 1], stride):
            middle = neighbours[edge]
            degree = starts[middle + 1] - starts[middle]
            if around[min(np.searchsorted(around, middle), len(around) - 1)] == middle:
                row[0] += stride
                row[2] += stride / np.log(degree)
                row[3] += stride / degree
            row[4] += stride * reach[middle, 0]
            row[5] += stride * reach[middle, 1] / np.sqrt(degree)
            row[6] += stride * reach[middle, 2] / degree
            leap = 1 + degree // _MOST_NEIGHBOURS
            if summed_for[middle] != source:
                four = 0.0
                for onward in range(starts[middle], starts[middle + 1], leap):
                    other = np.uint32(neighbours[onward])
                    four += reach[other, 2] / (starts[other + 1] - starts[other])
                fours[middle] = four
                summed_for[middle] = source
            row[8] += stride * leap * fours[middle] / degree
        row[1] = row[0] / max(own + len(around) - row[0], 1)
        row[7] = row[4] / max(own * np.float64(len(around)), 1)
        if row[0] or row[4] or row[8]:
            row[9] = 2 if row[0] else 3 if row[4] else 4
        else:
            row[9] = _distance(starts, neighbours, np.array([source, target]), owner, queues)
    return table


@vector_kernel
def _blur(starts: Array, neighbours: Array, values: Array, first: int, last: int, blurred: Array) -> None:
    """Fill in ``blurred``: a quarter of a node's own row, and three quarters of its neighbours' mean row."""
    for node in range(first, last):
        row = blurred[node]
        share = np.float32(0.75 / max(starts[node + 1] - starts[node], 1))
        for column in range(len(row)):
            row[column] = np.float32(0.25) * values[node, column]
        for other in neighbours[starts[node] : starts[node + 1]]:
            for column in range(len(row)):
                row[column] += share * values[other, column]


def _sketches(adjacency: Adjacency, rng: np.random.Generator) -> list[Array]:
    """Return random numbers for each node, averaged ever more widely over the graph.

    Nodes of one region end up alike. The sketches are the largest arrays that a score holds, so they are
    changed in place.
    """
    degrees = adjacency.degrees().astype(np.float32)
    width = int(np.clip(_SKETCH_ENTRIES // adjacency.n // 8 * 8, 8, 32))
    values = rng.standard_normal((adjacency.n, width), np.float32)
    values /= np.sqrt(np.maximum(degrees, 1))[:, None]
    values -= degrees @ values / max(degrees.sum(), 1)
    kept = []
    spare = np.empty_like(values)
    parts = adjacency.row_spans(50_000)
    for step in range(1, _SKETCH_STEPS[-1] + 1):
        progress.report()
        side_by_side([partial(_blur, *adjacency[:2], values, *part, spare) for part in parts])
        values, spare = spare, values
        if step in _SKETCH_STEPS:
            is_last = step == _SKETCH_STEPS[-1]
            rows = values if is_last else values.copy()
            kept.append(rows)
    for rows in kept:
        lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))
        rows /= np.where(lengths > 0, lengths, 1)[:, None]
    return kept


class Traits:
    def __init__(self, known: Known, rng: np.random.Generator) -> None:
        self._adjacency = known.adjacency
        self._degrees = known.adjacency.degrees()
        self._component = component_numbers(known.adjacency)
        with progress.aside():
            clustering = linked_shares(known.adjacency)
        shares = known.adjacency.matrix() @ np.c_[self._degrees, 1 / np.maximum(self._degrees, 1)]
        sizes = np.bincount(self._component)[self._component]
        of_nodes = np.c_[self._degrees, shares / np.maximum(self._degrees, 1)[:, None], clustering, sizes]
        self._of_nodes = of_nodes.astype(np.float32)
        self._rows = _sketches(known.adjacency, rng)
        if known.features is not None:
            self._rows.append(known.features.values)

    def _block(self, lesser: Array, greater: Array) -> Array:
        paths = path_traits(*self._adjacency[:2], lesser, greater)
        paths[self._component[lesser] != self._component[greater], -1] = _FAR + 1
        product = self._degrees[lesser].astype(np.float32) * self._degrees[greater]
        cosines = [row_products(rows, lesser, greater) for rows in self._rows]
        return np.column_stack([paths, self._of_nodes[lesser], self._of_nodes[greater], product, *cosines])

    def of(self, sources: Array, targets: Array) -> Array:
        """Return a row of traits for each pair, the same whichever end comes first."""
        rank = self._degrees.astype(np.int64) * len(self._degrees) + np.arange(len(self._degrees))
        swap = rank[sources] > rank[targets]
        lesser, greater = (
            np.where(swap, *ends).astype(np.int64) for ends in ((targets, sources), (sources, targets))
        )
        order = np.argsort(greater, kind="stable")
        chunks = [order[slice(*span)] for span in spans(len(order), 2000)] or [order]
        table = np.vstack(list(map_chunks(lambda part: self._block(lesser[part], greater[part]), chunks)))
        return table[np.argsort(order)]
