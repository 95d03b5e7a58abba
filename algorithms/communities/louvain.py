"""Louvain's method (Blondel, Guillaume, Lambiotte and Lefebvre 2008)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.quality import partition_modularity
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, first_kernel, inner_kernel, prefetch
from nodelens.algorithms.declarations.result_repr import Shown, group_sizes
from nodelens.algorithms.errors import counted, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.structure.components import by_size, number_in_order

NO_LOG = np.empty((0, 2), np.uint32)
_LOGGED_MOVES_PER_NODE = 8
_NODES_IN_A_RUN = 32
_CACHED_NODES = 200_000  # beyond that, what the next nodes need is fetched ahead
# With so many neighbours, in a community of so many times its strength, a node has most of its edges inside.
_MANY_NEIGHBOURS = 12
_MANY_MEMBERS = 20


@inner_kernel
def _list_leaving(
    neighbours: Array, weights: Array, group: Array, own: int, first: Any, last: Any, listed: Array
) -> tuple[Any, float]:
    """List those of a node's edges that leave its group. Return their number, and the weight of the others.

    If the many edges that stay inside were added up in an array, each addition would wait for the last.
    """
    count = np.uint32(0)
    inside = 0.0
    for edge in range(first, last):
        leaves = group[np.uint32(neighbours[edge])] != own
        listed[count] = edge
        count = np.uint32(count + leaves)
        if len(weights):
            inside += weights[edge] * (not leaves)
    if not len(weights):
        inside = float(last - first - count)
    return count, inside


@first_kernel
def move_nodes(
    starts: Array,
    neighbours: Array,
    weights: Array,
    strength: Array,
    penalty: float,
    order: Array,
    community: Array,
    log: Array,
    rounds: int,
) -> int:
    """Move nodes to their best neighbouring community, and count the moves. No ``weights`` means 1 each.

    A node is visited again only once its neighbours' moves have used up the lead of its choice. A later round
    takes those whose lead the volumes could have used up. ``log`` gets each move's node and community, while
    it has room.
    """
    n = len(order)
    is_weighted = len(weights) > 0
    volume = np.zeros(n)
    pull = np.zeros(n)
    lead = np.full(n, -1.0)
    for node in range(n):
        volume[community[node]] += strength[node]
    queue = np.empty(n, np.uint32)
    nearby = np.empty(n + 1, np.uint32)
    listed = np.empty(n + 1, np.uint32)  # some of a node's edges
    moves = 0
    for _ in range(rounds):
        head = 0
        waiting = 0
        drift = penalty * volume.max() if n else 0.0
        for node in order:
            if lead[node] <= drift * strength[node]:
                queue[waiting], lead[node], waiting = node, -1, waiting + 1
        while waiting:
            node = queue[head]
            head = head + 1 if head + 1 < n else 0
            waiting = waiting - 1
            if n > _CACHED_NODES and head + 8 < n and waiting > 8:
                prefetch(starts, queue[head + 8])
                prefetch(neighbours, starts[queue[head + 4]])
                for edge in range(starts[queue[head + 1]], starts[queue[head + 1] + 1]):
                    prefetch(community, neighbours[edge])
            first = np.uint32(starts[node])
            last = np.uint32(starts[node + 1])
            home = best = community[node]
            count = np.uint32(0)
            if last - first >= _MANY_NEIGHBOURS and volume[home] >= _MANY_MEMBERS * strength[node]:
                leaving, inside = _list_leaving(neighbours, weights, community, home, first, last, listed)
                pull[home] = inside
                for place in range(leaving):
                    edge = listed[place]
                    other = nearby[count] = community[np.uint32(neighbours[edge])]
                    count = np.uint32(count + (pull[other] == 0))
                    pull[other] += weights[edge] if is_weighted else 1.0
            else:
                for edge in range(first, last):
                    other = nearby[count] = community[np.uint32(neighbours[edge])]
                    count = np.uint32(count + (pull[other] == 0))
                    pull[other] += weights[edge] if is_weighted else 1.0

            cost = penalty * strength[node]
            # Staying wins ties and rounding errors, or a node could move back and forth for ever.
            best_gain = pull[home] - cost * (volume[home] - strength[node]) + 1e-10 * strength[node]
            second = min(best_gain, 0.0)
            pull[home] = -np.inf
            for place in range(count):
                other = nearby[place]
                gain = pull[other] - cost * volume[other]
                pull[other] = 0
                second = max(second, min(gain, best_gain))
                best, best_gain = (other, gain) if gain > best_gain else (best, best_gain)
            lead[node], pull[home] = best_gain - second, 0  # below 0 while a node is in the queue
            if best == home:
                continue
            volume[home] -= strength[node]
            volume[best] += strength[node]
            community[node] = best
            if moves < len(log):
                log[moves, 0], log[moves, 1] = node, best
            moves += 1
            # Only the neighbours that are not in the queue have a lead to lose.
            resting = np.uint32(0)
            for edge in range(first, last):
                listed[resting] = edge
                resting = np.uint32(resting + (lead[np.uint32(neighbours[edge])] >= 0))
            for place in range(resting):
                edge = listed[place]
                other = np.uint32(neighbours[edge])
                lost = (community[other] != best) + (community[other] == home)
                lead[other] -= lost * (weights[edge] if is_weighted else 1.0)
                if lead[other] < 0:
                    queue[head + waiting - n if head + waiting >= n else head + waiting] = other
                    waiting += 1
    return moves


def visiting_order(n: int, rng: np.random.Generator) -> Array:
    """Return the nodes in a random order.

    In a large graph, a run of nodes goes together, since their edges lie together in memory.
    """
    if n < 10_000:
        return rng.permutation(n).astype(np.uint32)
    order = (
        rng.permutation(-(-n // _NODES_IN_A_RUN))[:, None] * _NODES_IN_A_RUN + np.arange(_NODES_IN_A_RUN)
    ).ravel()
    return order[order < n].astype(np.uint32)


@first_kernel
def collapse(starts: Array, neighbours: Array, weights: Array, group: Array) -> tuple[Array, Array, Array]:
    """Return the graph of the groups, without loops.

    Each group's nodes are chained, to be visited together.
    """
    groups = group.max() + 1
    first = np.full(groups, -1, np.int32)
    following = np.empty(len(group), np.int32)
    for node in range(len(group) - 1, -1, -1):
        following[node], first[group[node]] = first[group[node]], node
    room = len(neighbours) + 1
    new_starts = np.zeros(groups + 1, np.int32)
    new_neighbours = np.empty(room, np.int32)
    new_weights = np.empty(room)
    pull = np.zeros(groups)
    listed = np.empty(len(group) + 1, np.uint32)
    filled = np.uint32(0)
    for own in range(groups):
        node = first[own]
        while node >= 0:
            prefetch(neighbours, starts[max(following[node], 0)])
            prefetch(weights, starts[max(following[node], 0)] if len(weights) else 0)
            start = np.uint32(starts[node])
            end = np.uint32(starts[node + 1])
            leaving, _ = _list_leaving(neighbours, weights, group, own, start, end, listed)
            for place in range(leaving):
                edge = listed[place]
                new_neighbours[filled] = other = np.uint32(group[np.uint32(neighbours[edge])])
                filled = np.uint32(filled + (pull[other] == 0))
                pull[other] += weights[edge] if len(weights) else 1.0
            node = following[node]
        for place in range(new_starts[own], filled):
            new_weights[place], pull[new_neighbours[place]] = pull[new_neighbours[place]], 0
        new_starts[own + 1] = filled
    return new_starts, new_neighbours[:filled], new_weights[:filled]


def collapsed(adjacency: Adjacency, group: Array) -> Adjacency:
    """Return the graph of the groups, without loops. No weight may be 0."""
    return Adjacency(*collapse(*adjacency, group))


def merge_levels(
    adjacency: Adjacency, resolution: float, rng: np.random.Generator, logs: list[Array] | None = None
) -> Iterator[tuple[Array, Adjacency]]:
    """Yield, for each level, the group of every node of the level before, and the graph of those groups.

    ``logs`` gets each level's moves.
    """
    strength = adjacency.strengths()
    penalty = resolution / (strength.sum() or 1)
    while adjacency.n:
        progress.report()
        community = np.arange(adjacency.n, dtype=np.uint32)
        log = NO_LOG if logs is None else np.empty((_LOGGED_MOVES_PER_NODE * adjacency.n, 2), np.uint32)
        arrays = (*adjacency[:2], adjacency.weights_unless_ones())
        order = visiting_order(adjacency.n, rng)
        moves = move_nodes(*arrays, strength, penalty, order, community, log, 2)
        if not moves:
            return
        if logs is not None:
            logs.append(log[:moves])
        group = number_in_order(community, adjacency.n)
        adjacency = Adjacency(*collapse(*arrays, group))
        strength = np.bincount(group, strength)
        yield group, adjacency


@dataclass(frozen=True, repr=False)
class Communities(Shown):
    labels: pd.Series  # each node's community, numbered from 0 by falling size
    modularity: float  # at the resolution that was asked for
    levels: list[pd.Series]  # the labels after each level, each within the next; the last is ``labels``

    def _headline(self) -> str:
        return (
            f"{counted(self.labels.nunique(), 'group')} of "
            f"{counted(len(self.labels), 'node')}, modularity {self.modularity:.3f}"
        )

    def _table(self) -> pd.DataFrame:
        return group_sizes(self.labels)


def _split_by_community(groups: Array, community: Array) -> Array:
    """Return the groups, split where the last moves have put their nodes in different communities."""
    usual = np.empty(len(groups), community.dtype)
    usual[groups] = community
    strays = np.flatnonzero(usual[groups] != community)
    groups = groups.copy()
    pairs = groups[strays].astype(np.int64) << 32 | community[strays]
    groups[strays] = len(groups) + pd.factorize(pairs)[0]
    return groups


def best_partition(
    adjacency: Adjacency, resolution: float, rng: np.random.Generator
) -> tuple[Array, list[Array]]:
    """Return each node's community, and its group at each level on the way."""
    community = np.arange(adjacency.n, dtype=np.int32)
    found = []
    for group, _ in merge_levels(adjacency, resolution, rng):
        community = group[community]
        found.append(community)
    if len(found) > 1:
        # A node that joined the wrong group early was carried along with it. Let each move once more.
        strength = adjacency.strengths()
        community = community.astype(np.uint32)
        arrays = (*adjacency[:2], adjacency.weights_unless_ones())
        order = visiting_order(adjacency.n, rng)
        move_nodes(*arrays, strength, resolution / strength.sum(), order, community, NO_LOG, 1)
        community = community.astype(np.int32)
    return community, found


