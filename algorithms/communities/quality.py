"""How good a partition is, as a whole and community by community."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, first_kernel, ratio
from nodelens.algorithms.core.given_labels import Labels, labels_by_id
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError, quote, real_number
from nodelens.algorithms.graph import Graph

CRITERIA = {
    "internal_density": "mₛ / (nₛ(nₛ − 1) / 2)",
    "internal_degree": "2mₛ / nₛ",
    "expansion": "oₛ / nₛ",
    "ratio_cut": "oₛ / (nₛ(n − nₛ))",
    "conductance": "oₛ / (2mₛ + oₛ)",
    "normalized_cut": "conductance + oₛ / (2(m − mₛ) + oₛ)",
    "set_modularity": "(mₛ − (2mₛ + oₛ)² / 4m) / 4",
}


@first_kernel
def sum_by_group(
    starts: Array, neighbours: Array, weights: Array, group: Array, groups: int
) -> tuple[Array, Array]:
    """Return each group's weight that stays inside (twice m_S), and all the weight at its nodes (volume).

    No ``weights`` means 1 each.
    """
    inside = np.zeros(groups)
    volume = np.zeros(groups)
    for node in range(len(group)):
        own = group[node]
        kept = 0.0
        total = 0.0
        first = np.uint32(starts[node])
        last = np.uint32(starts[node + 1])
        alike = 0
        if len(weights):
            for edge in range(first, last):
                total += weights[edge]
                kept += weights[edge] * (group[np.uint32(neighbours[edge])] == own)
        else:
            for edge in range(first, last):
                alike += group[np.uint32(neighbours[edge])] == own
            kept = float(alike)
            total = float(last - first)
        inside[own] += kept
        volume[own] += total
    return inside, volume


def partition_modularity(adjacency: Adjacency, group: Array, resolution: float) -> float:
    inside, volume = sum_by_group(
        *adjacency[:2], adjacency.weights_unless_ones(), group, int(group.max(initial=-1)) + 1
    )
    total = volume.sum()
    if not total:
        return 0.0
    return float(inside.sum() / total - resolution * ((volume / total) ** 2).sum())


def groups_of(graph: Graph, labels: Labels, gaps: bool = False) -> tuple[Array, pd.Index]:
    """Return each node's group from 0 up, and the groups' names.

    With ``gaps``, a node without a label gets −1.
    """
    codes, names = pd.factorize(by_id(labels_by_id(graph, labels), graph.ids), sort=True)
    if not gaps and (codes < 0).any():
        raise InputError(f"The node {quote(graph.ids[codes.argmin()])} has no community.")
    return codes.astype(np.int32), pd.Index(names, name="community")


def modularity(graph: Graph, labels: Labels, resolution: float = 1.0, weighted: bool = True) -> float:
    """Return Q = (1/2m) Σ (W_ij − γ d_i d_j / 2m) over pairs with one label, in the undirected view.

    ``labels`` is a column's name, labels by id or in the nodes' order, or a list of sets.
    Q is 0 for a graph without edges.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list
        The groups: a column's name, values by id or in the nodes' order, or a list of sets.
    resolution : float, default 1.0
        Higher values give smaller communities.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    float
        Q.

    References
    ----------
    Newman and Girvan (2004). Finding and evaluating community structure in networks.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> round(alg.modularity(alg.example("karate"), "club"), 3)
    0.391
    """
    adjacency = graph.strength_adjacency(weighted, "Modularity")
    return partition_modularity(adjacency, groups_of(graph, labels)[0], real_number("resolution", resolution))


def community_quality(graph: Graph, labels: Labels, weighted: bool = False) -> pd.DataFrame:
    """Return a row a community: its size, its inner and outer edges, and seven criteria.

    The criteria are from Yang and Leskovec (2012). Edges of the undirected view are counted, or with
    ``weighted`` their weights summed. A ratio whose denominator is 0 is 0.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list
        The groups: a column's name, values by id or in the nodes' order, or a list of sets.
    weighted : bool, default False
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    DataFrame
        A row a community.

    References
    ----------
    Yang and Leskovec (2012). Defining and evaluating network communities based on ground-truth.

    Examples
    --------
    >>> community_quality(Graph("abcd", [0, 1, 2], [1, 2, 3]), [0, 0, 1, 1])["conductance"].round(2).tolist()
    [0.33, 0.33]
    """
    group, names = groups_of(graph, labels)
    inside, volume = sum_by_group(*graph.strength_adjacency(weighted, "Community quality"), group, len(names))
    size = np.bincount(group, minlength=len(names))
    inner = inside / 2
    outer = volume - inside
    m = volume.sum() / 2
    columns = {
        "nodes": size,
        "inner_edges": inner if weighted else inner.astype(np.int64),
        "outer_edges": outer if weighted else outer.astype(np.int64),
        "internal_density": ratio(inner, size * (size - 1) / 2),
        "internal_degree": inside / size,
        "expansion": outer / size,
        "ratio_cut": ratio(outer, size * (graph.n - size)),
        "conductance": ratio(outer, volume),
        "normalized_cut": ratio(outer, volume) + ratio(outer, 2 * (m - inner) + outer),
        "set_modularity": (inner - volume * ratio(volume, 4 * m)) / 4,
    }
    return pd.DataFrame(columns, index=names)


def set_quality(graph: Graph, nodes: Iterable[Hashable], weighted: bool = False) -> pd.Series:
    """Return the figures of ``community_quality`` for any one set of nodes, given by id.

    Parameters
    ----------
    graph : Graph
        The network.
    nodes : list of ids
        Their ids.
    weighted : bool, default False
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    Series
        The figures, by name.

    Examples
    --------
    >>> set_quality(Graph("abcd", [0, 1, 2], [1, 2, 3]), "ab")["expansion"].item()
    0.5
    """
    inside = np.zeros(graph.n, np.int8)
    inside[graph.positions(nodes)] = 1
    if not inside.any():
        raise InputError("The set has no nodes.")
    return community_quality(graph, inside, weighted).loc[1].rename(None)


def random_sets_quality(graph: Graph, size: int, draws: int, weighted: bool) -> pd.DataFrame:
    """Return the ``set_quality`` of sets of ``size`` random nodes, a row a set."""
    random = np.random.default_rng(0)
    flags = (random.permutation(graph.n) < size for _ in range(min(draws, 20)))
    return pd.DataFrame([community_quality(graph, one.astype(np.int8), weighted).loc[1] for one in flags])


def column_quality(
    graph: Graph, labels: Labels, weighted: bool = False, resolution: float = 1.0
) -> tuple[pd.DataFrame, float]:
    """Return ``community_quality`` and the modularity, where a node without a label belongs to no group.

    Parameters
    ----------
    graph : Graph
        The network.
    labels : str, Series, dict or list
        The groups: a column's name, values by id or in the nodes' order, or a list of sets.
    weighted : bool, default False
        Whether a heavier edge is a stronger tie.
    resolution : float, default 1.0
        A higher one gives smaller communities.

    Returns
    -------
    tuple[DataFrame, float]
        A row for each group, and the modularity.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> table, modularity = alg.column_quality(alg.example("karate"), "club")
    >>> len(table)
    2
    """
    group, names = groups_of(graph, labels, gaps=True)
    quality = community_quality(graph, group, weighted).drop(-1, errors="ignore").set_axis(names)
    alone = np.where(group < 0, len(names) + np.arange(graph.n), group)
    return quality, modularity(graph, alone, resolution, weighted)


def leading_nodes(graph: Graph, labels: Labels, count: int = 3) -> pd.Series:
    """Return, for each community, the positions of its ``count`` nodes of highest degree."""
    group, names = groups_of(graph, labels)
    order = np.lexsort((-graph.adjacency().degrees(), group))
    bounds = np.searchsorted(group[order], np.arange(len(names) + 1))
    ends = np.minimum(bounds[1:], bounds[:-1] + count)
    return pd.Series([order[start:end] for start, end in zip(bounds[:-1], ends, strict=True)], names, object)
