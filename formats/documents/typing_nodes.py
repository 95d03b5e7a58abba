"""For the formats that say what type each node is of."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from nodelens.algorithms.core.node_types import TYPE
from nodelens.algorithms.graph import Graph


def with_types(graph: Graph, types: Mapping[str, str] | pd.Series) -> Graph:
    """Return the graph with a column of these types by id, if there are several.

    A column of the file's that is called type keeps that name.
    """
    column = pd.Series(types, dtype="str").reindex(graph.ids)
    if column.nunique() < 2:
        return graph
    name = TYPE
    while name in graph.nodes:
        name = f"node {name}"
    nodes = graph.nodes.assign(**{name: column.fillna("untyped")})
    typed = graph.with_records(nodes, graph.record_arrays, roles=replace(graph.roles, node_type=name))
    return typed.with_meanings({name: "category"}, {})
