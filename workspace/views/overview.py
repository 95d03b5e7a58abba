"""The largest groups of a graph that has too many edges for one picture."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.communities.collapsed import collapse_communities
from nodelens.algorithms.communities.naming import name_groups
from nodelens.algorithms.graph import Graph

_MOST_GROUPS = 20


class Overview(NamedTuple):
    graph: Graph  # a node a group, the largest first, with its name, its leader, and its number of nodes
    groups: int  # in all


def is_too_large_to_draw(graph: Graph) -> bool:
    return graph.m > limits.PICTURED_EDGES


def overview_of(graph: Graph, communities: pd.Series, names: pd.Series) -> Overview:
    """Return the largest communities, linked by how many edges run between them."""
    groups = collapse_communities(graph, communities, weighted=False)
    sizes = groups.nodes["nodes"].to_numpy()
    is_large = np.isin(np.arange(groups.n), np.argsort(-sizes, kind="stable")[:_MOST_GROUPS])
    largest = groups.subgraph(is_large, records=groups.sources != groups.targets)
    named = name_groups(graph, communities, names)[["name", "leader"]].rename(index=str)
    nodes = largest.nodes.join(named).assign(group=lambda table: table["name"])
    return Overview(largest.with_nodes(nodes), groups.n)
