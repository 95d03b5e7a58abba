"""Louvain's two phases, as states to play."""

from typing import NamedTuple

import numpy as np

from nodelens.algorithms.communities.louvain import louvain, merge_levels
from nodelens.algorithms.communities.quality import partition_modularity
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress


class State(NamedTuple):
    level: int
    phase: str  # "start", "move", "collapse" or "result"
    moves: int  # so far at this level
    community: Array  # for each node, the position of the node that founded its community
    modularity: float


def record_louvain(
    graph: Graph, resolution: float = 1.0, seed: int = 0, weighted: bool = True, most: int = 30
) -> list[State]:
    """Return the states that ``louvain`` goes through.

    The last is the result, and its communities are numbered as ``louvain`` numbers them.

    Parameters
    ----------
    graph : Graph
        The network.
    resolution : float, default 1.0
        A higher one gives smaller communities.
    seed : int, default 0
        The same seed gives the same result.
    weighted : bool, default True
        Whether a heavier edge is a stronger tie.
    most : int, default 30
        The most states that are kept of each level's moves.

    Returns
    -------
    list[State]
        The communities after each of those moves.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> states = alg.record_louvain(alg.example("karate"))
    """
    result = louvain(graph, resolution, seed, weighted)
    adjacency = graph.strength_adjacency(weighted, "Louvain")

    def state(level: int, phase: str, moves: int, community: Array) -> State:
        progress.report()
        return State(level, phase, moves, community, partition_modularity(adjacency, community, resolution))

    logs: list[Array] = []
    unit = founder = np.arange(
        graph.n, dtype=np.int32
    )  # each node's node at this level, and that one's founder
    states = [state(1, "start", 0, founder)]
    for level, (group, _) in enumerate(
        merge_levels(adjacency, resolution, np.random.default_rng(seed), logs), 1
    ):
        log = logs[-1]
        joined = np.arange(len(group))
        done = 0
        for moves in np.unique(np.linspace(0, len(log), most + 1)[1:].round().astype(int).clip(1)):
            movers, latest = np.unique(log[done:moves, 0][::-1], return_index=True)
            joined[movers], done = log[done:moves, 1][::-1][latest], int(moves)
            states.append(state(level, "move", done, founder[joined][unit]))
        kept = joined[np.unique(group, return_index=True)[1]]
        if len(np.unique(kept)) < len(kept):  # the log ran out of room before the moves ended
            kept = np.unique(group, return_index=True)[1]
        unit = group[unit]
        founder = founder[kept]
        states.append(state(level, "collapse", done, founder[unit]))
    return [*states, state(states[-1].level, "result", 0, result.labels.to_numpy())]
