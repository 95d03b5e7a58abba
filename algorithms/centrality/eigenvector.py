"""Eigenvector centrality."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.linalg import lapack
from scipy.sparse import csgraph, linalg

from nodelens.algorithms import progress
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array, vector_kernel
from nodelens.algorithms.errors import InputError
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Measure
from nodelens.algorithms.structure.components import component_numbers

_TOLERANCE = 1e-11
_BASIS_ENTRIES = 5_000_000
_RESTARTS = 5


def _operator(adjacency: Adjacency) -> linalg.LinearOperator:
    return linalg.LinearOperator((adjacency.n,) * 2, adjacency.multiplier(), dtype=np.float64)


@vector_kernel
def extend_basis(basis: Array, step: int, image: Array, previous: float) -> tuple[float, float]:
    """Lanczos's step: the image, less its parts along the last two vectors. Returns two lengths."""
    last, before, following = basis[step], basis[max(step - 1, 0)], basis[step + 1]
    along = rest = 0.0
    for node in range(len(image)):
        image[node] -= previous * before[node]
        along += image[node] * last[node]
    for node in range(len(image)):
        image[node] -= along * last[node]
        rest += image[node] ** 2
    rest = np.sqrt(rest)
    scale = 1 / max(rest, 1e-300)
    for node in range(len(image)):
        following[node] = image[node] * scale
    return along, rest


def _by_lanczos(multiply: Callable[[Array], Array], start: Array) -> tuple[float, Array] | None:
    """For the one leading pair, the basis needn't be kept orthogonal. None if it is slow to settle."""
    basis = np.empty((int(np.clip(_BASIS_ENTRIES // len(start), 20, 100)) + 1, len(start)))
    for _ in range(_RESTARTS):
        basis[0], parts = start / np.sqrt(np.square(start).sum()), np.zeros((2, len(basis)))
        for step in range(len(basis) - 1):
            parts[:, step] = extend_basis(basis, step, multiply(basis[step]), parts[1, step - 1])
            if step % 3 and step < len(basis) - 2 and parts[1, step] > 1e-6 * parts[0, 0]:
                continue  # on a small graph, looking costs more than a step
            values, mixes, _ = lapack.dstev(parts[0, : step + 1], parts[1, : max(step, 1)])
            if is_settled := parts[1, step] * abs(mixes[-1, -1]) <= _TOLERANCE * values[-1]:
                break
        start = np.einsum("i,ij->j", mixes[:, -1], basis[: step + 1])
        if is_settled:
            return values[-1], start / np.sqrt(np.square(start).sum())
    return None


def _leading_symmetric(adjacency: Adjacency) -> Array:
    multiply, start = adjacency.multiplier(), np.ones(adjacency.n)
    found = _by_lanczos(multiply, start) or linalg.eigsh(
        _operator(adjacency), 1, which="LA", v0=start, tol=_TOLERANCE
    )
    value, vector = found[0], np.abs(found[1]).ravel()
    if vector.min() > 1e-9:  # then all components lead, in the proportions of the equal start
        return vector
    # Components that tie for the eigenvalue can mix in any proportion. Take the one that power iteration
    # from equal scores reaches, and clear the rounding noise from all other components.
    component = component_numbers(adjacency)
    if not component.any():
        return vector
    squares = np.bincount(component, vector**2)
    leading = (squares > 1e-16) & (
        np.bincount(component, vector * multiply(vector)) >= value * squares * (1 - 1e-9)
    )
    return vector * (leading * np.bincount(component, vector) / np.maximum(squares, 1e-16))[component]


def _leading_directed(incoming: Adjacency) -> Array:
    matrix = incoming.matrix() / incoming.weights.mean()
    if csgraph.connected_components(matrix, connection="strong")[0] == incoming.n:
        raise InputError(
            "Eigenvector centrality needs a cycle, and this directed graph has none. Use PageRank, or open "
            "the graph as undirected."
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
    operator = _operator(Adjacency.from_matrix(matrix))
    return np.abs(linalg.eigs(operator, 1, which="LR", v0=vector, tol=_TOLERANCE)[1][:, 0])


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

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    Series
        By id.

    References
    ----------
    Bonacich (1972). Factoring and weighting approaches to status scores and clique identification.

    Examples
    --------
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
