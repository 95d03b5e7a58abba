"""Chance for a dense table of flows. Rewiring changes little there, as the pattern lies in the weights."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, ratio
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.graph import Graph

_DENSE = 0.25  # of the pairs of linked nodes
_ROUNDS = 30
_MOST_LOG = 600  # so that the weights can still be added up


def is_dense_and_weighted(graph: Graph) -> bool:
    """Return whether the weights differ, and a quarter or more of the possible pairs are linked."""
    if not graph.weighted:
        return False
    degrees = graph.adjacency().degrees()
    linked = np.count_nonzero(degrees)
    if linked < 3 or degrees.sum() < _DENSE * linked * (linked - 1):
        return False
    weights = graph.weights[graph.sources != graph.targets]
    return bool(weights.min() < weights.max())


class _Pairs:
    """A graph's linked pairs. A pair's weight is that of its arcs together."""

    def __init__(self, graph: Graph, unit: float) -> None:
        links = graph.sources != graph.targets
        edges = Records(graph.sources[links], graph.targets[links], pd.DataFrame())
        self.of_edges, keys = pd.factorize(edges.pair_keys(directed=False))
        self.weights = np.bincount(self.of_edges, graph.weights[links] / unit)
        self._low = keys >> 32
        self._high = keys & 0xFFFFFFFF
        self._n = graph.n

    def _at_nodes(self, values: Array) -> Array:
        return np.bincount(self._low, values, self._n) + np.bincount(self._high, values, self._n)

    def at_ends(self, sizes: Array) -> Array:
        """Return for each pair the sum of its two nodes' sizes."""
        return sizes[self._low] + sizes[self._high]

    def sizes_for(self, logs: Array, counts: Array) -> Array:
        """Return a size for each node, such that ``at_ends`` fits the logs that count, by least squares."""
        sizes = np.zeros(self._n)
        degrees = self._at_nodes(counts)
        for _ in range(_ROUNDS):
            sizes += ratio(self._at_nodes(counts * (logs - self.at_ends(sizes))), 2 * degrees)
        return sizes


def _shuffled_excess(old: _Pairs, new: _Pairs, rng: np.random.Generator) -> Array:
    """Return weights for the new pairs: what their ends' sizes suggest, times some old pair's excess.

    The sizes are fitted to logarithms, or one huge flow would pass for the size of its two ends.
    """
    is_positive = old.weights > 0
    logs = np.log(np.where(is_positive, old.weights, 1))
    sizes = old.sizes_for(logs, is_positive)
    excess = np.where(is_positive, logs - old.at_ends(sizes), -np.inf)
    dealt = np.resize(rng.permutation(excess), len(new.weights))
    return np.exp(np.minimum(new.at_ends(sizes) + dealt, _MOST_LOG))


def with_shuffled_weights(rewired: Graph, original: Graph, seed: int) -> Graph:
    """Return ``rewired`` with the weights dealt out anew, so that each node has about its original strength.

    Strengths mean nothing where weights have signs, so those are shuffled as they are.
    """
    rng = np.random.default_rng([seed, 1])
    unit = abs(original.weights).max()
    old = _Pairs(original, unit)
    new = _Pairs(rewired, unit)
    if original.signed:
        totals = np.resize(rng.permutation(old.weights), len(new.weights))
    else:
        totals = _shuffled_excess(old, new, rng)
        totals *= old.weights.sum() / totals.sum()
    weights = unit * (totals / np.bincount(new.of_edges))[new.of_edges]
    data = pd.DataFrame({"weight": weights})
    return Graph(rewired.ids, rewired.sources, rewired.targets, data, directed=rewired.directed)
