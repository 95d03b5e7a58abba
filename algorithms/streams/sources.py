"""Streams to learn from, and which of their points come with a label."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.models.points import SHAPES, point_set

STREAMS = {"drifting": "Two drifting groups"} | {
    name: SHAPES[name] for name in ("moons", "circles", "blobs", "digits")
}
_OUTLIERS = 0.004


def stream(shape: str, n: int = 2000, noise: float = 0.05, seed: int = 0) -> tuple[Array, Array]:
    """Points in order of arrival, and their classes from 0. An outlier has the class −1.

    The drifting groups spiral outwards, and each passes close to where the other began.
    """
    drifts = one_of("shape", shape, STREAMS) == "drifting"
    table, random = point_set("moons" if drifts else shape, n, noise, seed), np.random.default_rng(seed)
    order = random.permutation(len(table))
    points, classes = table.drop(columns="class").to_numpy()[order], table["class"].to_numpy(int)[order]
    if drifts:
        time = np.linspace(0, 1, len(points))
        turn, reach = np.pi * (classes + 1.3 * time), 0.45 + 0.85 * time
        points = np.c_[reach * np.cos(turn), reach * np.sin(turn)] + random.normal(0, noise, points.shape)
        strays = np.flatnonzero(
            (random.random(len(points)) < min(_OUTLIERS, 12 / len(points))) & (time > 0.1)
        )
        points[strays], classes[strays] = (
            1.5 * np.c_[np.cos(turn), np.sin(turn)][strays] @ [[0, 1], [-1, 0]],
            -1,
        )
    return points, classes


def first_of_each(classes: Array, per_class: int) -> Array:
    """The classes of the first so many points of each, and −1 for all others."""
    return np.where(pd.Series(classes).groupby(classes).cumcount() < per_class, classes, -1)
