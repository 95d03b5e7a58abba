"""The kinds of tie in a graph, and their figures side by side."""

import re

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.tables import category_texts
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.clustering import clustering
from nodelens.algorithms.structure.degrees import assortativity, reciprocity

_MOST_KINDS = 6
_NAMES_A_CLASS = re.compile(r"(rdf:|.*rdf-syntax-ns#)?type|instance[ _]?of", re.IGNORECASE)


def relations(graph: Graph) -> list[str]:
    """Return the kinds of tie, without any such as rdf:type, whose arcs only say what class a thing is of."""
    return [kind for kind in graph.kinds if not (graph.directed and _NAMES_A_CLASS.fullmatch(kind))]


def class_nodes(graph: Graph) -> Array:
    """Return a flag for each node: whether an arc such as rdf:type points to it."""
    flags = np.zeros(graph.n, bool)
    if classifying := set(graph.kinds).difference(relations(graph)):
        flags[graph.record_arrays.targets[graph.of_kind(classifying)]] = True
    return flags


def main_kinds(graph: Graph) -> list[str]:
    """Return the six relations with the most records, or none if the graph has only one kind of tie."""
    if len(graph.kinds) < 2:
        return []
    codes, names = category_texts(graph.record_arrays.data[graph.roles.kind])
    records = pd.Series(np.bincount(codes), names).groupby(level=0, sort=False).sum()
    return records[relations(graph)].nlargest(_MOST_KINDS).index.tolist()


def compare_kinds(graph: Graph) -> pd.DataFrame:
    """Return a row for each of the six largest kinds of tie, measured over all the graph's nodes.

    The columns are edges, density, reciprocity, transitivity and assortativity. One that is undefined is NaN.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    DataFrame
        A row a kind, and none unless there are several.

    Examples
    --------
    >>> g = Graph("abcde", [0, 1, 3], [1, 2, 4], pd.DataFrame({"kind": ["trade", "trade", "treaty"]}))
    >>> compare_kinds(g)["density"].to_dict()
    {'trade': 0.2, 'treaty': 0.1}
    """
    pairs: float = max(graph.n * (graph.n - 1), 1)
    if not graph.directed:
        pairs /= 2
    kinds = main_kinds(graph)
    rows = []
    for kind in kinds:
        part = graph.only(kind, keep_nodes=True)
        transitivity = clustering(part).transitivity
        rows.append((part.m, part.m / pairs, reciprocity(part), transitivity, assortativity(part)))
    columns = ["edges", "density", "reciprocity", "transitivity", "assortativity"]
    return pd.DataFrame(rows, pd.Index(kinds, name="kind"), columns, float).astype({"edges": int})
