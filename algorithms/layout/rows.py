"""Layouts in rows: the layers of an acyclic graph, and the two sides of a two-mode one. y grows upward."""

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.layout.force_layout import force_layout
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.components import components
from nodelens.algorithms.structure.two_mode import sides

_SWEEPS = 16


def _in_rows(graph: Graph, rows: Array) -> pd.DataFrame:
    """Return x and y by id, for nodes in the given rows.

    Few edges cross if each node stands at its neighbours' mean (Sugiyama, Tagawa and Toda 1981).
    """
    matrix = graph.adjacency().unweighted().matrix()
    sizes = np.bincount(rows)
    degrees = graph.adjacency().degrees()
    firsts = np.cumsum(sizes) - sizes

    def spread(keys: Array) -> Array:
        return (np.argsort(np.lexsort((keys, rows))) - firsts[rows] + 0.5) / sizes[rows]

    across = spread(force_layout(graph, style="springs")["x"].to_numpy())
    for sweep in range(_SWEEPS):
        progress.report(sweep / _SWEEPS)
        means = (matrix @ across + 1e-3 * across) / (degrees + 1e-3)
        across = spread(np.where(rows % 2 == sweep % 2, means, across))  # the rows beside it stand still
    return pd.DataFrame({"x": across, "y": -0.65 * rows / max(len(sizes) - 1, 1)}, graph.ids)


def layered_layout(graph: Graph) -> pd.DataFrame:
    """Place the nodes in layers, so that every arc leads downward.

    A node's layer is the length of the longest path to it.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    DataFrame
        x and y by id.

    Examples
    --------
    >>> layered_layout(Graph("abc", [0, 1, 0], [1, 2, 2], directed=True))["y"].rank().tolist()
    [3.0, 2.0, 1.0]
    """
    if not graph.directed:
        raise InputError("Layers need a directed graph, in which no path leads back to its start.")
    if (on_cycles := components(graph, strong=True).duplicated(keep=False)).any():
        raise InputError(
            "Layers need a graph without cycles, "
            f"and a path leads from {quote(on_cycles.idxmax())} back to it."
        )
    out = graph.adjacency("out")
    waiting = graph.adjacency("in").degrees().tolist()
    layers = [0] * graph.n
    ready = [node for node, arcs in enumerate(waiting) if not arcs]
    for node in ready:  # it grows meanwhile
        for other in out.neighbours[out.starts[node] : out.starts[node + 1]].tolist():
            layers[other], waiting[other] = max(layers[other], layers[node] + 1), waiting[other] - 1
            if not waiting[other]:
                ready.append(other)
    return _in_rows(graph, np.array(layers, int))


def two_row_layout(graph: Graph) -> pd.DataFrame:
    """Place each of a two-mode graph's ``sides`` in a row.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    DataFrame
        x and y by id.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.two_row_layout(alg.Graph("abxy", [0, 1, 1], [2, 2, 3]))["y"].nunique()
    2
    """
    if (found := sides(graph)) is None:
        raise InputError("Two rows need two modes, such as people and events, with every edge between them.")
    return _in_rows(graph, pd.factorize(found)[0].clip(0))
