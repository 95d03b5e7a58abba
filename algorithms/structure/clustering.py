"""Triangles, and the clustering coefficients built on them. Weights are ignored."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, first_kernel, kernel, prefetch
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime.pool import THREADS, map_chunks, side_by_side

_BLOCK = 64
_CACHED_NODES = 50_000  # beyond that, the next nodes' rows are fetched ahead


@first_kernel
def orient_by_degree(starts: Array, neighbours: Array) -> tuple[Array, Array]:
    """Keep each edge only at its end of lower degree, which leaves no node more than √(2m) of them."""
    n = len(starts) - 1
    degrees = np.minimum(starts[1:] - starts[:-1], 65_535).astype(np.uint16)
    kept_starts = np.zeros(n + 1, np.uint32)
    kept = np.empty(len(neighbours) // 2 + 1, np.uint32)
    filled = np.uint32(0)
    for node in range(n):
        degree = degrees[node]
        for edge in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
            kept[filled] = other = np.uint32(neighbours[edge])
            filled = np.uint32(filled + (degrees[other] + (other > node) > degree))
        kept_starts[node + 1] = filled
    return kept_starts, kept


@first_kernel
def count_triangles(starts: Array, higher: Array, part: int, parts: int) -> Array:
    """Find each triangle once, from its lowest corner, and credit all three. Parts take turns at the nodes.

    A mark is 1 plus the triangles found at the node, which needs no branch.
    """
    n = len(starts) - 1
    triangles = np.zeros(n, np.int64)
    marks = np.zeros(n, np.uint16)
    for block in range(part * _BLOCK, n, parts * _BLOCK):
        for low in range(block, min(block + _BLOCK, n)):
            first = starts[low]
            last = starts[low + 1]
            if n > _CACHED_NODES and low + 3 < n:
                for place in range(starts[low + 2], starts[low + 3]):
                    prefetch(starts, higher[place])
                for place in range(last, starts[low + 2]):
                    prefetch(higher, starts[higher[place]])
                    prefetch(marks, higher[place])
            if last - first < 2:
                continue
            for place in range(first, last):
                marks[higher[place]] = 1
            for place in range(first, last):
                middle = higher[place]
                closed = 0
                for edge in range(starts[middle], starts[middle + 1]):
                    top = higher[edge]
                    is_marked = marks[top] != 0
                    marks[top] += is_marked
                    closed += is_marked
                marks[middle] += closed
            twice = 0
            for place in range(first, last):
                found = int(marks[higher[place]]) - 1
                if found:
                    triangles[higher[place]] += found
                    twice += found
                marks[higher[place]] = 0
            triangles[low] += twice // 2
    return triangles


@dataclass(frozen=True)
class Clustering:
    local: pd.Series
    triangles: int
    mean: float  # over all nodes
    mean_from_degree_two: float  # what Gephi reports of an undirected graph
    transitivity: float
    by_degree: pd.Series  # C(k), from k = 2

    def histogram(self, top: float = 1.0, bins: int = 20) -> pd.Series:
        """Return the share of nodes by local clustering up to ``top``, indexed by the middle of each bin."""
        counts, bounds = np.histogram(self.local, bins, (0, top))
        return pd.Series(counts / max(len(self.local), 1), (bounds[:-1] + bounds[1:]) / 2)

    def slope(self) -> float | None:
        """Return the slope of the least-squares line through C(k) on log-log axes.

        With under five positive points, return None.
        """
        curve = self.by_degree[self.by_degree > 0]
        if len(curve) < 5:
            return None
        return float(np.polyfit(np.log(curve.index), np.log(curve), 1)[0])


def _triangles_and_pairs(adjacency: Adjacency) -> tuple[Array, Array]:
    """Return, for each node, how many pairs of its neighbours are linked, and how many pairs there are."""
    m = len(adjacency.neighbours) // 2
    oriented = orient_by_degree(adjacency.starts, adjacency.neighbours)
    count = 1 if m < 20_000 else THREADS * (1 + m // 4_000_000)
    works = [partial(count_triangles, *oriented, part, count) for part in range(count)]
    first, *others = side_by_side(works) if m < 200_000 else map_chunks(lambda work: work(), works)
    degrees = adjacency.degrees().astype(np.int64)
    return sum(others, first), degrees * (degrees - 1) // 2


def linked_shares(adjacency: Adjacency) -> Array:
    triangles, pairs = _triangles_and_pairs(adjacency)
    return triangles / np.maximum(pairs, 1)


@kernel
def _weigh_triangles(starts: Array, higher: Array, arcs: Array) -> Array:
    """Count triangles as ``count_triangles`` does, but weigh them.

    Each counts as the product of the numbers of arcs along its sides."""
    n = len(starts) - 1
    triangles = np.zeros(n, np.int64)
    marks = np.zeros(n, np.int64)
    for low in range(n):
        for place in range(starts[low], starts[low + 1]):
            marks[higher[place]] = arcs[place]
        for place in range(starts[low], starts[low + 1]):
            middle = higher[place]
            for edge in range(starts[middle], starts[middle + 1]):
                ways = arcs[place] * arcs[edge] * marks[higher[edge]]
                triangles[low] += ways
                triangles[middle] += ways
                triangles[higher[edge]] += ways
        for place in range(starts[low], starts[low + 1]):
            marks[higher[place]] = 0
    return triangles


def _directed_shares(graph: Graph) -> Array:
    """Return the directed triangles at each node, over those that its arcs could be in (Fagiolo 2007)."""
    out = graph.adjacency("out").unweighted().matrix().astype(np.int64)
    arcs = (out + out.T).tocoo()  # 2 for a pair that is joined both ways
    neighbours = graph.adjacency().degrees().astype(np.int64)
    degrees = arcs.sum(axis=1)
    rank = neighbours * graph.n + np.arange(graph.n)
    up = rank[arcs.row] < rank[arcs.col]
    oriented = sparse.csr_array((arcs.data[up], (arcs.row[up], arcs.col[up])), arcs.shape)
    possible = degrees * (degrees - 1) - 2 * (degrees - neighbours)
    return _weigh_triangles(oriented.indptr, oriented.indices, oriented.data) / np.maximum(possible, 1)


def local_clustering(graph: Graph, directed: bool = False) -> pd.Series:
    """Return the share of each node's pairs of neighbours that are linked, and 0 below degree 2.

    Arrows are ignored. With ``directed``, a directed graph gets Fagiolo's form, as it does in NetworkX.

    Parameters
    ----------
    graph : Graph
        The network.
    directed : bool, default False
        Whether to use Fagiolo's form.

    Returns
    -------
    Series
        By id.

    References
    ----------
    Watts and Strogatz (1998). Collective dynamics of 'small-world' networks.

    Examples
    --------
    >>> local_clustering(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3])).round(2).tolist()
    [1.0, 1.0, 0.33, 0.0]
    """
    if directed and graph.directed and graph.m:
        return graph.series(_directed_shares(graph), "clustering")
    return graph.series(linked_shares(graph.adjacency()), "clustering")


def clustering(graph: Graph) -> Clustering:
    """Return the local clustering with its means, the transitivity and C(k). A mean over nothing is 0.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Clustering
        The local coefficients, their means, and the triangles.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> round(alg.clustering(alg.example("karate")).mean, 3)
    0.571
    """
    triangles, pairs = _triangles_and_pairs(graph.adjacency())
    local = graph.series(triangles / np.maximum(pairs, 1), "clustering")
    degrees = graph.adjacency().degrees()
    return Clustering(
        local=local,
        triangles=int(triangles.sum()) // 3,
        mean=float(local.sum() / max(graph.n, 1)),
        mean_from_degree_two=float(local.sum() / max(np.count_nonzero(pairs), 1)),
        transitivity=float(triangles.sum() / max(pairs.sum(), 1)),
        by_degree=local[pairs > 0].groupby(degrees[pairs > 0]).mean().rename_axis("degree"),
    )
