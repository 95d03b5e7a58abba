"""Eigenvector centrality."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph, linalg

from nodelens.algorithms import progress
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Measure
from nodelens.algorithms.structure.components import component_numbers

_TOLERANCE = 1e-11


def _cancellable(matrix: sparse.csr_array) -> linalg.LinearOperator:
    def multiply(vector: Array) -> Array:
        progress.report()
        return matrix @ vector

    return linalg.LinearOperator(matrix.shape, multiply, dtype=np.float64)


def _leading_symmetric(adjacency: Adjacency) -> Array:
    matrix = adjacency.matrix()
    (value,), vectors = linalg.eigsh(
        _cancellable(matrix), 1, which="LA", v0=np.ones(adjacency.n), tol=_TOLERANCE
    )
    vector = np.abs(vectors[:, 0])
    # Components that tie for the eigenvalue can mix in any proportion. Take the one that power iteration
    # from equal scores reaches, and clear the rounding noise from all other components.
    component = component_numbers(adjacency)
    squares = np.bincount(component, vector**2)
    leading = (squares > 1e-16) & (
        np.bincount(component, vector * (matrix @ vector)) >= value * squares * (1 - 1e-9)
    )
    return vector * (leading * np.bincount(component, vector) / np.maximum(squares, 1e-16))[component]


def _leading_directed(incoming: Adjacency) -> Array:
    matrix = incoming.matrix() / incoming.weights.mean()
    if csgraph.connected_components(matrix, connection="strong")[0] == incoming.n:
        raise InputError(
            "Eigenvector centrality needs a cycle, and this directed graph has none. "
            "Use PageRank, or open the graph as undirected."
        )
    vector = np.ones(incoming.n)
    for _ in range(500):
        progress.report()
        following = vector + matrix @ vector  # the added identity stops periodic graphs from oscillating
        following /= np.linalg.norm(following)
        if np.abs(following - vector).sum() < _TOLERANCE:
            return following
        vector = following
    if incoming.n < 3:
        return np.sqrt(matrix.sum(axis=1))  # two opposite arcs, too few for ARPACK
    return np.abs(linalg.eigs(_cancellable(matrix), 1, which="LR", v0=vector, tol=_TOLERANCE)[1][:, 0])


def leading_vector(incoming: Adjacency, directed: bool) -> Array:
    try:
        return _leading_directed(incoming) if directed else _leading_symmetric(incoming)
    except linalg.ArpackNoConvergence as error:
        raise InputError(
            "The largest eigenvalues of this graph are too close to tell apart. Use PageRank."
        ) from error


def eigenvector_centrality(graph: Graph, weighted: bool = True) -> pd.Series:
    """The non-negative unit vector with Av = λv for the largest λ (Bonacich 1972).

    In a directed graph a node scores by the arcs that point to it. Components with a smaller λ score 0, and
    without any edge all nodes score alike.

    >>> eigenvector_centrality(Graph("abc", [0, 1], [1, 2])).round(3).tolist()
    [0.5, 0.707, 0.5]
    """
    adjacency = graph.strength_adjacency(weighted, "Eigenvector centrality", "in")
    vector = leading_vector(adjacency, graph.directed) if len(adjacency.neighbours) else np.ones(graph.n)
    return graph.series(vector / np.linalg.norm(vector), "eigenvector")


MEASURE = Measure(
    "eigenvector",
    "Eigenvector",
    "A node is important if its neighbours are.",
    "λ vᵢ = Σⱼ Wⱼᵢ vⱼ  for the largest λ, with ‖v‖ = 1",
    eigenvector_centrality,
    (WEIGHTS_AS_STRENGTHS,),
    rank=2,
)
