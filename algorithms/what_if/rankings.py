"""The orders in which nodes are removed or protected."""

import numpy as np
import pandas as pd

from nodelens.algorithms.centrality.betweenness import betweenness
from nodelens.algorithms.centrality.pagerank import pagerank
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import by_id
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.sampling import affordable_samples

RANKINGS = {
    "random": "At random",
    "friends": "Friends of random nodes",
    "degree": "By degree",
    "pagerank": "By PageRank",
    "betweenness": "By betweenness",
}


def _scores(graph: Graph, by: str | pd.Series, rng: np.random.Generator) -> Array:
    if isinstance(by, pd.Series):
        if by.dtype.kind not in "biuf":
            raise InputError("A ranking needs numbers.")
        return by_id(by, graph.ids).to_numpy(float, na_value=-np.inf)
    adjacency = graph.adjacency()
    match one_of("A ranking", by, RANKINGS):
        case "degree":
            return adjacency.degrees()
        case "pagerank":
            return pagerank(graph).to_numpy()
        case "betweenness":
            return betweenness(graph, samples=affordable_samples(graph)).to_numpy()
        case "friends":  # a race in which each node is named as often as its neighbours would name it
            named = adjacency.unweighted().matrix() @ (1 / np.maximum(adjacency.degrees(), 1))
            return named / rng.exponential(size=graph.n)
    return np.zeros(graph.n)


def ranked(graph: Graph, by: str | pd.Series, rng: np.random.Generator) -> Array:
    """Return the nodes' positions, the highest ranked first. Equal nodes come in a random order."""
    order = rng.permutation(graph.n)
    return order[np.argsort(-_scores(graph, by, rng)[order], kind="stable")]
