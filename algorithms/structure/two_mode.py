"""Graphs with two kinds of node, such as people and events, and their projection onto one kind."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms import limits
from nodelens.algorithms.errors import InputError, one_of, quote
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress

_PAIRS_A_CHUNK = 20_000_000


def sides(graph: Graph) -> pd.Series | None:
    """Return each node's side as text, or None if the graph has only one mode.

    The sides come from a column with two values that every edge joins; a node without a value is opposite
    its neighbours. Failing that, they are "source" and "target" if no node is both.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Series or None
        By id.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.sides(alg.Graph("abxy", [0, 1, 1], [2, 2, 3])).tolist()
    ['source', 'source', 'target', 'target']
    """
    tails = graph.sources
    heads = graph.targets
    if len(tails) < 2:
        return None
    for _, column in graph.nodes.items():
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
            values = column.to_numpy()
            if (values[tails[:20]] == values[heads[:20]]).any():
                continue  # spares a table of a thousand flags the full check
        if 2 * column.count() > graph.n and column[:100].astype(str).nunique() <= 2:
            codes, names = pd.factorize(column.astype(str))
            for own, other in ((tails, heads), (heads, tails)):
                gaps = (codes[own] < 0) & (codes[other] >= 0)
                codes[own[gaps]] = 1 - codes[other[gaps]]
            if len(names) == 2 and (codes[tails] + codes[heads] == 1).all():
                return graph.series(names.array.take(codes, allow_fill=True), str(column.name))
    if np.isin(tails[:1000], heads[:1000]).any():  # spares most graphs the full check
        return None
    is_target = np.zeros(graph.n, bool)
    is_target[heads] = True
    if is_target[tails].any() or not 1 < is_target.sum() < graph.n - 1:
        return None
    return graph.series(np.where(is_target, "target", "source"), "side")


def share_of_pairs_across(graph: Graph) -> float:
    """Return the share of the pairs with a node on each of the two ``sides`` that are linked, either way."""
    found = sides(graph)
    if found is None:
        raise InputError("This graph doesn't have two modes.")
    return float(graph.adjacency().degrees().sum() / 2 / found.value_counts().prod())


def project(graph: Graph, side: object) -> Graph:
    """Return the graph of one of the ``sides``, with nodes linked by the number of neighbours they share.

    Weights and arrows of the two-mode graph are ignored.

    Parameters
    ----------
    graph : Graph
        The network.
    side : object
        Its value, as ``sides`` gives it.

    Returns
    -------
    Graph
        The graph of that side.

    Examples
    --------
    >>> attends = Graph(["Ada", "Ben", "chess", "choir"], [0, 0, 1, 1], [2, 3, 2, 3])
    >>> project(attends, "source").edges.to_numpy().tolist()
    [['Ada', 'Ben', 2.0]]
    """
    found = sides(graph)
    if found is None:
        raise InputError(
            "This graph doesn't have two modes: no column has two values that every edge joins, and its "
            "sources and targets are not two groups."
        )
    side = one_of("The side to project onto", str(side), found.dropna().unique().tolist())
    members = np.flatnonzero(found == side)
    incidence = graph.adjacency().unweighted().matrix()[members].astype(np.float32)
    back = incidence.T.tocsr()
    sizes = np.diff(back.indptr).astype(float)
    limits.check("edges in the projection", sizes.max() * (sizes.max() - 1) / 2, limits.EDGES)

    work = np.cumsum(incidence @ sizes)
    bounds = np.r_[0, np.flatnonzero(np.diff(work // _PAIRS_A_CHUNK)) + 1, len(members)]
    pieces = []
    total = 0
    for first, last in pairwise(bounds):
        progress.report(first / len(members))
        pieces.append(sparse.triu(incidence[first:last] @ back, first + 1, format="csr"))
        total += pieces[-1].nnz
        limits.check("edges in the projection", total, limits.EDGES)
    shared = sparse.vstack(pieces).tocoo()
    note = f"Projected onto {quote(side)}: an edge's weight is the number of neighbours that its ends share."
    return Graph(
        graph.nodes.iloc[members],
        shared.row,
        shared.col,
        pd.DataFrame({"weight": shared.data}),
        name=f"{graph.name} ({side})",
        notes=[*graph.notes, note],
    ).with_meanings(graph.node_meanings, {})
