"""The graph of a graph's communities."""

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.quality import groups_of
from nodelens.algorithms.core.given_labels import Labels
from nodelens.algorithms.graph import Graph


def collapse_communities(graph: Graph, labels: Labels, weighted: bool = True) -> Graph:
    """Return a graph with a node for each community, whose size is in the column ``nodes``.

    An edge's weight is that of all the edges between two communities, or without ``weighted`` their number.
    Those inside a community make its self-loop.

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
    Graph
        The graph of the communities.

    Examples
    --------
    >>> collapse_communities(Graph("abcd", [0, 1, 2], [1, 2, 3]), list("xxyy")).edges.to_numpy().tolist()
    [['x', 'x', 1.0], ['x', 'y', 1.0], ['y', 'y', 1.0]]
    """
    group, names = groups_of(graph, labels)
    links = graph.sources != graph.targets
    ends = np.array([group[graph.sources[links]], group[graph.targets[links]]], np.int64)
    tails, heads = ends if graph.directed else np.sort(ends, axis=0)
    pair, pairs = pd.factorize(tails * len(names) + heads)
    link_weights = graph.weights[links] if weighted else None
    weights = np.bincount(pair, link_weights)
    return Graph(
        pd.DataFrame({"nodes": np.bincount(group, minlength=len(names))}, names.astype(str)),
        pairs // len(names),
        pairs % len(names),
        pd.DataFrame({"weight": weights}),
        directed=graph.directed,
        name=f"Communities of {graph.name or 'a graph'}",
    )
