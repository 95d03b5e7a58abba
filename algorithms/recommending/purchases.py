"""Who has which things, and since when. Visits, ratings and memberships are all called purchases here."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.records import Records
from nodelens.algorithms.errors import InputError, one_of
from nodelens.algorithms.graph import Graph
from nodelens.algorithms.links.known import between_types, link_sides, mixes_types, type_pairs
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.ratings import middle_of_scale, ratings_in
from nodelens.algorithms.messages import Message, option
from nodelens.algorithms.structure.two_mode import sides

_HIDDEN = 0.12  # of the records
_QUANTITIES = ("quantity", "qty", "units", "amount", "menge", "anzahl")
_STAYING = 0.1  # of the people


@dataclass(frozen=True)
class Purchases:
    shape: tuple[int, int]  # people, and things
    people: Array  # for each record
    things: Array
    times: Array | None
    disliked: "Purchases | None" = None  # low ratings, which only keep a thing off the person's list

    def take(self, rows: Array) -> Self:
        times = None if self.times is None else self.times[rows]
        return replace(self, people=self.people[rows], things=self.things[rows], times=times)

    @cached_property
    def pair_of_record(self) -> Array:
        """For each record, its pair's place in the data of ``counts``."""
        return np.unique(self.people.astype(np.int64) * self.shape[1] + self.things, return_inverse=True)[1]

    @cached_property
    def counts(self) -> sparse.csr_array:
        """How often each person has had each thing."""
        ends = self.people.astype(np.int32), self.things.astype(np.int32)
        counts = sparse.csr_array((np.ones(len(self.people), np.float32), ends), self.shape)
        counts.sum_duplicates()
        return counts

    @cached_property
    def buyers(self) -> Array:
        return np.bincount(self.counts.indices, minlength=self.shape[1])

    @cached_property
    def ages(self) -> Array:
        """For each record, the share of the records that came later. Without times it is 0."""
        if self.times is None:
            return np.zeros(len(self.people))
        return 1 - np.searchsorted(np.sort(self.times), self.times, "right") / len(self.times)

    def _to_hide(self, rng: np.random.Generator) -> tuple[Array, str]:
        if self.times is None:
            return (rng.random(self.counts.nnz) < _HIDDEN)[self.pair_of_record], "random pairs"
        start = np.quantile(self.times, 1 - _HIDDEN, method="higher")
        is_hidden = self.times >= start if start > self.times.min() else self.times > start
        words = "the latest records"
        # Where people come, rate what they have seen and leave, hardly anyone has both a past and a future.
        if len(np.intersect1d(self.people[is_hidden], self.people[~is_hidden])) < _STAYING * self.shape[0]:
            is_hidden = (
                pd.Series(self.times).groupby(self.people).rank(method="min", pct=True).to_numpy()
                > 1 - _HIDDEN
            )
            words = "each person's latest records"
        return is_hidden, words

    def split(self, rng: np.random.Generator) -> tuple[Self, Self, str]:
        """Return the records to learn from, those to hide, and words for the latter."""
        if (low := self.disliked) is None:
            is_hidden, words = self._to_hide(rng)
            return self.take(~is_hidden), self.take(is_hidden), words
        # Low ratings are hidden alike, or the tested lists would know what people are going to dislike.
        times = None if self.times is None else np.r_[self.times, low.times]
        every = Purchases(self.shape, np.r_[self.people, low.people], np.r_[self.things, low.things], times)
        flags, words = every._to_hide(rng)
        is_hidden, is_hidden_and_low = np.split(flags, [len(self.people)])
        shown = replace(self.take(~is_hidden), disliked=low.take(~is_hidden_and_low))
        return shown, self.take(is_hidden), words


class Market(NamedTuple):
    """The two sides of a graph."""

    graph: Graph  # with only their nodes and ties
    people: Array  # their positions in it
    things: Array
    names: tuple[str, str]  # of the two sides
    purchases: Purchases
    returns: int  # records that were left out as returns, or as returned
    liked_from: float | None  # the lowest rating that counts as liking, if there are ratings


def _between_two_types(graph: Graph, kind: str | None) -> Graph:
    if kind is not None:
        graph = graph.only(kind, keep_nodes=True)
    if not mixes_types(graph):
        return graph
    if len(pairs := type_pairs(graph)) != 1:
        raise InputError(f"Choose the kind of tie to recommend: {column_names.listed(graph.kinds)}.")
    return between_types(graph, pairs[0])


