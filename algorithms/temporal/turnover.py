"""What came, went and stayed between two graphs, and the moments at which unusually much did."""

import numpy as np
import pandas as pd
from scipy import special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.core.same_nodes import ids_as_in
from nodelens.algorithms.core.tables import is_among
from nodelens.algorithms.core.windows import TimeLike
from nodelens.algorithms.evidence import DOUBTFUL
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.models.row_shuffles import rows_in_time
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.temporal.snapshots import edges_in_time, windows_of
from nodelens.algorithms.temporal.steps import Step, places_alive, window_bounds
from nodelens.algorithms.temporal.summed_rows import counts_in_time

CHANGES = ("stayed", "came", "went")
_LEAST_EXPECTED = 5  # edges: with fewer, a boundary says nothing


def _changes(before: Array, after: Array) -> Array:
    return np.array(CHANGES)[np.select([before & after, after], [0, 1], 2)]


def compare_graphs(before: Graph, after: Graph) -> Graph:
    """Return all the nodes and edges of both graphs, matched by id, each with a ``change``.

    That is "came", "went" or "stayed". Edges also have a ``weight before`` and a ``weight after``. Arrows
    count only if both graphs have them. Where both are counted from rows, as keyword maps are, an id's letter
    case doesn't count.

    Parameters
    ----------
    before : Graph
        The earlier graph.
    after : Graph
        The later one.

    Returns
    -------
    Graph
        Their union.

    Examples
    --------
    >>> compare_graphs(Graph("abc", [0, 1], [1, 2]), Graph("bcd", [0, 1], [1, 2])).edges["change"].tolist()
    ['went', 'stayed', 'came']
    """
    earlier_ids = ids_as_in(after, before)
    ids = earlier_ids.append(after.ids.difference(earlier_ids, sort=False))
    directed = before.directed and after.directed
    weights = []
    for graph, own_ids in ((before, earlier_ids), (after, after.ids)):
        places = ids.get_indexer(own_ids).astype(np.int32)
        keys = Records(places[graph.sources], places[graph.targets], pd.DataFrame()).pair_keys(directed)
        weights.append(pd.Series(graph.weights).groupby(keys).sum())
    edges = pd.concat(weights, axis=1, keys=["weight before", "weight after"]).sort_index()
    edges.insert(0, "change", _changes(*edges.notna().to_numpy().T))
    nodes = pd.DataFrame({"change": _changes(is_among(ids, earlier_ids), is_among(ids, after.ids))}, ids)
    keys = edges.index.to_numpy(np.int64)
    return Graph(nodes, keys >> 32, keys & 0xFFFFFFFF, edges, directed=directed, name="What changed")


def change_points(
    graph: Graph, every: Step | None = None, *, start: TimeLike | None = None, end: TimeLike | None = None
) -> pd.DataFrame:
    """Return how many edges each window has ``kept`` of the last window that had any.

    There is a row for each window that has edges, but the first. ``shuffled`` is how many shuffled times
    would give, and ``usual`` is that times the median ratio of the two, so a busy or a quiet window is no
    change in itself. ``is_change`` marks a boundary at which clearly fewer are kept than is usual, allowing
    for how much the ratio varies and for the number of boundaries.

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

    Returns
    -------
    DataFrame
        A row for each boundary.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> len(alg.change_points(alg.school_day(), "30min"))
    8
    """
    bounds = window_bounds(graph, every, start, end)
    by_edge = np.bincount(edges_in_time(graph), counts_in_time(graph), len(graph.sources)).astype(np.int64)
    total = int(by_edge.sum())
    counts, edges_with = np.unique(by_edge[graph.sources != graph.targets], return_counts=True)
    made_from = rows_in_time(graph)

    def share_of_activity(number: int, records: int) -> float:
        """Return a window's share of all events.

        A paper is one event, however many pairs of authors it has.
        """
        if made_from is None:
            return records / total
        alive = made_from[places_alive(graph, bounds[number], bounds[number + 1])]
        return len(np.unique(alive)) / (made_from.max() + 1)

    rows = []
    before = None
    first = 0.0
    for number, window in enumerate(windows_of(graph, bounds[:-1], bounds[1:])):
        progress.report(number / len(bounds))
        if not len(window.edges):
            continue
        second = share_of_activity(number, window.records)
        if before:
            in_both = (
                1 - (1 - first) ** counts - (1 - second) ** counts + max(1 - first - second, 0) ** counts
            )
            kept = len(np.intersect1d(before.edges, window.edges, assume_unique=True))
            rows.append((bounds[number], len(window.edges), kept, max(float(in_both @ edges_with), 0)))
        before = window
        first = second
    ticks, sizes, kept_edges, shuffled = np.array(rows, float).reshape(-1, 4).T
    table = pd.DataFrame(
        {
            "time": graph.timeline.moments(ticks),
            "edges": sizes.astype(int),
            "kept": kept_edges.astype(int),
            "shuffled": shuffled,
        }
    )
    usual, p_values = _against_the_usual(kept_edges, shuffled)
    return table.assign(usual=usual, p_value=p_values, is_change=p_values < DOUBTFUL / 5 / max(len(table), 1))


def _against_the_usual(kept: Array, shuffled: Array) -> tuple[Array, Array]:
    """Return the usual number of kept edges at each boundary, and the p-value of keeping so few.

    A drop must be beyond both the ratio's own spread and the noise of a count.
    """
    telling = shuffled > 0
    ratios = np.log((kept[telling] + 0.5) / (shuffled[telling] + 0.5))
    if len(ratios) < 5:
        return shuffled, np.ones(len(kept))
    usual = (shuffled + 0.5) * np.exp(np.median(ratios)) - 0.5
    # From the boundaries that keep more than is usual, as the changes themselves would widen it.
    spread = np.quantile(ratios, 0.84) - np.median(ratios)
    t = np.log((kept + 0.5) / (usual + 0.5)) / max(spread, 1e-9)
    p_values = np.maximum(
        special.stdtr(len(ratios) - 1, t), special.pdtr(kept, usual := np.maximum(usual, 0))
    )
    return usual, np.where(usual >= _LEAST_EXPECTED, p_values, 1)
