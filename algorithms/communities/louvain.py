"""Louvain's method (Blondel, Guillaume, Lambiotte and Lefebvre 2008)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nodelens.algorithms import progress
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array, kernel
from nodelens.algorithms.communities.quality import partition_modularity
from nodelens.algorithms.errors import real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.measure import SEED, WEIGHTS_AS_STRENGTHS, Measure, Parameter
from nodelens.algorithms.structure.components import number_by_size

NO_LOG = np.empty((0, 2), np.uint32)
_LOGGED_A_NODE = 8


@kernel
def move_nodes(
    starts: Array,
    neighbours: Array,
    weights: Array,
    strength: Array,
    penalty: float,
    order: Array,
    community: Array,
    log: Array = NO_LOG,
) -> int:
    """Move nodes to their best neighbouring community, and return how many moved.

    After the first round, a node is visited again only if a neighbour has moved. ``log`` gets a row of
    node and community for each move, while it has room.
    """
    n = len(order)
    volume, pull = np.zeros(n), np.zeros(n)
    for node in range(n):
        volume[community[node]] += strength[node]
    queue, queued, nearby = order.copy(), np.ones(n, np.bool_), np.empty(n + 1, np.uint32)
    head, waiting, moves = 0, n, 0
    while waiting:
        node = queue[head]
        head = head + 1 if head + 1 < n else 0
        waiting -= 1
        queued[node] = False
        first, last = np.uint32(starts[node]), np.uint32(starts[node + 1])
        count = 0
        for edge in range(first, last):
            other = community[np.uint32(neighbours[edge])]
            nearby[count] = other
            count += pull[other] == 0
            pull[other] += weights[edge]

        home = best = community[node]
        cost = penalty * strength[node]
        # Staying wins ties and rounding errors, or a node could move back and forth for ever.
        best_gain = pull[home] - cost * (volume[home] - strength[node]) + 1e-10 * strength[node]
        for other in nearby[:count]:
            gain = pull[other] - cost * volume[other]
            pull[other] = 0
            if gain > best_gain:
                best, best_gain = other, gain
        if best == home:
            continue
        volume[home] -= strength[node]
        volume[best] += strength[node]
        community[node] = best
        if moves < len(log):
            log[moves, 0], log[moves, 1] = node, best
        moves += 1
        for edge in range(first, last):
            other = np.uint32(neighbours[edge])
            if not queued[other] and community[other] != best:
                queued[other] = True
                queue[head + waiting - n if head + waiting >= n else head + waiting] = other
                waiting += 1
    return moves


@kernel
def collapse(
    starts: Array, neighbours: Array, weights: Array, group: Array, members: Array
) -> tuple[Array, Array, Array]:
    """The graph of the groups, without loops. ``members`` lists the nodes in order of their group."""
    groups = group[members[-1]] + 1
    new_starts, slot = np.zeros(groups + 1, np.int32), np.full(groups, -1, np.int32)
    new_neighbours, new_weights = np.empty_like(neighbours), np.empty_like(weights)
    filled = 0
    for node in members:
        own = group[node]
        for edge in range(starts[node], starts[node + 1]):
            other = group[neighbours[edge]]
            if other == own:
                continue
            if slot[other] < new_starts[own]:
                slot[other], new_neighbours[filled], new_weights[filled] = filled, other, 0
                filled += 1
            new_weights[slot[other]] += weights[edge]
        new_starts[own + 1] = filled
    return new_starts, new_neighbours[:filled].copy(), new_weights[:filled].copy()


def collapsed(adjacency: Adjacency, group: Array) -> Adjacency:
    return Adjacency(*collapse(*adjacency, group, np.argsort(group, kind="stable")))


def merge_levels(
    adjacency: Adjacency, resolution: float, rng: np.random.Generator, logs: list[Array] | None = None
) -> Iterator[tuple[Array, Adjacency]]:
    """For each level, the group of every node of the level before, and the graph of those groups.

    ``logs`` gets each level's moves.
    """
    strength = adjacency.strengths()
    penalty = resolution / (strength.sum() or 1)
    while adjacency.n:
        progress.report()
        community = np.arange(adjacency.n, dtype=np.uint32)
        order = rng.permutation(community)
        log = NO_LOG if logs is None else np.empty((_LOGGED_A_NODE * adjacency.n, 2), np.uint32)
        moves = move_nodes(*adjacency, strength, penalty, order, community, log)
        if not moves:
            return
        # The queue misses what a move changes for distant nodes. One more round catches most of it.
        progress.report()
        moves += move_nodes(*adjacency, strength, penalty, order, community, log[moves:])
        if logs is not None:
            logs.append(log[:moves])
        group = pd.factorize(community)[0].astype(np.int32)
        adjacency, strength = collapsed(adjacency, group), np.bincount(group, strength)
        yield group, adjacency


@dataclass(frozen=True)
class Communities:
    labels: pd.Series  # each node's community, numbered from 0 by falling size
    modularity: float  # at the resolution that was asked for
    levels: list[pd.Series]  # the labels after each level, each within the next; the last is ``labels``


def louvain(graph: Graph, resolution: float = 1.0, seed: int = 0, weighted: bool = True) -> Communities:
    """Communities of high modularity in the undirected view. A higher resolution gives smaller ones.

    >>> two_triangles = Graph("abcdef", [0, 1, 2, 3, 4, 5, 0], [1, 2, 0, 4, 5, 3, 3])
    >>> louvain(two_triangles).labels.tolist()
    [0, 0, 0, 1, 1, 1]
    """
    resolution = real_number("resolution", resolution)
    rng = np.random.default_rng(whole_number("seed", seed))
    adjacency = graph.strength_adjacency(weighted, "Louvain")
    community = np.arange(graph.n, dtype=np.int32)
    found = []
    for group, _ in merge_levels(adjacency, resolution, rng):
        community = group[community]
        found.append(community)
    if len(found) > 1:
        # A node that joined the wrong group early was carried along with it. Let each move once more.
        strength, community = adjacency.strengths(), community.astype(np.uint32)
        order = rng.permutation(graph.n).astype(np.uint32)
        move_nodes(*adjacency, strength, resolution / strength.sum(), order, community, NO_LOG)
        community = community.astype(np.int32)
    nested = [level.astype(np.int64) << 32 | community for level in found[:-1]]
    levels = [graph.series(number_by_size(level), "community") for level in (*nested, community)]
    return Communities(levels[-1], partition_modularity(adjacency, community, resolution), levels)


MEASURE = Measure(
    "community",
    "Louvain",
    "Groups with more links inside than chance would give them.",
    "Q = 1/2m · Σᵢⱼ (Wᵢⱼ − γ dᵢ dⱼ / 2m) over pairs in the same community",
    louvain,
    (
        Parameter(
            "resolution", "Resolution, γ", 1.0, "Higher values find smaller communities.", (0.1, 5, 0.1)
        ),
        SEED,
        WEIGHTS_AS_STRENGTHS,
    ),
)