def _side_of_the_people(graph: Graph, of_nodes: pd.Series, names: list[str]) -> str:
    """Return the side that is named like people, or isn't like things, or else that the ties start from."""
    starts = of_nodes.iloc[graph.sources].value_counts()
    return max(names, key=lambda name: (column_names.side_of(name), starts.get(name, 0)))


def _amounts(records: Records) -> Array:
    """Return the weights, unless only a column of quantities has the negative numbers that mark returns."""
    if records.weights.min(initial=0) >= 0:
        for name, values in records.data.select_dtypes("number").items():
            if set(column_names.words(str(name))) & set(_QUANTITIES) and (values < 0).any():
                return values.to_numpy(float, na_value=1)
    return records.weights


def _purchases_among(records: Records, every: Purchases) -> Array:
    """Return a flag for each record that is no return, and whose thing wasn't all sent back."""
    amounts = _amounts(records)
    return (amounts > 0) & (np.bincount(every.pair_of_record, amounts)[every.pair_of_record] > 0)


def _low_ratings(graph: Graph, records: Records, every: Purchases) -> tuple[float | None, Array]:
    """Return the lowest rating that is a liking, if there is one, and a flag for each record below it."""
    ratings = ratings_in(records.data, graph.roles.weight, every.things)
    if ratings is None:
        return None, np.zeros(len(every.things), bool)
    counts = graph.roles.counts_in(records.data)
    if counts is not None and graph.merge_rule.repeats == "sum":
        ratings = ratings / counts
    middle = middle_of_scale(ratings)
    return middle, pd.Series(ratings).groupby(every.pair_of_record).transform("mean").lt(middle).to_numpy()


def pairs_in(graph: Graph, people: pd.Index, things: pd.Index, only_low: bool) -> sparse.csr_array:
    """Return which of these people have a tie to which of these things, or with ``only_low`` a low rating."""
    records = graph.record_arrays
    places = [ids.get_indexer(graph.ids) for ids in (people, things)]
    ends = [np.maximum(one[records.sources], one[records.targets]) for one in places]
    is_between = (ends[0] >= 0) & (ends[1] >= 0)
    found = Purchases((len(people), len(things)), ends[0], ends[1], None).take(is_between)
    if only_low:
        found = found.take(_low_ratings(graph, records.take(is_between), found)[1])
    return found.counts


def has_two_sides(graph: Graph) -> bool:
    return not mixes_types(graph) and link_sides(graph) is not None


def market_of(graph: Graph, kind: str | None = None, people: str | None = None) -> Market:
    graph = _between_two_types(graph, kind)
    if (of_nodes := sides(graph)) is None:
        raise InputError(
            Message(
                "This needs two sorts of node, such as customers and products, with every tie between them. ",
                "If the file's two columns use the same ids for different things, set ",
                option("network", "two_mode"),
                ".",
            )
        )
    names = of_nodes.dropna().unique().tolist()
    people = (
        _side_of_the_people(graph, of_nodes, names) if people is None else one_of("people", people, names)
    )
    (things,) = set(names) - {people}
    is_a_person = (of_nodes == people).to_numpy()
    is_a_thing = (of_nodes == things).to_numpy()
    numbers = np.where(is_a_person, np.cumsum(is_a_person), np.cumsum(is_a_thing)) - 1
    sources, targets, _ = records = (
        graph.unmirrored_records if graph.roles.time is None else graph.record_arrays
    )
    times = None
    if graph.roles.time is not None:
        rows, starts, _ = graph.timeline.chronology
        is_dated = np.isfinite(starts)
        if 2 * is_dated.sum() > len(sources) and np.ptp(starts[is_dated]):
            times = np.full(len(sources), starts[is_dated].min())  # what has no date was there from the start
            times[rows[is_dated]] = starts[is_dated]
    turned = is_a_person[targets]
    shape = int(is_a_person.sum()), int(is_a_thing.sum())
    ends = numbers[np.where(turned, targets, sources)], numbers[np.where(turned, sources, targets)]
    purchases = Purchases(shape, *ends, times)
    liked_from, is_low = _low_ratings(graph, records, purchases)
    is_a_purchase = _purchases_among(records, purchases) & ~is_low
    disliked = purchases.take(is_low) if is_low.any() else None
    purchases = replace(purchases.take(is_a_purchase), disliked=disliked)
    if not len(purchases.people):
        raise InputError("No record is a purchase or a good rating, so nobody has anything to go by.")
    return Market(
        graph,
        np.flatnonzero(is_a_person),
        np.flatnonzero(is_a_thing),
        (people, things),
        purchases,
        int((~is_a_purchase & ~is_low).sum()),
        liked_from,
    )
