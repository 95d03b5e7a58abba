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
    """Each node's component in a symmetric adjacency, with 0 the largest."""
    # On a symmetric matrix strong components are the same, and SciPy finds them without a transpose.
    return number_by_size(csgraph.connected_components(adjacency.matrix(), connection="strong")[1])


def components(graph: Graph) -> pd.Series:
    """Each node's connected component, ignoring direction. Component 0 is the largest."""
    return graph.series(component_numbers(graph.adjacency()), "component")
