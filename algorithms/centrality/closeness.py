"""Closeness."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel, unit_of
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Direction, Graph
from nodelens.algorithms.measure import Measure, Parameter
from nodelens.algorithms.paths.breadth_first import arcs_of, search_in_words
from nodelens.algorithms.paths.dijkstra import settle_nodes
from nodelens.algorithms.paths.edge_lengths import PARAMETERS as LENGTHS
from nodelens.algorithms.paths.edge_lengths import describe_lengths, edge_lengths, has_lengths
from nodelens.algorithms.paths.sampling import BatchTotal, choose_sources, source_chunks, word_chunks
from nodelens.algorithms.runtime.pool import map_chunks

DIRECTIONS = {"in": "To a node", "out": "From a node"}
PARAMETERS = (
    Parameter("direction", "Paths", "in", choices=DIRECTIONS, needs="directed"),
    *LENGTHS,
)


@kernel
def sum_distances(
    starts: Array, neighbours: Array, lengths: Array, sources: Array, inverse: bool, unit: float
) -> Array:
    """Return the same sums of distances as ``search_in_words``, but along edges with lengths."""
    n = len(starts) - 1
    sums = np.zeros((n, 3))
    distance = np.empty(n)
    order = np.empty(n, np.int32)
    for source in sources:
        for node in order[1 : settle_nodes(starts, neighbours, lengths, source, distance, order)]:
            worth = 1 / distance[node] if inverse else distance[node]
            sums[node, 0] += 1
            sums[node, 1] += worth
            sums[node, 2] += (worth / unit) ** 2
    return sums


def total_distances(
    graph: Graph, weighted: bool, length: str, direction: str, samples: int | None, seed: int, inverse: bool
) -> tuple[Array, BatchTotal, Array]:
    """Return three totals for each node, from a search from all nodes or a sample.

    They are the number of sources that reach the node, their summed distance, and the number of sources other
    than the node itself.
    """
    sources = choose_sources(np.arange(graph.n), samples, seed)
    backwards = one_of("direction", direction, DIRECTIONS) == "out"
    unit = 1.0
    if has_lengths(graph, weighted, length):
        arc_direction: Direction = "in" if backwards else "out"
        lengths = edge_lengths(graph, length, arc_direction)
        chunks = source_chunks(graph, sources)
        # The squares give only a sample's error. They are taken in a unit in which they don't overflow.
        terms = 1 / lengths.weights if inverse else lengths.weights
        unit = unit_of(terms)
        found = map_chunks(lambda chunk: sum_distances(*lengths, chunk, inverse, unit), chunks)
    else:
        arcs = arcs_of(graph, backwards)
        chunks = word_chunks(graph, sources, graph.n)
        found = map_chunks(lambda chunk: search_in_words(arcs, chunk, inverse)[0], chunks)
    reached, *sums = sum(found, np.zeros((graph.n, 3))).T
    distances = BatchTotal(graph.n, unit)
    distances.add_each(sums[0], sums[1], len(sources))
    return reached, distances, np.maximum(len(sources) - np.bincount(sources, minlength=graph.n), 1)


def closeness(
    graph: Graph,
    weighted: bool = False,
    normalized: bool = True,
    samples: int | None = None,
    seed: int = 0,
    length: str = "weight",
    direction: str = "in",
) -> pd.Series:
    """Return one over the mean distance from the nodes that reach a node, times the share of nodes that do.

    This is NetworkX's convention (Wasserman and Faust); ``normalized=False`` gives 1 / Σ distance. Paths
    count hops unless ``weighted``, and then an edge's ``length`` is its "weight" or the "inverse" of it.
    ``length`` may also name a column of the edges, as "km" or "1/calls"; "auto" goes by the columns' names.
    With ``samples``, only so many nodes are searched from, and the result's ``attrs`` give its error.
    In a directed graph, ``direction="out"`` takes the paths from a node, and not those to it.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    normalized : bool, default True
        Whether to take the mean distance, and not the sum.
    samples : int, optional
        Estimate from so many nodes, and not from all.
    seed : int, default 0
        The same seed gives the same result.
    length : str, default "weight"
        What an edge's length is: "weight", "inverse", "auto", or a column such as "km" or "1/calls".
    direction : str, default "in"
        In a directed graph, "in" takes the paths to a node, and "out" those from it.

    Returns
    -------
    Series
        By id. Its ``attrs`` give the error of an estimate.

    References
    ----------
    Wasserman and Faust (1994). Social Network Analysis: Methods and Applications.

    Examples
    --------
    >>> closeness(Graph("abc", [0, 1], [1, 2])).round(2).tolist()
    [0.67, 1.0, 0.67]
    """
    reached, distances, others = total_distances(
        graph, weighted, length, direction, samples, seed, inverse=False
    )
    inverse = 1 / np.where(distances.total > 0, distances.total, np.inf)
    values = inverse * reached**2 / others if normalized else inverse * others / max(graph.n - 1, 1)
    result = graph.series(values, "closeness")
    result.attrs = {"paths": describe_lengths(graph, weighted, length), **distances.account(values, graph.n)}
    return result


MEASURE = Measure(
    "closeness",
    "Closeness",
    "How few steps a node is from all the others.",
    "cᵢ = r / Σⱼ d(j, i) · r / (n − 1),  where r nodes reach i",
    closeness,
    PARAMETERS,
    can_sample=True,
    rank=4,
    in_inspector=True,
)
