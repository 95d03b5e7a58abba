"""Ranking the links that a graph lacks. Scores use the undirected, unweighted view."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from nodelens.algorithms import limits, progress
from nodelens.algorithms.adjacency import Adjacency
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import InputError, one_of, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links.scores import SCORES, LinkScore
from nodelens.algorithms.links.top_pairs import empty_heap, rank_by_common_neighbours, rank_by_degrees


def _best_overall(
    adjacency: Adjacency, score: LinkScore, top: int, floor: float
) -> tuple[Array, Array, Array]:
    degrees = adjacency.degrees().astype(np.float64)
    bound = degrees
    if score.credit and not score.over_union:
        bound = adjacency.matrix() @ score.credit(degrees)
    order = np.argsort(-bound, kind="stable")
    ranked, best = adjacency.among(order), empty_heap(top, floor)
    if score.credit:
        credit = score.credit(degrees[order])
        # Summed again in the new order, so that rounding can't put a score above its bound.
        bound = np.minimum(degrees[order], 1) if score.over_union else ranked.matrix() @ credit
        bound = np.maximum.accumulate(bound[::-1])[::-1].copy()
        node = 0
        while node < ranked.n:
            progress.report(node / ranked.n)
            node = rank_by_common_neighbours(*ranked[:2], credit, score.over_union, bound, node, best)
    else:
        rank_by_degrees(ranked.starts, ranked.neighbours, best)
    best = best[best[:, 1] >= 0]
    ends = np.sort(order[best[:, 1:].astype(np.int64)], axis=1)
    return ends[:, 0], ends[:, 1], best[:, 0]


def _best_for_node(
    adjacency: Adjacency, score: LinkScore, node: int, floor: float
) -> tuple[Array, Array, Array]:
    degrees, around = adjacency.degrees().astype(np.float64), adjacency.around(node)
    if score.credit:
        values = score.credit(degrees[around]) @ adjacency.matrix()[around]
        if score.over_union:
            values /= np.maximum(degrees + len(around) - values, 1)
    else:
        values = degrees * len(around)
    values[around] = values[node] = 0
    others = np.flatnonzero(values > floor)
    return np.full(len(others), node), others, values[others]


def predict_links(
    graph: Graph,
    score: str = "adamic_adar",
    top: int | None = 100,
    threshold: float | None = None,
    node: Hashable | None = None,
) -> pd.DataFrame:
    """The ``top`` unlinked pairs by ``score``, best first, as source, target and score.

    ``threshold`` keeps only pairs that score at least so much; pass ``top=None`` to get all of those.
    ``node`` keeps only the pairs of one node. Pairs that score 0 are never listed. Where pairs tie for the
    last place, the choice is arbitrary but always the same.

    >>> predict_links(Graph("abc", [0, 1], [1, 2]), "common_neighbours").values.tolist()
    [['a', 'c', 1.0]]
    """
    declared = SCORES[one_of("score", score, SCORES)]
    most = limits.PREDICTED_LINKS
    keep = most + 1 if top is None else whole_number("top", top, 1, most)
    floor = 0.0 if threshold is None else real_number("threshold", threshold) * (1 - 1e-12)
    adjacency = graph.adjacency().unweighted() if graph.weighted else graph.adjacency()
    if node is None:
        sources, targets, values = _best_overall(adjacency, declared, min(keep, graph.n**2 + 1), floor)
    else:
        sources, targets, values = _best_for_node(adjacency, declared, graph.positions([node])[0], floor)
    if top is None and len(values) > most:
        raise InputError(
            f"More than {most:,} pairs qualify, which is the limit. Raise the threshold, or set top."
        )
    order = np.lexsort((targets, sources, -values))[:keep]
    return pd.DataFrame(
        {"source": graph.ids[sources[order]], "target": graph.ids[targets[order]], "score": values[order]}
    )


def common_neighbours(
    graph: Graph, source: Hashable, target: Hashable, score: str = "adamic_adar"
) -> pd.DataFrame:
    """Two nodes' shared neighbours, by id, with their ``degree`` and what each ``adds`` to the score."""
    declared = SCORES[one_of("score", score, SCORES)]
    adjacency = graph.adjacency()
    first, second = (adjacency.around(end) for end in graph.positions([source, target]))
    shared = np.intersect1d(first, second)
    degrees = adjacency.degrees()[shared]
    adds = declared.credit(degrees.astype(np.float64)) if declared.credit else np.zeros(len(shared))
    if declared.over_union:
        adds /= len(first) + len(second) - len(shared)
    table = pd.DataFrame({"degree": degrees, "adds": adds}, index=graph.ids[shared])
    return table.sort_values("degree", kind="stable")
