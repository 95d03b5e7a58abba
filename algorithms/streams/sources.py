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


def point_stream(shape: str, n: int = 2000, noise: float = 0.05, seed: int = 0) -> tuple[Array, Array]:
    """Return generated points in order of arrival, and their classes from 0. An outlier has the class −1.

    The drifting groups spiral outwards, and each passes close to where the other began.

    Parameters
    ----------
    shape : str
        "drifting", "moons", "circles", "blobs" or "digits".
    n : int, default 2000
        The number of points.
    noise : float, default 0.05
        How far they scatter.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    tuple[Array, Array]
        The points and their classes.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> points, classes = alg.point_stream("drifting", 100)
    >>> len(points)
    100
    """
    drifts = one_of("shape", shape, STREAMS) == "drifting"
    drawn_shape = "moons" if drifts else shape
    table = point_set(drawn_shape, n, noise, seed)
    random = np.random.default_rng(seed)
    order = random.permutation(len(table))
    points = table.drop(columns="class").to_numpy()[order]
    classes = table["class"].to_numpy(int)[order]
    if drifts:
        time = np.linspace(0, 1, len(points))
        turn = np.pi * (classes + 1.3 * time)
        reach = 0.45 + 0.85 * time
        points = np.c_[reach * np.cos(turn), reach * np.sin(turn)] + random.normal(0, noise, points.shape)
        strays = np.flatnonzero(
            (random.random(len(points)) < min(_OUTLIERS, 12 / len(points))) & (time > 0.1)
        )
        points[strays], classes[strays] = (
            1.5 * np.c_[np.cos(turn), np.sin(turn)][strays] @ [[0, 1], [-1, 0]],
            -1,
        )
    return points, classes


def first_labels_per_class(classes: Array, per_class: int) -> Array:
    """Return the classes of the first few points of each class, and −1 for all others.

    Parameters
    ----------
    classes : Array
        Each point's class, from 0.
    per_class : int
        How many of each keep their label.

    Returns
    -------
    Array
        The labels that a learner is given.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.first_labels_per_class(np.array([0, 0, 1, 1]), 1).tolist()
    [0, -1, 1, -1]
    """
    return np.where(pd.Series(classes).groupby(classes).cumcount() < per_class, classes, -1)