def louvain(graph: Graph, resolution: float = 1.0, seed: int = 0, weighted: bool = True) -> Communities:
    """Find communities of high modularity in the undirected view. A higher resolution gives smaller ones.

    Parameters
    ----------
    graph : Graph
        The network.
    resolution : float, default 1.0
        Higher values give smaller communities.
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge counts as a stronger tie.

    Returns
    -------
    Communities
        The communities, their modularity, and each level.

    References
    ----------
    Blondel, Guillaume, Lambiotte and Lefebvre (2008). Fast unfolding of communities in large networks.

    Examples
    --------
    >>> two_triangles = Graph("abcdef", [0, 1, 2, 3, 4, 5, 0], [1, 2, 0, 4, 5, 3, 3])
    >>> louvain(two_triangles).labels.tolist()
    [0, 0, 0, 1, 1, 1]
    """
    resolution = real_number("resolution", resolution)
    rng = np.random.default_rng(whole_number("seed", seed))
    adjacency = graph.strength_adjacency(weighted, "Louvain")
    adjacency = adjacency._replace(weights=adjacency.weights_unless_ones())  # so that they are checked once
    community, found = best_partition(adjacency, resolution, rng)
    nested = [_split_by_community(level, community) for level in found[:-1]]
    ordered = (number_in_order(level.astype(np.uint32), 2 * graph.n) for level in (*nested, community))
    levels = [graph.series(by_size(level), "community") for level in ordered]
    return Communities(levels[-1], partition_modularity(adjacency, community, resolution), levels)
