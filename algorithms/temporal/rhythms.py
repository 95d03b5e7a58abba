"""When things happen: by the hour and the weekday, in bursts, and for how long."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.errors import InputError, real_number, whole_number
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.temporal.snapshots import edges_in_time
from nodelens.algorithms.temporal.steps import DAY
from nodelens.algorithms.times.zones import OFFSETS

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def _local_times(graph: Graph, utc_offset: float | None) -> pd.Series:
    """Return what the clock showed when each record began."""
    data = graph.record_arrays.data
    given = data[graph.roles.time]
    in_utc = graph.timeline.times.dt.tz_localize(None)
    if utc_offset is not None:
        return in_utc + pd.Timedelta(hours=real_number("utc_offset", utc_offset, -12, 14))
    if _has_offsets(graph):
        return in_utc + pd.to_timedelta(data[OFFSETS].astype(float).fillna(0), unit="h")
    return given.dt.tz_localize(None) if given.dtype.kind == "M" else in_utc


def _has_offsets(graph: Graph) -> bool:
    offsets = graph.record_arrays.data.get(OFFSETS)
    return offsets is not None and offsets.dtype.kind in "iuf" and not (offsets.abs() > 24).any()


def usual_offset(graph: Graph) -> float:
    """Return the hours by which the clock of most records is ahead of UTC."""
    ahead = _local_times(graph, None) - graph.timeline.times.dt.tz_localize(None)
    return float((ahead / pd.Timedelta(hours=1)).mode().get(0, 0))


def clock_of(graph: Graph) -> str:
    """Return the name of the clock on which ``rhythm`` reads the hours."""
    if _has_offsets(graph):
        return "each record's own time zone"
    zone = getattr(graph.record_arrays.data[graph.roles.time].dtype, "tz", None)
    if str(zone or "UTC") == "UTC":
        return "UTC, or the file's own clock if it names no zone"
    return str(zone)


def rhythm(graph: Graph, utc_offset: float | None = None) -> pd.DataFrame:
    """Return how many records start on each weekday, in each hour from 0 to 23, in the log's own time zone.

    Times that count from a study's start have no weekdays. Their rows are "Day 1" to "Day 7" of each week.

    Parameters
    ----------
    graph : Graph
        The network.
    utc_offset : float, optional
        The hours by which another clock is ahead of UTC, to read the hours on that.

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
    graph.roles.check_own_times("The rhythm")
    if not graph.timeline.has_dates:
        raise InputError("This graph's times are numbers, which have no weekday or hour.")
    local = _local_times(graph, utc_offset).dropna()
    counts_from_a_start = len(local) > 0 and local.min().year == 1970 and local.dt.hour.any()
    if counts_from_a_start:
        days = (local - pd.Timestamp(0)).dt.days % 7
        names = pd.Index([f"Day {day}" for day in range(1, 8)], name="day")
    else:
        days = local.dt.day_of_week
        names = pd.Index(WEEKDAYS, name="weekday")
    return pd.DataFrame(np.bincount(24 * days + local.dt.hour, minlength=168).reshape(7, 24), names)


@kernel
def _burstiness(edges: Array, starts: Array, sources: Array, targets: Array, n: int) -> Array:
    last = np.full(n, np.nan)
    gaps = np.zeros(n)
    mean = np.zeros(n)
    squares = np.zeros(n)
    for record, edge in enumerate(edges):
        for end in range(1 + (sources[edge] != targets[edge])):
            node = targets[edge] if end else sources[edge]
            gap = starts[record] - last[node]
            last[node] = starts[record]
            if np.isfinite(gap):  # by Welford's updates
                gaps[node] += 1
                away = gap - mean[node]
                mean[node] += away / gaps[node]
                squares[node] += away * (gap - mean[node])
    spread = np.sqrt(squares / gaps)
    return np.where(gaps >= 2, (spread - mean) / (spread + mean), np.nan)


def _node_burstiness(graph: Graph, edges: Array) -> Array:
    graph.roles.check_own_times("Burstiness")
    return _burstiness(edges, graph.timeline.chronology.starts, graph.sources, graph.targets, graph.n)


def burstiness(graph: Graph) -> pd.Series:
    """Return (σ − μ) / (σ + μ) of the gaps between each node's records (Goh and Barabási 2008).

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
    return graph.series(_node_burstiness(graph, edges_in_time(graph)), "burstiness")


def _lifetimes(graph: Graph, edges: Array) -> Array:
    graph.roles.check_own_times("A tie's duration")
    _, starts, ends = graph.timeline.chronology
    first = np.full(len(graph.sources), np.inf)
    last = np.full(len(graph.sources), -np.inf)
    np.minimum.at(first, edges, starts)
    np.maximum.at(last, edges, ends)
    unit = DAY if graph.timeline.has_dates else 1
    with np.errstate(invalid="ignore"):
        return np.where(np.isfinite(last - first), last - first, np.nan) / unit


def tie_durations(graph: Graph) -> pd.Series:
    """Return the time from each edge's first record to the end of its last, in ``graph.edges`` order.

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
    """Return the nodes' mean "burstiness" and the ties' mean "duration", beside those of shuffled times.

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
    edges = edges_in_time(graph)
    rng = np.random.default_rng(whole_number("seed", seed))
    measures: dict[str, Callable[[Graph, Array], Array]] = {
        "burstiness": _node_burstiness,
        "duration": _lifetimes,
    }
    rows = []
    for draw in range(1 + whole_number("shuffles", shuffles, 2, 10_000)):
        progress.report(draw / (1 + shuffles))
        dealt = rng.permutation(edges) if draw else edges
        rows.append({name: pd.Series(measure(graph, dealt)).mean() for name, measure in measures.items()})
    table = pd.DataFrame(rows).dropna(axis=1)
    return {name: Comparison.with_draws(values[0], values[1:]) for name, values in table.items()}
