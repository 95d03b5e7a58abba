"""The distribution of degrees, beside the binomial that a random graph would have."""

import numpy as np
import pandas as pd

from nodelens.algorithms.centrality.degree import degree
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph


def degree_distribution(graph: Graph, view: str = "linear", mode: str = "total") -> pd.DataFrame:
    """Return the distribution of degrees, beside what G(n, p) of the same density expects.

    The columns are degree, share (as observed) and binomial (as expected). "linear" gives P(K = k), "ccdf"
    gives P(K ≥ k), and "log" gives the mean of P(K = k) over bins that grow geometrically from k = 1.
    ``mode`` is as for ``degree``.

    Parameters
    ----------
    graph : Graph
        The network.
    view : str, default "linear"
        "linear", "log" or "ccdf".
    mode : str, default "total"
        In a directed graph, the arcs that count: "in", "out" or "total".

    Returns
    -------
    DataFrame
        A row for each degree or bin.

    Examples
    --------
    >>> degree_distribution(Graph("abc", [0, 1], [1, 2]))["share"].round(2).tolist()
    [0.0, 0.67, 0.33]
    """
    one_of("view", view, ("linear", "log", "ccdf"))
    degrees = degree(graph, mode=mode).to_numpy()
    trials = max(graph.n - 1, 0)
    if graph.directed and mode == "total":
        trials *= 2
    mean = degrees.sum() / max(graph.n, 1)
    top = max(degrees.max(initial=0), min(trials, int(mean + 4 * np.sqrt(mean))))

    bounds = np.arange(top + 2)
    if view == "log":
        bounds = np.unique(
            np.ceil(np.geomspace(1, top + 1, 2 + int(7 * np.log10(top + 1))) - 1e-9).astype(int)
        )
    observed = 1 - np.searchsorted(np.sort(degrees), bounds) / graph.n if graph.n else 0.0 * bounds
    from scipy import special  # slow to import, and a summary does without it

    at_least = {
        "share": observed,
        "binomial": special.bdtrc(bounds - 1, trials, mean / max(trials, 1)),
    }
    if view == "ccdf":
        return pd.DataFrame({"degree": bounds, **at_least})[:-1]
    centres = np.sqrt(bounds[:-1] * (bounds[1:] - 1.0)) if view == "log" else bounds[:-1]
    within = {name: (tail[:-1] - tail[1:]) / np.diff(bounds) for name, tail in at_least.items()}
    return pd.DataFrame({"degree": centres, **within})


def assortativity(graph: Graph, directed: bool = False) -> float | None:
    """Return the correlation of the degrees at an edge's two ends, in the undirected view (Newman 2002).

    With ``directed``, that of the source's out-degree with the target's in-degree over the arcs, as in
    NetworkX. None where it is undefined: without edges, or when the degrees at one end are all the same.

    Parameters
    ----------
    graph : Graph
        The network.
    directed : bool, default False
        Whether to set out-degree against in-degree.

    Returns
    -------
    float or None
        From −1 to 1.

    References
    ----------
    Newman (2002). Assortative mixing in networks.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> round(alg.assortativity(alg.example("karate")), 3)
    -0.476
    """
    if directed and graph.directed:
        links = graph.sources != graph.targets
        tails, heads = (
            np.bincount(end[links], minlength=1)[end[links]] for end in (graph.sources, graph.targets)
        )
        if not (graph.m and tails.std() and heads.std()):
            return None
        return float(np.corrcoef(tails, heads)[0, 1])
    adjacency = graph.adjacency()
    degrees = adjacency.degrees().astype(np.float64)
    centred = degrees - degrees @ degrees / max(degrees.sum(), 1)
    variance = degrees @ centred**2
    if not variance:
        return None
    return float(centred @ (adjacency.unweighted().matrix() @ centred) / variance)


def degree_spread(graph: Graph, mode: str = "total") -> float:
    """Return the standard deviation of the degrees.

    Parameters
    ----------
    graph : Graph
        The network.
    mode : str, default "total"
        "in", "out" or "total".

    Returns
    -------
    float
        The standard deviation.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.degree_spread(alg.complete_graph(5))
    0.0
    """
    return float(degree(graph, mode=mode).std(ddof=0)) if graph.n else 0.0


def reciprocity(graph: Graph) -> float | None:
    """Return the share of arcs whose reverse is an arc too, or None without arrows or without arcs.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    float or None
        From 0 to 1.

    Examples
    --------
    >>> reciprocity(Graph("abc", [0, 1, 1, 2], [1, 0, 2, 0], directed=True))
    0.5
    """
    if not (graph.directed and graph.m):
        return None
    return (2 * graph.m - len(graph.adjacency().neighbours)) / graph.m
