"""When things happen: by the hour and the weekday, in bursts, and for how long."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from nodelens.algorithms import progress
from nodelens.algorithms.arrays import Array, kernel
from nodelens.algorithms.errors import InputError, real_number, whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.temporal.snapshots import edges_in_time
from nodelens.algorithms.temporal.steps import DAY, HOUR

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def rhythm(graph: Graph, utc_offset: float = 0) -> pd.DataFrame:
    """How many records start on each weekday, in each hour from 0 to 23. ``utc_offset`` is in hours.

    Parameters
    ----------
    graph : Graph
        The network.
    utc_offset : float, default 0
        The hours by which local time is ahead of UTC.

    Returns
    -------
    DataFrame
        A row a weekday, and a column an hour.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> int(alg.rhythm(alg.school_day()).loc["Mon", 9])
    400
    """
    if not graph.timeline.has_dates:
        raise InputError("This graph's times are numbers, which have no weekday or hour.")
    starts = graph.timeline.chronology.starts
    local = starts[np.isfinite(starts)] + HOUR * real_number("utc_offset", utc_offset, -12, 14)
    hours = ((local + 3 * DAY) // HOUR % 168).astype(int)  # 1970 began on a Thursday
    return pd.DataFrame(np.bincount(hours, minlength=168).reshape(7, 24), pd.Index(WEEKDAYS, name="weekday"))


@kernel
def _burstiness(edges: Array, starts: Array, sources: Array, targets: Array, n: int) -> Array:
    last, gaps, mean, squares = np.full(n, np.nan), np.zeros(n), np.zeros(n), np.zeros(n)
    for record, edge in enumerate(edges):
        for end in range(1 + (sources[edge] != targets[edge])):
            node = targets[edge] if end else sources[edge]
            gap, last[node] = starts[record] - last[node], starts[record]
            if np.isfinite(gap):  # by Welford's updates
                gaps[node] += 1
                away = gap - mean[node]
                mean[node] += away / gaps[node]
                squares[node] += away * (gap - mean[node])
    spread = np.sqrt(squares / gaps)
    return np.where(gaps >= 2, (spread - mean) / (spread + mean), np.nan)


def _of_nodes(graph: Graph, edges: Array) -> Array:
    return _burstiness(edges, graph.timeline.chronology.starts, graph.sources, graph.targets, graph.n)


def burstiness(graph: Graph) -> pd.Series:
    """(σ − μ) / (σ + μ) of the gaps between a node's records (Goh and Barabási 2008).

    It is −1 for clockwork, about 0 for chance, and near 1 for bursts. It needs three records, not all at
    once.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Series
        By id.

    References
    ----------
    Goh and Barabási (2008). Burstiness and memory in complex systems.

    Examples
    --------
    >>> burstiness(Graph("ab", [0] * 3, [1] * 3, pd.DataFrame({"time": [1, 2, 3]}))).tolist()
    [-1.0, -1.0]
    """
    return graph.series(_of_nodes(graph, edges_in_time(graph)), "burstiness")


def _lifetimes(graph: Graph, edges: Array) -> Array:
    _, starts, ends = graph.timeline.chronology
    first, last = np.full(len(graph.sources), np.inf), np.full(len(graph.sources), -np.inf)
    np.minimum.at(first, edges, starts)
    np.maximum.at(last, edges, ends)
    with np.errstate(invalid="ignore"):
        return np.where(np.isfinite(last - first), last - first, np.nan) / (
            DAY if graph.timeline.has_dates else 1
        )


def tie_durations(graph: Graph) -> pd.Series:
    """From each edge's first record to the end of its last, in the order of ``graph.edges``.

    It is in days, or in the times' own numbers. An edge with an open start or end has none.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Series
        A number for each edge.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> len(alg.tie_durations(alg.school_day())) == alg.school_day().m
    True
    """
    return pd.Series(_lifetimes(graph, edges_in_time(graph)), name="duration")


def timing_against_shuffled(graph: Graph, shuffles: int = 20, seed: int = 0) -> dict[str, Comparison]:
    """The nodes' mean "burstiness", and the mean "duration" of ties, beside those under shuffled times.

    A figure that the graph has no value of is left out.

    Parameters
    ----------
    graph : Graph
        The network.
    shuffles : int, default 20
        How many shuffles to set it beside.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    dict[str, Comparison]
        Each figure beside chance, by name.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> list(alg.timing_against_shuffled(alg.school_day()))
    ['burstiness', 'duration']
    """
    edges, rng = edges_in_time(graph), np.random.default_rng(whole_number("seed", seed))
    measures: dict[str, Callable[[Graph, Array], Array]] = {"burstiness": _of_nodes, "duration": _lifetimes}
    rows = []
    for draw in range(1 + whole_number("shuffles", shuffles, 2, 10_000)):
        progress.report(draw / (1 + shuffles))
        dealt = rng.permutation(edges) if draw else edges
        rows.append({name: pd.Series(measure(graph, dealt)).mean() for name, measure in measures.items()})
    table = pd.DataFrame(rows).dropna(axis=1)
    return {name: Comparison.with_draws(values[0], values[1:]) for name, values in table.items()}
