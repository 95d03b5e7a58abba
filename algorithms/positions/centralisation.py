"""Centralisation (Freeman 1979): how far one node stands above the others, as a share of a star's."""

import numpy as np
import pandas as pd

from nodelens.algorithms.centrality.betweenness import betweenness
from nodelens.algorithms.centrality.closeness import closeness
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.sampling import affordable_samples
from nodelens.algorithms.structure.components import components


def _gap(values: Array | pd.Series) -> float:
    return float((values.max() - values).sum())


def of_degrees(graph: Graph) -> dict[str, float]:
    n = graph.n
    if not graph.directed:
        return {"degree": _gap(graph.adjacency().degrees()) / ((n - 1) * (n - 2))}
    return {
        "in-degree": _gap(graph.adjacency("in").degrees()) / (n - 1) ** 2,
        "out-degree": _gap(graph.adjacency("out").degrees()) / (n - 1) ** 2,
    }


def centralisation(graph: Graph) -> pd.Series:
    """Return Freeman's centralisation of degree, closeness and betweenness: 1 for a star, and 0 for a ring.

    Weights are ignored. Closeness is NaN unless every node can reach every other. Both measures of paths are
    NaN where a search from every node would take more than a few seconds.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Series
        By measure. A directed graph has in-degree and out-degree.

    References
    ----------
    Freeman (1979). Centrality in social networks: conceptual clarification.

    Examples
    --------
    >>> centralisation(Graph("abcd", [0, 0, 0], [1, 2, 3])).round(3).to_dict()
    {'degree': 1.0, 'closeness': 1.0, 'betweenness': 1.0}
    """
    n = graph.n
    if n < 3:
        raise InputError("Centralisation needs three nodes.")
    found = of_degrees(graph) | {"closeness": np.nan, "betweenness": np.nan}
    if affordable_samples(graph) is None:
        found["betweenness"] = _gap(betweenness(graph)) / (n - 1)
        if not components(graph, strong=graph.directed).any():
            of_a_star = (n - 1) ** 2 / n if graph.directed else (n - 1) * (n - 2) / (2 * n - 3)
            found["closeness"] = _gap(closeness(graph, direction="out")) / of_a_star
    return pd.Series(found, name="centralisation")
