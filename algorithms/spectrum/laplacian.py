"""The Laplacian, and the smoothness that it measures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, unit_of
from nodelens.algorithms.core.tables import by_id, column_of
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress


def laplacian_of(adjacency: Adjacency, normalized: bool) -> sparse.csr_array:
    degrees = adjacency.strengths()
    matrix = sparse.diags_array(degrees, shape=(adjacency.n, adjacency.n)) - adjacency.matrix()
    if normalized:
        scale = sparse.diags_array(1 / np.sqrt(np.where(degrees > 0, degrees, 1)), shape=matrix.shape)
        matrix = scale @ matrix @ scale
    return matrix.tocsr()


def laplacian(graph: Graph, normalized: bool = False, weighted: bool = True) -> sparse.csr_array:
    """Return L = D − W of the undirected view, or L_sym = D^(−1/2) L D^(−1/2), in ``graph.ids`` order.

    A lone node's row is 0 in both, so each component has one zero eigenvalue.

    Parameters
    ----------
    graph : Graph
        The network.
    normalized : bool, default False
        Whether to give L_sym.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    csr_array
        The matrix.

    Examples
    --------
    >>> laplacian(Graph("abc", [0, 1], [1, 2])).diagonal().tolist()
    [1.0, 2.0, 1.0]
    """
    return laplacian_of(graph.strength_adjacency(weighted, "The Laplacian"), normalized)


@dataclass(frozen=True)
class Smoothness:
    value: float  # fᵀLf
    shuffles: Array  # the same, with the values dealt to the nodes at random
    nodes: int  # those with a value

    @property
    def ratio(self) -> float:
        """The value over the mean of its shuffles. Below 1, neighbours are more alike than by chance."""
        mean = (self.shuffles / len(self.shuffles)).sum()
        return self.value / mean if mean else 1.0

    @property
    def z(self) -> float:
        unit = unit_of(self.shuffles)
        mean = (self.shuffles / unit).mean()
        spread = (self.shuffles / unit).std(ddof=1)
        return (self.value / unit - mean) / spread if spread > 1e-9 * mean else 0.0

    @property
    def p_value(self) -> float:
        """The share of arrangements, this one among them, that are at least as smooth."""
        return (1 + np.count_nonzero(self.shuffles <= self.value * (1 + 1e-9))) / (1 + len(self.shuffles))


def smoothness(
    graph: Graph, values: pd.Series | str, weighted: bool = True, shuffles: int = 200, seed: int = 0
) -> Smoothness:
    """Return fᵀLf = Σ w (fᵢ − fⱼ)² over the edges, beside its shuffles.

    ``values`` gives f, as numbers by id or a column's name. Nodes without a finite value are left out, with
    their edges.

    Parameters
    ----------
    graph : Graph
        The network.
    values : Series or str
        A column's name, or numbers by id.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    shuffles : int, default 200
        How many shuffles to set it beside.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Smoothness
        The sum, beside those of the shuffles.

    Examples
    --------
    >>> smoothness(Graph("abc", [0, 1], [1, 2]), pd.Series({"a": 0, "b": 1, "c": 3})).value
    5.0
    """
    column = column_of(graph.nodes, values) if isinstance(values, str) else pd.Series(values)
    if not pd.api.types.is_numeric_dtype(column):
        raise InputError("Smoothness needs a column of numbers.")
    numbers = by_id(column, graph.ids).to_numpy(np.float64, na_value=np.nan)
    known = np.flatnonzero(np.isfinite(numbers))
    if not len(known):
        raise InputError("No node has a value.")
    matrix = laplacian_of(graph.strength_adjacency(weighted, "Smoothness").among(known), False)
    signal = numbers[known] - np.median(numbers[known])  # L ignores a constant, but rounding doesn't
    rng = np.random.default_rng(whole_number("seed", seed))
    drawn = np.empty(whole_number("shuffles", shuffles, 2, 1_000_000))
    for shuffle in range(len(drawn)):
        progress.report(shuffle / len(drawn))
        dealt = rng.permutation(signal)
        drawn[shuffle] = dealt @ (matrix @ dealt)
    return Smoothness(max(float(signal @ (matrix @ signal)), 0.0), np.maximum(drawn, 0), len(known))
