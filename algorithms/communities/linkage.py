"""Merging the closest clusters, given the distances between all leaves."""

import numpy as np
import scipy
from scipy.spatial.distance import squareform

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress

LINKAGES = {"minimum": "Minimum", "maximum": "Maximum", "average": "Average", "centroid": "Centroid"}
_IN_SCIPY = {"minimum": "single", "maximum": "complete", "average": "average"}


def _merge_medoids(distances: Array) -> Array:
    """Return the merges by the distance between medoids, the members closest to the rest of their cluster.

    SciPy's "centroid" won't do, since it assumes points in space.
    """
    n = len(distances)
    cluster = np.arange(n)
    number = np.arange(n)
    size = np.ones(n)
    medoid = np.arange(n)
    totals = np.zeros(n)  # from each leaf to the rest of its cluster
    # Hop counts tie all the time. Smaller clusters then go first, or one would swallow all the rest.
    nudge = 1e-9 * distances.max() / n
    apart = distances + 2 * nudge + np.diag(np.full(n, np.inf))
    nearest = apart.argmin(axis=1)
    merges = np.empty((n - 1, 4))
    for step in range(n - 1):
        progress.report()
        one = apart[np.arange(n), nearest].argmin()
        other = nearest[one]
        size[one], size[other] = size[one] + size[other], np.inf
        merges[step] = *sorted(number[[one, other]]), distances[medoid[one], medoid[other]], size[one]
        left = np.flatnonzero(cluster == one)
        right = np.flatnonzero(cluster == other)
        across = distances[np.ix_(left, right)]
        totals[left] += across.sum(axis=1)
        totals[right] += across.sum(axis=0)
        cluster[right], number[one] = one, n + step
        medoid[one] = np.where(cluster == one, totals, np.inf).argmin()

        apart[one] = apart[:, one] = distances[medoid[one], medoid] + nudge * (size[one] + size)
        apart[other] = apart[:, other] = apart[one, one] = np.inf
        stale = np.isin(nearest, (one, other)) | (apart[one] < apart[np.arange(n), nearest])
        stale &= np.isfinite(size)
        stale[one] = True
        nearest[stale] = apart[stale].argmin(axis=1)
    return merges


def merge_clusters(distances: Array, linkage: str) -> Array:
    """Return a row a merge, as SciPy does: the two clusters, their distance, and the leaves in both."""
    if len(distances) < 2:
        return np.empty((0, 4))
    if linkage == "centroid":
        return _merge_medoids(distances)
    return scipy.cluster.hierarchy.linkage(squareform(distances, checks=False), _IN_SCIPY[linkage])
