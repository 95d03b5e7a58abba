"""Connected components."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, first_kernel
from nodelens.algorithms.graph import Graph


@first_kernel
def number_in_order(groups: Array, count: int) -> Array:
    """Renumber groups, all below ``count``, in the order of their first nodes."""
    numbers = np.full(count, -1, np.int32)
    codes = np.empty(len(groups), np.int32)
    used = 0
    for node, group in enumerate(groups):
        if numbers[group] < 0:
            numbers[group], used = used, used + 1
        codes[node] = numbers[group]
    return codes


def by_size(codes: Array) -> Array:
    """Do as ``number_by_size`` does, for groups that are numbered in order already."""
    largest_first = np.argsort(-np.bincount(codes), kind="stable")
    return np.argsort(largest_first).astype(np.int32)[codes]


def number_by_size(groups: Array) -> Array:
    """Renumber groups 0, 1, ... from the largest down. Equal ones keep the order of their first nodes."""
    return by_size(pd.factorize(groups)[0])


@first_kernel
def flood(starts: Array, neighbours: Array) -> Array:
    """Number the components by a search from each node that has none yet. It stops once all have one."""
    n = len(starts) - 1
    component = np.full(n, -1, np.int32)
    queue = np.empty(n + 1, np.uint32)
    visited = found = number = 0
    for first in range(n):
        if component[first] < 0:
            queue[found], component[first], visited, found = first, number, found, found + 1
            while visited < found < n:
                node = queue[visited]
                visited = visited + 1
                for edge in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
                    queue[np.uint32(found)] = other = np.uint32(neighbours[edge])
                    found += component[other] < 0
                    component[other] = number
            number += 1
    return component


def component_numbers(adjacency: Adjacency) -> Array:
    """Return each node's component in a symmetric adjacency, with 0 the largest."""
    component = flood(adjacency.starts, adjacency.neighbours)
    return by_size(component) if component.any() else component


def components(graph: Graph, strong: bool = False) -> pd.Series:
    """Return each node's connected component. Component 0 is the largest.

    Arrows are ignored, unless ``strong``: then two nodes share one only if each has a path to the other.

    Parameters
    ----------
    graph : Graph
        The network.
    strong : bool, default False
        Whether paths must follow the arrows.

    Returns
    -------
    Series
        By id.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.components(alg.Graph("abc", [0], [1])).tolist()
    [0, 0, 1]
    """
    if strong and graph.directed:
        from scipy.sparse import csgraph  # slow to import

        found = csgraph.connected_components(graph.adjacency("out").matrix(), connection="strong")[1]
        return graph.series(number_by_size(found), "strong_component")
    return graph.series(component_numbers(graph.adjacency()), "component")
