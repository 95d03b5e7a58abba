"""Degree and strength."""

import numpy as np
import pandas as pd

from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import Measure, Output, Parameter

MODES = {"total": "In + out", "in": "In", "out": "Out"}
MODE_AND_WEIGHTS = (
    Parameter("mode", "Arrows to count", "total", choices=MODES, needs="directed"),
    Parameter("weighted", "Use weights", False, "Their sum is the node's strength.", needs="weighted"),
)


def _column_name(weighted: bool, mode: str) -> str:
    name = "strength" if weighted else "degree"
    return name if mode == "total" else f"{mode}_{name}"


def degree(graph: Graph, weighted: bool = False, mode: str = "total", normalized: bool = False) -> pd.Series:
    """Return each node's number of edges, or with ``weighted`` their summed weight. Self-loops don't count.

    In a directed graph, ``mode`` counts the arcs that come "in", go "out", or both ("total").
    ``normalized`` divides by n − 1, as NetworkX's degree centrality does.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default False
        Whether to add up the weights.
    mode : str, default "total"
        In a directed graph, the arcs that count: "in", "out" or "total".
    normalized : bool, default False
        Whether to divide by n − 1.

    Returns
    -------
    Series
        By id.

    Examples
    --------
    >>> degree(Graph("abc", [0, 1], [1, 2])).tolist()
    [1, 2, 1]
    """
    mode = one_of("mode", mode, MODES) if graph.directed or mode not in MODES else "total"
    links = graph.sources != graph.targets
    weights = graph.weights[links] if weighted else None
    ends = {"total": (graph.sources, graph.targets), "in": (graph.targets,), "out": (graph.sources,)}[mode]
    values = sum(np.bincount(end[links], weights, graph.n) for end in ends)
    if normalized:
        return graph.series(values / max(graph.n - 1, 1), _column_name(weighted, mode))
    return graph.series(values, _column_name(weighted, mode))


MEASURE = Measure(
    "degree",
    "Degree",
    "How many links a node has.",
    "kᵢ = Σⱼ Aᵢⱼ",
    degree,
    (
        *MODE_AND_WEIGHTS,
        Parameter("normalized", "Divide by n − 1", False, "As a share of the other nodes.", advanced=True),
    ),
    rank=1,
    outputs=lambda result, settings: [Output(_column_name(settings["weighted"], settings["mode"]), result)],
    is_quick=True,
    in_inspector=True,
)
