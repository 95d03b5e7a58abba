"""PageRank."""

import numpy as np
import pandas as pd

from nodelens.algorithms import progress
from nodelens.algorithms.arrays import Array, vector_kernel
from nodelens.algorithms.errors import real_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Measure, Parameter

_TOLERANCE = 1e-10


@vector_kernel
def sweep_ranks(
    starts: Array, senders: Array, weights: Array, share: Array, kept: Array, rank: Array
) -> float:
    """One Gauss–Seidel sweep of rank = 1 + inflow. Returns the relative change. No ``weights`` means 1 each.

    At the solution, the rank that nodes don't pass on sums to n. Scaling to that removes the slowest mode.
    """
    sent = rank * share
    change = 0.0
    for node in range(len(rank)):
        total = 1.0
        first, last = np.uint32(starts[node]), np.uint32(starts[node + 1])
        if len(weights):
            for edge in range(first, last):
                total += weights[edge] * sent[np.uint32(senders[edge])]
        else:
            for edge in range(first, last):
                total += sent[np.uint32(senders[edge])]
        change += abs(total - rank[node])
        rank[node] = total
        sent[node] = total * share[node]
    rank *= len(rank) / (rank * kept).sum()
    return change / rank.sum()


def pagerank(graph: Graph, damping: float = 0.85, weighted: bool = True) -> pd.Series:
    """The share of time that a random walker spends at each node (Brin and Page 1998).

    With probability ``damping`` the walker follows an edge, in proportion to its weight. Otherwise, and at
    a dead end, it jumps to any node.

    >>> pagerank(Graph("abc", [0, 1], [1, 2])).round(3).tolist()
    [0.257, 0.486, 0.257]
    """
    damping = real_number("damping", damping, 0, 0.999)
    incoming = graph.strength_adjacency(weighted, "PageRank", "in")
    outflow = np.ones(graph.n) @ incoming.matrix() if graph.directed else incoming.strengths()
    share = damping / np.where(outflow > 0, outflow, np.inf)
    kept = 1 - damping * (outflow > 0)
    weights = incoming.weights if weighted and graph.weighted else np.empty(0)
    rank = np.ones(graph.n)
    while (
        graph.n and sweep_ranks(incoming.starts, incoming.neighbours, weights, share, kept, rank) > _TOLERANCE
    ):
        progress.report()
    return graph.series(rank / rank.sum(), "pagerank")


MEASURE = Measure(
    "pagerank",
    "PageRank",
    "The share of its time that a random walker spends at a node.",
    "pᵢ = (1 − d) / n + d Σⱼ pⱼ Wⱼᵢ / Σₖ Wⱼₖ",
    pagerank,
    (
        WEIGHTS_AS_STRENGTHS,
        Parameter(
            "damping",
            "Damping, d",
            0.85,
            "The chance to follow an edge, not jump.",
            (0.05, 0.99, 0.01),
            advanced=True,
        ),
    ),
    rank=3,
)
