"""Harmonic closeness (Marchiori and Latora 2000)."""

import pandas as pd

from nodelens.algorithms.centrality.closeness import PARAMETERS, total_distances
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure
from nodelens.algorithms.paths.edge_lengths import describe_lengths


def harmonic_closeness(
    graph: Graph,
    weighted: bool = False,
    normalized: bool = True,
    samples: int | None = None,
    seed: int = 0,
    length: str = "weight",
    direction: str = "in",
) -> pd.Series:
    """Return the mean of 1 / distance from all other nodes, where a node without a path adds 0.

    ``normalized=False`` gives the sum, as NetworkX does. The other parameters are as for ``closeness``.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default False
        Whether edges have lengths. Otherwise paths count hops.
    normalized : bool, default True
        Whether to take the mean, and not the sum.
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
        By id.

    References
    ----------
    Marchiori and Latora (2000). Harmony in the small-world.

    Examples
    --------
    >>> harmonic_closeness(Graph("abc", [0, 1], [1, 2])).tolist()
    [0.75, 1.0, 0.75]
    """
    _, nearness, others = total_distances(graph, weighted, length, direction, samples, seed, inverse=True)
    values = nearness.total / others
    if not normalized:
        values *= graph.n - 1
    result = graph.series(values, "harmonic")
    result.attrs = {"paths": describe_lengths(graph, weighted, length), **nearness.account(values, graph.n)}
    return result


MEASURE = Measure(
    "harmonic",
    "Harmonic",
    "Closeness that stays sound when some nodes can't reach each other.",
    "hᵢ = Σⱼ 1 / d(j, i) / (n − 1)",
    harmonic_closeness,
    PARAMETERS,
    can_sample=True,
    rank=6,
)
