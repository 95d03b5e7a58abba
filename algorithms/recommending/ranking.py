"""The ways to rank a person's candidates, and how good the resulting lists are."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.trees import Trees
from nodelens.algorithms.recommending import signals
from nodelens.algorithms.recommending.signals import Candidates, Knowledge, candidates_for
from nodelens.algorithms.runtime import progress
from nodelens.algorithms.runtime.pool import map_chunks, spans

Ranker = Callable[[Array], Array]  # from a table of signals to scores
LEARNED = "learned"
BEST_SELLERS = "best_sellers"
OWN_PAST = "own_past"
METHODS = {
    LEARNED: "All the evidence, weighed",
    "companions": "Things that go together",
    "tastes": "Things that go together, and tastes",
    "peers": "What similar people have",
    BEST_SELLERS: "The best-sellers",
    OWN_PAST: "Their own past",
}
_PEOPLE_IN_A_CHUNK = 400
_WRONG_ONES_KEPT = 0.15
_FEWEST_TO_LEARN = 300  # hidden things among the candidates


def _own_past(table: Array) -> Array:
    """Return scores that put the most bought first, then the latest, and then fill up with best-sellers."""
    return table[:, signals.OWN_COUNT] + np.nan_to_num(1 - table[:, signals.OWN_AGE]).astype(float) / 2


SIMPLE: dict[str, Ranker] = {
    "companions": lambda table: table[:, signals.FILTERED] + table[:, signals.WALKED],
    "tastes": lambda table: (
        table[:, signals.FILTERED] + table[:, signals.TWO_STEPS] / 2 + table[:, signals.FINE_TASTE]
    ),
    "peers": lambda table: table[:, signals.OF_PEERS],
    BEST_SELLERS: lambda table: table[:, signals.BUYERS],
    OWN_PAST: _own_past,
}


class Lists(NamedTuple):
    """A row for each recommendation, by person and rank."""

    people: Array
    things: Array
    ranks: Array
    scores: Array
    because: Array
    had: Array  # how often the person has had it


def _chunks(known: Knowledge, people: Array) -> list[Array]:
    # A chunk starts with arrays as long as the things and the people, so it grows with those.
    size = max(_PEOPLE_IN_A_CHUNK, (len(known.buyers) + len(known.starts)) // 500)
    return [people[start:end] for start, end in spans(len(people), size)]


def _best(people: Array, found: Candidates, scores: Array, top: int) -> Lists:
    order = np.lexsort((-found.signals[:, signals.BUYERS], -scores, found.rows))
    ranks = 1 + np.arange(len(order)) - np.searchsorted(found.rows, found.rows)
    best = order[ranks <= top]
    had = found.signals[best, signals.OWN_COUNT]
    return Lists(
        people[found.rows[best]],
        found.things[best],
        ranks[ranks <= top],
        scores[best],
        found.because[best],
        had,
    )


def lists_by(
    rankers: dict[str, Ranker], known: Knowledge, people: Array, top: int, again: bool
) -> dict[str, Lists]:
    def rank(some: Array) -> list[Lists]:
        found = candidates_for(known, some, top, again)
        return [_best(some, found, ranker(found.signals), top) for ranker in rankers.values()]

    by_ranker = zip(*map_chunks(rank, _chunks(known, people)), strict=True)
    return {
        name: Lists(*map(np.concatenate, zip(*parts, strict=True)))
        for name, parts in zip(rankers, by_ranker, strict=True)
    }


def _are_in(truth: sparse.csr_array, people: Array, things: Array) -> Array:
    return truth[people, things] > 0 if len(people) else np.zeros(0, bool)


def learned_ranker(
    known: Knowledge, truth: sparse.csr_array, people: Array, again: bool, seed: int
) -> Ranker | None:
    """Return trees that tell these people's hidden things from the rest, if there are enough."""
    hidden = np.diff(truth.indptr)

    def examples(some: Array) -> tuple[Array, Array, Array]:
        found = candidates_for(known, some, 20, again)
        is_right = _are_in(truth, some[found.rows], found.things)
        is_kept = is_right | (np.random.default_rng([seed, some[0]]).random(len(is_right)) < _WRONG_ONES_KEPT)
        weights = hidden[some[found.rows]] ** -0.5  # recall is a mean over people, and not over purchases
        return found.signals[is_kept], is_right[is_kept], weights[is_kept]

    if not len(people):
        return None
    with progress.stage(0, 0.3):
        table, is_right, weights = map(
            np.concatenate, zip(*map_chunks(examples, _chunks(known, people)), strict=True)
        )
    if min(is_right.sum(), (~is_right).sum()) < _FEWEST_TO_LEARN:
        return None
    leaves = int(np.clip(is_right.sum() // 600, 4, 31))
    trees = Trees(
        seed,
        learning_rate=0.1,
        max_iter=min(40 + 4 * leaves, 150),
        max_leaf_nodes=leaves,
        min_samples_leaf=100,
        max_features=0.5,
    )
    trees.fit(table, is_right, weights / weights.mean())
    return lambda table: special.expit(trees.log_odds_here(table) + np.log(_WRONG_ONES_KEPT))


def figures_by_person(lists: Lists, truth: sparse.csr_array, people: Array, top: int) -> pd.DataFrame:
    """Return each person's recall and NDCG. ``people`` are in rising order."""
    is_right = _are_in(truth, lists.people, lists.things)
    rows = np.searchsorted(people, lists.people[is_right])
    hidden = np.diff(truth.indptr)[people]
    at_best = np.cumsum(1 / np.log2(2 + np.arange(top)))[np.minimum(hidden, top) - 1]
    gains = np.bincount(rows, 1 / np.log2(1 + lists.ranks[is_right]), len(people))
    return pd.DataFrame(
        {"recall": np.bincount(rows, minlength=len(people)) / hidden, "ndcg": gains / at_best}
    )
