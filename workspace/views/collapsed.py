"""A graph with its groups drawn as one node each, but for those that have been opened."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.collapsed import collapse_communities
from nodelens.algorithms.communities.naming import name_groups
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.columns import Column
from nodelens.algorithms.graph import Graph
from nodelens.workspace.documents.open_graph import OpenGraph
from nodelens.workspace.jobs import wait_for_jobs
from nodelens.workspace.views.appearance import OTHER, Colouring
from nodelens.workspace.views.column_styles import node_colours


class Collapsed(NamedTuple):
    graph: Graph  # its nodes have a ``name``, and the number of ``nodes`` that they stand for
    colouring: Colouring
    positions: Array
    groups: Array  # for each of its nodes


def collapsed(opened: OpenGraph, column: Column, open_groups: Collection[int], weighted: bool) -> Collapsed:
    """Return the graph with a node in the place of each closed group.

    ``column`` numbers the groups from 0. A closed group stands at the middle of its members.
    """
    labels = opened.columns.values(column).astype(int)
    groups = labels.to_numpy()
    codes, legend = node_colours(opened, column)
    is_open = np.isin(groups, list(open_groups))
    keys = np.where(is_open, groups.max() + 1 + np.arange(len(groups)), groups)
    _, first, merged = np.unique(keys, return_index=True, return_inverse=True)
    graph = collapse_communities(opened.graph, opened.graph.series(merged, "group"), weighted)
    titles = {code: name for code, name, _ in legend["entries"]}
    names = name_groups(opened.graph, labels, opened.names)["name"].to_numpy()[groups[first]]
    names = np.where(codes[first] == OTHER, names, [titles[code] for code in codes[first]])
    nodes = {
        "community": [titles[code] for code in codes[first]],
        "name": np.where(is_open[first], opened.names.to_numpy()[first], names),
        "nodes": np.bincount(merged),
    }
    places = pd.DataFrame(wait_for_jobs(opened.positions.placement().settled)).groupby(merged).median()
    return Collapsed(
        graph.with_nodes(pd.DataFrame(nodes, graph.ids)),
        Colouring(codes[first], legend | {"groups": False}),
        places.to_numpy(np.float32),
        groups[first],
    )
