"""Moving nodes apart that would cover each other."""

import numpy as np
from scipy.spatial import KDTree

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.runtime import progress

_ROOM_UP_TO = 5_000  # nodes: more are drawn so small that overlap hardly shows


def _push_apart(points: Array, first: Array, second: Array, pushes: Array, most: Array) -> None:
    """Move the points of each pair apart, in place.

    Each pair's push moves its first node, and the second the other way.
    """
    for axis, push in enumerate(pushes.T):
        step = np.bincount(first, push, len(points)) - np.bincount(second, push, len(points))
        points[:, axis] += np.clip(step, -most, most)


def make_room(positions: Array, degrees: Array) -> Array:
    """Nudge apart nodes that would overlap when sized by degree in a view of the whole."""
    n = len(positions)
    if not 2 < n <= _ROOM_UP_TO:
        return positions
    size = 1 + 2 * np.sqrt(degrees / degrees.max())
    radii = np.ptp(positions, axis=0).max() * min(0.011, 0.034 / n**0.3) * size
    quantile = 1 if n < 500 else 0.9  # a hub's reach would list too many pairs
    reach = 2 * np.quantile(radii, quantile)
    positions = positions.copy()
    for _ in range(int(np.clip(40_000 // n, 8, 40))):
        progress.report()
        tree = KDTree(positions, balanced_tree=False, compact_nodes=False)
        first, second = tree.query_pairs(reach, output_type="ndarray").T
        apart = positions[first] - positions[second]
        distance = np.maximum(np.hypot(*apart.T), 1e-12)
        overlap = np.maximum(radii[first] + radii[second] - distance, 0)
        if not overlap.any():
            break
        _push_apart(positions, first, second, apart * (0.4 * overlap / distance)[:, None], radii)
    return positions


def without_overlap(positions: Array, radii: Array) -> Array:
    """Push apart discs whose ``radii`` are shares of the picture's longer side, as they are on a screen."""
    limits.check("nodes to move apart", len(positions), limits.SEPARATED_NODES)
    if len(positions) < 2:
        return positions
    points = positions / (np.ptp(positions, axis=0).max() or 1)
    points = points + np.random.default_rng(0).normal(0, 1e-5, points.shape)  # parts nodes on one spot
    large = np.argsort(-radii)[:300]
    for done in range(400):
        progress.report(done / 400)
        sizes = radii * np.ptp(points, axis=0).max()
        tree = KDTree(points)
        # Each finds its nearest few, so that a heap of nodes doesn't list all its pairs.
        near = tree.query(points, min(13, len(points)))[1][:, 1:]
        around = tree.query_ball_point(points[large], 2 * sizes[large])
        first = np.concatenate(
            [np.repeat(np.arange(len(points)), near.shape[1]), np.repeat(large, list(map(len, around)))]
        )
        second = np.concatenate([near.ravel(), *(np.array(found, int) for found in around)])
        apart = points[first] - points[second]
        distance = np.maximum(np.hypot(*apart.T), 1e-12)
        overlap = np.maximum(1.1 * (sizes[first] + sizes[second]) - distance, 0) * (first != second)
        if (overlap <= 0.1 * (sizes[first] + sizes[second])).all():
            break
        _push_apart(points, first, second, apart * (0.3 * overlap / distance)[:, None], sizes)
    return (points - points.mean(axis=0)) * (np.ptp(positions, axis=0).max() or 1)
