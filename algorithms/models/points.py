"""Sets of points with a known shape, and the graphs of their nearest neighbours."""

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import one_of, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.points.similarity import Points

SHAPES = {
    "moons": "Two moons",
    "circles": "Two circles",
    "blobs": "Three blobs",
    "swiss_roll": "Swiss roll",
    "digits": "Handwritten digits",
}
_TRUTHS = ["class", "along"]


def point_set(shape: str, n: int = 500, noise: float = 0.06, seed: int = 0) -> pd.DataFrame:
    """Return a row a point: its coordinates, and its ``class`` or how far ``along`` the Swiss roll it is.

    ``noise`` is the standard deviation of each coordinate, where the shape is about 2 across. The digits are
    the 1,797 images that scikit-learn holds (Alpaydin and Kaynak): at most so many are drawn, without noise.

    Parameters
    ----------
    shape : str
        "moons", "circles", "blobs" or another. A wrong name lists them all.
    n : int, default 500
        The number of points.
    noise : float, default 0.06
        The standard deviation of each coordinate.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a point.

    Examples
    --------
    >>> list(point_set("moons", 10))
    ['x', 'y', 'class']
    """
    from sklearn import datasets  # slow to import, and seldom needed

    n = whole_number("n", n, 2, limits.NODES)
    noise = real_number("noise", noise, 0, 10)
    seed = whole_number("seed", seed, 0, 2**32 - 1)
    if one_of("shape", shape, SHAPES) == "swiss_roll":
        points, along = datasets.make_swiss_roll(n, noise=10 * noise, random_state=seed)
        return pd.DataFrame(points[:, [0, 2, 1]] / 10, columns=["x", "y", "z"]).assign(along=along)
    names = ["x", "y"]
    if shape == "digits":
        points, classes = datasets.load_digits(return_X_y=True)
        drawn = np.sort(np.random.default_rng(seed).permutation(len(points))[:n])
        points = points[drawn]
        classes = classes[drawn]
        names = [f"pixel {place}" for place in range(64)]
    elif shape == "moons":
        points, classes = datasets.make_moons(n, noise=noise, random_state=seed)
    elif shape == "circles":
        points, classes = datasets.make_circles(n, noise=noise, factor=0.5, random_state=seed)
    else:
        centres = [(-0.8, -0.5), (0.8, -0.5), (0, 0.8)]
        points, classes = datasets.make_blobs(n, centers=centres, cluster_std=0.2 + noise, random_state=seed)
    return pd.DataFrame(points, columns=names).assign(**{"class": pd.Categorical(classes)})


def point_graph(shape: str, n: int = 500, k: int = 8, noise: float = 0.06, seed: int = 0) -> Graph:
    """Return a ``point_set`` in which two points are linked if either is among the other's k nearest.

    Parameters
    ----------
    shape : str
        As for ``point_set``.
    n : int, default 500
        The number of points.
    k : int, default 8
        Each one's neighbours.
    noise : float, default 0.06
        The standard deviation of each coordinate.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The graph.

    Examples
    --------
    >>> point_graph("moons", 100).n
    100
    """
    points = point_set(shape, n, noise, seed)
    columns = [name for name in points if name not in _TRUTHS]
    linked = Points(points, columns).graph("knn", whole_number("k", k, 1, len(points) - 1))
    truth_first = sorted(points.columns, key=lambda name: name not in _TRUTHS)
    name = f"{SHAPES[shape]} (n={len(points):,}, k={int(k)})"
    return Graph(points[truth_first], linked.sources, linked.targets, name=name)
