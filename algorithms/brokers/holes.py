"""Structural holes (Burt 1992), and how evenly a node's ties spread over groups."""

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.brokers.dense_holes import dense_constraint, dense_effective_size
from nodelens.algorithms.communities.quality import groups_of
from nodelens.algorithms.core.arrays import Array, ratio
from nodelens.algorithms.core.given_labels import Labels
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.ties import Ties

_CELLS_AN_EDGE = 12  # up to here a matrix is quicker than the triangles, and its memory is in proportion
_FEWEST_NODES_FOR_A_MATRIX = 64


def _is_dense(graph: Graph) -> bool:
    return graph.n >= _FEWEST_NODES_FOR_A_MATRIX and graph.n**2 <= _CELLS_AN_EDGE * graph.m


def _mutual_ties(graph: Graph, weighted: bool) -> tuple[Ties, Array, Array]:
    """Return the ties, each tie's weight summed over both directions, and each node's total of those."""
    edge_weights = np.maximum(graph.weights, 0) if weighted else None
    ties = Ties.of(graph, edge_weights)
    weights = ties.forth + ties.back
    # So that products neither overflow nor vanish.
    weights = np.maximum(weights / weights.max(initial=1e-300), 1e-150 * (weights > 0))
    return ties, weights, ties.at_nodes(weights, weights)


def _sum_over_shared_neighbours(ties: Ties, weights: Array, scales: Array) -> Array:
    """Return, for each tie i – j, the sum over shared neighbours q of w_iq w_qj scale_q."""
    total = np.zeros(len(weights))
    for ab, ac, bc in ties.triangles():
        a = ties.low[ab]
        b = ties.high[ab]
        c = ties.high[ac]
        for tie, one, other, third in ((ab, ac, bc, c), (ac, ab, bc, b), (bc, ab, ac, a)):
            total += np.bincount(tie, weights[one] * weights[other] * scales[third], len(total))
    return total


def constraint(graph: Graph, weighted: bool = True) -> pd.Series:
    """Return each node's constraint, Σⱼ (pᵢⱼ + Σ_q p_iq p_qj)².

    Here pᵢⱼ is j's share of i's ties, both ways. A broker's is low. A node without ties has none.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    Series
        By id.

    References
    ----------
    Burt (1992). Structural Holes: The Social Structure of Competition.

    Examples
    --------
    >>> constraint(Graph("abc", [0, 1], [1, 2])).tolist()
    [1.0, 0.5, 1.0]
    """
    if _is_dense(graph):
        return graph.series(dense_constraint(graph, weighted), "constraint")
    ties, weights, totals = _mutual_ties(graph, weighted)
    invested = weights + _sum_over_shared_neighbours(ties, weights, ratio(1.0, totals))
    found = ties.at_nodes(*((invested / totals[end]) ** 2 for end in (ties.low, ties.high)))
    return graph.series(np.where(totals > 0, found, np.nan), "constraint")


def effective_size(graph: Graph, weighted: bool = True) -> pd.Series:
    """Return each node's number of contacts, less how far they are redundant by being tied to each other.

    A node without ties has none.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    Series
        By id.

    References
    ----------
    Burt (1992). Structural Holes: The Social Structure of Competition.

    Examples
    --------
    >>> effective_size(Graph("abcd", [0, 1, 2, 2], [1, 2, 0, 3])).round(2).tolist()
    [1.0, 1.0, 2.33, 1.0]
    """
    if _is_dense(graph):
        return graph.series(dense_effective_size(graph, weighted), "effective_size")
    ties, weights, totals = _mutual_ties(graph, weighted)
    strongest = np.zeros(graph.n)
    shared = _sum_over_shared_neighbours(ties, weights, np.ones(graph.n))
    for end in (ties.low, ties.high):
        np.maximum.at(strongest, end, weights)
    found = ties.at_nodes(
        *(
            1 - shared / totals[own] / strongest[other]
            for own, other in ((ties.low, ties.high), (ties.high, ties.low))
        )
    )
    return graph.series(np.where(totals > 0, found, np.nan), "effective_size")


def participation(graph: Graph, labels: Labels, weighted: bool = True) -> pd.Series:
    """Return each node's participation coefficient, 1 − Σₛ (kᵢₛ / kᵢ)² (Guimerà and Amaral 2005).

    Here kᵢₛ is i's ties to group s. Arrows are ignored. The coefficient is 0 if all of a node's ties go to
    one group. Neighbours without a label don't count.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list
        The groups: a column's name, values by id or in the nodes' order, or a list of sets.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    Series
        By id.

    References
    ----------
    Guimerà and Amaral (2005). Functional cartography of complex metabolic networks.

    Examples
    --------
    >>> participation(Graph("abc", [0, 1], [1, 2]), ["x", "x", "y"]).tolist()
    [0.0, 0.5, 0.0]
    """
    group, names = groups_of(graph, labels, gaps=True)
    known = np.flatnonzero(group >= 0)
    members = sparse.csr_array((np.ones(len(known)), (known, group[known])), (graph.n, len(names)))
    to_groups = graph.strength_adjacency(weighted, "Participation").matrix() @ members
    totals = to_groups.sum(axis=1)
    shares = sparse.diags_array(ratio(1.0, totals)) @ to_groups
    found = np.where(totals > 0, (1 - (shares * shares).sum(axis=1)).round(14), 0) + 0.0
    return graph.series(found, "participation")
