"""The best few links for each of many nodes, and how good those lists are."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, real_number, whole_number
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links.known import FeatureChoice, IdPairs, Known, Pairs, ends_of
from nodelens.algorithms.links.predict import USE_FEATURES, scorer_for
from nodelens.algorithms.recommending.purchases import market_of
from nodelens.algorithms.recommending.recommender import Recommender
from nodelens.algorithms.runtime import progress

AUTO = "auto"
_IN_ONE_MODE = "adamic_adar"
_PAIRS_A_CHUNK = 1_000_000
_ALL_PAIRS = 2_000_000  # up to which a score that needs no path is tried on every pair


def _candidates(known: Known, nodes: Array, steps: int, popular: list[Array], top: int) -> Pairs:
    """Return the absent pairs to rank: with nodes within ``steps``, and enough best linked to fill a list."""
    matrix = known.adjacency.matrix()
    reached = walks = matrix[nodes]
    for _ in range(steps - 1):
        walks = walks @ matrix
        reached = reached + walks
    rows, targets = reached.nonzero()
    sides = np.zeros(len(nodes), int) if known.side is None else known.side[nodes]
    spare = known.adjacency.degrees()[nodes] + 1
    fillers = [popular[side][: top + count] for side, count in zip(sides, spare, strict=True)]
    sources = np.r_[nodes[rows], nodes.repeat(list(map(len, fillers)))].astype(np.int64)
    sources, targets = np.divmod(np.unique(sources * known.n + np.concatenate([targets, *fillers])), known.n)
    is_absent = known.are_absent(sources, targets)
    return sources[is_absent], targets[is_absent]


def _steps(known: Known, score: str) -> int:
    """Return the number of steps beyond which a score has no path to count."""
    if score == "preferential_attachment":
        return 1
    return 3 if score == "three_steps" or known.side is not None else 2


def _reach(known: Known, steps: int) -> Array:
    """Return, for each node, an upper bound on the number of nodes that lie ``steps`` away."""
    walks = np.ones(known.n)
    for _ in range(steps):
        walks = known.adjacency.matrix() @ walks
    return np.minimum(walks, known.n)


def affordable_lists(graph: Graph, score: str) -> int:
    """Return how many nodes' lists take a few seconds.

    Beside a giant hub, each node has nearly all nodes to rank.
    """
    known = Known.of(graph, [], None)
    pairs = _ALL_PAIRS if score == "learned" else 5 * _ALL_PAIRS
    return int(min(pairs / (_reach(known, _steps(known, score)).mean() + 1), 1000))


def _lists(known: Known, nodes: Array, score: str, top: int, mix: float, seed: int) -> pd.DataFrame:
    """Return the ``top`` new links of each of the ``nodes``, with their ends as positions.

    Equal scores are ranked by degree.
    """
    limits.check("links", len(nodes) * min(top, known.n), limits.PREDICTED_LINKS)
    with progress.stage(0, 0.3):
        scorer = scorer_for(known, score, mix, seed)
        degrees = known.adjacency.degrees()
    by_degree = np.argsort(-degrees, kind="stable")
    if known.side is None:
        popular = [by_degree]
    else:
        popular = [by_degree[known.side[by_degree] == 1 - side] for side in (0, 1)]
    wanted = known.n if score in USE_FEATURES and len(nodes) * known.n <= _ALL_PAIRS else top
    steps = _steps(known, score)
    chunk = np.cumsum(_reach(known, steps)[nodes] + min(wanted, known.n)) // _PAIRS_A_CHUNK
    tables: list[pd.DataFrame] = []
    for part in np.split(nodes, np.flatnonzero(np.diff(chunk)) + 1):
        progress.report(0.3 + 0.7 * len(tables) / (chunk[-1] + 1))
        sources, targets = _candidates(known, part, steps, popular, wanted)
        with progress.aside():
            values = scorer.pairs(sources, targets) if len(sources) else np.empty(0)
        order = np.lexsort((-degrees[targets], -values.round(12), sources))
        ranks = 1 + np.arange(len(order)) - np.searchsorted(sources, sources)
        best = order[ranks <= top]
        tables.append(
            pd.DataFrame(
                {
                    "source": sources[best],
                    "target": targets[best],
                    "score": values[best],
                    "rank": ranks[ranks <= top],
                }
            )
        )
    return pd.concat(tables, ignore_index=True)


def _across(graph: Graph, nodes: pd.Index | None, top: int, seed: int) -> pd.DataFrame:
    """Return a recommender's lists of new things for people, and of new people for any things asked about."""
    market = market_of(graph)
    if nodes is None:
        asked = {market.names[0]: graph.ids[market.people]}
    else:
        sides = zip(market.names, (market.people, market.things), strict=True)
        asked = {name: nodes.intersection(graph.ids[side]) for name, side in sides}
    tables = []
    for name, ids in asked.items():
        if len(ids):
            with progress.stage(0, 0.6):
                recommender = Recommender(graph, people=name, again=False, seed=seed)
            with progress.stage(0.6, 1):
                tables.append(recommender.recommend(ids, top))
    if not tables:
        raise InputError("None of these nodes is on either of the two sides.")
    return pd.concat(tables, ignore_index=True)


def _tested_across(
    graph: Graph, truth: Known, samples: int | None, top: int, seed: int
) -> tuple[Array, pd.DataFrame]:
    """Return the people with a hidden edge, and their lists from the graph without those edges."""
    people = market_of(graph).people
    nodes = _some(people[truth.adjacency.degrees()[people] > 0], samples, np.random.default_rng(seed))
    rest = graph.subgraph(edges=~truth.adjacency.are_linked(graph.sources, graph.targets))
    # Without its edges, a thing could be taken for a person.
    of_nodes = pd.DataFrame(
        {"side": np.where(np.isin(np.arange(graph.n), people), "person", "thing")}, graph.ids
    )
    lists = Recommender(rest.with_nodes(of_nodes), again=False, seed=seed).recommend(graph.ids[nodes], top)
    return nodes, lists.assign(
        source=graph.positions(lists["source"]), target=graph.positions(lists["target"])
    )


