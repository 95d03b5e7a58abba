"""The rules that say whether an edge list is directed, and what becomes of one that mixes arcs and edges."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from nodelens.algorithms.core.arrays import Array
from nodelens.algorithms.core.merging import is_mirrored
from nodelens.algorithms.core.records import Records, Roles
from nodelens.algorithms.errors import counted
from nodelens.algorithms.meanings import column_names
from nodelens.algorithms.meanings.names import suggests_an_id
from nodelens.algorithms.meanings.rules import counts_the_rows, holds_signs
from nodelens.formats.roles.choosing import AS_ASKED, explain
from nodelens.formats.roles.evidence import Choice, first_choice
from nodelens.formats.source import Source
from nodelens.formats.tables.attributes import describing

_STRAY_SHARE = 0.05  # of the pairs. Fewer in both orders are taken for slips in an undirected list
_SAMPLED_RECORDS = 50_000


class BothWays(NamedTuple):
    pairs: int  # that stand in both orders
    share: float


def both_ways(sources: Array, targets: Array, most: float = _SAMPLED_RECORDS) -> BothWays:
    """Count the pairs that stand in both orders. Of a list longer than ``most``, look at a fair part."""
    if (bits := int(len(sources) / most).bit_length()) > 0:
        fair = np.flatnonzero((sources + targets) & ((1 << bits) - 1) == 1)
        sources = sources[fair]
        targets = targets[fair]
    links = sources != targets
    keys = Records(sources, targets, pd.DataFrame()).pair_keys(directed=False)
    # The two orders of a pair differ in the last bit.
    keys = np.sort((keys << 1 | (sources > targets))[links])
    changes = keys[1:] ^ keys[:-1]
    both = int(np.count_nonzero(changes == 1))
    return BothWays(both, both / (1 + int(np.count_nonzero(changes > 1))))


@dataclass(frozen=True)
class Listing:
    """What the rules know of an edge list."""

    records: Records
    roles: Roles
    end_names: list[str]  # the header's, source first
    declared: bool | None  # whether its comments, or its workbook, call it directed
    had_both_orders: bool = False  # whether it listed each pair twice, before those with 0 were skipped

    @cached_property
    def is_mirrored(self) -> bool:
        """Return True if each row has a twin that runs the other way, and says the same about the tie."""
        alike = [*self.roles.columns().values(), *filter(None, [self.roles.count])]
        if not is_mirrored(self.records, tuple(alike)):
            return False
        others = [
            name for name in self.records.data if name not in ("weight", *alike) and self._is_of_ties(name)
        ]
        return not others or is_mirrored(self.records, (*alike, *others))

    def _is_of_ties(self, name: str) -> bool:
        """Return False for the rows' own ids, and for what describes one end."""
        column = self.records.data[name]
        if suggests_an_id(name) or counts_the_rows(column):
            return False
        ends = self.records[:2]
        return all(describing(column, end, int(end.max()) + 1) is None for end in ends)

    def ends_by_kind(self) -> tuple[Array, Array]:
        """Return the ends, with other numbers for each kind. A tie is not returned by one of another kind."""
        sources, targets, data = self.records
        if self.roles.kind is None:
            return sources, targets
        kinds = pd.factorize(data[self.roles.kind], use_na_sentinel=False)[0] << 32
        ends = pd.factorize(np.r_[kinds | sources, kinds | targets])[0]
        return ends[: len(sources)], ends[len(sources) :]

    @property
    def has_times(self) -> bool:
        time = self.roles.time
        return time is not None and 2 * self.records.data[time].count() >= len(self.records.data)

    @property
    def has_signs(self) -> bool:
        data = self.records.data
        is_negative = "weight" in data and bool((self.records.weights < 0).any())
        return is_negative or any(holds_signs(column) for _, column in data.items())


def said_in_comments(listing: Listing) -> Choice[bool] | None:
    """Choose the direction that the file states, as SNAP and KONECT do in comments, and NodeXL on a sheet."""
    if listing.declared is None:
        return None
    if not listing.declared:
        return Choice(False, "The file says that the graph is undirected.")
    if listing.is_mirrored:
        return Choice(False, "The file calls the graph directed, but every edge has its mirror.", True)
    return Choice(True, "The file says that the graph is directed.", True)


def named_for_a_direction(listing: Listing) -> Choice[bool] | None:
    if not column_names.name_a_direction(listing.end_names):
        return None
    return Choice(True, "The names of the ends give a direction, so the graph is directed.", True)


def from_and_to_beside_a_time(listing: Listing) -> Choice[bool] | None:
    if listing.roles.time is None or not column_names.are_from_and_to(listing.end_names):
        return None
    return Choice(True, "Rows go from one node to another at a time, so the graph is directed.", True)


def in_both_orders(listing: Listing) -> Choice[bool] | None:
    """Choose a directed graph if pairs stand in both orders, and are not all mirrors of each other.

    A few stray reversed repeats don't count, unless the rows have times or signs that they would pool.
    """
    sources, targets = listing.ends_by_kind()
    found = both_ways(sources, targets)
    is_more_than_stray = found.share == 1 or (found.pairs > 1 and found.share >= _STRAY_SHARE)
    if not (is_more_than_stray or listing.had_both_orders):
        if not (listing.has_times or listing.has_signs):
            return None
        if not found.pairs and not (found := both_ways(sources, targets, np.inf)).pairs:
            return None
    if found.share == 1 and listing.is_mirrored:
        return None
    if found.share == 1 or listing.had_both_orders:
        return Choice(True, "The two orders of a pair differ, so the graph is directed.", True)
    share = f"{found.share:.0%} of the"
    if not 0.01 <= found.share <= 0.99:
        share = "Some" if found.share < 0.5 else "Nearly all, but not all,"
    within = " within one kind of tie" if listing.roles.kind else ""
    return Choice(True, f"{share} pairs stand in both orders{within}, so the graph is directed.", True)


def undirected_unless_said(_listing: Listing) -> Choice[bool]:
    return Choice(False, "Nothing in the file says that its rows are arcs.")


DIRECTION_RULES = (
    said_in_comments,
    named_for_a_direction,
    from_and_to_beside_a_time,
    in_both_orders,
    undirected_unless_said,
)


def choose_direction(listing: Listing, source: Source) -> bool:
    """Return True if the file shows a directed graph. The user's option overrules it later."""
    source.report.declared_direction = listing.declared
    choice: Choice[bool] = first_choice(DIRECTION_RULES, listing)
    if source.options.directed is not None:
        choice = Choice(choice.value, AS_ASKED)
    explain(choice, "directed", choice.reason, source)
    return choice.value


def resolve_mixed(records: Records, is_arc: Array, source: Source) -> tuple[Records, bool]:
    """Return the records, and whether the graph is directed. Among arcs, an undirected edge becomes two."""
    two_way = np.flatnonzero(~is_arc & (records.sources != records.targets))
    if not is_arc.any() or not len(two_way) or source.options.directed is False:
        return records, bool(is_arc.any())
    source.notes.append(
        f"The file mixes arcs and edges, so {counted(len(two_way), 'edge')} became two arcs each."
    )
    data = records.take(np.r_[np.arange(len(is_arc)), two_way]).data
    tails = records.sources
    heads = records.targets
    return Records(np.r_[tails, heads[two_way]], np.r_[heads, tails[two_way]], data), True
