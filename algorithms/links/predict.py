"""Ranking the links that a graph lacks. Scores use the undirected, unweighted view."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.accepting import as_graph
from nodelens.algorithms.errors import InputError, one_of, quote, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links.known import (
    FeatureChoice,
    IdPairs,
    Known,
    Scorer,
    between_types,
    ends_of,
    has_room_for_links,
    mixes_types,
    type_pairs,
)
from nodelens.algorithms.links.learned import Learned
from nodelens.algorithms.links.likeness import Likeness
from nodelens.algorithms.links.neighbours import DegreeProduct, Paths, WithinCommunities
from nodelens.algorithms.links.scores import SCORES
from nodelens.algorithms.runtime import progress

USE_FEATURES = ("feature_cosine", "mixed", "learned")


def scorer_for(known: Known, score: str, mix: float, seed: int) -> Scorer:
    declared = SCORES[one_of("score", score, SCORES)]
    mix = real_number("mix", mix, 0, 1)
    seed = whole_number("seed", seed)
    if declared.needs == "one mode" and known.side is not None:
        raise InputError(
            f"The score {SCORES[score].title} is for graphs with one mode, and this has two. Choose another."
        )
    if score == "learned":
        return Learned(known, seed)
    if score == "community":
        return WithinCommunities(known, seed)
    if score == "feature_cosine":
        return Likeness(known)
    if score == "mixed":
        return Likeness(known, Paths.of(known, "adamic_adar"), mix)
    return Paths.of(known, score) if declared.credit else DegreeProduct(known)


class LinkPredictor:
    """One score on one graph, ready for many questions. See ``predict_links`` for the parameters.

    Parameters
    ----------
    graph : Graph
        The network.
    score : str, default "adamic_adar"
        The name of a link score, such as "adamic_adar", "jaccard" or "learned".
    features : list of str or DataFrame, optional
        Names of node columns, or a table by id. By default all that describe the nodes.
    mix : float, default 0.5
        The features' weight in the score "mixed".
    two_mode : bool, optional
        Whether links go only between two sides. By default, if the graph has such.
    seed : int, default 0
        The same seed gives the same result.

    Examples
    --------
    >>> LinkPredictor(Graph("abc", [0, 1], [1, 2]), "jaccard").reasons("a", "c")["reason"].tolist()
    ['through b']
    """

    def __init__(
        self,
        graph: Graph,
        score: str = "adamic_adar",
        features: FeatureChoice = None,
        mix: float = 0.5,
        two_mode: bool | None = None,
        seed: int = 0,
    ) -> None:
        self._graph = graph = as_graph(graph)
        used_features = features if score in USE_FEATURES else []
        self.known = Known.of(graph, used_features, two_mode)
        self._scorer = scorer_for(self.known, score, mix, seed)

    def predict(
        self, top: int | None = 100, threshold: float | None = None, node: Hashable | None = None
    ) -> pd.DataFrame:
        graph = self._graph
        most = limits.PREDICTED_LINKS
        keep = most + 1 if top is None else whole_number("top", top, 1, most)
        floor = 0.0 if threshold is None else real_number("threshold", threshold) * (1 - 1e-12)
        if node is None:
            sources, targets, values = self._scorer.best(min(keep, graph.n**2 + 1), floor)
        else:
            sources = np.full(graph.n, graph.positions([node])[0])
            targets = np.flatnonzero(self.known.are_absent(sources, np.arange(graph.n)))
            values = self._scorer.pairs(sources[targets], targets)
            targets = targets[values > floor]
            values = values[values > floor]
            sources = sources[targets]
        if top is None and len(values) > most:
            raise InputError(
                f"Too many pairs qualify, and {limits.in_words(most)}. Raise the threshold, or set top."
            )
        order = np.lexsort((targets, sources, -values))[:keep]
        return pd.DataFrame(
            {"source": graph.ids[sources[order]], "target": graph.ids[targets[order]], "score": values[order]}
        )

    def score(self, pairs: IdPairs) -> pd.Series:
        """Return the score of each pair of a source and a target.

        A pair that is linked already, or can't be, gets NaN.
        """
        sources, targets = ends_of(self._graph, pairs)
        values = np.full(len(sources), np.nan)
        is_absent = self.known.are_absent(sources, targets)
        if is_absent.any():
            values[is_absent] = self._scorer.pairs(sources[is_absent], targets[is_absent])
        index = pairs.index if isinstance(pairs, pd.DataFrame) else None
        return pd.Series(values, index, name="score")

    def reasons(self, source: Hashable, target: Hashable) -> pd.DataFrame:
        """Return each ``reason`` for an absent pair, what it ``adds``, and the ids it leads ``through``.

        The reasons add up to the score, or for "learned" to its log odds.
        """
        ids = self._graph.ids
        ends = self._graph.positions([source, target])
        if not self.known.are_absent(ends[:1], ends[1:])[0]:
            raise InputError(f"{quote(source)} and {quote(target)} are linked already, or can't be.")
        rows = [
            (says, adds, tuple(ids[list(through)])) for adds, says, through in self._scorer.reasons(*ends)
        ]
        rows = [(says or "through " + " and ".join(through), adds, through) for says, adds, through in rows]
        return pd.DataFrame(rows, columns=["reason", "adds", "through"])


def predict_links(
    graph: Graph,
    score: str = "adamic_adar",
    top: int | None = 100,
    threshold: float | None = None,
    node: Hashable | None = None,
    *,
    features: FeatureChoice = None,
    mix: float = 0.5,
    two_mode: bool | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Return the ``top`` unlinked pairs by ``score``, best first, as source, target and score.

    ``threshold`` keeps only pairs that score at least so much; pass ``top=None`` to get all of those.
    ``node`` keeps only the pairs of one node. Pairs that score 0 are never listed. Where pairs tie for the
    last place, the choice is arbitrary but always the same.

    ``features`` names node columns, or is a table by id that is used unscaled. By default they are all that
    aren't named like a drawing or a measure. ``mix`` is their weight in "mixed". A graph with two modes gets
    only links across them, unless ``two_mode`` is False. One with several types gets links only between
    types that it joins already, and none of a kind of which no node has two.

    Parameters
    ----------
    graph : Graph
        The network.
    score : str, default "adamic_adar"
        The name of a link score, such as "adamic_adar", "jaccard" or "learned".
    top : int, default 100
        How many.
    threshold : float, optional
        The least score.
    node : id, optional
        Only this node's pairs.
    features : list of str or DataFrame, optional
        Names of node columns, or a table by id. By default all that describe the nodes.
    mix : float, default 0.5
        The features' weight in the score "mixed".
    two_mode : bool, optional
        Whether links go only between two sides. By default, if the graph has such.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a pair.

    References
    ----------
    Liben-Nowell and Kleinberg (2007). The link-prediction problem for social networks.

    Examples
    --------
    >>> predict_links(Graph("abc", [0, 1], [1, 2]), "common_neighbours").values.tolist()
    [['a', 'c', 1.0]]
    """
    if mixes_types(graph):
        parts = [between_types(graph, names) for names in type_pairs(graph)]
        if node is not None:
            node = graph.ids[graph.positions([node])[0]]
        settings: dict[str, Any] = {"features": features, "mix": mix, "seed": seed}
        found = [
            predict_links(part, score, top, threshold, node, **settings)
            for part in parts
            if has_room_for_links(part) and (node is None or node in part.ids)
        ]
        nothing = pd.DataFrame({"source": graph.ids[:0], "target": graph.ids[:0], "score": np.empty(0)})
        return pd.concat([nothing, *found]).sort_values(
            "score", ascending=False, kind="stable", ignore_index=True
        )[:top]
    with progress.stage(0, 0.5):
        predictor = LinkPredictor(graph, score, features, mix, two_mode, seed)
    with progress.stage(0.5, 1):
        return predictor.predict(top, threshold, node)


