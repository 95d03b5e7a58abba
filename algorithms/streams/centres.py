"""Incremental k-centres by doubling (Charikar, Chekuri, Feder and Motwani 1997)."""

import numpy as np
from scipy.spatial.distance import cdist

from nodelens.algorithms.core.arrays import Array, kernel, vector_kernel

UNLABELLED = -1


@vector_kernel
def nearest_centre(points: Array, classes: Array, point: Array, squares: Array) -> int:
    """Return the nearest unlabelled centre, or -1.

    Fills ``squares`` with the squared distance to each centre.
    """
    best = -1
    for centre in range(len(points)):
        total = 0.0
        for axis in range(len(point)):
            total += (points[centre, axis] - point[axis]) ** 2
        squares[centre] = total
        if classes[centre] < 0 and (best < 0 or total < squares[best]):
            best = centre
    return best


@kernel
def merge_greedily(distances: Array, order: Array, radius: float) -> Array:
    """Return the centre into which each centre merges.

    Each centre in turn joins the nearest earlier survivor within the radius, or else survives.
    """
    into = np.arange(len(distances))
    for turn, centre in enumerate(order):
        least = radius
        for earlier in order[:turn]:
            if into[earlier] == earlier and distances[centre, earlier] < least:
                into[centre], least = earlier, distances[centre, earlier]
    return into


class Centres:
    """At most ``most`` unlabelled centres, at least ``radius`` apart, and every labelled point beside them.

    A point lies within radius · m / (m − 1) of its centre. The arrays have a row a centre.
    """

    def __init__(self, dimensions: int, most: int, m: float) -> None:
        self.most = most
        self.m = m
        self.radius = 0.0
        self.points = np.empty((0, dimensions))
        self.counts = np.empty(0)
        self.classes = np.empty(0, np.int64)
        self.arrivals = np.empty(0, np.int64)  # which point of the stream each one is
        self.squares = np.empty(0)  # from the latest point to each centre that was there before it
        self.merged: dict[int, int] = {}  # by arrival: where the centres went that the latest point displaced
        self.seen = self.labelled = 0

    def __len__(self) -> int:
        return len(self.counts)

    def add(self, point: Array, code: int = UNLABELLED) -> int:
        """Add a point, and return the row of its centre."""
        self.seen, self.merged, self.squares = self.seen + 1, {}, np.empty(len(self))
        near = nearest_centre(self.points, self.classes, point, self.squares)
        if code < 0 <= near and (self.squares[near] < self.radius**2 or self.squares[near] == 0):
            self.counts[near] += 1
            return near
        self.points, self.counts = np.vstack([self.points, point]), np.append(self.counts, 1)
        self.classes, self.arrivals = np.append(self.classes, code), np.append(self.arrivals, self.seen - 1)
        self.labelled += code >= 0
        if len(self) - self.labelled <= self.most:
            return len(self) - 1
        return int(self._repack()[-1])

    def _repack(self) -> Array:
        """Merge centres within a larger radius, and return each old row's new row.

        Heavy centres go first, so that few points move.
        """
        distances = cdist(self.points, self.points)
        rows = np.arange(len(self))
        free = rows[self.classes < 0]
        order = free[np.argsort(-self.counts[free], kind="stable")]
        # Below the closest pair nothing would merge, so the radius leaps there at once.
        closest = distances[np.ix_(free, free)][np.triu_indices(len(free), 1)].min()
        self.radius = self.m * max(self.radius, closest, 1e-150)
        into = merge_greedily(distances, order, self.radius)
        kept = into == rows
        self.merged = dict(
            zip(self.arrivals[~kept].tolist(), self.arrivals[into[~kept]].tolist(), strict=True)
        )
        self.counts = np.bincount(into, self.counts, len(rows))[kept]
        self.points, self.classes, self.arrivals = self.points[kept], self.classes[kept], self.arrivals[kept]
        return (np.cumsum(kept) - 1)[into]
