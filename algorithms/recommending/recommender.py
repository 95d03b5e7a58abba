"""Recommendations from people to things, with their reasons and their track record."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from nodelens.algorithms import limits
from nodelens.algorithms.core.accepting import as_graph
from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.errors import InputError, counted, quote, whole_number
from nodelens.algorithms.evidence import CLEAR
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.meanings.node_names import node_names
from nodelens.algorithms.recommending.purchases import market_of, pairs_in
from nodelens.algorithms.recommending.ranking import BEST_SELLERS, METHODS, OWN_PAST, SIMPLE, Lists, lists_by
from nodelens.algorithms.recommending.signals import knowledge_of, with_more_left_off
from nodelens.algorithms.recommending.trial import trial_of
from nodelens.algorithms.runtime import progress

A_BEST_SELLER = "a best-seller"


class Recommender:
    """Recommends things to people, in a graph whose ties all run between those two.

    It hides the latest records, or without times some random ones, and chooses its ``method`` on those. Its
    ``track_record`` has the recall, the NDCG and the share of things ever recommended, beside the
    best-sellers and, where people buy again, their own past. ``verdict`` says that in words. A rating below
    the middle of its scale is no liking, and keeps the thing off that person's list. Other weights are
    ignored, except that a negative weight or quantity is a return.

    Parameters
    ----------
    graph : Graph
        The network.
    kind : str, optional
        The kind of tie, if there are several.
    people : str, optional
        The side that gets recommendations, as ``sides`` names it. By default it is the one that is named like
        people, or else the one that the ties start from.
    again : bool, optional
        Whether a list may hold what the person has had. By default, if a tenth of the hidden pairs are such.
    top : int, default 20
        The length of the lists that are tested.
    seed : int, default 0
        The same seed gives the same result.

    Examples
    --------
    >>> shop = Graph(["Ann", "Bob", "tea", "milk"], [0, 0, 1], [2, 3, 2])
    >>> Recommender(shop).recommend(["Bob"])[["target", "reason"]].to_numpy().tolist()
    [['milk', 'as you have tea']]
    """

    def __init__(
        self,
        graph: Graph,
        kind: str | None = None,
        people: str | None = None,
        again: bool | None = None,
        top: int = 20,
        seed: int = 0,
    ) -> None:
        seed = whole_number("seed", seed)
        self._kind = kind
        self.market = market_of(as_graph(graph), kind, people)
        with progress.stage(0, 0.75):
            trial = trial_of(self.market.purchases, whole_number("top", top, 1, 1_000), again, seed)
        self.method, self._ranker, self.again, self.track_record = trial
        with progress.stage(0.75, 1):
            self._known = knowledge_of(self.market.purchases, seed)
        self.people = self.market.graph.ids[self.market.people]
        self.things = self.market.graph.ids[self.market.things]
        self._names = node_names(self.market.graph.nodes).iloc[self.market.things].astype("str").array

    def __repr__(self) -> str:
        return f"<Recommender: {self.verdict}>"

    @property
    def verdict(self) -> str:
        """Whether it beats the simple rules, in words."""
        if (record := self.track_record) is None:
            return (
                "Too few people have both purchases to go by and others to find, so nothing shows "
                "that these lists are good."
            )
        if self.method in (BEST_SELLERS, OWN_PAST):
            return f"Nothing did better than {METHODS[self.method].lower()}, so the lists start with that."
        rivals = record.drop(self.method)
        is_beaten = (rivals["recall"] < record.loc[self.method, "recall"]) & (rivals["p_value"] < CLEAR)
        named = [
            " or ".join(METHODS[name].lower() for name in rivals.index[flags])
            for flags in (is_beaten, ~is_beaten)
        ]
        if is_beaten.all():
            return f"It finds more of the hidden things than {named[0]} would."
        if is_beaten.any():
            return f"It finds more than {named[0]} would, but is not clearly better than {named[1]}."
        return f"It is not clearly better than {named[1]}."

    def _places(self, ids: Iterable[Hashable], among: pd.Index, side: int) -> Array:
        wanted = self.market.graph.ids[self.market.graph.positions(ids)]
        places = among.get_indexer(wanted)
        if (places < 0).any():
            raise InputError(
                f"{quote(wanted[places.argmin()])} is not on the side {quote(self.market.names[side])}."
            )
        return places

    def _reasons(self, lists: Lists) -> pd.Series:
        first, second = (pd.Series(self._names.take(places, allow_fill=True)) for places in lists.because.T)
        reasons = ("as you have " + first + (" and " + second).fillna("")).fillna(A_BEST_SELLER)
        if self.method in (BEST_SELLERS, OWN_PAST):
            reasons[:] = A_BEST_SELLER
        had = pd.Series(lists.had)[lists.had > 0].map(
            lambda count: f"as you have had it {counted(int(count), 'time')}".replace("it 1 time", "it once")
        )
        return reasons.mask(lists.had > 0, had)

    def recommend(
        self, people: Iterable[Hashable] | None = None, top: int = 10, unfiltered: Graph | None = None
    ) -> pd.DataFrame:
        """Return the ``top`` things for each of the ``people``, by default all.

        The columns are source, target, score, rank and reason. A reason names the two of the person's things
        that most often go with it. Someone who has nothing gets the best-sellers, with a reason that says so,
        and no score. A score only ranks one person's things.

        If it learned from a part of a graph, give the whole as ``unfiltered``. What people have had or rated
        low in the rest is then kept off their lists too.
        """
        top = whole_number("top", top, 1)
        asked = [people] if isinstance(people, str) else people
        places = (
            np.arange(len(self.people)) if asked is None else np.unique(self._places(asked, self.people, 0))
        )
        if not len(places):
            raise InputError("There is nobody to recommend things to.")
        limits.check("links", len(places) * min(top, len(self.things)), limits.RECOMMENDATIONS)
        known = self._known
        if unfiltered is not None:
            whole = unfiltered if self._kind is None else unfiltered.only(self._kind)
            known = with_more_left_off(known, pairs_in(whole, self.people, self.things, only_low=self.again))
        has_something = np.diff(self._known.starts)[places] > 0
        parts = [
            lists_by({"": ranker}, known, some, min(top, len(self.things)), self.again)[""]
            for ranker, some in (
                (self._ranker, places[has_something]),
                (SIMPLE[BEST_SELLERS], places[~has_something]),
            )
            if len(some)
        ]
        lists = Lists(*map(np.concatenate, zip(*parts, strict=True)))
        table = {
            "source": self.people[lists.people],
            "target": self.things[lists.things],
            "score": np.where(
                np.diff(self._known.starts)[lists.people] > 0, lists.scores.astype(float), np.nan
            ),
            "rank": lists.ranks,
            "reason": self._reasons(lists).array,
        }
        return pd.DataFrame(table).take(np.argsort(lists.people, kind="stable")).reset_index(drop=True)

    def similar(self, thing: Hashable, top: int = 10) -> pd.DataFrame:
        """Return the things that most often go with this one, with how many people have both.

        A thing that goes with no other gets the best-sellers, with a reason that says so.
        """
        (place,) = self._places([thing], self.things, 1)
        counts = self.market.purchases.counts.sign()
        shared = counts.T @ counts[:, [place]].toarray().ravel()
        shared[place] = 0
        buyers = self.market.purchases.buyers
        cosines = shared / np.sqrt((buyers * buyers[place]).clip(1))
        order = np.lexsort((-buyers, -cosines))
        is_listed = shared > 0 if shared.any() else (buyers > 0) & (np.arange(len(buyers)) != place)
        best = order[is_listed[order]][: whole_number("top", top, 1)]
        verb = "have" if self.market.liked_from is None else "like"
        reasons = [
            f"{count:,.0f} of the {buyers[place]:,} who {verb} it {verb} this too" if count else A_BEST_SELLER
            for count in shared[best]
        ]
        return pd.DataFrame(
            {
                "target": self.things[best],
                "shared": shared[best].astype(int),
                "cosine": cosines[best],
                "reason": reasons,
            }
        )
