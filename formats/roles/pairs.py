"""Two columns as an edge's ends, and the signs that the graph which they give would be nonsense."""

from typing import NamedTuple

import pyarrow.compute as pc

from nodelens.algorithms.meanings.column_names import find_ends
from nodelens.algorithms.meanings.names import suggests_an_id
from nodelens.formats.roles.evidence import Evidence, Sample
from nodelens.formats.tables.rows import matches

MUCH_SHARED = 0.3  # of the values in either column, the share that is in both
MANY_ROWS = 20


class Ends(NamedTuple):
    source: Sample
    target: Sample

    def __str__(self) -> str:
        return f"{self.source} and {self.target}"

    @property
    def nodes(self) -> int:
        return len(self.source.distinct) + len(self.target.distinct) - self.source.shared_with(self.target)

    @property
    def shared(self) -> float:
        return self.source.shared_with(self.target) / max(self.nodes, 1)

    @property
    def are_mostly_equal(self) -> bool:
        """Return True if most rows have the same value in both columns.

        The classes of two pupils do, and so do an id and its copy. Few edges are self-loops.
        """
        return pc.mean(pc.equal(self.source.cells, self.target.cells)).as_py() > 0.5

    @property
    def are_a_span(self) -> bool:
        """Return True if the columns hold a start and an end in time, as "from" and "to" may."""
        if self.source.has_dates and self.target.has_dates:
            return True
        first = self.source.numbers
        last = self.target.numbers
        if first is None or last is None:
            return False
        are_years = first.between(1500, 2200).all() and last.between(1500, 2200).all()
        are_times = are_years or (self.source.has_numbered_dates and self.target.has_numbered_dates)
        return are_times and (len(first) != len(last) or bool((first <= last).all()))

    @property
    def may_share_numbers_by_chance(self) -> bool:
        """Return True if the columns may be two kinds of thing that each count from 1.

        Those share few numbers, or some row has one twice.
        """
        if self.source.numbers is None or self.target.numbers is None or len(self.source.cells) < MANY_ROWS:
            return False
        are_small = min(self.source.numbers.median(), self.target.numbers.median()) < 10 * self.nodes
        has_loops = pc.any(pc.equal(self.source.cells, self.target.cells)).as_py()
        return bool(are_small and self.shared and (self.shared < MUCH_SHARED or has_loops))

    def is_decided_by(self, other: "Ends") -> bool:
        """Return True if these only name or describe the other's nodes, as a city does an airport."""
        return self.source.is_decided_by(other.source) and self.target.is_decided_by(other.target)


def _hold_times(ends: Ends, _table: Evidence) -> bool:
    return ends.source.has_dates or ends.target.has_dates


def _hold_amounts(ends: Ends, table: Evidence) -> bool:
    """Return True if the columns hold fractions that are amounts, and no ids.

    Ids such as 2.1 have fractions too. But so do the latitudes of two stations, which share as much.
    """
    if not (ends.source.has_fractions or ends.target.has_fractions):
        return False
    return ends.shared < MUCH_SHARED or ends.are_mostly_equal or len(table.columns) > 3


def _give_loops(ends: Ends, table: Evidence) -> bool:
    return table.rows > 2 and pc.all(pc.equal(ends.source.cells, ends.target.cells)).as_py()


def _give_two_nodes(ends: Ends, table: Evidence) -> bool:
    return table.rows >= MANY_ROWS and ends.nodes <= 2


def _hold_flags(ends: Ends, table: Evidence) -> bool:
    if table.rows < MANY_ROWS or not table.has_header:
        return False
    return any(matches(end.distinct, "(?i)^(0|1|true|false|yes|no)$").all() for end in ends)


def _name_one_thing_twice(ends: Ends, table: Evidence) -> bool:
    """Return True if each column decides the other, as an id and a name do.

    Each node would have one edge, to its other name.
    """
    if table.rows < MANY_ROWS or ends.shared:
        return False
    return ends.source.is_decided_by(ends.target) and ends.target.is_decided_by(ends.source)


def _classify_each_other(ends: Ends, table: Evidence) -> bool:
    """Return True if one column decides the other, in a long table whose rows are about something else.

    A species and its family are such a pair.
    """
    if len(table.columns) < 5 or 10 * ends.nodes > len(ends.source.cells):
        return False
    return ends.source.is_decided_by(ends.target) or ends.target.is_decided_by(ends.source)


def _are_counts(ends: Ends, table: Evidence) -> bool:
    """Return True if the columns look like counts, since many rows have the same small number in both.

    Two counts are often equal by chance, most of all at 0 or 1. A node is seldom tied to itself.
    """
    if not table.has_header or any(end.numbers is None or suggests_an_id(end.name) for end in ends):
        return False
    if (
        find_ends([end.name for end in ends])
        or sum(not one.share_of_numbers for one in table.columns[:20]) < 2
    ):
        return False
    loops = ends.source.cells.filter(pc.equal(ends.source.cells, ends.target.cells))
    return bool(matches(loops, r"^[012](\.0)?$").sum() >= max(5, len(ends.source.cells) / 100))


def _leave_most_rows_out(ends: Ends, table: Evidence) -> bool:
    """Return True if an end is mostly empty in a wide table, whose rows are then about other columns."""
    if len(table.columns) < 5 or table.rows < MANY_ROWS or find_ends([end.name for end in ends]):
        return False
    return ends.source.is_mostly_empty or ends.target.is_mostly_empty


_OF_ANY_TABLE = {_hold_times: "one of them holds dates", _hold_amounts: "their numbers look like amounts"}
_AMONG_OTHERS = {
    _give_loops: "they are equal in every row",
    _are_counts: "their numbers look like counts",
    _give_two_nodes: "they have only two values",
    _hold_flags: "one of them only says yes or no",
    _name_one_thing_twice: "each value of one goes with just one of the other",
    _classify_each_other: "one of them only puts the other's values in classes",
    _leave_most_rows_out: "one of them is empty in most rows",
}


def fault_of(ends: Ends, table: Evidence) -> str | None:
    """Return why the two columns are unlikely to be the ends, or None if nothing speaks against them."""
    if not table.rows:
        return None
    signs = _OF_ANY_TABLE
    if len(table.columns) > 2:
        signs = signs | _AMONG_OTHERS
    return next((reason for shows, reason in signs.items() if shows(ends, table)), None)
