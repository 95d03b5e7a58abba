"""Layouts that follow a rule: a circle, and rings around a node. y grows upward."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.given_labels import Labels, labels_by_id
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.graph import Graph


def _polar(graph: Graph, radii: Array | float, turns: Array) -> pd.DataFrame:
    return pd.DataFrame(
        {"x": radii * np.sin(2 * np.pi * turns), "y": radii * np.cos(2 * np.pi * turns)}, graph.ids
    )


def circular_layout(graph: Graph, groups: Labels | None = None) -> pd.DataFrame:
    """Place the nodes on one circle: each group on an arc of its own, from its highest degree down.

    Parameters
    ----------
    graph : Graph
        The network.
    groups : str, Series, dict or list, optional
        Each node's group, by id.

    Returns
    -------
    DataFrame
        x and y by id.

    Examples
    --------
    >>> circular_layout(Graph("abcd", [0], [1]))["y"].round().tolist()
    [1.0, 0.0, -1.0, -0.0]
    """
    codes = np.zeros(graph.n, int)
    if groups is not None:
        column = by_id(labels_by_id(graph, groups), graph.ids)
        codes = pd.factorize(column.astype(object), sort=True, use_na_sentinel=False)[0]
    count = codes.max(initial=0) + 1
    gap = min(graph.n / 60, 0.2 * graph.n / count) if count > 1 else 0.0
    places = np.argsort(np.lexsort((-graph.adjacency().degrees(), codes))) + gap * codes
    return _polar(graph, 1, places / max(graph.n + gap * count, 1))


def radial_layout(graph: Graph, centre: Hashable | None = None) -> pd.DataFrame:
    """Place the nodes on rings, so that ring r holds those that are r edges from ``centre``.

    The centre is by default the node with the most neighbours. Each branch of the search tree gets a wedge as
    wide as its leaves. Nodes out of reach go on a last ring.

    Parameters
    ----------
    graph : Graph
        The network.
    centre : id, optional
        Its id.

    Returns
    -------
    DataFrame
        x and y by id.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.radial_layout(alg.example("karate"), "0").shape
    (34, 2)
    """
    if not graph.n:
        return _polar(graph, 1, np.empty(0))
    adjacency = graph.adjacency().unweighted()
    root = adjacency.degrees().argmax() if centre is None else graph.positions([centre])[0]
    order, parents = csgraph.breadth_first_order(adjacency.matrix(), root)
    up = parents.tolist()
    leaves = [0] * graph.n
    rings = [0] * graph.n
    starts = [0] * graph.n
    for node in order[:0:-1].tolist():
        leaves[node] = leaves[node] or 1
        leaves[up[node]] += leaves[node]
    taken = [0] * graph.n
    for node in order[1:].tolist():
        rings[node], starts[node] = rings[up[node]] + 1, starts[up[node]] + taken[up[node]]
        taken[up[node]] += leaves[node]
    radii = np.array(rings, float)
    turns = (np.array(starts) + np.array(leaves) / 2) / max(leaves[root], 1)
    apart = np.setdiff1d(np.arange(graph.n), order)
    radii[apart], turns[apart] = radii.max() + 1, np.linspace(0, 1, len(apart), endpoint=False)
    return _polar(graph, radii, turns)