def _some(nodes: Array, samples: int | None, rng: np.random.Generator) -> Array:
    return np.sort(rng.permutation(nodes)[: samples and whole_number("samples", samples, 1)])


def recommend(
    graph: Graph,
    nodes: Iterable[Hashable] | None = None,
    top: int = 10,
    score: str = AUTO,
    *,
    features: FeatureChoice = None,
    mix: float = 0.5,
    two_mode: bool | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Return the ``top`` new links of each of the ``nodes``, by default all: source, target, score, rank.

    In a graph of two modes, the lists are those of a ``Recommender``, with their ``reason``. They run from
    the people to the things, unless ``nodes`` names things, or a ``score`` is named. Every list is full:
    where too few pairs score above 0, the best linked nodes follow. Beyond two million pairs, a score that
    uses features ranks only the friends of friends and the best linked. The other parameters are those of
    ``predict_links``.

    Parameters
    ----------
    graph : Graph
        The network.
    nodes : list of ids, optional
        Their ids.
    top : int, default 10
        The length of each list.
    score : str, default "auto"
        The name of a link score, such as "jaccard" or "learned". In one mode, "auto" is "adamic_adar".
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
        ``top`` rows for each node.

    Examples
    --------
    >>> recommend(Graph("abcd", [0, 1], [1, 2]), ["a"], 2)["target"].tolist()
    ['c', 'd']
    """
    if isinstance(nodes, str):
        nodes = [nodes]
    chosen = np.arange(graph.n) if nodes is None else np.unique(graph.positions(nodes))
    if not len(chosen):
        raise InputError("There is no node to recommend links to.")
    used_features = features if score in USE_FEATURES else []
    known = Known.of(graph, used_features, two_mode)
    if score == AUTO and known.side is not None:
        return _across(graph, None if nodes is None else graph.ids[chosen], top, seed)
    score = _IN_ONE_MODE if score == AUTO else score
    found = _lists(known, chosen, score, whole_number("top", top, 1), mix, seed)
    return found.assign(source=graph.ids[found["source"]], target=graph.ids[found["target"]])


def evaluate_recommendations(
    graph: Graph,
    hidden: IdPairs | None = None,
    top: int = 10,
    score: str = AUTO,
    *,
    hide: float = 0.1,
    samples: int | None = None,
    features: FeatureChoice = None,
    mix: float = 0.5,
    two_mode: bool | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Return a row for each node with a ``hidden`` edge: the ``precision`` and ``recall`` of its list.

    ``reciprocal_rank`` is 1 over the rank of the first that it finds, and 0 for none. ``hidden`` are your own
    pairs, in the graph or not; by default the share ``hide`` of the edges. ``samples`` tests only so many
    nodes. In a graph of two modes only the people are tested, unless a ``score`` is named.

    Parameters
    ----------
    graph : Graph
        The network.
    hidden : DataFrame or list of pairs, optional
        Your own pairs to look for, in the graph or not.
    top : int, default 10
        The length of each list.
    score : str, default "auto"
        The name of a link score, such as "jaccard" or "learned". In one mode, "auto" is "adamic_adar".
    hide : float, default 0.1
        The share of the edges to hide.
    samples : int, optional
        Test only so many nodes.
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
        By id.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> list(alg.evaluate_recommendations(alg.example("karate")))
    ['hidden', 'precision', 'recall', 'reciprocal_rank', 'ndcg']
    """
    top = whole_number("top", top, 1)
    rng = np.random.default_rng(whole_number("seed", seed))
    used_features = features if score in USE_FEATURES else []
    whole = Known.of(graph, used_features, two_mode)
    if hidden is None:
        count = len(whole.edges()[0])
        is_hidden = rng.permutation(count) < max(round(real_number("hide", hide, 0.001, 0.9) * count), 1)
    else:
        whole, is_hidden = whole.with_more(ends_of(graph, hidden))
    if is_hidden.all():
        raise InputError("A test needs edges to hide, and edges to leave.")
    seen, truth = (
        whole.with_edges(*(end[flags] for end in whole.edges())) for flags in (~is_hidden, is_hidden)
    )
    counts = truth.adjacency.degrees()
    if score == AUTO and whole.side is not None:
        nodes, lists = _tested_across(graph, truth, samples, top, seed)
    else:
        nodes = _some(np.flatnonzero(counts), samples, rng)
        lists = _lists(seen, nodes, _IN_ONE_MODE if score == AUTO else score, top, mix, seed)
    ranks = lists[truth.adjacency.are_linked(lists["source"].to_numpy(), lists["target"].to_numpy())].groupby(
        "source"
    )["rank"]
    found = ranks.size().reindex(nodes, fill_value=0).to_numpy()
    first = ranks.min().reindex(nodes).to_numpy(float)
    gains = ranks.agg(lambda found: (1 / np.log2(1 + found)).sum()).reindex(nodes, fill_value=0)
    columns = {
        "hidden": counts[nodes],
        "precision": found / top,
        "recall": found / counts[nodes],
        "reciprocal_rank": np.nan_to_num(1 / first),
        "ndcg": gains.to_numpy()
        / np.cumsum(1 / np.log2(2 + np.arange(top)))[np.minimum(counts[nodes], top) - 1],
    }
    return pd.DataFrame(columns, graph.ids[nodes])
