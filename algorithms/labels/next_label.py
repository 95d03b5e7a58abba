"""Which node is most worth asking about."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.labels.propagate import Propagation
from nodelens.algorithms.structure.components import component_numbers

_STEPS = 3


def next_to_label(
    graph: Graph,
    result: Propagation,
    labelled: Iterable[Hashable],
    top: int = 5,
    among: Iterable[Hashable] | None = None,
) -> pd.Series:
    """Return the unlabelled nodes at the heart of the most doubt, best first, with the doubt at each.

    A node's doubt is 1 less its confidence, and 1 if no label reaches it. Numbers have no confidence, so
    there it is the chance that a walk of three steps meets no label. Doubt then walks three steps.

    Parameters
    ----------
    graph : Graph
        The network.
    result : Propagation
        That of ``propagate``.
    labelled : list of ids
        The ids that have a label.
    top : int, default 5
        How many to list.
    among : list of ids, optional
        Only these may be listed.

    Returns
    -------
    Series
        The doubt, by id.

    Examples
    --------
    >>> from nodelens.algorithms import propagate
    >>> graph = Graph("abcdef", [0, 2, 2, 2], [1, 3, 4, 5])
    >>> next_to_label(graph, propagate(graph, {"a": "x"}), ["a"]).index[0]
    'c'
    """
    adjacency = graph.adjacency().unweighted()
    known = graph.positions(labelled)
    matrix = adjacency.matrix()
    degrees = np.maximum(adjacency.degrees(), 1)
    doubt = 1 - result.confidence.fillna(0).to_numpy()
    doubt[known] = 0
    if result.confidence.isna().all():
        for _ in range(_STEPS):
            doubt = np.where(adjacency.degrees() > 0, matrix @ doubt / degrees, 1)
            doubt[known] = 0
    gathered = doubt
    for _ in range(_STEPS):
        gathered = matrix @ (gathered / degrees) + gathered
    component = component_numbers(adjacency)
    worth = np.minimum(doubt * gathered / 2**_STEPS, np.bincount(component, doubt)[component])
    ranked = graph.series(worth, "doubt")
    if among is not None:
        ranked = ranked.iloc[graph.positions(among)]
    return ranked[ranked > 1e-9].nlargest(top)
