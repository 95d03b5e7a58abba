"""How a graph falls apart as its nodes go."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.what_if.rankings import ranked


@kernel
def _largest_parts(starts: Array, neighbours: Array, order: Array) -> Array:
    """Return the size of the largest component after each number of nodes is removed, in this ``order``.

    The nodes come back in reverse, since joining parts is cheap (Newman and Ziff 2000).
    """
    root = np.full(len(order), -1)
    sizes = np.ones(len(order), np.int64)
    largest = np.zeros(len(order) + 1, np.int64)
    for gone in range(len(order) - 1, -1, -1):
        root[order[gone]] = own = order[gone]
        for neighbour in neighbours[starts[own] : starts[own + 1]]:
            other = np.int64(neighbour)
            if root[other] < 0:
                continue
            while root[other] != other:
                root[other] = root[root[other]]
                other = root[other]
            if other != own:
                own, other = (own, other) if sizes[own] > sizes[other] else (other, own)
                root[other] = own
                sizes[own] += sizes[other]
        largest[gone] = max(largest[gone + 1], sizes[own])
    return largest


def remove_nodes(graph: Graph, by: str | pd.Series = "degree", seed: int = 0) -> pd.DataFrame:
    """Remove the nodes one by one, and return a row for each number removed, from 0 to n.

    A row has the ``node`` that went last, and the size of the ``largest`` component. ``by`` is "random",
    "friends", "degree", "pagerank", "betweenness", or scores by id. The highest go first, as ranked in the
    whole graph. Arrows are ignored.

    Parameters
    ----------
    graph : Graph
        The network.
    by : str or Series, default "degree"
        "random", "friends", "degree", "pagerank", "betweenness", or scores by id.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row for each number removed.

    References
    ----------
    Newman and Ziff (2000). Efficient Monte Carlo algorithm and high-precision results for percolation.

    Examples
    --------
    >>> remove_nodes(Graph("abc", [0, 1], [1, 2]))["largest"].tolist()
    [3, 1, 1, 0]
    """
    with progress.aside():
        order = ranked(graph, by, np.random.default_rng(whole_number("seed", seed)))
    columns = {
        "node": graph.ids.array.take(np.r_[-1, order], allow_fill=True),
        "largest": _largest_parts(*graph.adjacency()[:2], order),
    }
    return pd.DataFrame(columns).rename_axis("removed")


def random_failures(graph: Graph, runs: int = 20, seed: int = 0) -> pd.DataFrame:
    """Return the size of the largest component for each number of random nodes removed.

    The columns are its ``low``, ``median`` and ``high`` over the runs. The band holds nine runs in ten.

    Parameters
    ----------
    graph : Graph
        The network.
    runs : int, default 20
        How many times to run it.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row for each number removed.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.random_failures(alg.example("karate")).shape
    (35, 3)
    """
    rng = np.random.default_rng(whole_number("seed", seed))
    drawn = []
    for run in range(whole_number("runs", runs, 1, 1000)):
        progress.report(run / runs)
        drawn.append(_largest_parts(*graph.adjacency()[:2], rng.permutation(graph.n)).astype(np.int32))
    return pd.DataFrame(
        np.quantile(drawn, [0.05, 0.5, 0.95], axis=0).T, columns=["low", "median", "high"]
    ).rename_axis("removed")
