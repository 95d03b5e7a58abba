"""Communities window by window, matched so that a group keeps its number and its name."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.communities.louvain import NO_LOG, best_partition, move_nodes, visiting_order
from nodelens.algorithms.communities.naming import name_groups
from nodelens.algorithms.communities.quality import partition_modularity
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.windows import TimeLike
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.components import number_by_size
from nodelens.algorithms.temporal.snapshots import windows_of
from nodelens.algorithms.temporal.steps import Step, window_bounds, window_table

_LEAST_GAIN = 0.01  # of modularity, for which the last partition is given up for a fresh one
_LEAST_OVERLAP = 0.3  # a cosine, between a community and a group's past members
_MEMORY = 0.8  # what a group's past members count for, after each window that it is in
_LEAST_MEMBERS = 3
_LEAST_SHARE = 0.25  # of a group, that makes a flow part of a split or a merge


@dataclass(frozen=True)
class Tracked:
    windows: pd.DataFrame  # the start and the end of each
    labels: pd.DataFrame  # window, node and group. Communities of under three nodes are left out
    groups: pd.DataFrame  # by number, the most present first: name, windows, and the most nodes at once
    flows: pd.DataFrame  # window, group before, group, and the nodes that go from the one to the other
    events: pd.DataFrame  # window, group, and event: "birth", "split", "merge" or "end"


def _partition(adjacency: Adjacency, before: Array, rng: np.random.Generator) -> Array:
    """Return the communities of one window.

    The search starts from the groups that the nodes had ``before``, where −1 is none.
    """
    fresh = best_partition(adjacency, 1, rng)[0]
    if (before < 0).all() or not len(adjacency.neighbours):
        return fresh
    kept = pd.factorize(np.where(before < 0, -1 - np.arange(len(before)), before))[0].astype(np.uint32)
    strength = adjacency.strengths()
    move_nodes(
        *adjacency[:2],
        adjacency.weights[:0],
        strength,
        1 / strength.sum(),
        visiting_order(adjacency.n, rng),
        kept,
        NO_LOG,
        2,
    )
    carried = kept.astype(np.int32)
    gain = partition_modularity(adjacency, fresh, 1) - partition_modularity(adjacency, carried, 1)
    return fresh if gain > _LEAST_GAIN else carried


def _matched(members: sparse.csr_array, past: sparse.csr_array) -> Array:
    """Return each community's group, by the best overlaps first, or a new number.

    ``members`` has a row for each community, and ``past`` one for each group.
    """
    overlaps = (members @ past.T).tocoo()
    lengths = np.sqrt(members.sum(axis=1))[overlaps.row] * np.sqrt(past.power(2).sum(axis=1))[overlaps.col]
    cosines = overlaps.data / lengths
    groups = np.full(members.shape[0], -1)
    taken = set()
    for at in np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines >= _LEAST_OVERLAP)]:
        if groups[overlaps.row[at]] < 0 and overlaps.col[at] not in taken:
            groups[overlaps.row[at]] = overlaps.col[at]
            taken.add(overlaps.col[at])
    groups[groups < 0] = past.shape[0] + np.arange(np.count_nonzero(groups < 0))
    return groups


def _followed(graph: Graph, bounds: Array, rng: np.random.Generator) -> Iterator[tuple[int, Array, Array]]:
    """Yield each window that has a community, with those communities' nodes and their groups."""
    last = np.full(graph.n, -1)
    past = sparse.csr_array((0, graph.n))
    for number, window in enumerate(windows_of(graph, bounds[:-1], bounds[1:])):
        progress.report(number / len(bounds))
        with progress.aside():
            community = _partition(window.adjacency, last[window.nodes], rng)
        counts = np.bincount(community)[community] >= _LEAST_MEMBERS
        if not counts.any():
            continue
        nodes = window.nodes[counts]
        community = pd.factorize(community[counts])[0]
        groups = _matched(
            sparse.csr_array((np.ones(len(nodes)), (community, nodes)), (community.max() + 1, graph.n)), past
        )
        last[nodes] = groups[community]
        past.resize(max(past.shape[0], groups.max() + 1), graph.n)
        fading = np.where(np.isin(np.arange(past.shape[0]), groups), _MEMORY, 1)
        past = sparse.csr_array(
            sparse.diags_array(fading) @ past
            + sparse.csr_array((np.ones(len(nodes)), (last[nodes], nodes)), past.shape)
        )
        yield number, nodes, last[nodes]


