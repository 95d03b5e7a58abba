"""Connected components."""

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.graph import Graph


def number_by_size(groups: Array) -> Array:
    """Renumber groups 0, 1, ... from the largest down. Equal ones keep the order of their first nodes."""
    codes = pd.factorize(groups)[0]
    by_size = np.argsort(-np.bincount(codes), kind="stable")
    return np.argsort(by_size).astype(np.int32)[codes]


def component_numbers(adjacency: Adjacency) -> Array:
    """Each node's strong component, with 0 the largest."""
    # On a symmetric matrix those are the components, and SciPy finds them without a transpose.
    return number_by_size(csgraph.connected_components(adjacency.matrix(), connection="strong")[1])


def components(graph: Graph, strong: bool = False) -> pd.Series:
    """Each node's connected component. Component 0 is the largest.

    Arrows are ignored, unless ``strong``: then two nodes share one only if each has a path to the other.
    """
    if strong and graph.directed:
        return graph.series(component_numbers(graph.adjacency("out")), "strong_component")
    return graph.series(component_numbers(graph.adjacency()), "component")
