"""Many points in many columns, made fit to draw."""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from nodelens.algorithms.core.arrays import Array


def flattened(points: Array) -> Array:
    """Return two coordinates for each point, for a picture.

    Two columns stay as they are, more become two principal coordinates, and one is set against its row.
    """
    if points.shape[1] == 2:
        return points
    if points.shape[1] < 2:
        return np.c_[points, np.linspace(0, np.ptp(points), len(points))]
    sample = points[:: max(len(points) // 5000, 1)]
    axes = linalg.eigh(np.cov(sample.T), subset_by_index=[points.shape[1] - 2, points.shape[1] - 1])[1]
    return points @ axes[:, ::-1].astype(points.dtype)


class Density(NamedTuple):
    x: Array  # the cells' centres
    y: Array
    counts: Array  # a row for each y
    classes: Array  # the commonest in each cell


def density(places: Array, classes: Array, cells: int) -> Density:
    low, high = np.quantile(places[:: max(len(places) // 50_000, 1)], [0.0002, 0.9998], axis=0)
    step = np.where(high > low, high - low, 1) * 1.1 / cells
    low = low - step * cells * 0.05 / 1.1
    across, up = np.floor((places - low) / step).clip(-1, cells).astype(np.int32).T
    inside = (across >= 0) & (across < cells) & (up >= 0) & (up < cells)
    kinds = classes.max() + 1
    counts = np.bincount(
        ((up * cells + across) * kinds + classes)[inside], minlength=cells**2 * kinds
    ).reshape(cells, cells, kinds)
    x, y = (low + step * (np.arange(cells)[:, None] + 0.5)).T
    return Density(x, y, counts.sum(axis=2), counts.argmax(axis=2))
