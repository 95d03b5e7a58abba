"""Paths that respect time: each step is strictly later than the one before."""

import heapq
from collections.abc import Hashable

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.core.windows import TimeLike
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.temporal.steps import main_span


@kernel
def _in_one_pass(
    rows: Array, starts: Array, sources: Array, targets: Array, directed: bool, reached: Array, teller: Array
) -> None:
    for place, row in enumerate(rows):
        time = starts[place]
        tail = np.uint32(sources[row])
        head = np.uint32(targets[row])
        if reached[tail] < time < reached[head]:
            reached[head], teller[head] = time, tail
        elif not directed and reached[head] < time < reached[tail]:
            reached[tail], teller[tail] = time, head


@kernel
def _nearest_first(
    first: Array, heads: Array, starts: Array, ends: Array, source: int, reached: Array, teller: Array
) -> None:
    """Fill in ``reached`` and ``teller`` by Dijkstra's search.

    One pass won't do, since a record that lasts can be taken long after its start.
    """
    waiting = [(reached[source], np.int64(source))]
    while waiting:
        time, node = heapq.heappop(waiting)
        for arc in range(first[node], first[node + 1] if time == reached[node] else 0):
            arrival = max(starts[arc], time)
            head = heads[arc]
            if ends[arc] > time and arrival < reached[head]:
                reached[head], teller[head] = arrival, node
                heapq.heappush(waiting, (arrival, np.int64(head)))


def _spread(graph: Graph, source: Hashable, start: TimeLike | None) -> tuple[Array, Array]:
    """Return the tick at which each node is reached, and by whom."""
    graph.roles.check_own_times("Following news through time")
    rows, starts, ends = graph.timeline.chronology
    records = graph.record_arrays
    [origin] = graph.positions([source])
    if start is None:
        start = (graph.timeline.span or main_span(graph))[0]
    begin = graph.timeline.tick(start)
    reached = np.full(graph.n, np.inf)
    teller = np.full(graph.n, -1, np.int32)
    reached[origin] = np.nextafter(begin, -np.inf)  # so that a record at the very start can be taken
    if ends is starts:
        first = np.searchsorted(starts, begin)
        _in_one_pass(rows[first:], starts[first:], *records[:2], graph.directed, reached, teller)
    else:
        tails = records.sources[rows]
        heads = records.targets[rows]
        if not graph.directed:
            tails, heads, starts, ends = (
                np.r_[tails, heads],
                np.r_[heads, tails],
                np.r_[starts, starts],
                np.r_[ends, ends],
            )
        order = np.argsort(tails, kind="stable")
        firsts = np.searchsorted(tails[order], np.arange(graph.n + 1))
        _nearest_first(
            firsts, heads[order], np.maximum(starts[order], begin), ends[order], int(origin), reached, teller
        )
    reached[origin] = begin
    return reached, teller


def earliest_arrival(graph: Graph, source: Hashable, start: TimeLike | None = None) -> pd.Series:
    """Return when each node could first have heard from ``source``, by id, and NA if never.

    The source knows from ``start`` on, by default the graph's first time, and that is its own value. Arrows
    are followed. A record that lasts can be taken at any moment of its life.

    Parameters
    ----------
    graph : Graph
        The network.
    source : object
        The id of the node to start from.
    start : object, optional
        When the source learns it. By default at the first time.

    Returns
    -------
    Series
        By id.

    References
    ----------
    Holme and Saramäki (2012). Temporal networks.

    Examples
    --------
    >>> g = Graph("abc", [0, 1], [1, 2], pd.DataFrame({"time": [5, 3]}))
    >>> earliest_arrival(g, "a").tolist(), earliest_arrival(g, "c").tolist()
    ([3.0, 5.0, nan], [5.0, 3.0, 3.0])
    """
    return graph.series(graph.timeline.moments(_spread(graph, source, start)[0]).array, "arrival")


def arrival_tree(graph: Graph, source: Hashable, start: TimeLike | None = None) -> pd.DataFrame:
    """Return the nodes that are reached, in order: their ``arrival``, and whom they heard it ``from``.

    Parameters
    ----------
    graph : Graph
        The network.
    source : object
        The id of the node to start from.
    start : object, optional
        When the source learns it. By default at the first time.

    Returns
    -------
    DataFrame
        A row for each node that is reached.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> len(alg.arrival_tree(alg.school_day(order="backward"), "A1"))
    40
    """
    reached, teller = _spread(graph, source, start)
    order = np.lexsort((teller >= 0, reached))[: np.count_nonzero(np.isfinite(reached))]
    columns = {
        "arrival": graph.timeline.moments(reached[order]).array,
        "from": graph.ids.array.take(teller[order], allow_fill=True),
    }
    return pd.DataFrame(columns, graph.ids[order])
