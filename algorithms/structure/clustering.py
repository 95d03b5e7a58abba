"""Triangles, and the clustering coefficients built on them. All use the undirected, unweighted view."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms.arrays import Array, kernel
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.pool import map_chunks, spans


@kernel
def orient_by_degree(starts: Array, neighbours: Array) -> tuple[Array, Array]:
    """Keep each edge only at its end of lower degree, which leaves no node more than √(2m) of them."""
    n = len(starts) - 1
    rank = (starts[1:] - starts[:-1]).astype(np.int64) * n + np.arange(n)
    kept_starts = np.zeros(n + 1, np.uint32)
    kept = np.empty(len(neighbours) // 2 + 1, np.uint32)
    filled = 0
    for node in range(n):
        for other in neighbours[starts[node] : starts[node + 1]]:
            kept[filled] = other
            filled += rank[other] > rank[node]
        kept_starts[node + 1] = filled
    return kept_starts, kept


@kernel
def count_triangles(starts: Array, higher: Array, first: int, last: int) -> Array:
    """Find each triangle once, from its lowest corner in first..last, and credit all three corners."""
    triangles = np.zeros(len(starts) - 1, np.int64)
    marked = np.zeros(len(starts) - 1, np.uint8)
    for low in range(first, last):
        around = higher[starts[low] : starts[low + 1]]
        for node in around:
            marked[node] = 1
        for middle in around:
            closed = 0
            for edge in range(starts[middle], starts[middle + 1]):
                if marked[higher[edge]]:
                    closed += 1
                    triangles[higher[edge]] += 1
            triangles[low] += closed
            triangles[middle] += closed
        for node in around:
            marked[node] = 0
    return triangles


@dataclass(frozen=True)
class Clustering:
    local: pd.Series
    triangles: int
    mean: float  # over all nodes
    mean_from_degree_two: float  # what Gephi reports
    transitivity: float
    by_degree: pd.Series  # C(k), from k = 2

    def histogram(self, top: float = 1.0, bins: int = 20) -> pd.Series:
        """The share of nodes by local clustering up to ``top``, indexed by the middle of each bin."""
        counts, bounds = np.histogram(self.local, bins, (0, top))
        return pd.Series(counts / max(len(self.local), 1), (bounds[:-1] + bounds[1:]) / 2)

    def slope(self) -> float | None:
        """Of the least-squares line through C(k) on log-log axes, or None with under five positive points."""
        curve = self.by_degree[self.by_degree > 0]
        return float(np.polyfit(np.log(curve.index), np.log(curve), 1)[0]) if len(curve) >= 5 else None


def _triangles_and_pairs(graph: Graph) -> tuple[Array, Array]:
    """For each node, how many pairs of its neighbours are linked, and how many pairs there are."""
    adjacency = graph.adjacency()
    oriented = orient_by_degree(adjacency.starts, adjacency.neighbours)
    chunks = spans(graph.n, graph.n // min(1 + graph.m // 20_000, 16) + 1)
    parts = map_chunks(lambda span: count_triangles(*oriented, *span), chunks)
    degrees = adjacency.degrees().astype(np.int64)
    return sum(parts, np.zeros(graph.n, np.int64)), degrees * (degrees - 1) // 2


def local_clustering(graph: Graph) -> pd.Series:
    """The share of each node's pairs of neighbours that are linked, and 0 below degree 2.

    >>> local_clustering(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3])).round(2).tolist()
    [1.0, 1.0, 0.33, 0.0]
    """
    triangles, pairs = _triangles_and_pairs(graph)
    return graph.series(triangles / np.maximum(pairs, 1), "clustering")


def clustering(graph: Graph) -> Clustering:
    """Local clustering with its means, transitivity and C(k). A mean over nothing is 0."""
    triangles, pairs = _triangles_and_pairs(graph)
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