def common_neighbours(
    graph: Graph, source: Hashable, target: Hashable, score: str = "adamic_adar"
) -> pd.DataFrame:
    """Return two nodes' shared neighbours, by id, with their ``degree`` and what each ``adds`` to the score.

    Parameters
    ----------
    graph : Graph
        The network.
    source : id
        One node's id.
    target : id
        The other's.
    score : str, default "adamic_adar"
        The name of a link score, of those that count neighbours, such as "adamic_adar" or "jaccard".

    Returns
    -------
    DataFrame
        A row for each, the lowest degree first.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.common_neighbours(alg.example("karate"), "0", "33").index.tolist()
    ['19', '8', '13', '31']
    """
    declared = SCORES[one_of("score", score, list(SCORES)[:5])]  # LinkPredictor explains the others
    adjacency = graph.adjacency()
    first, second = (adjacency.around(end) for end in graph.positions([source, target]))
    shared = np.intersect1d(first, second)
    degrees = adjacency.degrees()[shared]
    adds = declared.credit(degrees.astype(np.float64)) if declared.credit else np.zeros(len(shared))
    if declared.over_union:
        adds /= len(first) + len(second) - len(shared)
    table = pd.DataFrame({"degree": degrees, "adds": adds}, index=graph.ids[shared])
    return table.sort_values("degree", kind="stable")
