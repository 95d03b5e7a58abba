"""Generated tables of points, as long as is wanted."""

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import one_of, whole_number
from nodelens.algorithms.models.points import SHAPES, point_set

CLOUDS = {"bars": "Two bars", "wide": "Eight blobs, 16 columns"} | {
    name: SHAPES[name] for name in ("moons", "circles")
}


def point_cloud(shape: str, n: int, seed: int = 0) -> tuple[Array, Array]:
    """Return generated points in random order, and their classes from 0.

    Parameters
    ----------
    shape : str
        "bars", "wide", "moons" or "circles".
    n : int
        The number of points.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    tuple[Array, Array]
        The points and their classes.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> points, classes = alg.point_cloud("bars", 100)
    >>> len(points)
    100
    """
    n = whole_number("n", n, 30, limits.NODES)
    random = np.random.default_rng(whole_number("seed", seed))
    if one_of("shape", shape, CLOUDS) == "bars":
        classes = random.integers(2, size=n)
        return np.c_[random.uniform(-2, 2, n), random.normal(0.9 * classes - 0.45, 0.14)], classes
    if shape == "wide":
        limits.check("features (rows × columns)", 16 * n, limits.FEATURE_CELLS)
        middles = random.uniform(-4, 4, (8, 16)).astype(np.float32)
        classes = random.integers(8, size=n)
        points = random.standard_normal((n, 16), np.float32)
        points += middles[classes]
        return points, classes
    table = point_set(shape, n, seed=seed)
    return table[["x", "y"]].to_numpy(), table["class"].to_numpy(int)
