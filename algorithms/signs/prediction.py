"""Whether a tie that isn't there would be friendly or hostile."""

from typing import Self

import numpy as np
import pandas as pd

from nodelens.algorithms.core.accepting import as_graph
from nodelens.algorithms.core.adjacency import Adjacency
from nodelens.algorithms.core.arrays import Array, kernel
from nodelens.algorithms.core.trees import Trees
from nodelens.algorithms.errors import InputError, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links.known import IdPairs, ends_of
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.signs.fairness import Ratings, both_ways, ratings_of, settled

SCORES = {"learned": "Learned", "goodness": "Fairness × goodness", "balance": "Balance of triangles"}
_FOLDS = 10
_MOST_EXAMPLES = 200_000
_LEAST_OF_A_SIGN = 10


@kernel
def _triads(starts: Array, neighbours: Array, kinds: Array, tails: Array, heads: Array) -> Array:
    """Count, for each pair, its shared neighbours by the kind of arc to each end.

    ``kinds`` has a bit for each kind of arc.
    """
    counts = np.zeros((len(tails), 16), np.float32)
    for pair in range(len(tails)):
        tail = tails[pair]
        head = heads[pair]
        swaps = starts[tail + 1] - starts[tail] > starts[head + 1] - starts[head]
        few, many = (head, tail) if swaps else (tail, head)
        for edge in range(starts[few], starts[few + 1]):
            other = starts[many] + np.searchsorted(
                neighbours[starts[many] : starts[many + 1]], neighbours[edge]
            )
            if other < starts[many + 1] and neighbours[other] == neighbours[edge]:
                first, second = (kinds[other], kinds[edge]) if swaps else (kinds[edge], kinds[other])
                for cell in range(16):
                    counts[pair, cell] += first >> (cell // 4) & second >> (cell % 4) & 1
    return counts


def _features(n: int, ratings: Ratings, directed: bool, tails: Array, heads: Array) -> Array:
    """Return a row of features for each pair. The first two columns are the simple scores."""
    if not directed:
        ratings = both_ways(ratings)
    raters, rated, weights = ratings
    is_negative = weights < 0
    bits = np.r_[1 + is_negative, 4 + 4 * is_negative].astype(float)  # out +, out −, in +, in −
    starts, neighbours, kinds = Adjacency.from_arcs(n, np.r_[raters, rated], np.r_[rated, raters], bits)
    triads = _triads(starts, neighbours, kinds.astype(np.int64), tails, heads)
    of_nodes = list(settled(n, ratings, 1e-3))
    for end in (raters, rated):
        count = np.bincount(end, minlength=n)
        negative = np.bincount(end, is_negative, n)
        of_nodes += (
            count - negative,
            negative,
            (negative + 0.1) / (count + 1),
            np.bincount(end, weights, n) / (count + 1),
        )
    table = np.stack(of_nodes, axis=1)
    table[:, :2] = np.where(np.isnan(table[:, :2]), np.nanmean(table[:, :2], axis=0), table[:, :2])
    opposite = pd.Series(weights, rated.astype(np.int64) << 32 | raters).reindex(
        tails.astype(np.int64) << 32 | heads
    )
    votes = triads @ np.outer([1, -1, 1, -1], [1, -1, 1, -1]).ravel() / (triads.sum(axis=1) + 1)
    return np.c_[
        table[tails, 0] * table[heads, 1], votes, opposite.fillna(0), table[tails], table[heads], triads
    ].astype(np.float32)


def _check_enough_of_each_sign(ratings: Ratings, least: int) -> None:
    negative = int((ratings[2] < 0).sum())
    if min(negative, len(ratings[2]) - negative) < least:
        raise InputError(
            f"Predicting signs needs {least} positive and {least} negative edges, "
            f"and there are {len(ratings[2]) - negative:,} and {negative:,}."
        )


def _ratings_where(ratings: Ratings, flags: Array) -> Ratings:
    return ratings[0][flags], ratings[1][flags], ratings[2][flags]


class SignPredictor:
    """Boosted trees on both ends' signed degrees, fairness and goodness, the opposite arc, and 16 triads.

    Parameters
    ----------
    seed : int, default 0
        The same seed gives the same result.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> g = alg.Graph.from_pandas(alg.complete_graph(16).edges.assign(weight=[1, 1, -1] * 40))
    >>> list(alg.SignPredictor().fit(g).scores([("0", "1")]))
    ['learned', 'goodness', 'balance']
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = whole_number("seed", seed)

    def fit(self, graph: Graph) -> Self:
        """Learn from the signs of the graph's edges.

        An edge that it learns from is described by a graph without it, as an absent one will be.
        """
        self._graph = graph = as_graph(graph)
        ratings = ratings_of(graph)
        _check_enough_of_each_sign(ratings, _LEAST_OF_A_SIGN)
        folds = np.random.default_rng(self.seed).permutation(len(ratings[0])) % _FOLDS
        tables = []
        signs = []
        for fold in range(min(_FOLDS, -(-_FOLDS * _MOST_EXAMPLES // len(folds)))):
            progress.report(0.7 * fold / _FOLDS)
            tails, heads, weights = _ratings_where(ratings, folds == fold)
            tables.append(
                _features(graph.n, _ratings_where(ratings, folds != fold), graph.directed, tails, heads)
            )
            signs.append(weights > 0)
        self._trees = Trees(
            self.seed,
            learning_rate=0.05,
            max_iter=150,
            min_samples_leaf=int(np.clip(len(folds) // 50, 3, 40)),
            max_features=0.3,
        ).fit(np.concatenate(tables), np.concatenate(signs))
        return self

    def scores(self, pairs: IdPairs) -> pd.DataFrame:
        """Return, for each pair, the ``learned`` probability of a positive sign, and two simple scores."""
        if not hasattr(self, "_trees"):
            raise InputError("Fit the predictor to a graph first.")
        graph = self._graph
        tails, heads = ends_of(self._graph, pairs)
        if not len(tails):
            return pd.DataFrame(columns=list(SCORES), dtype=float)
        features = _features(graph.n, ratings_of(graph), graph.directed, tails, heads)
        found = np.c_[self._trees.chances(features), features[:, :2]]
        index = pairs.index if isinstance(pairs, pd.DataFrame) else None
        return pd.DataFrame(found, index, list(SCORES))


def predict_signs(graph: Graph, pairs: IdPairs, seed: int = 0) -> pd.Series:
    """Return the probability that each absent arc would be positive.

    Each of ``pairs`` is a source and a target.

    Parameters
    ----------
    graph : Graph
        The network.
    pairs : DataFrame or list of pairs
        A table with a source and a target, or a list of pairs of ids.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    Series
        A probability for each pair.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> g = alg.Graph.from_pandas(alg.complete_graph(16).edges.assign(weight=[1, 1, -1] * 40))
    >>> len(alg.predict_signs(g, [("0", "1"), ("2", "3")]))
    2
    """
    return SignPredictor(seed).fit(graph).scores(pairs)["learned"].rename("positive")


def evaluate_signs(graph: Graph, seed: int = 0) -> pd.DataFrame:
    """Return a row a score: its ``auc`` on a hidden fifth of each sign's edges, from the rest alone.

    ``accuracy`` is the share of signs that it gets right, and ``usual`` that of the more common sign.

    Parameters
    ----------
    graph : Graph
        The network.
    seed : int, default 0
        The same seed gives the same result.

    Returns
    -------
    DataFrame
        A row a score.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> g = alg.Graph.from_pandas(alg.complete_graph(16).edges.assign(weight=[1, 1, -1] * 40))
    >>> list(alg.evaluate_signs(g))
    ['auc', 'error', 'accuracy', 'usual', 'hidden']
    """
    from sklearn.metrics import roc_auc_score

    _check_enough_of_each_sign(ratings_of(graph), 2 * _LEAST_OF_A_SIGN)
    rng = np.random.default_rng([whole_number("seed", seed), 1])
    is_hidden = np.zeros(len(graph.sources), bool)
    for sign in (1, -1):
        edges = np.flatnonzero((sign * graph.weights > 0) & (graph.sources != graph.targets))
        is_hidden[rng.permutation(edges)[: len(edges) // 5]] = True
    pairs = pd.DataFrame(
        {"source": graph.ids[graph.sources[is_hidden]], "target": graph.ids[graph.targets[is_hidden]]}
    )
    scores = SignPredictor(seed).fit(graph.subgraph(edges=~is_hidden)).scores(pairs)
    truth = graph.weights[is_hidden] > 0
    positive = int(truth.sum())
    negative = int((~truth).sum())
    columns = {
        "auc": [roc_auc_score(truth, scores[name]) for name in SCORES],
        "error": np.sqrt((positive + negative + 1) / (12 * positive * negative)),  # of an AUC by guessing
        "accuracy": [np.mean((scores[name] >= 0.5 * (name == "learned")) == truth) for name in SCORES],
        "usual": max(positive, negative) / len(truth),
        "hidden": len(truth),
    }
    return pd.DataFrame(columns, pd.Index(SCORES, name="score"))
