"""What lies around a node, and what lies on the paths between some, in the terms of the records."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.leads.flows import amount_column
from nodelens.algorithms.paths.all_shortest import paths_between

_FEWEST_OF_A_HUB = 10
_TIMES_THE_MEDIAN = 3


class Branch(NamedTuple):
    """A node's neighbours of one type, along one kind of tie in one direction."""

    kind: str
    direction: str  # "out", "in", or "" for none
    type: str
    nodes: Array  # the most telling first


def _kinds_of(graph: Graph, rows: Array) -> Array:
    if graph.roles.kind is None:
        return np.full(len(rows), "", object)
    return graph.record_arrays.data[graph.roles.kind].iloc[rows].astype("str").fillna("").to_numpy(object)


def _amounts_of(graph: Graph, rows: Array) -> Array:
    if (column := amount_column(graph)) is None:
        return np.full(len(rows), np.nan)
    return graph.record_arrays.data[column].iloc[rows].to_numpy(np.float64, na_value=np.nan)


def branches(graph: Graph, node: int, on_show: Array) -> list[Branch]:
    """Return a node's neighbours by kind of tie.

    Those come first that have ties to other nodes ``on_show``, then those with the largest amounts or the
    most records, and then those that have few other ties.
    """
    sources, targets, _ = graph.record_arrays
    rows = np.flatnonzero((sources == node) != (targets == node))
    others = sources[rows] + targets[rows] - node
    kinds = _kinds_of(graph, rows)
    is_directed = graph.directed & ~np.isin(kinds, graph.roles.undirected)
    types = graph.node_types
    adjacency = graph.adjacency()
    shown = [adjacency.around(one) for one in on_show if one != node]
    table = pd.DataFrame(
        {
            "kind": kinds,
            "direction": np.where(is_directed, np.where(sources[rows] == node, "out", "in"), ""),
            "type": np.array(types.names, object)[types.codes[others]] if types else "",
            "node": others,
            "amount": np.abs(np.nan_to_num(_amounts_of(graph, rows), nan=1)),
        }
    )
    table = table.groupby(["kind", "direction", "type", "node"], as_index=False, sort=False)["amount"].sum()
    table["ties_on_show"] = np.bincount(np.concatenate([[node], *shown]), minlength=graph.n)[table["node"]]
    table["degree"] = adjacency.degrees()[table["node"]]
    table = table.sort_values(
        ["ties_on_show", "amount", "degree"], ascending=[False, False, True], kind="stable"
    )
    groups = table.groupby(["kind", "direction", "type"])["node"]
    return [Branch(kind, way, name, nodes.to_numpy()) for (kind, way, name), nodes in groups]


def hub_threshold(graph: Graph) -> int:
    """Return the number of neighbours above which a node counts as a hub."""
    degrees = graph.adjacency().degrees()
    usual = np.median(degrees[degrees > 0]) if degrees.any() else 0
    return int(max(_FEWEST_OF_A_HUB, min(_TIMES_THE_MEDIAN * usual, graph.n / 2)))


class Connections(NamedTuple):
    paths: list[list[int]]
    apart: list[tuple[int, int]]  # the pairs that no path joins
    is_complete: bool


def connections(graph: Graph, nodes: Sequence[int], avoids_hubs: bool) -> Connections:
    """Return every shortest path between each two of the nodes, whichever way the arrows point."""
    hubs = (
        np.flatnonzero(graph.adjacency().degrees() > hub_threshold(graph))
        if avoids_hubs
        else np.empty(0, int)
    )
    paths = []
    apart = []
    is_complete = True
    for one, other in combinations(nodes, 2):
        found, has_all = paths_between(graph, one, other, False, hubs)
        paths += found
        is_complete &= has_all
        if not found:
            apart.append((one, other))
    return Connections(paths, apart, is_complete)


def steps_along(graph: Graph, paths: list[list[int]]) -> pd.DataFrame:
    """Return a row for each step of each path and each kind in it, with its records' sum and first time."""
    steps = [
        (number, place, *pair)
        for number, path in enumerate(paths, 1)
        for place, pair in enumerate(pairwise(path), 1)
    ]
    table = pd.DataFrame(steps, columns=["path", "step", "from", "to"], dtype=int)
    sources, targets, _ = graph.record_arrays
    is_on_a_path = np.zeros(graph.n, bool)
    is_on_a_path[[node for path in paths for node in path]] = True
    rows = np.flatnonzero(is_on_a_path[sources] & is_on_a_path[targets])
    records = pd.DataFrame(
        {
            "from": sources[rows],
            "to": targets[rows],
            "kind": _kinds_of(graph, rows),
            "amount": _amounts_of(graph, rows),
        }
    )
    counts = graph.roles.counts_in(graph.record_arrays.data)
    records["rows"] = 1 if counts is None else counts[rows].astype(np.int64)
    records["date"] = graph.timeline.times.iloc[rows].array if graph.roles.time else np.nan
    is_directed = graph.directed & ~records["kind"].isin(graph.roles.undirected)
    turned = records.rename(columns={"from": "to", "to": "from"}).assign(arrow="←" if graph.directed else "–")
    is_listed_once = is_directed if graph.directed else np.full(len(rows), not graph.merge_rule.mirrored)
    both = pd.concat([records.assign(arrow=np.where(is_directed, "→", "–")), turned[is_listed_once]])
    groups = both.groupby(["from", "to", "arrow", "kind"])
    merged = pd.DataFrame(
        {
            "records": groups["rows"].sum(),
            "amount": groups["amount"].sum(min_count=1),
            "date": groups["date"].min(),
        }
    )
    return table.merge(merged.reset_index(), on=["from", "to"])
