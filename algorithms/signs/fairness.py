"""Who is rated well by those who rate fairly."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, ratio
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress

Ratings = tuple[Array, Array, Array]  # the rater, the rated, and a weight from −1 to 1


def ratings_of(graph: Graph) -> Ratings:
    """Return the rating of each edge that has a sign and is no loop."""
    kept = (graph.sources != graph.targets) & (graph.weights != 0)
    weights = graph.weights[kept]
    return graph.sources[kept], graph.targets[kept], weights / abs(weights).max(initial=1e-300)


def both_ways(ratings: Ratings) -> Ratings:
    raters, rated, weights = ratings
    return np.r_[raters, rated], np.r_[rated, raters], np.r_[weights, weights]


def settled(n: int, ratings: Ratings, tolerance: float) -> tuple[Array, Array]:
    """Return each node's fairness and goodness, iterated to ``tolerance``.

    Each round at least halves the error.
    """
    raters, rated, weights = ratings
    given = np.bincount(raters, minlength=n)
    got = np.bincount(rated, minlength=n)
    fairness = np.ones(n)
    while True:
        progress.report()
        goodness = ratio(np.bincount(rated, fairness[raters] * weights, n), got)
        before = fairness
        fairness = 1 - ratio(np.bincount(raters, abs(weights - goodness[rated]) / 2, n), given)
        if abs(fairness - before).max(initial=0) < tolerance:
            return np.where(given > 0, fairness, np.nan), np.where(got > 0, goodness, np.nan)


def fairness_goodness(graph: Graph) -> pd.DataFrame:
    """Return each node's fairness and goodness.

    ``goodness``, from −1 to 1, is the mean rating that a node gets, each times its rater's fairness.
    ``fairness``, from 0 to 1, is how near its own ratings are to the goodness of those it rates (Kumar and
    others 2016). Weights are divided by the largest. A node that gives or gets no rating has a gap.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    DataFrame
        Both, by id.

    References
    ----------
    Kumar, Spezzano, Subrahmanian and Faloutsos (2016). Edge weight prediction in weighted signed networks.

    Examples
    --------
    >>> fairness_goodness(Graph("ab", [0], [1], directed=True)).to_numpy().tolist()
    [[1.0, nan], [nan, 1.0]]
    """
    ratings = ratings_of(graph)
    if not graph.directed:
        ratings = both_ways(ratings)
    fairness, goodness = settled(graph.n, ratings, 1e-10)
    return pd.DataFrame({"fairness": fairness, "goodness": goodness}, graph.ids)
