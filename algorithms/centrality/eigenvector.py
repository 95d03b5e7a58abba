"""Eigenvector centrality."""

import numpy as np
import pandas as pd

from nodelens.algorithms.centrality.leading_vector import leading_vector
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Measure


def eigenvector_centrality(graph: Graph, weighted: bool = True) -> pd.Series:
    """Return the non-negative unit vector with Av = λv for the largest λ (Bonacich 1972).

    In a directed graph a node scores by the arcs that point to it. Components with a smaller λ score 0, and
    without any edge all nodes score alike.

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
    Bonacich (1972). Factoring and weighting approaches to status scores and clique identification.

    Examples
    --------
    >>> eigenvector_centrality(Graph("abc", [0, 1], [1, 2])).round(3).tolist()
    [0.5, 0.707, 0.5]
    """
    adjacency = graph.strength_adjacency(weighted, "Eigenvector centrality", "in")
    vector = leading_vector(adjacency, graph.directed) if len(adjacency.neighbours) else np.ones(graph.n)
    return graph.series(vector / np.linalg.norm(vector), "eigenvector")


MEASURE = Measure(
    "eigenvector",
    "Eigenvector",
    "A node is important if its neighbours are.",
    "λ vᵢ = Σⱼ Wⱼᵢ vⱼ  for the largest λ, with ‖v‖ = 1",
    eigenvector_centrality,
    (WEIGHTS_AS_STRENGTHS,),
    rank=2,
)
