"""Betweenness, by Brandes's algorithm (2001)."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from scipy.sparse import csgraph

from nodelens.algorithms.centrality.hop_paths import credit_hop_paths
from nodelens.algorithms.centrality.trees import fold_trees
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure
from nodelens.algorithms.paths.breadth_first import Arcs, arcs_of, gather_in_balls
from nodelens.algorithms.paths.dijkstra import settle_nodes
from nodelens.algorithms.paths.edge_lengths import PARAMETERS, describe_lengths, edge_lengths, has_lengths
from nodelens.algorithms.paths.sampling import BatchTotal, choose_sources, source_chunks
from nodelens.algorithms.runtime.lanes import LANES, lane_rows
from nodelens.algorithms.runtime.pool import map_chunks
from nodelens.algorithms.structure.components import component_numbers

SAME_LENGTH = 1 + 1e-12  # so that 0.1 + 0.2 ties with 0.3


def _credit_in_hops(arcs: Arcs, stands_for: Array, sources: Array) -> Array:
    cells, total = lane_rows(2, len(stands_for))
    credit_hop_paths(arcs, stands_for, sources, cells, total)
    return np.einsum("ij->i", total)


@kernel
def credit_weighted_paths(
    starts: Array, neighbours: Array, lengths: Array, slack: float, sources: Array
) -> Array:
    """Return each node's credit from the shortest paths from ``sources``, along edges with lengths.

    An edge is on a shortest path if it spans its ends' distances.
    """
    n = len(starts) - 1
    total = np.zeros(n)
    paths = np.zeros(n)
    credit = np.zeros(n)
    distance = np.empty(n)
    order = np.empty(n, np.int32)
    for source in sources:
        reached = order[: settle_nodes(starts, neighbours, lengths, source, distance, order)]
        paths[:] = credit[:] = 0
        paths[source] = 1
        for node in reached:
            for edge in range(starts[node], starts[node + 1]):
                if distance[node] + lengths[edge] <= distance[neighbours[edge]] * slack:
                    paths[neighbours[edge]] += paths[node]
        for node in reached[:0:-1]:
            beyond = 0.0
            for edge in range(starts[node], starts[node + 1]):
                if distance[node] + lengths[edge] <= distance[neighbours[edge]] * slack:
                    beyond += credit[neighbours[edge]]
            total[node] += paths[node] * beyond
            credit[node] = beyond + 1 / paths[node]
    return total


def searched(search: Callable[[Array], Array], chunks: list[Array]) -> Iterator[tuple[Array, int]]:
    for chunk, found in zip(chunks, map_chunks(search, chunks), strict=True):
        if not np.isfinite(found).all():
            raise InputError(
                "Two nodes have more than 10^308 shortest paths between them, too many to count."
            )
        yield found, len(chunk)


def _over_all_hop_paths(graph: Graph) -> Array:
    """Return each node's credit from the shortest paths in hops between all pairs.

    Only what is left without the trees is searched, numbered so that neighbours are close in memory.
    """
    adjacency = graph.adjacency()
    component = component_numbers(adjacency)
    remains, stands_for, total = fold_trees(*adjacency[:2], np.bincount(component)[component])
    order = csgraph.reverse_cuthill_mckee(adjacency.matrix(), symmetric_mode=True)
    core = order[remains[order]]
    starts, neighbours, _ = adjacency.among(core)
    search = partial(_credit_in_hops, (starts, neighbours, starts, neighbours), stands_for[core])
    sources = gather_in_balls(starts, neighbours, np.ones(len(core), bool), LANES)
    for found, _ in searched(search, source_chunks(graph, sources, LANES, is_whole=True)):
        total[core] += found
    return total


def betweenness(
    graph: Graph,
    weighted: bool = False,
    normalized: bool = True,
    samples: int | None = None,
    seed: int = 0,
    length: str = "weight",
) -> pd.Series:
    """Return the share of shortest paths through each node, averaged over all pairs of other nodes.

    This is NetworkX's convention; ``normalized=False`` gives the sum over pairs, unordered ones in an
    undirected graph. The other parameters are as for ``closeness``.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    normalized : bool, default True
        Whether to divide by the number of pairs of nodes.
    samples : int, optional
        Estimate from so many nodes, and not from all.
    seed : int, default 0
        The same seed gives the same result.
    length : str, default "weight"
        What an edge's length is: "weight", "inverse", "auto", or a column such as "km" or "1/calls".

    Returns
    -------
    Series
        By id. Its ``attrs`` give the error of an estimate.

    References
    ----------
    Brandes (2001). A faster algorithm for betweenness centrality.

    Examples
    --------
    >>> betweenness(Graph("abc", [0, 1], [1, 2])).tolist()
    [0.0, 1.0, 0.0]
    """
    return betweenness_from(
        graph, choose_sources(np.arange(graph.n), samples, seed), weighted, normalized, length
    )


def betweenness_from(
    graph: Graph, sources: Array, weighted: bool, normalized: bool, length: str, slack: float = SAME_LENGTH
) -> pd.Series:
    """Return the betweenness by the paths from ``sources``. Lengths within the factor ``slack`` are tied."""
    credit = BatchTotal(graph.n)
    if has_lengths(graph, weighted, length):
        batches = searched(
            partial(credit_weighted_paths, *edge_lengths(graph, length), slack), source_chunks(graph, sources)
        )
    elif len(sources) == graph.n and graph.m and not graph.directed:
        batches = iter([(_over_all_hop_paths(graph), graph.n)])
    else:
        batches = searched(
            partial(_credit_in_hops, arcs_of(graph), np.ones(graph.n)),
            source_chunks(graph, sources, LANES, is_whole=len(sources) >= min(graph.n, 16 * LANES)),
        )
    for found, count in batches:
        credit.add(found, count)

    others = np.maximum(len(sources) - np.bincount(sources, minlength=graph.n), 1)
    values = credit.total / others
    if normalized:
        values *= 1 / max(graph.n - 2, 1)
    elif graph.directed:
        values *= graph.n - 1
    else:
        values *= (graph.n - 1) / 2
    result = graph.series(values, "betweenness")
    result.attrs = {"paths": describe_lengths(graph, weighted, length), **credit.account(values, graph.n)}
    return result


MEASURE = Measure(
    "betweenness",
    "Betweenness",
    "The share of a pair's shortest paths that pass through a node, averaged over all pairs of others.",
    "bᵢ = Σⱼₖ σⱼₖ(i) / σⱼₖ / ((n − 1)(n − 2)),  where σ counts shortest paths",
    betweenness,
    PARAMETERS,
    can_sample=True,
    rank=5,
    in_inspector=True,
)
