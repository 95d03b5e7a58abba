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
    """The adjacency matrix in at most ``most`` × ``most`` blocks, each with the share of it that is edges.

    Rows and columns are ordered by their group in ``labels``, and within it by falling degree.
    """
    group = groups_of(graph, labels)[0]
    side, arcs = min(most, graph.n), graph.adjacency("out").matrix().tocoo()
    block = np.empty(graph.n, np.int64)
    block[np.lexsort((-graph.adjacency().degrees(), group))] = np.arange(graph.n) * side // max(graph.n, 1)
    sizes = np.bincount(block)
    counts = np.bincount(block[arcs.row] * side + block[arcs.col], minlength=side**2).reshape(side, side)
    inside = np.count_nonzero(group[arcs.row] == group[arcs.col]) / max(arcs.nnz, 1)
    return Blocks(counts / np.outer(sizes, sizes), np.r_[0, np.cumsum(sizes)], inside)
