"""Neighbour recall: of a node's k neighbours, the share that is among the k points nearest to it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress

_SOFTNESS = 0.25  # how far from the rim of a node's k nearest, as a share of its radius, a point is moved
_MOST_NEIGHBOURS = 300  # a hub's own recall is one node's, and would cost the most to improve


def _nearest(positions: Array, counts: Array) -> tuple[Array, Array]:
    """Return at least ``counts`` other points for each point, the nearest first.

    They come as the starts and the entries of rows.
    """
    tree = KDTree(positions)
    n = len(positions)
    listed = np.where(
        counts > 0, np.minimum(np.ceil(1.4 ** np.ceil(np.log(np.maximum(counts, 1)) / np.log(1.4))), n - 1), 0
    ).astype(int)
    starts = np.r_[0, np.cumsum(listed)]
    nearest = np.empty(starts[-1], np.int32)
    for count in np.unique(listed[listed > 0]):
        progress.report()
        nodes = np.flatnonzero(listed == count)
        found = tree.query(positions[nodes], count + 1)[1]
        others = np.argsort(found == nodes[:, None], axis=1, kind="stable")[:, :count]  # points may coincide
        nearest[starts[nodes][:, None] + np.arange(count)] = np.take_along_axis(found, others, axis=1)
    return starts, nearest


def neighbour_recall(graph: Graph, positions: ArrayLike) -> float:
    """Return the mean neighbour recall of the nodes that have neighbours, from 0 to 1.

    ``positions`` has a row for each node.

    Parameters
    ----------
    graph : Graph
        The network.
    positions : array
        x and y for each node.

    Returns
    -------
    float
        The share of a node's k neighbours among its k nearest points.

    Examples
    --------
    >>> neighbour_recall(Graph("abc", [0, 1], [1, 2]), [[0, 0], [1, 0], [2, 0]])
    1.0
    """
    adjacency = graph.adjacency()
    if not (degrees := adjacency.degrees()).any():
        return 0.0
    starts, nearest = _nearest(np.asarray(positions, float), degrees)
    nodes = np.repeat(np.arange(graph.n), degrees)
    found = nearest[np.arange(len(nodes)) + (starts[:-1] - adjacency.starts[:-1])[nodes]]
    hits = np.isin(nodes * graph.n + found, nodes * graph.n + adjacency.neighbours)
    return float((hits / degrees[nodes]).sum() / np.count_nonzero(degrees))


@kernel
def _trade_places(
    starts: Array, neighbours: Array, near_starts: Array, near: Array, step: float, positions: Array
) -> None:
    """Draw each node's neighbours in, and push other nodes out, at the rim of its k nearest."""
    n = len(positions)
    forces = np.zeros((n, 2))
    radii = np.zeros(n)
    owner = np.full(n, -1)
    distances = np.empty(n)
    weights = np.empty(n)
    for node in range(n):
        degree = starts[node + 1] - starts[node]
        others = near[near_starts[node] : near_starts[node + 1]]
        if len(others) <= degree:
            continue
        for edge in range(starts[node], starts[node + 1]):
            owner[neighbours[edge]] = node
        for place, other in enumerate(others):
            dx = positions[other, 0] - positions[node, 0]
            dy = positions[other, 1] - positions[node, 1]
            distances[place] = np.sqrt(dx * dx + dy * dy) + 1e-9
        # The list was in order when it was made, so the rim is still about where it was in it.
        first = degree - 1 - degree // 8
        last = min(degree + 1 + degree // 8, len(others))
        radius = radii[node] = distances[first:last].mean()
        total = linked = 0.0
        for place, other in enumerate(others):
            weights[place] = 1 / (1 + ((distances[place] / radius - 1) / _SOFTNESS) ** 2) ** 2
            total += weights[place]
            linked += weights[place] * (owner[other] == node)
        for place, other in enumerate(others):
            pull = (
                weights[place]
                * ((owner[other] == node) - linked / total)
                / (degree * radius * distances[place])
            )
            for axis in range(2):
                force = pull * (positions[other, axis] - positions[node, axis])
                forces[node, axis] += force
                forces[other, axis] -= force
    for node in range(n):
        size = np.sqrt(forces[node, 0] ** 2 + forces[node, 1] ** 2) * radii[node]
        for axis in range(2):
            positions[node, axis] += step * radii[node] ** 2 * forces[node, axis] / max(1.0, size)


def with_more_recall(adjacency: Adjacency, start: Array) -> Array:
    """Return the positions after a few steps up a smoothed form of the recall itself."""
    positions = start.copy()
    degrees = adjacency.degrees()
    counts = np.where(degrees <= _MOST_NEIGHBOURS, (1.3 * degrees + 4).astype(int), 0)
    for steps in np.split(np.linspace(0.15, 0.04, 24), 3):
        near = _nearest(positions, counts)
        for step in steps:
            _trade_places(adjacency.starts, adjacency.neighbours, *near, step, positions)
            progress.report()
    return positions
