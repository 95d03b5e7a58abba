"""From where the forces leave a component to a picture that uses its room well."""

import numpy as np

from nodelens.algorithms.arrays import Array


def long_side_level(positions: Array) -> Array:
    """The rotation that lays the points' long side horizontal, as screens are."""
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
