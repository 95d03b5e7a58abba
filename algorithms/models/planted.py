"""Graphs with known communities."""

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.pairs import choose_each, nth_pair


def planted_partition(groups: int, size: int, p_in: float, p_out: float, seed: int = 0) -> Graph:
    """Return a graph of equal groups, whose pairs are linked with ``p_in`` inside and ``p_out`` across.

    The node column ``group`` holds the truth.

    Parameters
    ----------
    groups : int
        How many.
    size : int
        The nodes of each.
    p_in : float
        The probability of an edge inside a group.
    p_out : float
        That of one between two.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The graph.

    Examples
    --------
    >>> planted_partition(3, 4, 1.0, 0.0).m
    18
    """
    groups = whole_number("groups", groups, 1)
    size = whole_number("size", size, 1)
    p_in = real_number("p_in", p_in, 0, 1)
    p_out = real_number("p_out", p_out, 0, 1)
    limits.check("nodes", groups * size, limits.NODES)
    per_group = size * (size - 1) // 2
    inner_pairs = groups * per_group
    outer_pairs = groups * (groups - 1) // 2 * size**2
    limits.check("edges expected", inner_pairs * p_in + outer_pairs * p_out, limits.EDGES)
    rng = np.random.default_rng(whole_number("seed", seed))

    group, pair = np.divmod(choose_each(rng, inner_pairs, p_in), max(per_group, 1))
    inside = group * size + np.array(nth_pair(pair))
    group_pair, cell = np.divmod(choose_each(rng, outer_pairs, p_out), size**2)
    across = np.array(nth_pair(group_pair)) * size + np.array(np.divmod(cell, size))
    sources, targets = np.hstack([inside, across])
    nodes = pd.DataFrame({"group": pd.Categorical(np.repeat(np.arange(groups), size))})
    return Graph(nodes, sources, targets, name=f"Planted partition ({groups:,} groups of {size:,})")
