"""Hides a part of the purchases, chooses a method on it, and keeps a track record.

Three sets of people serve to learn, to choose and to report, so the record is not flattered by the choice.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.evidence import Comparison
from nodelens.algorithms.recommending.purchases import Purchases
from nodelens.algorithms.recommending.ranking import (
    BEST_SELLERS,
    LEARNED,
    OWN_PAST,
    SIMPLE,
    Ranker,
    figures_by_person,
    learned_ranker,
    lists_by,
)
from nodelens.algorithms.recommending.signals import Knowledge, knowledge_of
from nodelens.algorithms.runtime import progress

_USUAL = "companions"
_BOUGHT_AGAIN = 0.1  # of the hidden pairs: from here on, lists may hold what a person has had
_MOST_PEOPLE = (20_000, 2_500, 5_000)  # to learn from, to choose by, and to report on
_FEWEST_PEOPLE = 20
_FEWEST_TO_LEARN = 400


class Trial(NamedTuple):
    method: str
    ranker: Ranker
    again: bool
    record: pd.DataFrame | None  # None if too few people have a hidden purchase


def _record(
    rankers: dict[str, Ranker],
    method: str,
    known: Knowledge,
    truth: sparse.csr_array,
    people: Array,
    top: int,
    again: bool,
) -> pd.DataFrame:
    lists = lists_by(rankers, known, people, top, again)
    figures = {name: figures_by_person(one, truth, people, top) for name, one in lists.items()}
    rows = {
        name: {
            **one.mean(),
            "coverage": len(np.unique(lists[name].things)) / np.count_nonzero(known.buyers),
            "p_value": np.nan
            if name == method
            else Comparison.of_gains(figures[method]["recall"] - one["recall"]).p_value,
        }
        for name, one in figures.items()
    }
    record = pd.DataFrame.from_dict(rows, "index").rename_axis("method")
    record.attrs = {"people": len(people), "top": top}
    return record


def trial_of(purchases: Purchases, top: int, again: bool | None, seed: int) -> Trial:
    rng = np.random.default_rng(seed)
    shown, hidden, words = purchases.split(rng)
    truth = hidden.counts.sign()
    had_before = truth.multiply(shown.counts.sign())
    if again is None:
        again = bool(had_before.sum() >= _BOUGHT_AGAIN * max(truth.nnz, 1))
    if not again:
        truth = truth - had_before
        truth.eliminate_zeros()
    people = rng.permutation(np.flatnonzero(np.diff(truth.indptr) * np.diff(shown.counts.indptr)))
    if len(people) < _FEWEST_PEOPLE:
        return Trial(_USUAL, SIMPLE[_USUAL], again, None)
    shares = np.array([0.55, 0.7]) if len(people) >= _FEWEST_TO_LEARN else np.array([0, 0.5])
    cuts = (shares * len(people)).astype(int)
    if len(people) > sum(_MOST_PEOPLE[1:]) / 0.45:  # the two tests have enough, so learning gets the rest
        cuts = len(people) - np.array([sum(_MOST_PEOPLE[1:]), _MOST_PEOPLE[2]])
    learning, choosing, reporting = (
        np.sort(part[:most]) for part, most in zip(np.split(people, cuts), _MOST_PEOPLE, strict=True)
    )
    with progress.stage(0, 0.3):
        known = knowledge_of(shown, seed)
    rankers = {name: one for name, one in SIMPLE.items() if again or name != OWN_PAST}
    with progress.stage(0.3, 0.8):
        if learned := learned_ranker(known, truth, learning, again, seed):
            rankers = {LEARNED: learned, **rankers}
    with progress.stage(0.8, 0.9):
        tried = _record(rankers, _USUAL, known, truth, choosing, top, again)
    method = str((tried["recall"] + tried["ndcg"]).idxmax())
    reported = {name: rankers[name] for name in (method, BEST_SELLERS, OWN_PAST) if name in rankers}
    with progress.stage(0.9, 1):
        record = _record(reported, method, known, truth, reporting, top, again)
    record.attrs |= {"hidden": words}
    return Trial(method, rankers[method], again, record)
