"""A vector for each node, for other people's models: nodes with like surroundings get like vectors."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array, ratio
from nodelens.algorithms.errors import InputError, quote, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.feature_rows import Features, feature_matrix
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import spans
from nodelens.algorithms.spectrum.low_rank import left_vectors, rescaled_axes, times

_STEPS = 10  # of a walk, as DeepWalk's window has
_LENGTH = 3.0  # of every vector. With 1, a regression's usual penalty would underfit
_ROOMY_CELLS = 60_000_000  # up to which twice the dimensions are worked with
_COLUMNS_AT_ONCE = 64
_MOST_PLACING_ROUNDS = 5


def _walk_matrix(graph: Graph, weighted: bool) -> sparse.csr_array:
    adjacency = graph.strength_adjacency(weighted, "Embedding").rescaled()[0]
    walk = sparse.diags_array(ratio(1.0, adjacency.strengths())) @ adjacency.matrix()
    walk.data = walk.data.clip(1e-20)  # a smaller share would vanish in single precision
    return sparse.csr_array(walk, dtype=np.float32)


def _information(walk: sparse.csr_array) -> sparse.csr_array:
    """Return how much likelier each neighbour is from this node than from any, as a logarithm."""
    usual = walk.sum(axis=0, dtype=float) ** 0.75  # as word2vec draws its contrasts
    found = walk.copy()
    found.data = np.log1p(walk.data * usual.sum() / usual[walk.indices]).astype(np.float32)
    return found


def _to_unit_length(block: Array) -> Array:
    block /= np.sqrt(np.einsum("ij,ij->i", block, block)).clip(1e-20)[:, None]
    return block


def _spread(walk: sparse.csr_array, block: Array, keeps_its_own: bool) -> None:
    """Replace each row by the sum of those that walks from its node reach."""
    is_linked = np.diff(walk.indptr) > 0
    for low, high in spans(block.shape[1], _COLUMNS_AT_ONCE):
        reached = np.ascontiguousarray(block[:, low:high])
        total = reached * np.float32(2 * keeps_its_own)
        for _ in range(_STEPS):
            reached = times(walk, reached)
            total += reached
        total[is_linked] -= total[is_linked].mean(axis=0)
        block[:, low:high] = total


def _of_the_columns(graph: Graph, features: Features, rank: int, seed: int) -> Array:
    matrix, is_informed = feature_matrix(graph, features)
    block = left_vectors(matrix, rank, seed, power=1)[0]
    return _to_unit_length((block - block[is_informed].mean(axis=0)) * is_informed[:, None])


def _vectors(graph: Graph, dimensions: int, weighted: bool, features: Features | None, seed: int) -> Array:
    walk = _walk_matrix(graph, weighted)
    if not walk.nnz:
        raise InputError("Without an edge, there is nothing to embed.")
    rank = 2 * dimensions if 2 * dimensions * graph.n <= _ROOMY_CELLS else dimensions
    with progress.stage(0, 0.6):
        block = _to_unit_length(left_vectors(_information(walk), rank, seed, power=0.5)[0])
    _spread(walk, block, False)
    progress.report(0.8)
    if features is not None:
        with progress.aside():
            own = _of_the_columns(graph, features, dimensions, seed)
        _spread(walk, own, True)
        block = np.hstack([0.5 * _to_unit_length(block), _to_unit_length(own)])
    block = _to_unit_length(np.ascontiguousarray(rescaled_axes(block, 0.5, dimensions)[0]))
    block += times(walk, block)
    block = _to_unit_length(block)
    block *= _LENGTH
    return (
        block if block.shape[1] == dimensions else np.pad(block, ((0, 0), (0, dimensions - block.shape[1])))
    )


def _with_new_nodes(graph: Graph, known: pd.DataFrame, weighted: bool) -> pd.DataFrame:
    """Return the known vectors unchanged, and for each other node the mean direction of its neighbours'."""
    rows = known.index.astype(str).get_indexer(graph.ids) if known.index.is_unique else np.full(graph.n, -1)
    if (rows < 0).all() or len(known.select_dtypes("number").columns) < len(known.columns):
        raise InputError(
            "The known vectors must be numbers, with a row for each of some of this graph's ids."
        )
    block = known.to_numpy(np.float32)[rows] * (rows >= 0)[:, None]
    waiting = np.flatnonzero(~block.any(axis=1))  # a node that had no tie before is new too
    walk = _walk_matrix(graph, weighted)
    for _ in range(_MOST_PLACING_ROUNDS):  # a new node may be tied only to other new ones
        block[waiting] = _LENGTH * _to_unit_length(times(walk[waiting], block))
        waiting = waiting[~block[waiting].any(axis=1)]
    return pd.DataFrame(block, graph.ids, known.columns, copy=False)


def embed(
    graph: Graph,
    dimensions: int = 128,
    seed: int = 0,
    weighted: bool = True,
    features: Features | None = None,
    known: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """Return a vector for each node, to use as features in another model. Arrows are ignored.

    The sparse matrix of each node's neighbours is factorised, and its factors are spread along walks of up to
    ten steps. Every vector has the length 3, except that a node with nothing to go by has only zeros.

    Parameters
    ----------
    graph : Graph
        The network.
    dimensions : int, default 128
        The numbers in a vector. In a graph with fewer nodes, the last are 0.
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.
    features : list of str, DataFrame or matrix, optional
        Columns of the nodes that the vectors should hold too.
    known : DataFrame, optional
        Vectors from an earlier call. They stay as they are, and new nodes are placed among their neighbours.

    Returns
    -------
    DataFrame
        By id, with the columns d1, d2 and so on.

    References
    ----------
    Zhang, Dong, Wang, Tang and Ding (2019). ProNE: fast and scalable network representation learning.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.embed(alg.example("karate"), 8).shape
    (34, 8)
    """
    if known is not None:
        return _with_new_nodes(graph, known, weighted)
    dimensions = whole_number("dimensions", dimensions, 1, 1024)
    limits.check("numbers in the vectors (nodes × dimensions)", graph.n * dimensions, limits.VECTOR_ENTRIES)
    block = _vectors(graph, dimensions, weighted, features, whole_number("seed", seed))
    return pd.DataFrame(block, graph.ids, [f"d{place + 1}" for place in range(dimensions)], copy=False)


def most_alike(vectors: pd.DataFrame, node: Hashable, top: int = 10) -> pd.Series:
    """Return the nodes whose vectors point most nearly the same way as this one's.

    Parameters
    ----------
    vectors : DataFrame
        What ``embed`` returned.
    node : id
        The node.
    top : int, default 10
        How many.

    Returns
    -------
    Series
        The cosines, by id. It is empty if the node's vector has only zeros.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> len(alg.most_alike(alg.embed(alg.example("karate"), 8), "0", 3))
    3
    """
    if not len(places := np.flatnonzero(vectors.index.astype(str) == str(node))):
        raise InputError(f"There is no vector for {quote(node)}.")
    block = vectors.to_numpy()
    lengths = np.sqrt(np.einsum("ij,ij->i", block, block))
    cosines = pd.Series(
        ratio(block @ block[places[0]], lengths * lengths[places[0]]), vectors.index, float, "likeness"
    )
    is_other = (lengths * lengths[places[0]] > 0) & (np.arange(len(block)) != places[0])
    return cosines[is_other].nlargest(whole_number("top", top, 1))