def _flows(labels: pd.DataFrame) -> pd.DataFrame:
    """Return how many nodes go from group to group, into each window from the last that has any group."""
    present = labels["window"].unique()
    following = (
        labels.assign(window=labels["window"].map(dict(pairwise(present)))).dropna().astype({"window": int})
    )
    both = following.rename(columns={"group": "group before"}).merge(labels, on=["window", "node"])
    return both.groupby(["window", "group before", "group"]).size().reset_index(name="nodes")


def _events(labels: pd.DataFrame, flows: pd.DataFrame) -> pd.DataFrame:
    """Return the groups' births, ends, splits and merges.

    A split is told of the group that splits, and a merge of the one that results.
    """
    lives = labels.groupby("group")["window"].agg(["min", "max"]).reset_index()
    found = []
    for event, column, edge in (
        ("birth", "min", labels["window"].min()),
        ("end", "max", labels["window"].max()),
    ):
        found.append(
            lives.loc[lives[column] != edge, [column, "group"]]
            .rename(columns={column: "window"})
            .assign(event=event)
        )
    for event, side in (("split", "group before"), ("merge", "group")):
        totals = flows.groupby(["window", side])["nodes"].transform("sum")
        large = (
            flows[flows["nodes"] >= np.maximum(_LEAST_SHARE * totals, _LEAST_MEMBERS)]
            .groupby(["window", side])
            .size()
        )
        found.append(
            large[large > 1].index.to_frame(index=False, name=["window", "group"]).assign(event=event)
        )
    return pd.concat(found).sort_values(["window", "group"], kind="stable", ignore_index=True)


def _group_names(graph: Graph, labels: pd.DataFrame) -> pd.Series:
    """Return a name for each group, from the nodes that are most often in it.

    A group that is no node's usual one is named for its members' usual groups.
    """
    counts = labels.groupby(["node", "group"]).size().sort_values(kind="stable").reset_index()
    usual = counts.groupby("node")["group"].last()
    names = name_groups(graph, graph.series(usual.reindex(range(graph.n)).astype("Int64").array, "group"))[
        "name"
    ]
    homes = labels.assign(home=usual[labels["node"]].to_numpy()).groupby(["group", "home"]).size()
    guests = homes.drop(names.index, level="group").sort_values(ascending=False, kind="stable").reset_index()
    mixed = {
        group: "from " + " and ".join(names[home[:2]]) for group, home in guests.groupby("group")["home"]
    }
    names = pd.concat([names, pd.Series(mixed, dtype="str")]).set_axis([*names.index, *mixed])
    return _told_apart(names, labels.groupby("group")["window"].min())


def _told_apart(names: pd.Series, first_windows: pd.Series) -> pd.Series:
    """Return the names, where groups that share one are numbered in the order in which they appear."""
    names = names[first_windows.sort_values(kind="stable").index]
    numbers = names.groupby(names).cumcount() + 1
    return names.mask(names.duplicated(keep=False), names + " (" + numbers.astype(str) + ")")


def communities_over_time(
    graph: Graph,
    every: Step | None = None,
    *,
    start: TimeLike | None = None,
    end: TimeLike | None = None,
    seed: int = 0,
) -> Tracked:
    """Follow the communities from window to window.

    Each window's communities start from the last ones, and are matched with all earlier groups by overlap. So
    a group that dissolves for a while comes back under its old number. Weights and arrows are ignored.

    Parameters
    ----------
    graph : Graph
        The network.
    every : str or float, optional
        A window's length, such as "30min", "1W" or "1M", or a number. By default a round one.
    start : object, optional
        The time at which the first window starts.
    end : object, optional
        The time at which the last one ends.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Tracked
        Each window's groups, the flows between them, and their births, splits and merges.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.communities_over_time(alg.school_day(), "30min").groups["name"][0]
    'class C'
    """
    bounds = window_bounds(graph, every, start, end)
    rng = np.random.default_rng(whole_number("seed", seed))
    parts = [
        pd.DataFrame({"window": number, "node": nodes, "group": groups})
        for number, nodes, groups in _followed(graph, bounds, rng)
    ]
    if not parts:
        raise InputError("No window has a community of three nodes. Take a longer step.")
    labels = pd.concat(parts, ignore_index=True)
    labels["group"] = number_by_size(labels["group"].to_numpy())
    sizes = labels.groupby(["group", "window"]).size().groupby("group")
    flows = _flows(labels)
    groups = (
        pd.DataFrame({"name": _group_names(graph, labels), "windows": sizes.size(), "nodes": sizes.max()})
        .sort_index()
        .rename_axis("group")
    )
    by_id = labels.assign(node=graph.ids.array.take(labels["node"].to_numpy()))
    return Tracked(window_table(graph, bounds), by_id, groups, flows, _events(labels, flows))
