"""Hubs and authorities (Kleinberg 1999)."""

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.centrality.leading_vector import leading_vector
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.errors import one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import WEIGHTS_AS_STRENGTHS, Measure, Output, Parameter, without

ROLES = {"authority": "Authority", "hub": "Hub"}


def hits(graph: Graph, weighted: bool = True) -> pd.DataFrame:
    """Return each node's scores in the columns hub and authority, each summing to 1.

    Good hubs point to good authorities, and the reverse. The scores are W's leading singular vectors. Without
    arrows, both are proportional to eigenvector centrality.

    Parameters
    ----------
    graph : Graph
        The network.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    DataFrame
        Both scores, by id.

    References
    ----------
    Kleinberg (1999). Authoritative sources in a hyperlinked environment.

    Examples
    --------
    >>> hits(Graph("abc", [0, 1], [2, 2], directed=True))["authority"].round(3).tolist()
    [0.0, 0.0, 1.0]
    """
    arcs = graph.strength_adjacency(weighted, "HITS", "out").matrix()
    scores = np.ones((2, graph.n))
    if arcs.nnz:
        both_roles = Adjacency.from_matrix(sparse.block_array([[None, arcs], [arcs.T, None]], format="csr"))
        scores = leading_vector(both_roles, directed=False).reshape(2, -1)
    return pd.DataFrame(scores.T / scores.sum(axis=1), graph.ids, ["hub", "authority"])


MEASURE = Measure(
    "hits",
    "HITS",
    "Good hubs point to good authorities. Without arrows, the two are the same.",
    "a ∝ Wᵀh  and  h ∝ Wa,  each summing to 1",
    hits,
    (Parameter("role", "Score", "authority", choices=ROLES, needs="directed"), WEIGHTS_AS_STRENGTHS),
    rank=7,
    outputs=lambda result, settings: [
        Output(one_of("role", settings["role"], ROLES), result.item(settings["role"]))
    ],
    keywords=without("role"),
)
