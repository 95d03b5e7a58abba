"""The adjacency matrix of a large graph, shrunk to a picture."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.quality import groups_of
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph


class Blocks(NamedTuple):
    density: Array  # the share of each block's entries that are edges
    bounds: Array  # block i has the rows or columns from bounds[i] up to bounds[i + 1]
    inside: float  # the share of edges within a group


def adjacency_blocks(graph: Graph, labels: pd.Series, most: int = 160) -> Blocks:
    """Return the adjacency matrix in blocks, each with the share of it that is edges.

    Rows and columns are ordered by their group, and within it by falling degree.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : Series
        Each node's group, by id.
    most : int, default 160
        The most blocks along a side.

    Returns
    -------
    Blocks
        The shares, and where each group starts.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> g = alg.example("karate")
    >>> blocks = alg.adjacency_blocks(g, alg.louvain(g).labels, most=4)
    """
    group = groups_of(graph, labels)[0]
    side = min(most, graph.n)
    arcs = graph.adjacency("out").matrix().tocoo()
    block = np.empty(graph.n, np.int64)
    block[np.lexsort((-graph.adjacency().degrees(), group))] = np.arange(graph.n) * side // max(graph.n, 1)
    sizes = np.bincount(block)
    counts = np.bincount(block[arcs.row] * side + block[arcs.col], minlength=side**2).reshape(side, side)
    inside = np.count_nonzero(group[arcs.row] == group[arcs.col]) / max(arcs.nnz, 1)
    return Blocks(counts / np.outer(sizes, sizes), np.r_[0, np.cumsum(sizes)], inside)
