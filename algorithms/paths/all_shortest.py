"""Every shortest path between two nodes, by a search from both ends."""

import warnings
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice

import numpy as np

from nodelens.algorithms import limits
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress

_UNSEEN = -1
_AVOIDED = -2
STOPPED = (
    f"There are more than {limits.SHORTEST_PATHS:,} shortest paths, which is the limit. These are the first."
)


class Paths(list[list[str]]):
    """Paths as lists of ids. ``is_complete`` is False if there are more than the limit."""

    is_complete = True


class _Search:
    """A breadth-first search from one end, a layer at a time."""

    def __init__(self, onward: Adjacency, back: Adjacency, start: int, avoided: Array) -> None:
        self._onward = onward
        self._back = back
        self.depths = np.full(onward.n, _UNSEEN, np.int32)
        self.depths[avoided] = _AVOIDED
        self.depths[start] = 0
        self.layer = np.array([start])
        self._depth = 0

    def next_cost(self) -> int:
        """Return how many edges lead out of the last layer."""
        return int((self._onward.starts[self.layer + 1] - self._onward.starts[self.layer]).sum())

    def grow(self) -> None:
        firsts = self._onward.starts[self.layer]
        counts = self._onward.starts[self.layer + 1] - firsts
        places = np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
        reached = self._onward.neighbours[places]
        self.layer = np.unique(reached[self.depths[reached] == _UNSEEN])
        self._depth += 1
        self.depths[self.layer] = self._depth

    def ways_back(self, node: int) -> Iterator[list[int]]:
        """Yield each shortest way from a node to the start. A stack, since a path may be very long."""
        path: list[int] = []
        waiting = [node]
        while waiting:
            last = waiting.pop()
            del path[self.depths[node] - self.depths[last] :]
            path.append(last)
            if self.depths[last] == 0:
                yield list(path)
            else:
                around = self._back.around(last)
                waiting += around[self.depths[around] == self.depths[last] - 1][::-1].tolist()


def _paths(graph: Graph, source: int, target: int, directed: bool, avoided: Array) -> Iterator[list[int]]:
    out = graph.adjacency("out" if directed else "both")
    into = graph.adjacency("in" if directed else "both")
    ahead = _Search(out, into, source, avoided)
    behind = _Search(into, out, target, avoided)
    middles = np.array([source] if source == target else [], int)
    while not len(middles) and len(ahead.layer) and len(behind.layer):
        progress.report()
        growing, other = sorted((ahead, behind), key=_Search.next_cost)
        growing.grow()
        middles = growing.layer[other.depths[growing.layer] >= 0]
    for middle in middles.tolist():
        for first_half in ahead.ways_back(middle):
            for second_half in behind.ways_back(middle):
                yield first_half[::-1] + second_half[1:]


def paths_between(
    graph: Graph, source: int, target: int, directed: bool, avoided: Array
) -> tuple[list[list[int]], bool]:
    """Return the shortest paths as positions, up to the limit, and whether those are all."""
    avoided = avoided[(avoided != source) & (avoided != target)]
    found = list(islice(_paths(graph, source, target, directed, avoided), limits.SHORTEST_PATHS + 1))
    return found[: limits.SHORTEST_PATHS], len(found) <= limits.SHORTEST_PATHS


def shortest_paths(
    graph: Graph,
    source: Hashable,
    target: Hashable,
    directed: bool | None = None,
    avoid: Iterable[Hashable] = (),
) -> Paths:
    """Return every path with the fewest hops between two nodes, each as a list of ids.

    Of more than 1,000, it returns the first, warns, and sets the list's ``is_complete`` to False.

    Parameters
    ----------
    graph : Graph
        The network.
    source : id
        Where the paths start.
    target : id
        Where they end.
    directed : bool, optional
        Whether to follow the arrows. By default they are followed, unless the graph has several types of
        node: there an arrow only says which table refers to which.
    avoid : list of ids, optional
        Nodes that no path may pass through, such as hubs.

    Returns
    -------
    list[list[str]]
        The paths, and none if the target can't be reached.

    Examples
    --------
    >>> shortest_paths(Graph("abcd", [0, 0, 1, 2], [1, 2, 3, 3]), "a", "d")
    [['a', 'b', 'd'], ['a', 'c', 'd']]
    """
    first, last = graph.positions([source, target]).tolist()
    if directed is None:
        directed = graph.node_types is None
    found, is_complete = paths_between(graph, first, last, directed, graph.positions(avoid))
    paths = Paths()
    if found:
        kept = np.array(found)
        paths += graph.ids.array.take(kept.ravel()).to_numpy().reshape(kept.shape).tolist()
    paths.is_complete = is_complete
    if not paths.is_complete:
        warnings.warn(STOPPED, stacklevel=3)
    return paths
