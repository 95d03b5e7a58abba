"""What the learned score knows of a pair of nodes. Each trait takes a bounded effort a pair."""

import numpy as np
from scipy import sparse

from nodelens.algorithms import progress
from nodelens.algorithms.arrays import Array, kernel
from nodelens.algorithms.features import unit_rows
from nodelens.algorithms.links.known import Known
from nodelens.algorithms.links.likeness import row_products
from nodelens.algorithms.pool import map_chunks, spans
from nodelens.algorithms.structure.clustering import local_clustering
from nodelens.algorithms.structure.components import component_numbers

_WIDEST = 400  # a longer list of neighbours is sampled evenly
_SEARCHED = 1500  # edges, before the search for a distance gives up
_FAR = 99
_SKETCH_WIDTH, _SKETCH_STEPS = 32, (3, 8, 24)

# The columns of ``Traits.of``, by what they speak of.
TOPICS = {
    "shared neighbours": range(4),
    "longer paths": range(4, 10),
    "the ends' degrees": range(10, 21),
    "lying in one region": range(21, 24),
    "likeness of features": range(24, 25),
}
TWO_STEP_WALKS, THREE_STEP_WALKS = 3, 6


@kernel
def _two_steps(starts: Array, neighbours: Array, node: int, reach: Array, met: Array) -> int:
    """Add up the walks to each node: by 1, by 1/√degree and by 1/degree of their middle. Counts the nodes."""
    count, stride = 0, 1 + (starts[node + 1] - starts[node]) // _WIDEST
    for edge in range(starts[node], starts[node + 1], stride):
        middle = neighbours[edge]
        degree = starts[middle + 1] - starts[middle]
        leap = 1 + degree // _WIDEST
        whole = np.float32(stride * leap)
        by_root, by_degree = np.float32(whole / np.sqrt(degree)), np.float32(whole / degree)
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
    """Search from both ends, always from the one with less ahead of it."""
    heads, tails, found, steps, effort = np.zeros(2, np.int64), np.ones(2, np.int64), _FAR, 0, 0
    for end in range(2):
        queues[end, 0], owner[ends[end]] = ends[end], end + 1
    while found == _FAR and effort < _SEARCHED and heads[0] < tails[0] and heads[1] < tails[1]:
        end = 0 if tails[0] - heads[0] <= tails[1] - heads[1] else 1
        steps += 1
        level = queues[end, heads[end] : tails[end]]
        heads[end] = tails[end]
        for node in level:
            for other in neighbours[starts[node] : starts[node + 1]]:
                effort += 1
                if owner[other] == 2 - end:
                    found = steps
                if found < _FAR or effort >= _SEARCHED:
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
    """Paths of two, three and four steps between each pair, and its distance. ``lesser`` has fewer links."""
    n = len(starts) - 1
    table = np.zeros((len(lesser), 10), np.float32)
    reach, met = np.zeros((n, 3), np.float32), np.empty(n + 1, np.uint32)
    owner, queues = np.zeros(n, np.int8), np.empty((2, _SEARCHED + 2), np.int64)
    count = 0
    for pair in range(len(lesser)):
        source, target, row = greater[pair], lesser[pair], table[pair]
        if pair == 0 or source != greater[pair - 1]:
            for other in met[:count]:
                reach[other, 0] = reach[other, 1] = reach[other, 2] = 0
            count = _two_steps(starts, neighbours, source, reach, met)
        around, own = neighbours[starts[source] : starts[source + 1]], starts[target + 1] - starts[target]
        stride = 1 + own // _WIDEST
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
            leap, four = 1 + degree // _WIDEST, 0.0
            for onward in range(starts[middle], starts[middle + 1], leap):
                other = np.uint32(neighbours[onward])
                four += reach[other, 2] / (starts[other + 1] - starts[other])
            row[8] += stride * leap * four / degree
        row[1] = row[0] / max(own + len(around) - row[0], 1)
        row[7] = row[4] / max(own * np.float64(len(around)), 1)
        if row[0] or row[4] or row[8]:
            row[9] = 2 if row[0] else 3 if row[4] else 4
        else:
            row[9] = _distance(starts, neighbours, np.array([source, target]), owner, queues)
    return table


def _sketches(known: Known, rng: np.random.Generator) -> list[Array]:
    """Random numbers, averaged ever more widely over the graph. Nodes of one region end up alike."""
    degrees = known.adjacency.degrees().astype(np.float32)[:, None]
    matrix = known.adjacency.matrix().astype(np.float32)
    walk = (sparse.diags_array(0.75 / np.maximum(degrees[:, 0], 1)) @ matrix).tocsr()
    values = rng.standard_normal((known.n, _SKETCH_WIDTH), np.float32) / np.sqrt(np.maximum(degrees, 1))
    values -= (degrees * values).sum(axis=0) / max(degrees.sum(), 1)
    kept = []
    for step in range(1, _SKETCH_STEPS[-1] + 1):
        progress.report()
        values = walk @ values + values / 4
        if step in _SKETCH_STEPS:
            kept.append(unit_rows(values))
    return kept


class Traits:
    def __init__(self, known: Known, rng: np.random.Generator) -> None:
        self._adjacency, self._degrees = known.adjacency, known.adjacency.degrees()
        self._component = component_numbers(known.adjacency)
        with progress.aside():
            clustering = local_clustering(known.graph()).to_numpy()
        shares = known.adjacency.matrix() @ np.c_[self._degrees, 1 / np.maximum(self._degrees, 1)]
        sizes = np.bincount(self._component)[self._component]
        of_nodes = np.c_[self._degrees, shares / np.maximum(self._degrees, 1)[:, None], clustering, sizes]
        self._of_nodes = of_nodes.astype(np.float32)
        self._rows = _sketches(known, rng) + ([] if known.features is None else [known.features.values])

    def _block(self, lesser: Array, greater: Array) -> Array:
        paths = path_traits(*self._adjacency[:2], lesser, greater)
        paths[self._component[lesser] != self._component[greater], -1] = _FAR + 1
        product = self._degrees[lesser].astype(np.float32) * self._degrees[greater]
        cosines = [row_products(rows, lesser, greater) for rows in self._rows]
        return np.column_stack([paths, self._of_nodes[lesser], self._of_nodes[greater], product, *cosines])

    def of(self, sources: Array, targets: Array) -> Array:
        """A row a pair, the same whichever end comes first."""
        rank = self._degrees.astype(np.int64) * len(self._degrees) + np.arange(len(self._degrees))
        swap = rank[sources] > rank[targets]
        lesser, greater = (
            np.where(swap, *ends).astype(np.int64) for ends in ((targets, sources), (sources, targets))
        )
        order = np.argsort(greater, kind="stable")
        chunks = [order[slice(*span)] for span in spans(len(order), 2000)] or [order]
        table = np.vstack(list(map_chunks(lambda part: self._block(lesser[part], greater[part]), chunks)))
        return table[np.argsort(order)]
