"""The signs of a graph's edges."""

import numpy as np
import pandas as pd

from nodelens.algorithms.graph import Graph


def edge_signs(graph: Graph) -> pd.Series:
    """Return "positive" or "negative" for each row of ``graph.edges``, and a gap where the weight is 0.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Series
        A sign for each edge.

    Examples
    --------
    >>> edge_signs(Graph("abc", [0, 1], [1, 2], pd.DataFrame({"weight": [3, -1]}))).tolist()
    ['positive', 'negative']
    """
    codes = np.select([graph.weights > 0, graph.weights < 0], [0, 1], -1)
    return pd.Series(pd.Categorical.from_codes(codes, ["positive", "negative"], ordered=True), name="sign")
