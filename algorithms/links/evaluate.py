"""How good each link score is on this graph: hide some edges, and look for them with the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.declarations.result_repr import Shown
from nodelens.algorithms.errors import InputError, counted, one_of, quote, real_number, whole_number
from nodelens.algorithms.filters.record_columns import record_times
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links import learned
from nodelens.algorithms.links.known import FeatureChoice, IdPairs, Known, Pairs, ends_of
from nodelens.algorithms.links.predict import USE_FEATURES, scorer_for
from nodelens.algorithms.links.scores import SCORES
from nodelens.algorithms.runtime import progress

_MOST_TESTED = 20_000  # of more hidden edges, a sample gives the AUC
_FEWEST_ABSENT = 2_000
_GRID = np.linspace(0, 1, 101)


@dataclass(frozen=True, repr=False)
class LinkTrial(Shown):
    table: pd.DataFrame  # see ``evaluate_links``
    roc: pd.DataFrame  # a column a score: the share of hidden edges found, by that of absent pairs let in
    precision_recall: pd.DataFrame  # a column a score: precision by recall, as for the average precision
    hidden: pd.DataFrame  # the first repeat's: source, target, and for each score whether its top k found it
    k: int
    repeats: int
    recommended: str | None  # None if no score is clearly better than chance
    hidden_from: pd.Timestamp | float | None = None  # the earliest date among the hidden edges

    def _headline(self) -> str:
        best = self.table.iloc[0]
        return f"{counted(len(self.hidden), 'edge')} hidden, best AUC {best['auc']:.3f} by {best.name}"

    def _table(self) -> pd.DataFrame:
        return self.table


def applicable_scores(known: Known, only_quick: bool = False) -> list[str]:
    """Return the names of the scores that apply to the graph.

    ``only_quick`` leaves out those that would take minutes on a large graph.
    """
    has_features = learned.features_are_quick(known) if only_quick else known.features is not None
    fits = {None: True, "one mode": known.side is None, "features": has_features}
    left_out = []
    if len(known.adjacency.neighbours) // 2 < learned.FEWEST_EDGES:
        left_out.append("learned")
    if only_quick and not learned.three_steps_are_quick(known):
        left_out.append("three_steps")
    return [name for name, score in SCORES.items() if fits[score.needs] and name not in left_out]


def _latest_edges(graph: Graph, edges: Pairs, column: str, hide: float) -> tuple[Array, pd.Timestamp | float]:
    """Return a flag for the edges that are about the latest share ``hide``, and their first date.

    One date is never split.
    """
    ends = np.sort(np.column_stack(graph.record_arrays[:2]).astype(np.int64), axis=1)
    dates = record_times(graph, column).groupby(ends @ [graph.n, 1]).min()
    dates = dates.reindex(edges[0].astype(np.int64) * graph.n + edges[1])
    from_each = dates.value_counts().sort_index(ascending=False).cumsum().iloc[:-1]
    if from_each.empty:
        raise InputError(
            f"The column {quote(column)} needs two different dates, to tell late edges from early."
        )
    first = (from_each - hide * dates.count()).abs().idxmin()
    return (dates >= first).fillna(False).to_numpy(bool), first


def _curves(hits: Array, misses: Array) -> tuple[float, float, Array, Array]:
    """Return the AUC, average precision and both curves, giving both kinds of pair the same total weight."""
    levels, level = np.unique(-np.r_[hits, misses].round(10), return_inverse=True)
    found, let_in = (
        np.r_[0, np.bincount(part, minlength=len(levels)).cumsum() / len(part)]
        for part in np.split(level, [len(hits)])
    )
    precision = found[1:] / (found[1:] + let_in[1:])
    by_recall = precision[np.searchsorted(found[1:], np.maximum(_GRID, 1e-9) - 1e-12)]
    auc = float(np.trapezoid(found, let_in))
    average = float(np.diff(found) @ precision)
    return auc, average, np.interp(_GRID, let_in, found), by_recall


def _recommended_score(table: pd.DataFrame, tested: int, repeats: int) -> str | None:
    """Return, of the scores that the best AUC doesn't clearly beat, the one whose top k is best.

    Return None if no score is clearly better than chance.
    """
    if table["auc"].max() < 0.5 + max(3 / np.sqrt(12 * tested), 0.02):
        return None
    margin = max(np.nan_to_num(table["auc_sd"].iloc[0]) / np.sqrt(repeats), 0.005)
    return str(table.loc[table["auc"] >= table["auc"].max() - margin, "precision"].idxmax())


def link_trial(
    graph: Graph,
    scores: Sequence[str] | None = None,
    hide: float = 0.1,
    repeats: int = 10,
    seed: int = 0,
    *,
    k: int | None = None,
    latest_by: str | None = None,
    features: FeatureChoice = None,
    mix: float = 0.5,
    two_mode: bool | None = None,
    hidden: IdPairs | None = None,
) -> LinkTrial:
    """Run ``evaluate_links``, and add the curves, the edges that were found and a recommended score.

    Parameters
    ----------
    graph : Graph
        The network.
    scores : Sequence[str], optional
        Their names. By default all that apply and are quick.
    hide : float, default 0.1
        The share of the edges to hide.
    repeats : int, default 10
        How many times to hide edges.
    seed : int, default 0
        The same seed gives the same result.
    k : int, optional
        The length of the top list.
    latest_by : str, optional
        A column of dates, by which the latest edges are hidden.
    features : list of str or DataFrame, optional
        Names of node columns, or a table by id. By default all that describe the nodes.
    mix : float, default 0.5
        The features' weight in the score "mixed".
    two_mode : bool, optional
        Whether links go only between two sides. By default, if the graph has such.
    hidden : DataFrame or list of pairs, optional
        Your own pairs to look for, in the graph or not.

    Returns
    -------
    LinkTrial
        The table, the curves, and the hidden edges.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> alg.link_trial(alg.example("karate"), ["jaccard"], repeats=1).k
    8
    """
    hide = real_number("hide", hide, 0.001, 0.9)
    seed = whole_number("seed", seed)
    repeats = whole_number("repeats", repeats, 1, 1000)
    if isinstance(scores, str):
        scores = [scores]
    asked = [one_of("score", name, SCORES) for name in scores or ()]
    if asked and not set(asked) & set(USE_FEATURES):
        features = []
    whole = Known.of(graph, features, two_mode)
    chosen: Array | None = None
    if hidden is not None:
        whole, chosen = whole.with_more(ends_of(graph, hidden))
    sources, targets = whole.edges()
    if len(sources) < 2 or not whole.absent():
        raise InputError("To test a score, the graph needs two edges and a pair of nodes that is not linked.")
    count = int(np.clip(round(hide * len(sources)), 1, len(sources) - 1))
    hidden_from = None
    if latest_by is not None and chosen is None:
        chosen, hidden_from = _latest_edges(graph, (sources, targets), latest_by, hide)
    if chosen is not None:
        count = int(chosen.sum())
        repeats = 1
    k = min(count, 100) if k is None else whole_number("k", k, 1, limits.PREDICTED_LINKS)

    rows = []
    roc = []
    recall = []
    outcome: dict[str, pd.Index | Array] = {}
    for repeat in range(repeats):
        rng = np.random.default_rng([seed, repeat])
        is_hidden = rng.permutation(len(sources)) < count if chosen is None else chosen
        seen = whole.with_edges(sources[~is_hidden], targets[~is_hidden])
        unseen = np.flatnonzero(is_hidden)
        tested = rng.permutation(unseen)[:_MOST_TESTED]
        absent = whole.random_absent(max(len(tested), _FEWEST_ABSENT), rng)
        pairs = np.r_[sources[tested], absent[0]], np.r_[targets[tested], absent[1]]
        keys = sources[unseen].astype(np.int64) * graph.n + targets[unseen]
        asked = list(dict.fromkeys(asked)) or applicable_scores(seen, only_quick=True)
        costs = [8 if name == "learned" else 1 for name in asked]
        efforts = np.r_[0, np.cumsum(costs)]
        marks = (repeat + efforts / efforts[-1]) / repeats
        for place, name in enumerate(asked):
            progress.report(marks[place])
            with progress.aside():
                scorer = scorer_for(seen, name, mix, seed)
                values = scorer.pairs(*pairs)
                top = scorer.best(k, 0.0)
                del scorer  # before the next is built
            auc, average, *curves = _curves(*np.split(values, [len(tested)]))
            found = np.isin(keys, top[0].astype(np.int64) * graph.n + top[1])
            rows.append((name, auc, found.sum() / k, average))
            roc.append(curves[0])
            recall.append(curves[1])
            if not repeat:
                outcome |= {
                    "source": graph.ids[sources[unseen]],
                    "target": graph.ids[targets[unseen]],
                    name: found,
                }

    runs = pd.DataFrame(rows, columns=["score", "auc", "precision", "average_precision"])
    table = runs.groupby("score", sort=False).mean().sort_values("auc", ascending=False, kind="stable")
    table.insert(1, "auc_sd", runs.groupby("score")["auc"].std())
    table["chance_precision"] = count / (whole.absent() + count)
    roc_table, recall_table = (
        pd.DataFrame(each, columns=_GRID).groupby(runs["score"]).mean().T[table.index]
        for each in (roc, recall)
    )
    different = min(count * repeats, len(sources))
    best = _recommended_score(table, different, repeats)
    return LinkTrial(table, roc_table, recall_table, pd.DataFrame(outcome), k, repeats, best, hidden_from)


def evaluate_links(
    graph: Graph,
    scores: Sequence[str] | None = None,
    hide: float = 0.1,
    repeats: int = 10,
    seed: int = 0,
    **options: Any,
) -> pd.DataFrame:
    """Hide a share of the edges, score from the rest, and repeat. Return a row a score, best AUC first.

    ``auc`` is how often a hidden edge beats a random absent pair, with a tie as half, and ``auc_sd`` its
    spread over the repeats. ``precision`` is the share of the top ``k`` of all absent pairs that are hidden
    edges, and ``chance_precision`` that of a guess. ``average_precision`` weighs hidden edges and absent
    pairs equally, so a guess gets 0.5.

    Without ``scores``, all that apply and are quick. ``k`` is 100, or the number hidden if that is less.
    ``latest_by`` names an edge column with dates, and hides the latest edges, once. ``hidden`` is your own
    split: the pairs to look for, which are taken out of the graph if they are in it. The other options are
    those of ``predict_links``.

    Parameters
    ----------
    graph : Graph
        The network.
    scores : Sequence[str], optional
        Their names.
    hide : float, default 0.1
        The share of the edges to hide.
    repeats : int, default 10
        How many times to hide edges.
    seed : int, default 0
        The same seed gives the same result.
    **options
        Those of ``link_trial``.

    Returns
    -------
    DataFrame
        A row a score.

    Examples
    --------
    >>> from nodelens import algorithms as alg
    >>> float(alg.evaluate_links(alg.example("les_miserables"), ["jaccard"])["auc"].iloc[0]) > 0.8
    True
    """
    return link_trial(graph, scores, hide, repeats, seed, **options).table
