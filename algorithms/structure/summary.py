"""A graph's headline figures."""

from typing import Any

import numpy as np

from nodelens.algorithms.centrality.degree import degree
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.paths.lengths import path_lengths
from nodelens.algorithms.structure.clustering import clustering
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.degrees import assortativity


def size_summary(graph: Graph) -> dict[str, Any]:
    """Return the figures of ``summary`` that take linear time.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    dict
        The figures by name.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.size_summary(alg.example("karate"))["edges"]
    78
    """
    sizes = np.bincount(components(graph))
    pairs: float = graph.n * (graph.n - 1)
    if not graph.directed:
        pairs /= 2
    density = graph.m / pairs if pairs else 0.0
    return {
        "nodes": graph.n,
        "edges": graph.m,
        "directed": graph.directed,
        "weighted": graph.weighted,
        "self_loops": graph.self_loops,
        "density": density,
        "components": len(sizes),
        "largest_component": int(sizes.max(initial=0)),
        "mean_degree": 2 * graph.m / max(graph.n, 1),
        "max_degree": int(degree(graph).to_numpy().max(initial=0)),
    }


def summary(graph: Graph, samples: int | None = None, seed: int = 0) -> dict[str, Any]:
    """Return the size, components, degrees, clustering and path lengths, as plain Python values.

    Weights are ignored. Path figures are those of the largest component, and exact unless ``samples``
    limits the number of nodes searched from.

    Parameters
    ----------
    graph : Graph
        The network.
    samples : int, optional
        Estimate from so many nodes, and not from all.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    dict[str, object]
        The figures, by name.

    Examples
    --------
    >>> summary(Graph("abc", [0, 1, 2], [1, 2, 0]))["triangles"]
    1
    """
    clustered = clustering(graph)
    paths = path_lengths(graph, samples, seed)
    return size_summary(graph) | {
        "triangles": clustered.triangles,
        "mean_clustering": clustered.mean,
        "transitivity": clustered.transitivity,
        "assortativity": assortativity(graph),
        "mean_path_length": paths.mean,
        "diameter": paths.diameter,
        "paths_exact": paths.exact,
    }
