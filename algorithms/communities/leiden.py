"""Leiden's method: Louvain with a refinement before each collapse (Traag, Waltman and van Eck 2019)."""

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.louvain import NO_LOG, Communities, collapsed, move_nodes
from nodelens.algorithms.communities.quality import partition_modularity
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.components import component_numbers, number_by_size


@kernel
def refine(
    starts: Array,
    neighbours: Array,
    weights: Array,
    strength: Array,
    penalty: float,
    order: Array,
    community: Array,
) -> Array:
    """Grow parts within each community: a lone node joins the best part, if both are well tied in."""
    n = len(order)
    part = np.arange(n)
    volume = strength.copy()
    alone = np.ones(n, np.bool_)
    whole = np.zeros(n)
    tied = np.zeros(n)
    pull = np.zeros(n)
    for node in range(n):
        whole[community[node]] += strength[node]
        for edge in range(starts[node], starts[node + 1]):
            tied[node] += weights[edge] * (community[neighbours[edge]] == community[node])
    for node in order:
        around = whole[community[node]]
        if not alone[node] or tied[node] < penalty * volume[node] * (around - volume[node]):
            continue
        for edge in range(starts[node], starts[node + 1]):
            if community[neighbours[edge]] == community[node]:
                pull[part[neighbours[edge]]] += weights[edge]
        best = -1
        best_gain = 0.0
        best_pull = 0.0
        for neighbour in neighbours[starts[node] : starts[node + 1]]:
            other = part[neighbour]
            gain = pull[other] - penalty * strength[node] * volume[other]
            if gain > best_gain and tied[other] >= penalty * volume[other] * (around - volume[other]):
                best = other
                best_gain = gain
                best_pull = pull[other]
            pull[other] = 0
        if best >= 0:
            part[node], alone[best] = best, False
            volume[best] += strength[node]
            tied[best] += tied[node] - 2 * best_pull
    return part


def _connected_pieces(adjacency: Adjacency, community: Array) -> Array:
    inside = np.repeat(community, adjacency.degrees()) == community[adjacency.neighbours]
    matrix = adjacency._replace(weights=inside.astype(np.float64)).matrix().copy()
    matrix.eliminate_zeros()
    return component_numbers(Adjacency.from_matrix(matrix))


def _one_round(
    adjacency: Adjacency, resolution: float, community: Array, rng: np.random.Generator
) -> list[Array]:
    """Improve on ``community``, and return each node's part at every level.

    The last level holds the communities.
    """
    strength = adjacency.strengths()
    penalty = resolution / (strength.sum() or 1)
    levels = [np.arange(adjacency.n)]
    while True:
        progress.report()
        community = community.astype(np.uint32)
        order = rng.permutation(adjacency.n).astype(np.uint32)
        move_nodes(*adjacency, strength, penalty, order, community, NO_LOG, 1)
        part = pd.factorize(refine(*adjacency, strength, penalty, order, community))[0].astype(np.int32)
        if part.max(initial=-1) + 1 == adjacency.n:
            return [*levels[1:-1], _connected_pieces(adjacency, community)[levels[-1]]]
        levels.append(part[levels[-1]])
        community = pd.factorize(community[np.unique(part, return_index=True)[1]])[0]
        adjacency = collapsed(adjacency, part)
        strength = np.bincount(part, strength)


def leiden(
    graph: Graph, resolution: float = 1.0, seed: int = 0, weighted: bool = True, rounds: int = 2
) -> Communities:
    """Find communities as ``louvain`` does, but so that every community is connected.

    The modularity is usually a little higher. Each of the ``rounds`` starts from the communities of the one
    before. The refinement picks the best part for a node, where the paper draws one at random with a strong
    preference for the best.

    Parameters
    ----------
    graph : Graph
        The network.
    resolution : float, default 1.0
        Higher values give smaller communities.
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    rounds : int, default 2
        How many times to start again from the last result.

    Returns
    -------
    Communities
        The communities and their modularity.

    References
    ----------
    Traag, Waltman and van Eck (2019). From Louvain to Leiden: guaranteeing well-connected communities.

    Examples
    --------
    >>> leiden(Graph("abcdef", [0, 1, 2, 3, 4, 5, 0], [1, 2, 0, 4, 5, 3, 3])).labels.tolist()
    [0, 0, 0, 1, 1, 1]
    """
    resolution = real_number("resolution", resolution)
    rng = np.random.default_rng(whole_number("seed", seed))
    adjacency = graph.strength_adjacency(weighted, "Leiden")
    found = [np.arange(graph.n)]
    for _ in range(whole_number("rounds", rounds, 1, 1000)):
        found = _one_round(adjacency, resolution, found[-1], rng)
    levels = [graph.series(number_by_size(level), "community") for level in found]
    return Communities(levels[-1], partition_modularity(adjacency, found[-1], resolution), levels)
