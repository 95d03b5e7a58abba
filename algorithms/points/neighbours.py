"""Each point's nearest others, exactly, a block of points at a time."""

from collections.abc import Iterator

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, spans
from nodelens.algorithms.runtime.threads import one_thread

_TREE_DIMENSIONS = 12  # beyond, a k-d tree is slower than comparing all pairs
_PAIRS_A_BLOCK = 4_000_000


class Neighbours:
    def __init__(self, points: Array) -> None:
        from sklearn.neighbors import NearestNeighbors  # slow to import, and seldom needed

        by_tree = points.shape[1] <= _TREE_DIMENSIONS
        if not by_tree:
            limits.check(f"rows with over {_TREE_DIMENSIONS} columns", len(points), limits.COMPARED_POINTS)
        # Distances come from products, which lose their digits far from the origin.
        self._points = points if by_tree else points - np.median(points[:1001], axis=0)
        algorithm = "kd_tree" if by_tree else "brute"
        self._index = NearestNeighbors(algorithm=algorithm).fit(self._points)
        self._nearest = np.empty((len(points), 0)), np.empty((len(points), 0), np.int32)

    def nearest(self, k: int) -> tuple[Array, Array]:
        """Return the distances and the positions of each point's k nearest, with a row a point.

        No point is its own neighbour, though its twin is.
        """
        n = len(self._points)
        if self._nearest[0].shape[1] < k:
            limits.check("edges", n * k, limits.EDGES)
            found = np.empty((n, k)), np.empty((n, k), np.int32)

            def search(span: tuple[int, int]) -> tuple[Array, Array]:
                with one_thread():
                    return self._index.kneighbors(self._points[slice(*span)], k + 1)

            blocks = spans(n, min(_PAIRS_A_BLOCK // k, 2_500))
            for (first, last), (distances, others) in zip(blocks, map_chunks(search, blocks), strict=True):
                kept = others != np.arange(first, last)[:, None]
                kept &= np.cumsum(kept, axis=1) <= k
                found[0][first:last], found[1][first:last] = (
                    one[kept].reshape(-1, k) for one in (distances, others)
                )
            self._nearest = found
        return self._nearest[0][:, :k], self._nearest[1][:, :k]

    def _near(self, rows: Array, radius: float) -> Iterator[tuple[Array, Array, Array]]:
        """Yield the sources, targets and distances of the pairs within ``radius``, block by block.

        Blocks grow while they find few pairs, so that none holds many.
        """
        first = 0
        size = max(_PAIRS_A_BLOCK // len(self._points), 1)
        while first < len(rows):
            progress.report(first / len(rows))
            block = rows[first : first + size]
            distances, others = self._index.radius_neighbors(self._points[block], radius)
            sources = np.repeat(block, [len(one) for one in others])
            yield sources, np.concatenate(others), np.concatenate(distances)
            first = first + size
            size = int(np.clip(size * _PAIRS_A_BLOCK / 2 / len(sources), 1, min(2 * size, 5_000)))

    def within(self, radius: float) -> tuple[Array, Array, Array]:
        """Return each pair at most ``radius`` apart, once, and its distance.

        A sample foresees whether the pairs would be too many.
        """
        n = len(self._points)
        radius = radius * (1 + 1e-9) + 1e-12
        sample = np.random.default_rng(0).permutation(n)[:200]
        with progress.aside():
            found = sum(len(sources) for sources, *_ in self._near(sample, radius))
        limits.check("edges at this distance", (found / len(sample) - 1) * n / 2, limits.EDGES)
        blocks = []
        total = 0
        for block in self._near(np.arange(n), radius):
            blocks.append([one[block[0] < block[1]] for one in block])
            limits.check("edges at this distance", total := total + len(blocks[-1][0]), limits.EDGES)
        sources, targets, distances = (np.concatenate(one) for one in zip(*blocks, strict=True))
        return sources, targets, distances
