"""Random graphs in which every pair is as likely as any other."""

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.pairs import choose_each, nth_pair


def erdos_renyi(n: int, p: float, seed: int = 0) -> Graph:
    """Return G(n, p), in which each pair of the n nodes is linked with probability p. Takes O(n + m).

    Parameters
    ----------
    n : int
        The number of nodes.
    p : float
        The probability of each edge.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The graph.

    Examples
    --------
    >>> erdos_renyi(5, 1.0).m
    10
    """
    n = whole_number("n", n, 0, limits.NODES)
    p = real_number("p", p, 0, 1)
    pairs = n * (n - 1) // 2
    limits.check("edges expected", pairs * p, limits.EDGES)
    chosen = choose_each(np.random.default_rng(whole_number("seed", seed)), pairs, p)
    return Graph(range(n), *nth_pair(chosen), name=f"Erdős–Rényi (n={n:,}, p={p:g})")


def random_like(graph: Graph, seed: int = 0) -> Graph:
    """Return G(n, m): ``graph``'s nodes, and its edges placed at random.

    The edges keep their weights and arrows.

    Parameters
    ----------
    graph : Graph
        The network.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The random graph.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.random_like(alg.example("karate")).m
    78
    """
    rng = np.random.default_rng(whole_number("seed", seed))
    pairs = graph.n * (graph.n - 1) // 2
    chosen = rng.choice(pairs * (1 + graph.directed), graph.m, replace=False, shuffle=False)
    low, high = nth_pair(chosen % max(pairs, 1))
    back = chosen >= pairs
    ends = np.where(back, high, low), np.where(back, low, high)
    return Graph(
        graph.ids, *ends, _shuffled_weights(graph, rng), directed=graph.directed, name="Random graph"
    )


def random_dyads(graph: Graph, seed: int) -> Graph:
    """Return a random directed graph with as many returned and as many one-way ties as ``graph``.

    This is the U|MAN distribution of Holland and Leinhardt.
    """
    rng = np.random.default_rng(seed)
    pairs = int(graph.adjacency().degrees().sum()) // 2
    returned = graph.m - pairs
    ends = np.array(nth_pair(rng.choice(graph.n * (graph.n - 1) // 2, pairs, replace=False)))
    ends = np.where(rng.random(pairs) < 0.5, ends, ends[::-1])
    sources, targets = np.c_[ends, ends[::-1, :returned]]
    return Graph(
        graph.ids, sources, targets, _shuffled_weights(graph, rng), directed=True, name="Random graph"
    )


def _shuffled_weights(graph: Graph, rng: np.random.Generator) -> pd.DataFrame | None:
    if not graph.weighted:
        return None
    return pd.DataFrame({"weight": rng.permutation(graph.weights[graph.sources != graph.targets])})
