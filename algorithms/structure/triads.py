"""The triad census: how often each pattern of ties among three nodes occurs."""

from itertools import product
from math import comb

import numpy as np
import pandas as pd

from nodelens.algorithms.graph import Graph
from nodelens.algorithms.structure.null_models import against_null_models
from nodelens.algorithms.structure.ties import Ties

# The digits count the mutual, the one-way and the absent ties (Holland and Leinhardt 1976).
TRIADS = {
    "003": "no tie",
    "012": "A → B alone",
    "102": "A ⇄ B alone",
    "021D": "A ← B → C",
    "021U": "A → B ← C",
    "021C": "A → B → C",
    "111D": "A ⇄ B ← C",
    "111U": "A ⇄ B → C",
    "030T": "A → B ← C ← A",
    "030C": "A → B → C → A",
    "201": "A ⇄ B ⇄ C",
    "120D": "A ← B → C ⇄ A",
    "120U": "A → B ← C ⇄ A",
    "120C": "A → B → C ⇄ A",
    "210": "A → B ⇄ C ⇄ A",
    "300": "A ⇄ B ⇄ C ⇄ A",
}
UNDIRECTED = {"003": "no edge", "102": "one edge", "201": "two edges", "300": "a triangle"}
_OUT, _IN, _MUTUAL = 1, 2, 3  # a tie, as one of its ends sees it
_FROM_THE_OTHER_END = {_OUT: _IN, _IN: _OUT, _MUTUAL: _MUTUAL}
_WEDGES = {
    (_OUT, _OUT): "021D",
    (_IN, _IN): "021U",
    (_OUT, _IN): "021C",
    (_IN, _MUTUAL): "111D",
    (_OUT, _MUTUAL): "111U",
    (_MUTUAL, _MUTUAL): "201",
}


def _corners(ab: int, ac: int, bc: int) -> list[str]:
    """Return the wedge at each corner of a triangle."""
    ba, ca, cb = (_FROM_THE_OTHER_END[tie] for tie in (ab, ac, bc))
    return [_WEDGES[min(two), max(two)] for two in ((ab, ac), (ba, bc), (ca, cb))]


def _triangle_type(ties: tuple[int, int, int]) -> str:
    corners = _corners(*ties)
    match ties.count(_MUTUAL):
        case 0:
            return "030T" if "021D" in corners else "030C"
        case 1:
            return "120" + next(wedge for wedge in corners if wedge.startswith("021"))[-1]
        case 2:
            return "210"
    return "300"


def triad_census(graph: Graph) -> pd.Series:
    """Return the number of triples of each of the 16 types.

    An undirected graph has only 003, 102, 201 and 300. Only triangles are sought. The other types follow from
    the degrees.

    Parameters
    ----------
    graph : Graph
        The network.

    Returns
    -------
    Series
        A count for each type.

    References
    ----------
    Holland and Leinhardt (1976). Local structure in social networks.

    Examples
    --------
    >>> triad_census(Graph("abcd", [0, 1], [1, 2])).to_dict()
    {'003': 1, '102': 2, '201': 1, '300': 0}
    """
    ties = Ties.of(graph)
    counts = dict.fromkeys(TRIADS, 0)
    kind = ((ties.forth > 0) * _OUT + (ties.back > 0) * _IN).astype(np.uint8)
    ends = {
        way: ties.at_nodes(kind == way, kind == other).astype(np.int64)
        for way, other in _FROM_THE_OTHER_END.items()
    }
    for (one, other), name in _WEDGES.items():
        if one == other:
            counts[name] = int(ends[one] @ (ends[one] - 1)) // 2
        else:
            counts[name] = int(ends[one] @ ends[other])
    degrees = sum(ends.values(), np.zeros(graph.n, np.int64))
    strangers = graph.n - degrees[ties.low] - degrees[ties.high]  # a shared neighbour is taken off twice
    counts["012"], counts["102"] = (
        int(strangers[kind != _MUTUAL].sum()),
        int(strangers[kind == _MUTUAL].sum()),
    )
    closed = ties.triangles_by_kinds(kind)
    for ab, ac, bc in product((_OUT, _IN, _MUTUAL), repeat=3):
        count = int(closed[ab, ac, bc])
        counts[_triangle_type((ab, ac, bc))] += count
        for tie, wedge in zip((ab, ac, bc), _corners(ab, ac, bc), strict=True):
            counts[wedge] -= count
            lone_tie = "102" if tie == _MUTUAL else "012"
            counts[lone_tie] += count
    counts["003"] = comb(graph.n, 3) - sum(counts.values())
    types = TRIADS if graph.directed else UNDIRECTED
    return pd.Series(counts, name="triads")[list(types)]


def triads_against_null(graph: Graph, repeats: int = 20, seed: int = 0) -> pd.DataFrame:
    """Return a row for each type of triad, beside rewired graphs, as from ``against_null_models``.

    The rewired graphs keep the degrees and the returned ties, which would otherwise explain every pattern
    that has one.

    Parameters
    ----------
    graph : Graph
        The network.
    repeats : int, default 20
        How many random graphs to draw.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a type.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> int(alg.triads_against_null(alg.example("karate"), 5).loc["300", "observed"])
    45
    """
    table = against_null_models(
        graph,
        repeats,
        seed=seed,
        models=["returned"],
        measure=lambda one: triad_census(one).astype(float).to_dict(),
    )
    return table.droplevel("model").rename_axis("triad")
