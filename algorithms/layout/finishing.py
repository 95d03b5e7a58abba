"""From where the forces leave a component to a picture that uses its room well."""

import numpy as np

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.layout.barnes_hut import build_tree, repel
from nodelens.algorithms.runtime import progress


def long_side_level(positions: Array) -> Array:
    """Return the rotation that lays the points' long side horizontal, as screens are."""
    centred = positions - positions.mean(axis=0)
    (xx, xy), (_, yy) = centred.T @ centred
    angle = np.arctan2(2 * xy, xx - yy) / 2
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def scale_into(positions: Array, radius: float) -> Array:
    centred = positions - (positions.min(axis=0) + positions.max(axis=0)) / 2
    return centred * (radius / (np.hypot(*centred.T).max() or 1))


def rein_in(positions: Array) -> Array:
    """Draw the few furthest nodes closer, or a dangling chain would shrink all the rest."""
    if len(positions) < 100:
        return positions
    centred = positions - positions.mean(axis=0)
    distance = np.maximum(np.hypot(*centred.T), 1e-9)
    rim = np.quantile(distance, 0.97)
    reined = np.minimum(distance, rim) + 0.15 * rim * np.log1p(np.maximum(distance - rim, 0) / (0.15 * rim))
    return centred * (reined / distance)[:, None]


def inflate(positions: Array, degrees: Array, room: float) -> Array:
    """Open clusters up without reordering them: each node gains the same area, and a hub more for its name.

    Points that flow apart under a push of 1 / d do just that. ``room`` is the area gained, roughly as a share
    of the picture's.
    """
    n = len(positions)
    mass = (1 + 2 * np.sqrt(degrees / degrees.max())) ** 2
    mass /= mass.mean()
    points = (positions - positions.mean(axis=0)) * (5 * np.sqrt(n) / (positions.std(axis=0).mean() or 1))
    push = np.empty((n, 3))
    times = np.diff(np.geomspace(1e-3, 1, 24), prepend=0) * 50 * room  # short steps while points are close
    for time in times:
        bodies, nodes, cells, spans = build_tree(points, mass)
        repel(bodies, nodes, cells, spans, 0, len(cells), push)
        points += time * push[:, :2] / (mass + 0.05 * time * push[:, 2])[:, None]
        progress.report()
    return points
