"""The rules that say whether an edge list is directed, and what becomes of one that mixes arcs and edges."""

from dataclasses import dataclass, replace

import numpy as np

from nodelens.algorithms import column_names
from nodelens.algorithms.arrays import Array
from nodelens.algorithms.errors import counted
from nodelens.algorithms.merging import is_mirrored
from nodelens.algorithms.records import Records, Roles
from nodelens.formats.options import Answer, Question
from nodelens.formats.roles.choosing import AS_ASKED, explain
from nodelens.formats.roles.evidence import Choice, first_choice
from nodelens.formats.source import Source

_MANY_BOTH_WAYS = 0.1  # of the pairs. An undirected list that keeps to one order has none.
_SAMPLED_RECORDS = 200_000


@dataclass(frozen=True)
class Listing:
    """What the rules know of an edge list."""

    records: Records
    roles: Roles
    end_names: list[str]  # the header's, source first
    declared: bool | None  # whether its comments call it directed
    is_in_doubt: bool  # whether the preview will ask about it anyway

    @property
    def is_mirrored(self) -> bool:
        return is_mirrored(self.records, tuple(self.roles.columns().values()))

    @property
    def share_both_ways(self) -> float:
        """Of the pairs, those that stand in both orders. Of a long list, it looks at a fair part of them."""
        ends = self.records._replace(data=self.records.data[[]])
        if (parts := 1 + len(ends.sources) // _SAMPLED_RECORDS) > 1:
            ends = ends.take(np.flatnonzero((ends.sources + ends.targets) % parts == 1))
        ends = ends.take(np.flatnonzero(ends.sources != ends.targets))
        arcs, pairs = (len(np.unique(ends.pair_keys(directed))) for directed in (True, False))
        return (arcs - pairs) / max(pairs, 1)


def said_in_comments(listing: Listing) -> Choice[bool] | None:
    """Those of SNAP and KONECT."""
    if listing.declared is None:
        return None
    if not listing.declared:
        return Choice(False, "The file's comments say that the graph is undirected.")
    if listing.is_mirrored:
        return Choice(False, "The file calls the graph directed, but every edge has its mirror.", True)
    return Choice(True, "The file's comments say that the graph is directed.", True)


def named_for_a_direction(listing: Listing) -> Choice[bool] | None:
    if not column_names.name_a_direction(listing.end_names):
        return None
    return Choice(True, "The names of the ends give a direction, so the graph is directed.", True)


def from_and_to_beside_a_time(listing: Listing) -> Choice[bool] | None:
    if listing.roles.time is None or not column_names.are_from_and_to(listing.end_names):
        return None
    return Choice(True, "Rows go from one node to another at a time, so the graph is directed.", True)


def timed_or_signed_both_ways(listing: Listing) -> Choice[bool] | None:
    is_timed = listing.roles.time is not None
    if not is_timed and not ("weight" in listing.records.data and (listing.records.weights < 0).any()):
        return None
    if (share := listing.share_both_ways) < _MANY_BOTH_WAYS or (share == 1 and listing.is_mirrored):
        return None
    rows = "have times" if is_timed else "have signs"
    return Choice(
        True,
        f"The rows {rows}, and {share:.0%} of the pairs stand in both orders, so the graph is directed.",
        True,
    )


def undirected_unless_said(listing: Listing) -> Choice[bool]:
    reason = "Nothing in the file says that its rows are arcs."
    if (
        listing.is_in_doubt
        and (share := listing.share_both_ways) >= _MANY_BOTH_WAYS
        and not listing.is_mirrored
    ):
        doubt = f"Are the rows arcs? {share:.0%} of the pairs stand in both orders."
        answers = [Answer("Directed", {"directed": True}), Answer("Undirected", {"directed": False})]
        return Choice(False, reason, question=Question(doubt, "the option directed", answers))
    return Choice(False, reason)


DIRECTION_RULES = (
    said_in_comments,
    named_for_a_direction,
    from_and_to_beside_a_time,
    timed_or_signed_both_ways,
    undirected_unless_said,
)


def choose_direction(listing: Listing, source: Source) -> bool:
    """What the file says. The user's option overrules it later."""
    choice: Choice[bool] = first_choice(DIRECTION_RULES, listing)
    if source.options.directed is not None:
        choice = replace(choice, reason=AS_ASKED, is_noted=False, question=None)
    explain(choice, "directed", "Read it as undirected." if choice.question else choice.reason, source)
    return choice.value


def resolve_mixed(records: Records, is_arc: Array, source: Source) -> tuple[Records, bool]:
    """The records, and whether the graph is directed. Among arcs, an undirected edge becomes two."""
    two_way = np.flatnonzero(~is_arc & (records.sources != records.targets))
    if not is_arc.any() or not len(two_way) or source.options.directed is False:
        return records, bool(is_arc.any())
    source.notes.append(
        f"The file mixes arcs and edges, so {counted(len(two_way), 'edge')} became two arcs each."
    )
    data = records.take(np.r_[np.arange(len(is_arc)), two_way]).data
    tails, heads = records.sources, records.targets
    return Records(np.r_[tails, heads[two_way]], np.r_[heads, tails[two_way]], data), True
