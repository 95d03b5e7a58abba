"""A graph's figures window by window, and beside those that shuffled times give."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.communities.louvain import best_partition
from nodelens.algorithms.communities.quality import partition_modularity
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.core.windows import TimeLike
from nodelens.algorithms.errors import one_of, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.row_shuffles import rows_in_time
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, spans
from nodelens.algorithms.structure.clustering import count_triangles, orient_by_degree
from nodelens.algorithms.structure.components import flood
from nodelens.algorithms.temporal.steps import Step, places_alive, window_bounds, window_table
from nodelens.algorithms.temporal.summed_rows import Places, counts_in_time, dealing_rows

FIGURES = ("nodes", "edges", "records", "density", "components", "clustering", "reciprocity", "modularity")
_RECORDS_A_CHUNK = 100_000
EdgesAt = Callable[[Places], Array]


@kernel
def _window(
    edges: Array, sources: Array, targets: Array, has_edge: Array, place: Array
) -> tuple[Array, Array, Array, Array]:
    """Return a window's nodes in order, its distinct edges that aren't loops, and its undirected rows.

    ``has_edge`` and ``place`` are all 0, and are left so. Nothing takes time in the size of the whole graph.
    """
    distinct = np.empty(len(edges), np.int32)
    nodes = np.empty(min(2 * len(edges), len(place)), np.int32)
    m = n = 0
    for edge in edges:
        if not has_edge[edge]:
            has_edge[edge], distinct[m], m = True, edge, m + 1
            for node in (sources[edge], targets[edge]):
                if not place[node]:
                    place[node], nodes[n], n = 1, node, n + 1
    nodes = np.flatnonzero(place).astype(np.int32) if 16 * n > len(place) else np.sort(nodes[:n])
    for number in range(n):
        place[nodes[number]] = number
    tails = np.empty(m, np.int32)
    heads = np.empty(m, np.int32)
    starts = np.zeros(n + 1, np.int32)
    links = 0
    for edge in distinct[:m]:
        has_edge[edge], tail, head = False, place[sources[edge]], place[targets[edge]]
        if tail != head:
            distinct[links], tails[links], heads[links], links = edge, tail, head, links + 1
            starts[tail + 1] += 1
            starts[head + 1] += 1
    for number in range(n):
        place[nodes[number]] = 0
        starts[number + 1] += starts[number]

    # Filled twice: the second pass leaves each row in order, where an arc and its reverse lie side by side.
    unsorted = np.empty(2 * links, np.int32)
    filled = starts.copy()
    for link in range(links):
        unsorted[filled[tails[link]]], unsorted[filled[heads[link]]] = heads[link], tails[link]
        filled[tails[link]] += 1
        filled[heads[link]] += 1
    neighbours = np.empty(2 * links, np.int32)
    filled = starts.copy()
    for node in range(n):
        for other in unsorted[starts[node] : starts[node + 1]]:
            if filled[other] == starts[other] or neighbours[filled[other] - 1] != node:
                neighbours[filled[other]] = node
                filled[other] += 1
    kept = 0
    for node in range(n):
        first = starts[node]
        starts[node] = kept
        for entry in range(first, filled[node]):
            neighbours[kept], kept = neighbours[entry], kept + 1
    starts[n] = kept
    return nodes, distinct[:links], starts, neighbours[:kept]


class Window(NamedTuple):
    nodes: Array  # their positions in the graph
    edges: Array  # their rows in it, without self-loops
    records: int  # in a summed log, the rows for which they stand
    adjacency: Adjacency  # undirected and unweighted, among ``nodes``


def windows_of(graph: Graph, lows: Array, highs: Array) -> Iterator[Window]:
    """Yield the window from each of ``lows`` up to each of ``highs``."""
    return _windows(graph, lows, highs, edges_in_time(graph).__getitem__, counts_in_time(graph))


def _windows(graph: Graph, lows: Array, highs: Array, edges_at: EdgesAt, counts: Array) -> Iterator[Window]:
    has_edge = np.zeros(len(graph.sources), bool)
    place = np.zeros(graph.n, np.int32)
    for low, high in zip(lows, highs, strict=True):
        alive = places_alive(graph, low, high)
        edges = edges_at(alive)
        nodes, links, starts, neighbours = _window(edges, graph.sources, graph.targets, has_edge, place)
        adjacency = Adjacency(starts, neighbours, np.ones(len(neighbours)))
        yield Window(nodes, links, int(counts[alive].sum()), adjacency)


def edges_in_time(graph: Graph) -> Array:
    return graph.edge_of_record[graph.timeline.chronology.rows].astype(np.int32, copy=False)


def _figure(name: str, window: Window, directed: bool, seed: int) -> float:
    adjacency = window.adjacency
    n = len(window.nodes)
    m = len(window.edges)
    match name:
        case "nodes" | "edges" | "records":
            return {"nodes": n, "edges": m, "records": window.records}[name]
        case "components":
            return int(flood(*adjacency[:2]).max(initial=-1)) + 1
        case "density" if n:
            return m * (2 - directed) / max(n * (n - 1), 1)
        case "clustering" if n:
            degrees = adjacency.degrees().astype(np.int64)
            triangles = count_triangles(*orient_by_degree(*adjacency[:2]), 0, 1)
            return float((triangles / np.maximum(degrees * (degrees - 1) // 2, 1)).mean())
        case "reciprocity" if directed and m:
            return (2 * m - len(adjacency.neighbours)) / m
        case "modularity" if m:
            return partition_modularity(
                adjacency, best_partition(adjacency, 1, np.random.default_rng(seed))[0], 1
            )
    return np.nan


def _measured(
    graph: Graph, lows: Array, highs: Array, edges_at: EdgesAt, figures: list[str], seed: int
) -> Array:
    counts = counts_in_time(graph)

    def measure(part: tuple[int, int]) -> list[list[float]]:
        windows = _windows(graph, lows[slice(*part)], highs[slice(*part)], edges_at, counts)
        return [[_figure(name, window, graph.directed, seed) for name in figures] for window in windows]

    is_cumulative = lows[0] == lows[-1]
    passes = len(lows) // 2 if is_cumulative else 1
    chunks = 1 + len(counts) * passes // _RECORDS_A_CHUNK
    parts = map_chunks(measure, spans(len(lows), -(-len(lows) // chunks)))
    return np.array([row for rows in parts for row in rows], float)


def _shuffled(graph: Graph, edges: Array, rng: np.random.Generator) -> tuple[Graph, EdgesAt]:
    """Return a graph whose chronology to go by, and the edges that its records have under shuffled times."""
    if graph.roles.step:
        return graph, dealing_rows(edges, counts_in_time(graph), int(rng.integers(2**31)))
    if rows_in_time(graph) is None:
        return graph, rng.permutation(edges).__getitem__
    log = shuffled_times(graph, int(rng.integers(2**31)))
    return log, edges_in_time(log).__getitem__


def snapshots(
    graph: Graph,
    every: Step | None = None,
    *,
    start: TimeLike | None = None,
    end: TimeLike | None = None,
    cumulative: bool = False,
    figures: tuple[str, ...] | list[str] = FIGURES,
    shuffles: int = 0,
    seed: int = 0,
) -> pd.DataFrame:
    """Return a row for each window [start, end), with the figures of ``graph.between(start, end)``.

    ``every`` is such as "30min", "7D", "1W", "1M" or "1Y", or a number where the times are numbers. With
    ``cumulative``, every window starts with the first. Weights are ignored. ``clustering`` is the mean of the
    local coefficients, and ``modularity`` is that of Louvain's partition. A figure that a window lacks is
    NaN.

    With ``shuffles``, the times are dealt out to the records anew so many times, and each figure also gets
    the columns "NAME shuffled" and "NAME sd". In a summed log, it is the rows that are counted and dealt out.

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
    cumulative : bool, default False
        Whether every window starts with the first.
    figures : tuple[str, ...] or list[str], optional
        Those to measure.
    shuffles : int, default 0
        How many shuffles to set it beside.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a window.

    Examples
    --------
    >>> g = Graph("abc", [0, 0, 1], [1, 1, 2], pd.DataFrame({"time": [1998, 2004, 2005]}))
    >>> snapshots(g, every=5)[["start", "nodes", "edges"]].to_numpy().tolist()
    [[1995.0, 2.0, 1.0], [2000.0, 2.0, 1.0], [2005.0, 2.0, 1.0]]
    """
    if isinstance(figures, str):
        figures = [figures]
    figures = [one_of("A figure", name, FIGURES) for name in figures]
    shuffles = whole_number("shuffles", shuffles, 0, 10_000)
    seed = whole_number("seed", seed)
    bounds = window_bounds(graph, every, start, end)
    edges = edges_in_time(graph)
    lows = np.full(len(bounds) - 1, bounds[0]) if cumulative else bounds[:-1]
    highs = bounds[1:]
    rng = np.random.default_rng(seed)
    tables = []
    for draw in range(1 + shuffles):
        with progress.part(draw, 1 + shuffles):
            log, edges_at = _shuffled(graph, edges, rng) if draw else (graph, edges.__getitem__)
            tables.append(_measured(log, lows, highs, edges_at, figures, seed))
    table = window_table(graph, bounds, cumulative)
    columns: dict[str, Array] = {}
    for place, name in enumerate(figures):
        is_count = name in ("nodes", "edges", "records", "components")
        dtype = int if is_count else float
        columns[name] = tables[0][:, place].astype(dtype)
        if shuffles:
            drawn = pd.DataFrame([one[:, place] for one in tables[1:]])
            columns |= {f"{name} shuffled": drawn.mean().to_numpy(), f"{name} sd": drawn.std().to_numpy()}
    return pd.concat([table, pd.DataFrame(columns)], axis=1)


def shuffled_times(graph: Graph, seed: int = 0) -> Graph:
    """Return a graph of the same records, with their times dealt out anew.

    The merged graph and the activity stay the same. In a network that was made from rows, such as papers, a
    row's records get their new time together. It is then the number of rows at each time that stays.

    Parameters
    ----------
    graph : Graph
        The network.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Graph
        The graph with other times.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.shuffled_times(alg.school_day()).m == alg.school_day().m
    True
    """
    graph.roles.check_own_times("Shuffling the times")
    rows = graph.timeline.chronology.rows
    records = graph.record_arrays
    order = np.arange(len(records.sources))
    rng = np.random.default_rng(whole_number("seed", seed))
    made_from = rows_in_time(graph)
    if made_from is None:
        order[rows] = rng.permutation(rows)
    else:
        first_records = rows[np.unique(made_from, return_index=True)[1]]
        order[rows] = rng.permutation(first_records)[made_from]
    times = {
        name: records.data[name].array.take(order) for name in (graph.roles.time, graph.roles.end) if name
    }
    return graph.with_records(graph.nodes, records._replace(data=records.data.assign(**times)))
